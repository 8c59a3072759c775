"""Makes a lease's driver calls in a thread of their own, so that each can have a time limit."""

import os
import queue
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any

from . import _native
from ._drivers import Answer, InTransactionError, Session
from ._errors import StateError
from ._stores import CONNECT_SECONDS, Store

# SQLite keeps its file locks in memory too. A child that was forked during a round would find the
# file locked for ever, so a fork waits for the round.
_sqlite_round = threading.RLock()


def _release_after_fork() -> None:
    with suppress(RuntimeError):
        _sqlite_round.release()


def _renew_after_fork() -> None:
    global _sqlite_round
    _sqlite_round = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _sqlite_round.acquire(timeout=CONNECT_SECONDS),
        after_in_parent=_release_after_fork,
        after_in_child=_renew_after_fork,
    )


class _Caller:
    """One thread, with one connection at most."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.session: Session | None = None
        self.requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._pid = os.getpid()
        self._cleanup = ExitStack()
        self.thread = threading.Thread(target=self._serve, name="sortid-store", daemon=True)
        self.thread.start()

    def is_in_own_process(self) -> bool:
        """Under gevent, a thread lives on in a forked child."""
        return os.getpid() == self._pid

    def connect(self) -> int:
        self.session = self.store.open()
        if self.session.kind == _native.SORTID_STORE_SQLITE:
            self._cleanup.enter_context(_sqlite_round)
        self.session.start()
        return self.session.kind

    def run(self, sql: str, is_write: bool) -> Answer:
        assert self.session
        return self.session.run(sql, is_write)

    def disconnect(self, is_ours: bool = True) -> None:
        if not self.is_in_own_process():
            return
        session, self.session = self.session, None
        with self._cleanup:
            if session:
                (session.close if is_ours else session.let_go)()

    def _serve(self) -> None:
        while (request := self.requests.get()) and self.is_in_own_process():
            try:
                self.replies.put(request[0](self, *request[1:]))
            except BaseException as error:
                self.disconnect(is_ours=not isinstance(error, InTransactionError))
                self.replies.put(StateError(self.store.describe(error)))
        self.disconnect()


class Line:
    """A way to the store. A call that fails raises StateError, and has dropped its connection."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._caller: _Caller | None = None
        self._stuck: list[threading.Thread] = []
        self._stuck_at = 0.0

    @property
    def is_connected(self) -> bool:
        return bool(self._caller and self._caller.session)

    def connect(self) -> int:
        """Returns the kind of store."""
        kind: int = self._call(CONNECT_SECONDS, _Caller.connect)
        return kind

    def run(self, sql: str, is_write: bool, seconds: float) -> Answer:
        answer: Answer = self._call(seconds, _Caller.run, sql, is_write)
        return answer

    def disconnect(self) -> None:
        if self.is_connected:
            with suppress(StateError):
                self._call(1, _Caller.disconnect)

    def close(self) -> None:
        caller, self._caller = self._caller, None
        if caller:
            caller.requests.put(None)

    def _call(self, seconds: float, *request: object) -> Any:
        caller = self._caller = self._caller or self._new_caller()
        caller.requests.put(request)
        try:
            reply = caller.replies.get(timeout=seconds)
        except queue.Empty:
            if (session := caller.session) and caller.is_in_own_process():
                session.interrupt()
            self._stuck.append(caller.thread)
            self._stuck_at = time.monotonic()
            self.close()
            reply = StateError(f"it did not answer in time ({seconds:g} s)")
        if isinstance(reply, StateError):
            raise reply
        return reply

    def _new_caller(self) -> _Caller:
        """Nothing can end a call that is still connecting, so each such one doubles the pause."""
        self._stuck = [thread for thread in self._stuck if thread.is_alive()]
        if time.monotonic() - self._stuck_at < CONNECT_SECONDS * (2 ** len(self._stuck) // 2 - 1):
            raise StateError(f"it did not answer in time ({CONNECT_SECONDS} s)")
        try:
            return _Caller(self._store)
        except RuntimeError as error:
            raise StateError(str(error)) from None
