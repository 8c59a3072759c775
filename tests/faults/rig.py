"""Drives worker.c processes on a machine whose clock, entropy and disk the test controls."""

import mmap
import os
import signal
import subprocess
import uuid

import numpy as np
import pytest

T = 1_700_000_000_000
SNOWFLAKE = "snowflake worker=1"
LEASED = "snowflake worker=lease"
NOBODY = 65534
SNOWFLAKE_EPOCH = 1_288_834_974_657


def snowflake_ms(id_):
    return (id_ >> 22) + SNOWFLAKE_EPOCH


def worker_of(id_):
    return id_ >> 12 & 31


def grant(holder, worker, floor, ceiling):
    holder.ask("grant", worker << 12, floor, ceiling)


def assert_rising(ids):
    ids = np.asarray(ids, dtype=np.uint64)
    assert len(ids) > 1
    assert (ids[:-1] < ids[1:]).all()


def count_repeats(*lists):
    ids = np.concatenate([np.asarray(ids, dtype=np.uint64) for ids in lists])
    ids.sort()
    return int((ids[:-1] == ids[1:]).sum())


class Refused(Exception):
    """The core's error: its code, then its message."""


class Died(Exception):
    """The worker was killed before it answered."""


def refused(code, mentioning=""):
    return pytest.raises(Refused, match=f"^{code} .*{mentioning}")


class Worker:
    def __init__(self, launcher, environment):
        self.process = subprocess.Popen(
            [*launcher, os.environ["SORTID_WORKER"]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=environment,
        )

    def send(self, *words):
        print(*words, file=self.process.stdin, flush=True)

    def receive(self):
        line = self.process.stdout.readline()
        if not line:
            assert self.process.wait() == -signal.SIGKILL
            raise Died
        outcome, _, rest = line.rstrip("\n").partition(" ")
        if outcome == "error":
            raise Refused(rest)
        return rest.split()

    def ask(self, *words):
        self.send(*words)
        return self.receive()

    def make(self, count=1, *at):
        return [int(text) for text in self.ask("make", count, *at)]

    def kill(self):
        self.process.kill()
        unread, _ = self.process.communicate()
        assert self.process.returncode == -signal.SIGKILL
        assert "error" not in unread, unread


class Ledger:
    """A file that a worker's `flood` fills with ids, and that outlives the worker."""

    def __init__(self, path, capacity):
        self.path, self.capacity = path, capacity
        self.words = np.memmap(path, dtype=np.uint64, mode="w+", shape=capacity + 1)

    def __len__(self):
        return int(self.words[0])

    def ids(self):
        return self.words[1 : 1 + len(self)]


class Machine:
    """A state folder, a disk under it, and a wall clock that all workers share."""

    def __init__(self, root):
        self.root, self.folder, self.disk = root, root / "state", root / "disk"
        self.folder.mkdir()
        self.disk.mkdir()
        self.workers = []
        self.new_boot()
        (root / "clock").write_bytes(bytes(8))
        with (root / "clock").open("r+b") as file:
            self.clock = mmap.mmap(file.fileno(), 8)

    def start(self, spec, wall=T, *, launcher=(), environment=None, **settings):
        """A worker whose time stands at `wall` until it sleeps; with None, on the shared clock."""
        if environment is None:
            environment = {"SORTID_STATE_DIR": str(self.folder)}
        worker = Worker(launcher, environment)
        self.workers.append(worker)
        clock = {"clock_file": self.root / "clock"} if wall is None else {"wall": wall}
        for name, value in {"disk": self.disk, **clock, **settings, "scheme": spec}.items():
            worker.ask(name, value)
        return worker

    def make(self, spec, count=1, wall=T):
        """Ids from a process that is then killed."""
        worker = self.start(spec, wall)
        try:
            return worker.make(count)
        finally:
            self.kill(worker)

    def shift_clock(self, milliseconds):
        with memoryview(self.clock).cast("q") as shift:
            shift[0] = milliseconds * 10**6

    def kill(self, *workers):
        for worker in workers:
            self.workers.remove(worker)
            worker.kill()

    def kill_all(self):
        self.kill(*self.workers)

    def new_boot(self):
        (self.disk / "boot_id").write_text(str(uuid.uuid4()))

    def synced(self, path):
        copy = self.disk / str(path.stat().st_ino)
        return copy.read_bytes() if copy.exists() else b""

    def cut_power(self):
        """Kills every worker, drops each name and byte that was not synced, and boots again."""
        self.kill_all()
        names = self.synced(self.folder).decode().splitlines()
        for path in self.folder.iterdir():
            if path.name in names:
                overwrite(path, self.synced(path))
            else:
                path.unlink()
        self.new_boot()

    def state_file(self):
        (path,) = self.folder.glob("*.sortid")
        return path


def overwrite(path, content):
    """Keeps the inode. Emptying the file first would make ext4 flush it, which is slow."""
    with path.open("r+b") as file:
        file.write(content)
        file.truncate()
