"""unix_ms_many for arrays. NumPy and PyArrow are used only when the caller's column is theirs."""

import sys
from array import array
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from . import _native
from ._forms import FORM_NAMES, INTEGER_FORMS
from ._native import Scheme

_WORD = 8


def times_of(scheme: Scheme[object], ids: Any) -> object:
    if isinstance(ids, array | memoryview):
        return _of_buffer(scheme, ids)
    if _is_arrow(ids):
        return _of_arrow(scheme, ids)
    if hasattr(ids, "__array__"):
        return _of_numpy(scheme, ids)
    if isinstance(ids, str | bytes | bytearray | Mapping) or not isinstance(ids, Iterable):
        raise TypeError(f"unix_ms_many needs a list or array of ids, not {type(ids).__name__}")
    return _native.times_of_items(scheme, ids, 0)


def _reads_words(scheme: Scheme[object]) -> bool:
    info = _native.sortid_scheme_info(scheme)
    return info["byte_size"] == _WORD and FORM_NAMES[info["form"]] in INTEGER_FORMS


def _of_buffer(scheme: Scheme[object], ids: Any) -> object:
    with memoryview(ids) as view:
        _require_one_dimension(view.ndim)
        code = view.format.lstrip("@")
        if view.itemsize == 1 or len(code) != 1:
            raise TypeError(
                f"unix_ms_many needs native integers, not a buffer of format {view.format!r}"
            )
        if view.itemsize != _WORD or code not in ("q", "Q", "l", "L") or not _reads_words(scheme):
            return array("q", _native.times_of_items(scheme, ids, 0))
        times = array("q", [0]) * len(view)
        _native.times_of_words(scheme, view, code.islower(), times, 0)
        return times


def _of_numpy(scheme: Scheme[object], ids: Any) -> object:
    import numpy

    column = numpy.asanyarray(ids)
    _require_one_dimension(column.ndim)
    # What lies under a mask is not data: tolist() makes it None, which is refused by its index.
    has_gaps = numpy.any(getattr(column, "mask", False))
    if column.dtype not in (numpy.int64, numpy.uint64) or has_gaps or not _reads_words(scheme):
        return numpy.array(_native.times_of_items(scheme, _numpy_items(column), 0), numpy.int64)
    times = numpy.empty(len(column), numpy.int64)
    _native.times_of_words(scheme, column, column.dtype.kind == "i", times.data, 0)
    return times


def _numpy_items(column: Any) -> Any:
    if column.dtype.kind in "mM":  # tolist() would pass their nanoseconds off as integers
        return column
    if column.dtype.kind == "S":  # tolist() would drop an id's trailing zero bytes
        return column.view(f"V{column.itemsize}").tolist()
    return column.tolist()


def _require_one_dimension(dimensions: int) -> None:
    if dimensions != 1:
        raise TypeError(f"unix_ms_many needs an array of one dimension, not {dimensions}")


def _is_arrow(ids: object) -> bool:
    if not hasattr(ids, "__arrow_c_array__") and not hasattr(ids, "__arrow_c_stream__"):
        return False
    # A pandas column offers Arrow's interface even where NumPy holds its data.
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(getattr(ids, "dtype", None), numpy.dtype):
        return False
    return find_spec("pyarrow") is not None


def _of_arrow(scheme: Scheme[object], ids: Any) -> object:
    import pyarrow

    if isinstance(ids, pyarrow.ChunkedArray):
        chunks = ids.chunks
    elif hasattr(ids, "__arrow_c_array__"):
        chunks = [pyarrow.array(ids)]
    else:
        chunks = pyarrow.chunked_array(ids).chunks
    count = sum(map(len, chunks))
    times = pyarrow.allocate_buffer(count * _WORD)
    first = 0
    for chunk in filter(len, chunks):
        out = memoryview(times).cast("q")[first : first + len(chunk)]
        _fill_from_chunk(scheme, chunk, out, first)
        first += len(chunk)
    return pyarrow.Array.from_buffers(pyarrow.int64(), count, [None, times])


def _fill_from_chunk(scheme: Scheme[object], chunk: Any, out: memoryview, first: int) -> None:
    kind = None if chunk.null_count else str(chunk.type)
    if kind in ("int64", "uint64") and _reads_words(scheme):
        words = _arrow_items(chunk, "q", len(chunk))
        _native.times_of_words(scheme, words, kind == "int64", out, first)
    elif kind in ("string", "large_string"):
        offsets = _arrow_items(chunk, "i" if kind == "string" else "q", len(chunk) + 1)
        _native.times_of_strings(scheme, offsets, chunk.buffers()[2] or b"", out, first)
    else:
        out[:] = array("q", _native.times_of_items(scheme, chunk.to_pylist(), first))


def _arrow_items(chunk: Any, code: Any, count: int) -> memoryview:
    """The part of the chunk's first data buffer that a slice of it covers."""
    size = array(code).itemsize
    start = chunk.offset * size
    return memoryview(chunk.buffers()[1])[start : start + count * size].cast(code)
