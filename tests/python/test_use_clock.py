import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from support import ULID_MS, UTC, lease_spec, moment

import sortid
from sortid.testing import use_clock

THEN = moment(ULID_MS)
LATER = THEN + timedelta(days=1)
TWITTER_EPOCH_MS = 1288834974657


def ulid_time():
    return sortid.ulid.time(sortid.ulid())


@pytest.mark.parametrize("clock", [THEN, lambda: THEN], ids=["time", "function"])
@pytest.mark.parametrize("spec", ["ulid", "uuid7", "typeid prefix=a", "druuid"])
def test_schemes_follow_the_clock_until_it_ends(spec, clock):
    scheme = sortid.scheme(spec)
    before = scheme()
    with use_clock(clock), ThreadPoolExecutor(1) as pool:
        made = [scheme(), *scheme.many(3), pool.submit(scheme).result()]
    assert {scheme.time(id) for id in made} == {THEN}
    assert len(set(made)) == 5
    assert scheme.parse(scheme()) > scheme.parse(before)


def test_only_a_seed_repeats_random_bits():
    def made(seed):
        with use_clock(THEN, seed):
            return sortid.uuid4(), sortid.ulid()

    assert made(0) == made(0) != made(1)
    assert made(None) != made(None)


def test_no_state_file_and_no_lease_is_needed(tmp_path):
    stored = sortid.scheme(f"snowflake worker=1 state={tmp_path}")
    with sortid.lease(lease_spec(), lambda: sqlite3.connect(tmp_path / "leases")) as held:
        with use_clock(THEN):
            assert stored() == (ULID_MS - TWITTER_EPOCH_MS) << 22 | 1 << 12
        with use_clock(datetime(2025, 1, 1, tzinfo=UTC)):
            assert held.scheme.parse(held.scheme()).fields["worker"] == 0
        assert held.status.ceiling is None
    assert list(tmp_path.iterdir()) == []


def test_the_latest_clock_counts_in_whatever_order_they_end():
    first, second = use_clock(lambda: THEN), use_clock(lambda: LATER)
    with use_clock(lambda: moment(1000)):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert ulid_time() == LATER
        second.__exit__(None, None, None)
        assert ulid_time() == moment(1000)


def test_a_failing_clock_reaches_the_caller_and_ends():
    with pytest.raises(ZeroDivisionError), use_clock(lambda: 1 / 0):
        sortid.ulid()
    with pytest.raises(TypeError, match="naive"), use_clock(datetime.now):
        sortid.uuid7()
    assert ulid_time() > LATER


@pytest.mark.parametrize(
    ("arguments", "error"),
    [((5,), TypeError), ((THEN, "1"), TypeError), ((THEN, -1), sortid.OutOfRangeError)],
)
def test_bad_arguments_start_no_clock(arguments, error):
    with pytest.raises(error), use_clock(*arguments):
        pass
    assert ulid_time() > LATER
