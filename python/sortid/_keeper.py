"""The thread that does one lease's tasks in one process. The core decides what they are."""

import logging
import os
import queue
import threading
from contextlib import suppress

from . import _native
from ._errors import Error, StateError
from ._line import Line
from ._stores import Store

_log = logging.getLogger("sortid")
_log.addHandler(logging.NullHandler())


class Keeper:
    def __init__(self, handle: "_native._Lease", store: Store) -> None:
        self._handle = handle
        self._store = store
        self._line = Line(store)
        self._pid = os.getpid()
        # Unlike an Event, a SimpleQueue may be used from a signal handler.
        self._wakes: queue.SimpleQueue[queue.SimpleQueue[None]] = queue.SimpleQueue()
        self._waiting: list[queue.SimpleQueue[None]] = []
        self._notes: list[tuple[int, str]] = []
        self._has_worked = False
        self._thread = threading.Thread(target=self._keep, name="sortid-lease", daemon=True)
        self._started = threading.Lock()

    def wake(self, round_ended: "queue.SimpleQueue[None]") -> None:
        self._wakes.put(round_ended)
        if self._started.acquire(blocking=False):
            try:
                self._thread.start()
            except RuntimeError as error:
                self._started.release()
                raise StateError(f"a lease needs a thread: {error}") from None

    def hurry(self) -> None:
        self._wakes.put(queue.SimpleQueue())

    def join(self, seconds: float) -> None:
        with suppress(RuntimeError):  # it has not started, or is the caller
            self._thread.join(seconds)

    def _keep(self) -> None:
        while os.getpid() == self._pid:
            step, seconds, text = _native.sortid_lease_next(self._handle)
            if step in (_native.SORTID_LEASE_NOTE, _native.SORTID_LEASE_WARN):
                is_trouble = step == _native.SORTID_LEASE_WARN and self._store.is_in_use()
                self._notes.append((logging.WARNING if is_trouble else logging.INFO, text))
            elif step == _native.SORTID_LEASE_REST:
                # The end of a round takes all wakes, close's too, so ask the core again first.
                seconds = 0 if self._has_worked else seconds
                self._end_round()
                with suppress(queue.Empty):
                    self._waiting = [*self._waiting[-999:], self._wakes.get(timeout=seconds)]
            elif step == _native.SORTID_LEASE_END:
                self._end_round()
                self._line.close()
                return
            else:
                self._work(text, step == _native.SORTID_LEASE_WRITE, seconds)
        # Under gevent, a thread lives on in a forked child, where ending it prints an error.
        while True:
            self._wakes.get()

    def _work(self, sql: str, is_write: bool, seconds: float) -> None:
        self._has_worked = True
        try:
            if not self._line.is_connected and (kind := self._line.connect()) != self._store.kind:
                _native.sortid_lease_set_store(self._handle, kind)
                self._store.kind = kind
                return
            values, changed = self._line.run(sql, is_write, seconds)
        except Error as error:
            if os.getpid() == self._pid:
                self._line.disconnect()
                _native.sortid_lease_fail(self._handle, str(error))
            return
        lines = (v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values)
        if os.getpid() == self._pid:
            _native.sortid_lease_answer(self._handle, "\n".join(lines), changed)

    def _end_round(self) -> None:
        """Logs last: a handler may be slow, or held by a thread that is waiting for an id."""
        self._line.disconnect()
        if self._has_worked:
            self._has_worked = False
            while not self._wakes.empty():
                self._waiting.append(self._wakes.get())
            while self._waiting:
                self._waiting.pop().put(None)
        while self._notes:
            level, text = self._notes.pop(0)
            with suppress(Exception):
                _log.log(level, "%s", text)
