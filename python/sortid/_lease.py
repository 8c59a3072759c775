"""What sortid.lease returns, and the leases that are open in this process."""

import atexit
import math
import os
import queue
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NoReturn

from . import _native, scheme
from ._errors import Error, OutOfRangeError, SpecError
from ._exit import at_child_exit
from ._keeper import Keeper
from ._native import Scheme
from ._stores import Store

_GLANCE_SECONDS = 0.1
_CLOSE_SECONDS = 5

_open: dict["Lease", None] = {}
_forks = 0
_exit_hooks: dict[tuple[int, int], object] = {}


@dataclass(frozen=True)
class Status:
    """The leased fields, the time at which ids stop, and the error of the last claim or renewal."""

    fields: dict[str, int]
    ceiling: datetime | None
    error: Error | None


class Lease:
    """A worker number for each process that makes ids with `scheme`."""

    def __init__(
        self,
        spec: str,
        store: Store,
        lease_time: str | float | timedelta | None = None,
        schema: str | None = None,
    ) -> None:
        if not isinstance(schema, str | None):
            raise TypeError(f"schema must be a str, not {type(schema).__name__}")
        self._scheme = scheme(spec)
        self._store = store
        self._handle = _native.sortid_lease_new(
            self._scheme, store.kind, _core_duration(lease_time), schema or "", "", 0
        )
        # A child leaves its parent's keeper, with its connection and locks, untouched in here.
        self._keepers: dict[tuple[int, int], Keeper] = {}
        _open[self] = None

    @property
    def scheme(self) -> Scheme[Any]:
        """Makes ids under this lease, and raises StateError once it has run out or is closed."""
        return self._scheme

    @property
    def status(self) -> Status:
        """How the lease stands in this process. Looking claims nothing and never waits."""
        fields = _native.sortid_lease_fields(self._handle)
        return Status(fields, *_native.sortid_lease_look(self._handle))

    def ready(self, timeout: float | timedelta | None = None) -> None:
        """Wait until ids can be made, or raise as making one would.

        With a timeout in seconds, keep trying for that long even while the store is failing.
        """
        seconds = math.inf if timeout is None else _seconds("timeout", timeout)
        if not seconds >= 0:
            raise OutOfRangeError("timeout cannot be negative or NaN")
        deadline = time.monotonic() + seconds
        while refusal := _native.sortid_lease_ready(self._handle):
            error, is_due = refusal
            if self not in _open or (timeout is None and not is_due):
                raise error
            left = deadline - time.monotonic()
            _serve([self], max(0, min(left, _GLANCE_SECONDS)))
            if left <= 0:
                raise error

    def close(self) -> None:
        """Stop ids, and give the worker back. After 5 s without an answer it is left to expire."""
        _close([self])

    def __enter__(self) -> "Lease":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<sortid.lease {self._scheme.spec!r}{'' if self in _open else ', closed'}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a lease cannot be pickled or copied; call sortid.lease in each process")


def serve_all() -> None:
    """The shim calls this while an id waits for a claim or a renewal."""
    _serve(list(_open), _GLANCE_SECONDS)


def _serve(leases: list[Lease], seconds: float) -> None:
    process, mine = _this_process(), object()
    if _exit_hooks.setdefault(process, mine) is mine:
        at_child_exit(_close_all)
    round_ended: queue.SimpleQueue[None] = queue.SimpleQueue()
    for lease in leases:
        keeper = lease._keepers.get(process) or Keeper(lease._handle, lease._store)
        lease._keepers.setdefault(process, keeper).wake(round_ended)
    with suppress(queue.Empty):
        round_ended.get(timeout=seconds)


def _close(leases: list[Lease]) -> None:
    keepers = []
    for lease in leases:
        _native.sortid_lease_close(lease._handle)
        _open.pop(lease, None)
        if keeper := lease._keepers.get(_this_process()):
            keeper.hurry()
            keepers.append(keeper)
    deadline = time.monotonic() + _CLOSE_SECONDS
    for keeper in keepers:
        keeper.join(max(0, deadline - time.monotonic()))


def _close_all() -> None:
    _close(list(_open))


def _this_process() -> tuple[int, int]:
    """A pid can come round again, and a server that forks in C may not run Python's hooks."""
    return os.getpid(), _forks


def _count_fork() -> None:
    global _forks
    _forks += 1


def _seconds(name: str, value: object) -> float:
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{name} must be seconds or a timedelta, not {type(value).__name__}")
    return value


def _core_duration(lease_time: object) -> int:
    """The core refuses what is out of range, but takes 0 for its default."""
    if lease_time is None:
        return 0
    if not isinstance(lease_time, str):
        steps = _seconds("lease_time", lease_time) * _native.SECOND
        return round(steps) if 1 <= steps < 1 << 62 else -1
    try:
        return _native.sortid_parse_duration(lease_time) or -1
    except Error as error:
        raise SpecError(f"lease_time: {error}") from None


atexit.register(_close_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)
