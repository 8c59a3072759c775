"""Runs the programs in holder_programs/. Each holds a lease and makes ids as fast as it can.

A program takes SPEC URL LEASE_TIME BATCH, and writes 64-bit words to its output: ids, or one of the
marks below. It makes ids inside transactions that it then rolls back. SIGTERM makes it close its
lease and exit. On SIGUSR2 it forks; both go on for a moment, and then the parent closes and exits.
"""

import contextlib
import os
import select
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy
from fleet import BATCH, LEASE_SECONDS, SPEC, worker_in
from numpy.typing import NDArray
from servers import PATIENCE, ROOT, WORK, Faults

ROLLED_BACK = 1  # and 0 for a refusal, so that a program notices when nobody reads
PROGRAMS = Path(__file__).with_name("holder_programs")
COMMANDS: dict[str, list[str | Path]] = {
    "python": [sys.executable, PROGRAMS / "holder.py"],
    "node": ["node", PROGRAMS / "holder.cjs"],
    "ruby": ["ruby", PROGRAMS / "holder.rb"],
}
PACKAGES = {
    "PYTHONPATH": f"{WORK}/python",
    "NODE_PATH": f"{WORK}/node/node_modules:{ROOT}/tests/node/node_modules",
    "GEM_PATH": f"{WORK}/gems:",
}


class Holder:
    """A program and its forks. For a fleet it is both the host and that host's server."""

    def __init__(self, language: str, url: str, folder: Path, skew: float) -> None:
        folder.mkdir()
        self.language, self.url, self.skew, self.server = language, url, skew, self
        self.log_path = folder / "log"
        self.faults = Faults(folder / "faults")
        self.faults.shift_clock(skew)
        self.batches: list[NDArray[numpy.uint64]] = []
        self.latest: tuple[float, int | None] = (0, None)
        self.rollbacks = 0
        self.restart()

    def restart(self) -> None:
        # No more than a pipe keeps whole, since a parent and its child write to the same one.
        batch = min(BATCH, select.PIPE_BUF // 8)
        arguments = [SPEC, self.url, f"{LEASE_SECONDS * 1000:.0f}ms", str(batch)]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                COMMANDS[self.language] + arguments,
                env={**os.environ, **PACKAGES, **self.faults.environment},
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        self.is_dismissed = False
        self.reader = threading.Thread(target=self.collect)
        self.reader.start()

    def collect(self) -> None:
        with self.process.stdout as output:
            while data := os.read(output.fileno(), 1 << 20):
                words = numpy.frombuffer(data, numpy.uint64)
                self.rollbacks += int(numpy.count_nonzero(words == ROLLED_BACK))
                if len(ids := words[words > ROLLED_BACK]):
                    self.batches.append(ids)
                    self.latest = (time.monotonic(), worker_in(ids[-1]))
                time.sleep(0.005)

    def check(self) -> None:
        assert self.reader.is_alive() or self.is_dismissed, self.log_path.read_text()

    def send_signal(self, number: int) -> None:
        os.killpg(self.process.pid, number)

    def end(self, number: int) -> int:
        self.is_dismissed = True
        if self.reader.is_alive():
            with contextlib.suppress(ProcessLookupError):
                self.send_signal(number)
        self.reader.join(PATIENCE)
        assert not self.reader.is_alive()
        return self.process.wait()

    def stop(self) -> None:
        assert self.end(signal.SIGTERM) == 0, self.log_path.read_text()

    def kill(self) -> None:
        self.end(signal.SIGKILL)

    close = kill

    def fork(self) -> None:
        """Afterwards only the child is left."""
        self.send_signal(signal.SIGUSR2)
        assert self.process.wait(PATIENCE) == 0, self.log_path.read_text()
