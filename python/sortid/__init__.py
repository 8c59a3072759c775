"""Sortable unique ids: ULID, UUID, KSUID, Snowflake, ObjectId and more.

Every scheme is here under its name, with default settings:

    from sortid import ulid
    id = ulid()
    ulid.time(id)

scheme() configures one, identify() says what a text could be, and find() looks for ids in longer
text. See help(sortid.Scheme).
"""

from . import _native
from ._errors import (
    ClockError,
    Error,
    InvalidIdError,
    OutOfRangeError,
    PlatformError,
    SpecError,
    StateError,
    UnsupportedError,
)
from ._methods import add_methods as _add_methods
from ._native import Id, Scheme

TYPE_CHECKING = False  # typing and datetime are slow to import
if TYPE_CHECKING:
    from datetime import timedelta

    from ._find import Damage, Match
    from ._lease import Lease
del TYPE_CHECKING

__version__ = _native.sortid_version()

__all__ = [
    "ClockError",
    "Error",
    "Id",
    "InvalidIdError",
    "OutOfRangeError",
    "PlatformError",
    "Scheme",
    "SpecError",
    "StateError",
    "UnsupportedError",
    "find",
    "find_damaged",
    "identify",
    "lease",
    "reseed",
    "scheme",
]


def scheme(spec: str, /, **options: object) -> Scheme[object]:
    """Return the scheme that a spec and options describe.

    scheme("snowflake worker=7") and scheme("snowflake", worker=7) are the same. Such a number is
    for one host: two hosts or containers with the same one make duplicates.

    An option may be a str, int, bool, UUID, path, date, aware datetime or timedelta; None leaves
    it out.
    """
    if not isinstance(spec, str):
        raise TypeError(f"a spec must be a str, not {type(spec).__name__}")
    if options:
        from ._spec import with_options

        spec = with_options(spec, options)
    return _native.sortid_scheme_new(spec)


def _restore_scheme(spec: str, origin: str, /) -> Scheme[object]:
    """Version 2 of a pickled scheme calls this, so its name and arguments may never change."""
    return _native.sortid_scheme_restore(spec, origin)


def identify(text: str, /) -> list[Id[object]]:
    """Return what a text could be, likeliest first. These are guesses, and there may be none."""
    return _native.sortid_identify(text, _native.NOW)


def find(text: str, scheme: str | Scheme[object] | None = None) -> "list[Match]":
    """Return the ids in a text, in its order; with a scheme or spec, only ids of that scheme.

    A match has start, end, id, readings (likeliest first), their remarks, and certain.
    """
    from ._find import matches

    return matches(text, scheme)


def find_damaged(text: str, scheme: str | Scheme[object] | None = None) -> "list[Damage]":
    """Return what was once an id, such as a rounded number. Each has start, end and message."""
    from ._find import damage

    return damage(text, scheme)


def lease(
    spec: str,
    store: object,
    lease_time: "str | float | timedelta | None" = None,
    schema: str | None = None,
) -> "Lease":
    """Take a worker number from a database, so that no two processes make the same id.

        held = lease("snowflake datacenter=lease worker=lease", "postgresql://host/database")
        held.scheme()

    `store` is a URL, a SQLAlchemy engine, or a function that opens a new connection. Each process
    claims at its first id, renews in the background, and gives the worker back when it exits.
    """
    from ._lease import Lease
    from ._stores import store_of

    return Lease(spec, store_of(store), lease_time, schema)


def reseed() -> None:
    """Draw all randomness afresh. Call it after restoring a virtual machine; fork needs no call."""
    _native.sortid_reseed()


def _add_default_schemes() -> None:
    index = 0
    while name := _native.sortid_scheme_name(index):
        globals()[name] = _native.sortid_scheme_new(name)
        __all__.append(name)
        index += 1


_add_methods()
_add_default_schemes()
