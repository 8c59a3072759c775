"""The cold methods of Scheme and Id, which go through SWIG's wrappers."""

import sortid

from . import _native
from ._native import Id, Scheme

TYPE_CHECKING = False  # typing and datetime are slow to import
if TYPE_CHECKING:
    from datetime import datetime

# How a column is read: the shim's column_mode.
AS_UNIX_MS, AS_TIMES, AS_TIMES_OR_NULL = range(3)


def as_scheme(spec: str | Scheme[object]) -> Scheme[object]:
    return spec if isinstance(spec, Scheme) else sortid.scheme(spec)


def min_for_time(
    self: Scheme[object], t: "datetime | None" = None, *, unix_ms: int | None = None
) -> object:
    """Return the lowest id of the tick that holds a time."""
    return _native.sortid_bound(self, _native.core_time(t, unix_ms), False).value


def max_for_time(
    self: Scheme[object], t: "datetime | None" = None, *, unix_ms: int | None = None
) -> object:
    """Return the highest id of the tick that holds a time."""
    return _native.sortid_bound(self, _native.core_time(t, unix_ms), True).value


def build(self: Scheme[object], /, **fields: object) -> object:
    """Return the id with these fields, named as in Id.fields.

    A field left out has the spec's value, or else 0. `timestamp` may also be an aware datetime.
    """
    from ._spec import fields_text

    return _native.sortid_build(self, fields_text(fields)).value


def unix_ms_many(self: Scheme[object], ids: object, /) -> object:
    """Return the times of a column of ids, in Unix milliseconds.

    A list or other iterable gives a list. A NumPy array, an Arrow column or an array.array is
    read in place, and gives an int64 array of the same library. An error gives the bad index.
    """
    if isinstance(ids, list | tuple):
        return _native.list_of_times(self, AS_UNIX_MS, ids)
    from ._arrays import unix_ms_of
    from ._filling import Reader

    return unix_ms_of(Reader(self, AS_UNIX_MS), ids)


def time_many(self: Scheme[object], column: object, errors: str = "raise") -> object:
    """Return the times of a column of ids, in UTC, as the same kind of column.

    It takes a list, or a column of pandas, Polars, Arrow or NumPy. Nulls stay null. A bad id, or
    one without a time, is an error that gives its index; with errors="null" it becomes a null.
    """
    if errors not in ("raise", "null"):
        raise ValueError(f'errors must be "raise" or "null", not {errors!r}')
    mode = AS_TIMES if errors == "raise" else AS_TIMES_OR_NULL
    if isinstance(column, list | tuple):
        return _native.list_of_times(self, mode, column)
    from ._arrays import times_of
    from ._filling import Reader

    return times_of(Reader(self, mode), column)


def reduce_scheme(self: Scheme[object]) -> tuple[object, ...]:
    if self._is_testing:
        raise TypeError("a testing scheme cannot be pickled: its state is private to this process")
    # A copy may make ids only where it shares the original's state=none memory, or its lease.
    if origin := _native.sortid_scheme_info(self)["origin"]:
        return sortid._restore_scheme, (self.spec, origin)
    return sortid.scheme, (self.spec,)


def deconstruct(self: Scheme[object]) -> tuple[str, list[str], dict[str, object]]:
    """Say how Django writes a field's `default` into a migration."""
    traits = _native.sortid_scheme_info(self)["traits"]
    if traits & (_native.SORTID_NUMBERED | _native.SORTID_COUNTED):
        raise sortid.SpecError(
            f"{self.spec!r} in a migration could repeat the live ids; use sortid.django.IdField, "
            "or make the default a function of your own that calls the scheme"
        )
    return "sortid.scheme", [_native.sortid_spec_portable(self)], {}


def fields(self: Id[object]) -> dict[str, int]:
    """Its fields by name, highest first. `timestamp` is in the format's own unit and epoch."""
    return _native.sortid_fields(self)


def next_id(self: Id[object]) -> Id[object]:
    """Return the Id after this one."""
    return _native.sortid_step(self, 1)


def previous_id(self: Id[object]) -> Id[object]:
    """Return the Id before this one."""
    return _native.sortid_step(self, -1)


def to(self: Id[object], spec: str | Scheme[object], /) -> object:
    """Return the same id as a value of another scheme, or raise if it would not be kept whole."""
    return _native.sortid_convert(self, as_scheme(spec)).value


def reduce_id(self: Id[object]) -> tuple[object, ...]:
    # Only names that every later release keeps go into a pickle.
    owner = sortid.scheme(self._owner.spec) if self._owner._is_testing else self._owner
    return Scheme.parse, (owner, str(self))


def unchanged(self: object, memo: object = None, /) -> object:
    return self


def add_methods() -> None:
    _add(
        Scheme,
        min_for_time=min_for_time,
        max_for_time=max_for_time,
        build=build,
        unix_ms_many=unix_ms_many,
        time_many=time_many,
        deconstruct=deconstruct,
        __reduce__=reduce_scheme,
    )
    _add(Id, next=next_id, prev=previous_id, to=to, __reduce__=reduce_id)
    _native.add_attribute(Id, "fields", property(fields))
    for owner in (Scheme, Id):
        _native.add_attribute(owner, "__copy__", unchanged)
        _native.add_attribute(owner, "__deepcopy__", unchanged)


def _add(owner: type, **methods: object) -> None:
    for name, method in methods.items():
        # help() and pickle find a method by these.
        labels = {
            "__name__": name,
            "__qualname__": f"{owner.__name__}.{name}",
            "__module__": "sortid",
        }
        for label, text in labels.items():
            setattr(method, label, text)
        _native.add_attribute(owner, name, method)
