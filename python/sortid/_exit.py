"""Runs a function when a child process ends in a way that skips atexit."""

import sys
import threading
from collections.abc import Callable


def at_child_exit(function: Callable[[], None]) -> None:
    """Call it in the child itself: multiprocessing forgets what the parent registered."""
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing and multiprocessing.parent_process():
        from multiprocessing.util import Finalize

        Finalize(None, _after_other_threads, (function,), exitpriority=-1000)
    if celery := sys.modules.get("celery.signals"):
        celery.worker_process_shutdown.connect(lambda **_: function(), weak=False)


def _after_other_threads(function: Callable[[], None]) -> None:
    """A child runs its finalizers first, and only then stops and joins its threads."""

    def is_awaited(thread: threading.Thread) -> bool:
        is_other = thread not in (threading.main_thread(), threading.current_thread())
        return is_other and thread.is_alive() and not thread.daemon

    def finish() -> None:
        while thread := next(filter(is_awaited, threading.enumerate()), None):
            thread.join()
        function()

    if any(map(is_awaited, threading.enumerate())):
        threading.Thread(target=finish, name="sortid-exit", daemon=False).start()
    else:
        function()
