"""Every wait ends in an error, and the next call works once the cause is gone."""

import fcntl
import time
from pathlib import Path

import pytest
from rig import LEASED, SNOWFLAKE, Refused, T, assert_rising, grant, refused


def test_another_process_keeps_a_file_locked(machine):
    machine.make("ticket")
    holder = machine.start(LEASED)
    grant(holder, 7, T, T + 1000)
    machine.kill(holder)
    ticket, user, holder = machine.start("ticket"), machine.start(LEASED), machine.start(LEASED)
    first, second = machine.folder.iterdir()
    with first.open("rb") as one, second.open("rb") as other:
        fcntl.flock(one, fcntl.LOCK_EX)
        fcntl.flock(other, fcntl.LOCK_EX)
        ticket.send("make", 1)
        user.send("make", 1)
        holder.send("grant", 7 << 12, T, T + 2000)
        for worker in (ticket, user, holder):
            with refused("state", "locked for 3 s.*keep the file"):
                worker.receive()
    assert ticket.make() == [2]
    assert_rising(user.make(2))


@pytest.mark.parametrize("locker", ["list", "refused open"])
def test_a_fork_inherits_no_lock(machine, locker):
    machine.make(SNOWFLAKE)
    worker = machine.start(f"{SNOWFLAKE} backfill=yes", fork_in_lock=1)
    if locker == "list":
        worker.ask("list", machine.folder)
    else:
        with refused("state", "serves live ids"):
            worker.make(1, T)
    assert_rising(machine.make(SNOWFLAKE, 2))


def test_a_child_that_libc_does_not_know_of_starts_no_thread(machine):
    """After _Fork, starting one can wait for ever on a lock of a thread that is gone."""
    worker = machine.start(SNOWFLAKE)
    ids = worker.make()
    worker.ask("forbid_threads")
    assert_rising(ids + [int(id_) for id_ in worker.ask("clone", 0, 0, 5000, 1)])


def test_a_disk_that_does_not_answer(machine):
    stall = machine.root / "stall"
    opening, syncing = (machine.start(spec, stall_file=stall) for spec in ("ticket", SNOWFLAKE))
    ids = syncing.make()
    syncing.ask("pass", 5000)
    stall.touch()
    for _ in range(5):
        for worker in (opening, syncing):
            worker.send("make", 1)
        for worker in (opening, syncing):
            with refused("state", "has not answered for 10 s"):
                worker.receive()
    assert len(list(Path(f"/proc/{syncing.process.pid}/task").iterdir())) == 2
    # The stalled work outlives its scheme.
    opening.ask("scheme", "ticket")
    stall.unlink()
    assert once_it_works(opening) == [1]
    assert_rising(ids + once_it_works(syncing))


def once_it_works(worker):
    while True:
        try:
            return worker.make()
        except Refused:
            time.sleep(0.01)


def test_a_clock_that_stands_still(machine):
    worker = machine.start(SNOWFLAKE, clock_stands=1)
    ids = worker.make(4096)
    with refused("clock", "stands still"):
        worker.make()
    worker.ask("clock_stands", 0)
    assert_rising(ids + worker.make())
