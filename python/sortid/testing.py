"""Repeatable ids for your own tests. Never use them in production: anyone can predict them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from . import _native
from ._errors import OutOfRangeError
from ._native import Scheme

__all__ = ["scheme", "set_clock", "use_clock"]

_Clock = datetime | Callable[[], datetime]

# The clocks in use, with the latest last. They need not end in order.
_clocks: dict[object, _Clock] = {}


def scheme(
    spec: str, now: datetime | None = None, seed: int = 0, *, unix_ms: int | None = None
) -> Scheme[Any]:
    """Return a scheme with private state in memory and a clock that stands at `now`.

    The same seed and clock give the same ids in every language of one release. Where a real
    scheme would wait, this one moves its clock on by a tick.
    """
    _check_seed(seed)
    return _native.sortid_testing_new(spec, _native.core_time(now, unix_ms), seed)


def set_clock(
    scheme: Scheme[Any], t: datetime | None = None, *, unix_ms: int | None = None
) -> None:
    """Set the clock of a scheme that testing.scheme made, forwards or backwards."""
    _native.sortid_testing_set_clock(scheme, _native.core_time(t, unix_ms))


@contextmanager
def use_clock(clock: _Clock, seed: int | None = None) -> Iterator[None]:
    """Make every scheme in the process follow `clock`: an aware datetime, or a function giving one.

    Meanwhile they have fresh private state, and need no state file or lease. With a `seed`, their
    random bits repeat too.
    """
    flags = 0
    if seed is not None:
        _check_seed(seed)
        flags |= _native.SORTID_CLOCK_SEEDED
    if callable(clock):
        flags |= _native.SORTID_CLOCK_ASKS
    now = 0 if callable(clock) else _native.core_time(clock)
    key = object()
    _clocks[key] = clock
    try:
        token = _native.sortid_testing_use_clock(now, seed or 0, flags)
        try:
            yield
        finally:
            _native.sortid_testing_end_clock(token)
    finally:
        del _clocks[key]


def _tell_time() -> None:
    """The shim calls this when an id needs a reading. Another thread may have ended the clock."""
    if clocks := list(_clocks.values()):
        clock = clocks[-1]
        _native.sortid_testing_tell_time(_native.core_time(clock() if callable(clock) else clock))


def _check_seed(seed: int) -> None:
    if isinstance(seed, bool) or not isinstance(seed, int):
        raise TypeError(f"seed must be an int, not {type(seed).__name__}")
    if not 0 <= seed < 1 << 64:
        raise OutOfRangeError("seed must be from 0 to 2**64 - 1")
