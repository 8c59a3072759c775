import time
import uuid

import pytest
from support import BASE62, CROCKFORD, ok, refused, run, value_of


def test_ulids_are_distinct_ordered_and_of_now():
    before = time.time_ns() // 10**6
    ids = ok("gen", "ulid", "-n", "50_000").lines
    after = time.time_ns() // 10**6
    assert len(ids) == 50_000
    assert ids == sorted(set(ids))
    assert before <= value_of(ids[0][:10], CROCKFORD) <= after + 1


def test_ids_of_varying_width_are_one_a_line():
    assert ok("ticket", "-n", "1e4").lines == [str(n) for n in range(1, 10_001)]


def test_a_full_tick_is_waited_out():
    ids = [int(line) for line in ok("sonyflake machine=3", "-n1000").lines]
    assert len(ids) == 1000
    assert ids == sorted(set(ids))
    assert {number & 0xFFFF for number in ids} == {3}


def test_every_scheme_makes_ids_that_it_reads():
    needs = {"snowflake": "worker=1", "instagram": "shard=1", "sonyflake": "machine=1"}
    needs["discord"] = "worker=1 process=1"
    names = {line.split()[0] for line in ok("schemes").lines[1:]}
    assert len(names) == 28
    for name in sorted(names - {"mastodon", "uuid", "uuid3", "uuid5", "uuid8"}):
        made = ok(f"{name} {needs.get(name, '')}", "-n", "2000")
        assert len(set(made.lines)) == 2000, name
        assert run("convert", "--from", name, "--to", name, stdin=made.raw).raw == made.raw


def test_a_name():
    made = ok("gen", "uuid5 namespace=dns", "--name", "bücher.example")
    assert made.lines == [str(uuid.uuid5(uuid.NAMESPACE_DNS, "bücher.example"))]


def test_a_given_time():
    assert ok("uuid7", "--at=1645557742000ms").out.startswith("017f22e2-79b0-7")
    made = ok("ksuid", "--at", "1400000005s").out.strip()
    assert value_of(made, BASE62) >> 128 == 5


def test_no_ids():
    assert ok("ulid", "-n", "0").out == ""


@pytest.mark.parametrize(
    ("status", "cause", "arguments"),
    [
        (2, "whole number", ["ulid", "-n", "-1"]),
        (2, "whole number", ["ulid", "-n", "1.5"]),
        (2, "whole number", ["ulid", "-n", "18446744073709551616"]),
        (2, "whole number", ["ulid", "-n", "1e20"]),
        (2, "worker", ["snowflake"]),
        (2, "--name NAME", ["uuid5 namespace=dns"]),
        (2, "one id", ["uuid5 namespace=dns", "--name", "a", "-n", "2"]),
        (2, "uuid3 and uuid5", ["ulid", "--name", "a"]),
        (2, "ticket name=a", ["ticket", "--name", "a"]),
        (1, "time", ["uuid4", "--at", "now"]),
        (1, "2039", ["druuid", "--at", "2040-01-01"]),
    ],
)
def test_refusals(status, cause, arguments):
    refused(status, cause, "gen", *arguments)
