"""unix_ms_many and time_many: which kind of column gives which kind of result.

A library is imported only when the caller's column is one of its own.
"""

import sys
from array import array
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from . import _native
from ._filling import Reader
from ._methods import AS_UNIX_MS

_WORD = 8


def unix_ms_of(reader: Reader, ids: Any) -> object:
    if isinstance(ids, array | memoryview):
        with _view_of(reader, ids) as view:
            times = array("q", [0]) * len(view)
            reader.read_view(view, memoryview(times))
            return times
    if _suits_pyarrow(ids):
        import pyarrow

        if _holds_polars_objects(ids):
            return pyarrow.array(_of_iterable(reader, ids.to_list()), pyarrow.int64())
        column = _as_pyarrow(ids)
        buffer = pyarrow.allocate_buffer(len(column) * _WORD)
        reader.read_arrow(column, _as_words(buffer), column.to_pylist)
        return pyarrow.Array.from_buffers(pyarrow.int64(), len(column), [None, buffer])
    if hasattr(ids, "__array__"):
        return _read_numpy(reader, ids)
    return _of_iterable(reader, ids)


def times_of(reader: Reader, ids: Any) -> object:
    if isinstance(ids, array | memoryview):
        with _view_of(reader, ids) as view:
            return _of_iterable(reader, view)
    if hasattr(type(ids), "columns"):
        raise TypeError(f'time_many needs one column of a {type(ids).__name__}, such as data["id"]')
    if (polars := sys.modules.get("polars")) and isinstance(ids, polars.Series):
        return _of_polars(reader, ids)
    if (pandas := sys.modules.get("pandas")) and isinstance(
        ids, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray
    ):
        return _of_pandas(reader, ids)
    if _suits_pyarrow(ids):
        return _of_pyarrow(reader, _as_pyarrow(ids))
    if hasattr(ids, "__array__"):
        return _of_numpy(reader, ids)
    return _of_iterable(reader, ids)


def _refuse(reader: Reader, need: str) -> TypeError:
    return TypeError(f"{'unix_ms' if reader.mode == AS_UNIX_MS else 'time'}_many needs {need}")


def _require_one_dimension(reader: Reader, dimensions: int) -> None:
    if dimensions != 1:
        raise _refuse(reader, f"an array of one dimension, not {dimensions}")


def _of_iterable(reader: Reader, ids: object) -> object:
    if isinstance(ids, str | bytes | bytearray | Mapping) or not isinstance(ids, Iterable):
        raise _refuse(reader, f"a list or array of ids, not {type(ids).__name__}")
    return _native.list_of_times(reader.scheme, reader.mode, ids)


def _view_of(reader: Reader, ids: Any) -> memoryview:
    with memoryview(ids) as view:
        _require_one_dimension(reader, view.ndim)
        if view.itemsize == 1 or len(view.format.lstrip("@")) != 1:
            raise _refuse(reader, f"native integers, not a buffer of format {view.format!r}")
    return memoryview(ids)


def _as_words(room: Any) -> memoryview:
    return memoryview(room).cast("q")


def _read_numpy(reader: Reader, ids: Any) -> Any:
    import numpy

    column = numpy.asanyarray(ids)
    _require_one_dimension(reader, column.ndim)
    times = numpy.empty(len(column), numpy.int64)
    reader.read_numpy(column, times.data)
    return times


def _of_numpy(reader: Reader, ids: Any) -> Any:
    import numpy

    times = _read_numpy(reader, ids).view("datetime64[us]")
    if (masked := sys.modules.get("numpy.ma")) and isinstance(ids, masked.MaskedArray):
        return masked.array(times, mask=numpy.isnat(times))
    return times


class _ArrowTimes:
    """A column of times, which any Arrow library can take over."""

    def __init__(self, reader: Reader, column: Any, items: Callable[[], list[object]]) -> None:
        self.times = _native._Times(len(column))
        out = _as_words(self.times)
        if _holds_polars_objects(column):
            self.nulls = reader.read_items(items(), out)
        else:
            self.nulls = reader.read_arrow(column, out, items)

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.times.export(self.nulls)


def _suits_pyarrow(ids: object) -> bool:
    if not hasattr(ids, "__arrow_c_array__") and not hasattr(ids, "__arrow_c_stream__"):
        return False
    # A pandas column offers Arrow's interface even where NumPy holds its data.
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(getattr(ids, "dtype", None), numpy.dtype):
        return False
    return find_spec("pyarrow") is not None


def _as_pyarrow(ids: Any) -> Any:
    import pyarrow

    if isinstance(ids, pyarrow.Array | pyarrow.ChunkedArray):
        return ids
    return pyarrow.array(ids) if hasattr(ids, "__arrow_c_array__") else pyarrow.chunked_array(ids)


def _of_pyarrow(reader: Reader, column: Any) -> Any:
    import pyarrow

    times = pyarrow.array(_ArrowTimes(reader, column, column.to_pylist))
    return pyarrow.chunked_array([times]) if isinstance(column, pyarrow.ChunkedArray) else times


def _holds_polars_objects(column: Any) -> bool:
    """Polars exports Python objects as the bytes of their addresses, which could pass for ids."""
    polars = sys.modules.get("polars")
    return bool(polars and isinstance(column, polars.Series) and column.dtype == polars.Object)


def _of_polars(reader: Reader, column: Any) -> object:
    polars = sys.modules["polars"]
    # Polars 1.20 cannot export these.
    if isinstance(column.dtype, polars.Categorical | polars.Enum):
        column = column.cast(polars.String)
    return polars.Series(_ArrowTimes(reader, column, column.to_list)).alias(column.name)


def _of_pandas(reader: Reader, column: Any) -> object:
    pandas = sys.modules["pandas"]
    if isinstance(column, pandas.MultiIndex):
        raise _refuse(reader, 'one level of a MultiIndex, such as index.get_level_values("id")')
    if isinstance(column, pandas.api.extensions.ExtensionArray):
        return _of_pandas_array(reader, column)
    times = _of_pandas_array(reader, column.array)
    if isinstance(column, pandas.Index):
        return pandas.Index(times, name=column.name, copy=False)
    return pandas.Series(times, index=column.index, name=column.name, copy=False)


def _of_pandas_array(reader: Reader, values: Any) -> object:
    import numpy

    pandas = sys.modules["pandas"]
    if isinstance(values.dtype, pandas.ArrowDtype):
        return pandas.arrays.ArrowExtensionArray(_of_pyarrow(reader, values.__arrow_array__()))
    times = numpy.empty(len(values), numpy.int64)
    if isinstance(values, pandas.arrays.ArrowExtensionArray):
        column = values.__arrow_array__()
        reader.read_arrow(column, times.data, column.to_pylist)
    else:
        reader.read_numpy(_pandas_as_numpy(values), times.data)
    return pandas.array(times.view("datetime64[us]"), "datetime64[us, UTC]", copy=False)


def _pandas_as_numpy(values: Any) -> Any:
    """Left to itself, pandas turns integers that have a null among them into floats."""
    import numpy

    pandas = sys.modules["pandas"]
    if isinstance(values, pandas.arrays.IntegerArray):
        numbers = values.to_numpy(values.dtype.numpy_dtype, na_value=0)
        return numpy.ma.array(numbers, mask=values.isna())
    if isinstance(values, pandas.Categorical):
        return numpy.append(values.categories.to_numpy(object), [None])[values.codes]
    is_plain = isinstance(values, pandas.arrays.NumpyExtensionArray)
    return numpy.asarray(values, dtype=None if is_plain else object)
