"""Fills a buffer with the times of a column. A row without one gets the number of NumPy's NaT."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from . import _native, scheme
from ._forms import form_of
from ._native import Scheme

# Ctrl-C is noticed between two slabs, and threads share a column by the slab.
_SLAB_ROWS = 2**19
_ROWS_PER_THREAD = 2**20
_MOST_THREADS = 8
# For less, a thread waits longer for the interpreter's lock than it works.
_FEWEST_ROWS_TO_HAND_OVER = 2**15

_Fill = Callable[[Scheme[object], int, Any, memoryview, int], int | None]
# What a native function takes to describe the rows, and then their count.
_Chunk = Sequence[Any]


class Reader(NamedTuple):
    """Each method fills `out`, which holds int64, and returns how many rows are null."""

    scheme: Scheme[object]
    mode: int

    def read_items(self, items: Sequence[object], out: memoryview) -> int:
        return _native.times_of_items(self.scheme, self.mode, items, out, 0)

    def read_view(self, view: memoryview, out: memoryview) -> int:
        code = view.format.lstrip("@")
        nulls = None
        if code in "hHiIlLqQ":
            chunk = view, "i" if code.islower() else "u", b"", len(view)
            nulls = self._read_chunks(_native.times_of_buffer, [chunk], out)
        return self.read_items(view, out) if nulls is None else nulls

    def read_numpy(self, column: Any, out: memoryview) -> int:
        import numpy

        kind, nulls = column.dtype.kind, None
        if kind in "iuSV" and column.dtype.isnative and not column.dtype.names:
            mask = getattr(column, "mask", False)
            mask = numpy.ascontiguousarray(mask) if numpy.ndim(mask) else b""
            chunk = column, kind, mask, len(column)
            nulls = self._read_chunks(_native.times_of_buffer, [chunk], out)
        return self.read_items(_numpy_items(column), out) if nulls is None else nulls

    def read_arrow(self, column: Any, out: memoryview, items: Callable[[], list[object]]) -> int:
        """`items` gives the rows as objects, for a type that cannot be read in place."""
        if _holds_duckdb_internals(column):
            raise TypeError("the column has a type that only DuckDB can read; cast it to VARCHAR")
        if _holds_arrow_uuids(column) and form_of(self.scheme) == "guid":  # these are big-endian
            unswapped = scheme(_native.sortid_spec_set(self.scheme, "form", "bytes"))
            return self._replace(scheme=unswapped).read_arrow(column, out, items)
        chunks: Sequence[_Chunk]
        if hasattr(column, "__arrow_c_array__"):
            chunks = [(*column.__arrow_c_array__(), len(column))]
        else:
            chunks = _native.arrow_chunks(column.__arrow_c_stream__())
        nulls = self._read_chunks(_native.times_of_arrow, chunks, out)
        return self.read_items(items(), out) if nulls is None else nulls

    def _read_chunks(self, fill: _Fill, chunks: Iterable[_Chunk], out: memoryview) -> int | None:
        slabs, first = [], 0
        for *source, count in chunks:
            for start in range(0, count, _SLAB_ROWS):
                end = first + min(count - start, _SLAB_ROWS)
                slabs.append(((*source, start), first, end))
                first = end
        if first != len(out):
            raise ValueError(f"the column has {first} rows, but gives its length as {len(out)}")

        def read(slab: tuple[object, int, int]) -> int | None:
            source, first, end = slab
            return fill(self.scheme, self.mode, source, out[first:end], first)

        threads = _threads_for(len(out), len(slabs))
        nulls: list[Any] = _share(read, slabs, threads) if threads > 1 else [*map(read, slabs)]
        return None if None in nulls else sum(nulls)


def _arrow_value_type(column: Any) -> object:
    kind = getattr(column, "type", None)
    return kind.value_type if kind is not None and hasattr(kind, "index_type") else kind


def _holds_arrow_uuids(column: Any) -> bool:
    return getattr(_arrow_value_type(column), "extension_name", None) == "arrow.uuid"


def _holds_duckdb_internals(column: Any) -> bool:
    """DuckDB exports a HUGEINT as its 16 bytes, lowest first, which would pass for another id."""
    polars_metadata = getattr(getattr(column, "dtype", None), "ext_metadata", None)
    if polars_metadata:
        return '"DuckDB"' in (polars_metadata() or "")
    return getattr(_arrow_value_type(column), "vendor_name", None) == "DuckDB"


def _numpy_items(column: Any) -> Any:
    if column.dtype.kind in "mM":  # tolist() would pass their nanoseconds off as integers
        return column
    return column.tolist()


def _threads_for(rows: int, slabs: int) -> int:
    if rows < max(2 * _ROWS_PER_THREAD, slabs * _FEWEST_ROWS_TO_HAND_OVER):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS, rows // _ROWS_PER_THREAD)


def _share(read: Callable[[Any], int | None], slabs: list[Any], threads: int) -> list[int | None]:
    """The results come in order, so an error is that of the first bad row."""
    pool = None
    try:
        try:
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(threads, "sortid")
            results = pool.map(read, slabs)
        except RuntimeError:  # no thread can start, as at exit
            if pool:
                pool.shutdown(cancel_futures=True)
            results = map(read, slabs)
        return list(results)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
