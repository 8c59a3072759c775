"""What next_id() makes, on the real clock."""

import json
import uuid

import pytest
from databases import column, draw, increasing, install, one, run, sibling
from forms import each_form, spelling_of

ORDERED = each_form("instagram shard=5", "snowflake worker=7", "druuid", "tsid", "tsid node=3")
ORDERED += each_form("uuid7", "ulid", "ksuid", "pushid", "typeid prefix=user")
ORDERED += ["ulid order=plus1", "uuid7 max_drift=1s", "xray form=uuid"]
ORDERED += ["uuid7 form=base57", "ksuid prefix=evt", "uuid7 prefix=user", "tsid prefix=t node=1"]
UNORDERED = ["uuid7 order=none", "ulid order=none"]


def clock_ms(db):
    return one(db, "SELECT extract(epoch FROM clock_timestamp()) * 1000")


def inspect(spec, ids):
    lines = "".join(f"{spelling_of(value)}\n" for value in ids)
    output = run("sortid", "inspect", "--scheme", spec, "--json", input=lines).stdout
    return [json.loads(line)["matches"][0] for line in output.splitlines()]


@pytest.mark.parametrize("spec", ORDERED + UNORDERED)
def test_the_library_reads_new_ids_as_made_now(db, spec):
    install(db, spec)
    before = clock_ms(db)
    ids = draw(db, 200)
    after = clock_ms(db)
    matches = inspect(spec, ids)
    tick = 1000 if spec.startswith(("ksuid", "xray")) else 1
    assert len(set(ids)) == len(matches) == 200
    assert all(before - tick <= match["unix_ms"] <= after + 1 for match in matches)
    if spec in ORDERED:
        assert increasing([match["hex"] for match in matches])


@pytest.mark.parametrize(
    ("spec", "mask", "bits"),
    [
        ("instagram shard=1341", 0x1FFF << 10, 1341 << 10),
        ("snowflake datacenter=1 worker=7", 0x3FF << 12, 1 << 17 | 7 << 12),
        ("discord worker=31 process=2", 0x3FF << 12, 31 << 17 | 2 << 12),
        ("sonyflake machine=65535", 0xFFFF, 65535),
        ("snowflake layout=timestamp:41,region:3,sequence:2,host:7 region=5 host=9", 0xE7F, 0xA09),
        ("snowflake layout=timestamp:41,sequence:22", 1 << 63, 0),
        ("snowflake layout=timestamp:48,host:13,sequence:2 host=3", 0x1FFF << 2, 3 << 2),
    ],
)
def test_any_layout_keeps_its_worker_through_full_ticks(db, spec, mask, bits):
    install(db, spec)
    ids = draw(db, 800)
    assert increasing(ids)
    assert {value & mask for value in ids} == {bits}
    assert one(db, "SELECT id_time(%s::bigint) <= clock_timestamp()", ids[-1])


@pytest.mark.parametrize(
    ("spec", "random_bits"),
    [
        ("uuid7 order=none", 0xFFF << 64 | (1 << 62) - 1),
        ("ulid form=uuid order=none", (1 << 80) - 1),
        ("uuid7", (1 << 62) - 1),
        ("ulid form=uuid", (1 << 68) - 1),
        ("druuid", (1 << 23) - 1),
    ],
)
def test_every_random_bit_is_balanced(db, spec, random_bits):
    install(db, spec)
    # One id a tick, so that druuid's counts are independent too.
    ids = column(db, "SELECT next_id(), pg_sleep(0.001) FROM generate_series(1, 400)")
    numbers = [int(value) for value in ids]
    for bit in range(80):
        if random_bits >> bit & 1:
            assert 120 < sum(number >> bit & 1 for number in numbers) < 280, bit


@pytest.mark.parametrize(
    ("spec", "random_bits"),
    [
        ("uuid7 form=int", 0xFFF << 64 | (1 << 62) - 1),
        ("ksuid form=int", (1 << 128) - 1),
        ("pushid form=int", (1 << 72) - 1),
        ("objectid form=int", (1 << 64) - 1),
        ("tsid form=int", (1 << 22) - 1),
    ],
)
def test_ids_for_a_given_time_use_every_random_bit(db, spec, random_bits):
    install(db, spec)
    ids = [int(n) for n in column(db, "SELECT id_at('2024-01-01Z') FROM generate_series(1, 400)")]
    lowest = int(one(db, "SELECT min_for_time('2024-01-01Z')"))
    assert {number & ~random_bits for number in ids} == {lowest}
    for bit in range(128):
        if random_bits >> bit & 1:
            assert 120 < sum(number >> bit & 1 for number in ids) < 280, bit


def test_narrow_ids_for_one_given_time_do_not_repeat(db):
    """Independent draws of 22 bits would give about 48 repeats."""
    install(db, "tsid form=int")
    query = "SELECT count(DISTINCT id_at('2024-01-01Z')) FROM generate_series(1, 20000)"
    assert one(db, query) == 20000


def test_uuid7_has_its_version_and_variant(db):
    install(db, "uuid7")
    assert {(value.version, value.variant) for value in draw(db, 200)} == {(7, uuid.RFC_4122)}


def test_rollbacks_give_no_id_back(db):
    install(db, "snowflake layout=timestamp:41,sequence:4 tick=20ms")
    ids = []
    for _ in range(20):
        with db.transaction(force_rollback=True):
            ids += draw(db, 2)
            with db.transaction(force_rollback=True):
                ids += draw(db, 2)
    assert increasing(ids)


def test_an_open_transaction_holds_nobody_up(db):
    install(db, "snowflake layout=timestamp:41,sequence:2")
    with sibling(db) as other, db.transaction():
        other.execute("SET lock_timeout = '10s'")
        assert increasing(draw(db, 20) + draw(other, 20) + draw(db, 20))
        assert one(db, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0
