"""next_id() on a server whose clock the tests stop and step, and which they crash."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from databases import (
    ROOT,
    START,
    connect,
    crash,
    draw,
    increasing,
    install,
    one,
    script,
    set_clock,
    sibling,
    stand_at,
    use,
    wait_until,
)
from psycopg import errors

START_TICK = int(START.timestamp()) * 1000 - 1314220021721
SPEC = "instagram shard=5"
DRAW_AND_TRANSACTION = "SELECT next_id(), pg_current_xact_id_if_assigned()"
LOCKS = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted = %s"


def expected(ms, sequence):
    return (START_TICK + ms) << 23 | 5 << 10 | sequence


@pytest.fixture
def pool(clocked):
    with ThreadPoolExecutor(8) as executor:
        yield executor
        # A failed test must not leave a call waiting for a clock that stands still.
        set_clock("+10y")


def test_the_1025th_id_waits_where_the_original_repeats(clocked, pool):
    install(clocked, SPEC)
    clocked.execute((ROOT / "bench/sql/original.sql").read_text())
    with sibling(clocked) as other:
        stand_at(0)
        originals = "SELECT count(DISTINCT original_id()) FROM generate_series(1, 1025)"
        assert one(clocked, originals) == 1024
        assert draw(clocked, 1024) == [expected(0, n) for n in range(1024)]
        waiting = pool.submit(draw, other, 1)
        wait_until(lambda: one(clocked, LOCKS, True) == 1)
        time.sleep(0.05)
        assert not waiting.done()
        stand_at(1)
        assert waiting.result() == [expected(1, 0)]


def test_a_cancelled_wait_frees_the_lock_and_moves_nothing_back(clocked, pool):
    install(clocked, SPEC)
    with sibling(clocked) as other:
        stand_at(0)
        draw(clocked, 1024)
        waiting = pool.submit(draw, other, 1)
        wait_until(lambda: one(clocked, LOCKS, True) == 1)
        other.cancel()
        assert isinstance(waiting.exception(), errors.QueryCanceled)
        assert one(clocked, LOCKS, True) == 0
        stand_at(1)
        assert draw(clocked, 1) + draw(other, 1) == [expected(1, 0), expected(1, 1)]


def test_sessions_that_all_saw_an_old_tick_move_it_once(clocked, pool):
    install(clocked, SPEC)
    others = [sibling(clocked) for _ in range(8)]
    stand_at(0)
    with clocked.transaction():
        clocked.execute("SELECT pg_advisory_xact_lock(1936683636, 'sortid_state'::regclass::int)")
        queued = [pool.submit(draw, other, 1) for other in others]
        wait_until(lambda: one(clocked, LOCKS, False) == 8)
    assert sorted(call.result()[0] for call in queued) == [expected(0, n) for n in range(8)]
    for other in others:
        other.close()


def test_a_small_step_back_is_ridden_out(clocked):
    install(clocked, SPEC)
    stand_at(0)
    ids = draw(clocked, 10)
    stand_at(-10_000)
    ids += draw(clocked, 10)
    assert increasing(ids)
    assert ids[-1] >> 23 == START_TICK


def test_full_ticks_behind_the_clock_neither_stall_nor_run_away(clocked):
    install(clocked, "snowflake layout=timestamp:41,sequence:2 max_drift=3600s")
    ids = draw(clocked, 10)
    set_clock("-3000")
    ids += draw(clocked, 500)
    assert increasing(ids)
    lead = one(clocked, "SELECT id_time(%s::bigint) - clock_timestamp()", ids[-1])
    assert timedelta(seconds=2900) < lead <= timedelta(seconds=3000, milliseconds=1)


def test_a_large_step_back_raises_until_the_clock_catches_up(clocked):
    install(clocked, SPEC)
    stand_at(0)
    ids = draw(clocked, 10)
    stand_at(-10_001)
    for _ in range(3):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match=r"00:00:10\.001 behind"):
            draw(clocked, 1)
    stand_at(0)
    assert increasing(ids + draw(clocked, 10))


def test_refused_calls_never_carry_into_the_tick(clocked):
    install(clocked, SPEC)
    stand_at(0)
    # As after two million refusals.
    clocked.execute("SELECT setval('sortid_state', %s)", [START_TICK << 22 | 1 << 21])
    stand_at(-60_000)
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        draw(clocked, 1)
    assert one(clocked, "SELECT last_value FROM sortid_state") == START_TICK << 22 | 1024


def test_druuids_follow_a_large_step_back(clocked):
    install(clocked, "druuid")
    stand_at(0)
    (first,) = draw(clocked, 1)
    stand_at(-60_000)
    (second,) = draw(clocked, 1)
    assert (int(first) >> 23) - (int(second) >> 23) == 60_000


def test_raises_instead_of_turning_negative(clocked):
    last = datetime(2046, 6, 27, 17, 0, 49, 496100, tzinfo=UTC)
    install(clocked, "instagram shard=8191")
    clocked.execute((ROOT / "bench/sql/original.sql").read_text())
    stand_at(0, last)
    assert draw(clocked, 1024)[-1] == 2**63 - 1
    stand_at(1, last)
    assert one(clocked, "SELECT original_id()") < 0
    with pytest.raises(errors.NumericValueOutOfRange, match="form=shifted"):
        draw(clocked, 1)
    install(clocked, "instagram shard=0 form=shifted")
    assert draw(clocked, 1) == [0]


@pytest.mark.parametrize("spec", ["instagram shard=5 epoch=2032-01-01", "druuid epoch=2032-01-01"])
def test_raises_before_the_epoch(clocked, spec):
    install(clocked, spec)
    stand_at(0)
    with pytest.raises(errors.NumericValueOutOfRange):
        draw(clocked, 1)


def test_a_second_run_keeps_the_state(clocked):
    install(clocked, SPEC)
    stand_at(0)
    draw(clocked, 3)
    clocked.execute(script(SPEC, "--schema", one(clocked, "SHOW search_path")))
    assert draw(clocked, 1) == [expected(0, 3)]


@pytest.mark.parametrize("spec", [SPEC, "ticket offset=1 step=2"])
def test_a_committed_id_survives_a_crash_within_its_tick(clocked, spec):
    """The worst case: the id's only log record belongs to a transaction that never commits."""
    install(clocked, spec)
    schema = one(clocked, "SHOW search_path")
    uncommitted = sibling(clocked)
    stand_at(0)
    uncommitted.execute("BEGIN")
    draw(uncommitted, 2)
    committed = draw(clocked, 5)
    set_clock("+0")
    crash("clocked")
    uncommitted.close()
    with use(connect(os.environ["CLOCKED_URL"]), schema) as db:
        stand_at(0)
        assert increasing(committed + draw(db, 5))


def test_ids_that_did_not_wait_for_the_disk_survive_a_crash_and_a_step_back(clocked):
    install(clocked, SPEC)
    schema = one(clocked, "SHOW search_path")
    stand_at(0)
    committed = draw(clocked, 1) + draw(clocked, 1)
    with sibling(clocked) as uncommitted, uncommitted.transaction(force_rollback=True):
        for ms in (1, 2, 3):
            stand_at(ms)
            draw(uncommitted, 1)
            value, transaction = clocked.execute(DRAW_AND_TRANSACTION).fetchone()
            assert transaction is None
            committed.append(value)
    # A role with only the documented rights is the first to call.
    with psycopg.connect(os.environ["CLOCKED_URL"], autocommit=True) as admin:
        admin.execute(f"""CREATE ROLE survivor; GRANT USAGE ON SCHEMA {schema} TO survivor;
            GRANT USAGE, UPDATE ON {schema}.sortid_state, {schema}.sortid_flush TO survivor""")
        stand_at(4)
        with admin.transaction(force_rollback=True):
            draw(use(admin, schema), 1)
            committed += draw(clocked, 1)
    set_clock("+0")
    crash("clocked")
    with use(psycopg.connect(os.environ["CLOCKED_URL"], autocommit=True), schema) as db:
        assert one(db, "SELECT last_value >> 22 FROM sortid_state") < committed[-1] >> 23
        db.execute(script(SPEC, "--schema", schema))
        db.execute("SET ROLE survivor")
        stand_at(4)
        after = draw(db, 5)
    assert increasing(committed + after)
    assert after[-1] >> 23 <= START_TICK + 4 + 128


@pytest.mark.parametrize(
    "before",
    [
        "BEGIN; SELECT next_id(); ROLLBACK",
        "BEGIN; SAVEPOINT s; SELECT next_id(); ROLLBACK TO s; COMMIT",
        "SET synchronous_commit = off; SELECT next_id(); COMMIT; RESET synchronous_commit",
        "SELECT next_id(); SET sortid.saved = '99999999999999'",
    ],
)
def test_a_session_waits_for_the_disk_until_it_has_done_so_once(clocked, before):
    install(clocked, SPEC)
    stand_at(0)
    clocked.execute(before)
    waits = [clocked.execute(DRAW_AND_TRANSACTION).fetchone()[1] is not None for _ in range(3)]
    assert waits == [True, False, False]
    stand_at(128)
    with sibling(clocked) as other:
        draw(other, 1)
    assert clocked.execute(DRAW_AND_TRANSACTION).fetchone()[1] is not None


def test_objects_of_version_1_are_kept_and_carried_on(clocked):
    fixture = (ROOT / "tests/sql/fixtures/v1-postgresql.sql").read_text()
    clocked.execute(fixture)
    clocked.execute(script(SPEC, "--schema", "v1_instagram"))
    clocked.execute(script("druuid", "--schema", "v1_druuid"))
    clocked.execute(script("ticket offset=1 step=2", "--schema", "v1_ticket"))
    stand_at(0)
    assert one(clocked, "SELECT v1_instagram.next_id()") == expected(0, 8)
    assert int(one(clocked, "SELECT v1_druuid.next_id()")) >> 11 == 1935817689000 << 12 | 8
    assert one(clocked, "SELECT v1_ticket.next_id()") == 9
