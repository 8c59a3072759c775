"""The other two uses of a worker's state file."""

import errno
import fcntl
from contextlib import ExitStack

import pytest
from rig import (
    LEASED,
    SNOWFLAKE,
    T,
    assert_rising,
    count_repeats,
    grant,
    refused,
    snowflake_ms,
    worker_of,
)

BACKFILL = f"{SNOWFLAKE} backfill=yes"
PAST = T - 10**10


def test_backfill_shares_a_tick_between_processes_and_restarts(machine):
    first, second = machine.start(BACKFILL), machine.start(BACKFILL)
    ids = first.make(2000, PAST) + second.make(2000, PAST)
    machine.kill_all()
    third = machine.start(BACKFILL)
    ids += third.make(96, PAST)
    with refused("range", "used up"):
        third.make(1, PAST)
    with refused("range", "must not decrease"):
        third.make(1, PAST - 1)
    assert {snowflake_ms(id_) for id_ in ids} == {PAST}
    assert_rising(ids + third.make(1, PAST + 1))


def test_backfill_after_a_power_cut_refuses_what_it_may_have_issued(machine):
    worker = machine.start(BACKFILL)
    ids = worker.make(1, PAST) + worker.make(1, PAST + 500)
    machine.cut_power()
    worker = machine.start(BACKFILL)
    with refused("range"):
        worker.make(1, PAST + 500)
    assert_rising(ids + worker.make(1, PAST + 10**9))


def test_live_and_backfill_refuse_each_others_file(machine):
    machine.make(SNOWFLAKE)
    with refused("state", "serves live ids"):
        machine.start(BACKFILL).make(1, PAST)
    machine.start("snowflake worker=2 backfill=yes").make(1, PAST)
    with refused("state", "serves backfill"):
        machine.make("snowflake worker=2")


def test_ids_stay_between_floor_and_ceiling(machine):
    holder, user = machine.start(LEASED), machine.start(LEASED)
    with refused("state", "sortidd"):
        user.make()
    grant(holder, 7, T + 100, T + 103)
    ids = user.make(3 * 4096)
    with refused("state", "no lease"):
        user.make()
    assert {(worker_of(id_), snowflake_ms(id_)) for id_ in ids} == {
        (7, T + i) for i in (100, 101, 102)
    }
    grant(holder, 7, T + 100, T + 1000)
    assert_rising(ids + user.make())


def test_a_paused_user_finds_the_new_worker(machine):
    holder, user = machine.start(LEASED), machine.start(LEASED)
    grant(holder, 7, T, T + 1000)
    ids = user.make()
    user.ask("pass", 5000)
    with refused("state", "no lease"):
        user.make()
    grant(holder, 3, T + 4000, T + 9000)
    ids += user.make()
    assert [worker_of(id_) for id_ in ids] == [7, 3]
    assert_rising(ids)


def test_the_ticks_between_two_leases_stay_unused(machine):
    holder, user = machine.start(LEASED), machine.start(LEASED, T + 1500)
    grant(holder, 7, T, T + 1000)
    grant(holder, 7, T + 2000, T + 3000)
    grant(holder, 7, T, T + 500)  # an old grant that arrives late lowers nothing
    assert snowflake_ms(*user.make()) == T + 2000


@pytest.mark.parametrize("skew", [-3000, 0, 900])
def test_two_hosts_that_hold_one_number_in_turn(machine, skew):
    first = machine.start(f"{LEASED} state={machine.root / 'first'}")
    second = machine.start(f"{LEASED} state={machine.root / 'second'}", T + skew)
    grant(first, 7, T, T + 2)
    grant(second, 7, T + 2, T + 1000)
    ids = first.make(2 * 4096)
    with refused("state"):
        first.make()
    assert_rising(ids + second.make(5000))


def test_a_power_cut_ends_a_lease_until_it_is_granted_again(machine):
    holder = machine.start(LEASED)
    grant(holder, 7, T, T + 1000)
    ids = holder.make(5000)
    machine.cut_power()
    holder = machine.start(LEASED)
    with refused("state", "no lease"):
        holder.make()
    grant(holder, 7, T + 1000, T + 2000)
    assert_rising(ids + holder.make(5000))


def test_a_lease_and_a_configured_number_refuse_each_others_file(machine):
    holder = machine.start(LEASED)
    machine.make(SNOWFLAKE)
    with refused("state", "serves live ids"):
        grant(holder, 1, T, T + 1000)
    grant(holder, 2, T, T + 1000)
    with refused("state", "serves a lease"):
        machine.make("snowflake worker=2")


def test_bad_grants(machine):
    holder = machine.start(LEASED)
    with refused("range"):
        grant(holder, 32, T, T + 1000)
    with refused("range"):
        grant(holder, 1, T + 1000, T)
    with refused("spec"):
        grant(machine.start(SNOWFLAKE), 1, T, T + 1000)
    holder.ask("sync_error", errno.EIO)
    with refused("state"):
        grant(holder, 1, T, T + 1000)


@pytest.mark.parametrize("new_scheme", [False, True])
def test_a_grant_after_the_file_was_lost_covers_only_new_time(machine, new_scheme):
    holder, old_user = machine.start(LEASED), machine.start(LEASED)
    grant(holder, 7, T, T + 100)
    ids = old_user.make()
    machine.state_file().unlink()
    if new_scheme:
        holder.ask("scheme", LEASED)
    grant(holder, 7, T, T + 200)
    fresh = machine.start(LEASED).make(5000)
    assert count_repeats(ids + old_user.make(5000), fresh) == 0
    assert snowflake_ms(fresh[0]) == T + 100


def test_one_lease_granted_to_two_folders(machine):
    elsewhere = f"{LEASED} state={machine.root / 'elsewhere'}"
    holder = machine.start(LEASED)
    grant(holder, 7, T, T + 100)
    holder.ask("scheme", elsewhere)
    grant(holder, 7, T, T + 100)
    assert snowflake_ms(*machine.make(LEASED)) == T
    with refused("state", "no lease"):
        machine.make(elsewhere)


@pytest.mark.parametrize(
    "other",
    ["worker=0 state={}", "worker=0 state=none", "datacenter=lease worker=lease state={}"],
)
def test_one_process_uses_a_leased_worker_under_another_spec_too(machine, other):
    other = "snowflake " + other.format(machine.root / "elsewhere")
    grant(machine.start(LEASED), 0, T, T + 1000)
    if "=lease" in other:
        grant(machine.start(other), 0, T, T + 1000)
    worker = machine.start(LEASED)
    worker.ask("swap")
    worker.ask("scheme", other)
    ids = []
    for _ in range(20):
        worker.ask("swap")
        ids += worker.make(1000)
    assert_rising(ids)


def test_a_failed_call_on_a_wrong_clock_leaves_nothing_behind(machine):
    grant(machine.start(LEASED), 7, T, T + 30_000)
    for user in (machine.start(LEASED), machine.start(LEASED)):
        ids = machine.workers[1].make()
        user.ask("wall", T + 3_600_000)
        with refused("state", "no lease"):
            user.make()
        user.ask("wall", T)
        assert_rising(ids + user.make())


@pytest.mark.parametrize("spec", [SNOWFLAKE, "druuid state={}"])
def test_the_same_without_a_lease(machine, spec):
    worker = machine.start(spec.format(machine.folder))
    ids = worker.make()
    worker.ask("wall", T + 3_600_000)
    worker.ask("sync_error", errno.EIO)
    with refused("state", "cannot sync"):
        worker.make()
    worker.ask("sync_error", 0)
    worker.ask("wall", T)
    assert_rising(ids + worker.make())


@pytest.mark.parametrize("blind", ["holder", "newcomer", "all"])
def test_a_process_that_cannot_read_the_boot_id_ends_no_lease(machine, blind):
    def start(who):
        return machine.start(LEASED, boot_id_error=errno.EMFILE if blind in (who, "all") else 0)

    holder, ids = start("holder"), []
    for renewal in range(1, 4):
        grant(holder, 7, T, T + renewal * 30_000)
        for who in ("newcomer", "other"):
            user = start(who)
            ids += user.make()
            machine.kill(user)
    assert_rising(ids)
    assert snowflake_ms(ids[-1]) == T


def test_without_a_boot_id_a_lease_that_nobody_vouches_for_is_refused_and_kept(machine):
    holder = machine.start(LEASED)
    grant(holder, 7, T, T + 30_000)
    machine.kill(holder)
    with refused("state", "boot id"):
        machine.start(LEASED, boot_id_error=errno.ENOENT).make()
    assert snowflake_ms(*machine.make(LEASED)) == T


@pytest.mark.parametrize("spec", [SNOWFLAKE, "ticket", LEASED])
def test_a_reboot_is_safe_without_a_boot_id_while_a_stranger_shares_the_lock(machine, spec):
    ids = []
    for boot in range(2):
        worker = machine.start(spec, boot_id_error=errno.ENOENT)
        if spec == LEASED:
            grant(worker, 7, T, T + 1000 * (boot + 1))
        with ExitStack() as stack:
            for path in machine.folder.iterdir():
                fcntl.flock(stack.enter_context(path.open("rb")), fcntl.LOCK_SH)
            ids += worker.make(100)
        machine.cut_power()
    assert_rising(ids)
