"""A program that makes schemes from many specs keeps little for each, up to a stated limit."""

import re
from pathlib import Path

import pytest
from rig import T, count_repeats, refused


def resident_bytes(worker):
    status = Path(f"/proc/{worker.process.pid}/status").read_text()
    return 1024 * int(re.search(r"VmRSS:\s*(\d+)", status)[1])


@pytest.mark.parametrize(
    ("count", "at", "spec"),
    [
        (2000, T, "druuid epoch=#s"),
        (2000, 0, "uuid2 local_id=#"),
        (70_000, 0, "ticket name=series# state=none"),
        (300, 0, "ticket name=series#"),
    ],
)
def test_what_an_id_space_keeps(machine, count, at, spec):
    worker = machine.start("ticket")
    worker.make()
    before = resident_bytes(worker)
    worker.ask("churn", count, at, spec)
    each = (resident_bytes(worker) - before) / count
    print(f"\n{spec}: {each:.0f} bytes for each id space")
    assert each <= 8192


def test_the_limit_is_a_clear_refusal_and_known_spaces_go_on(machine):
    worker = machine.start("ulid form=int")
    ids = worker.make()
    worker.ask("churn", 999_999, 0, "tsid epoch=#ms")
    with refused("range", "limit of 1000000 id spaces"):
        worker.ask("churn", 1, 0, "druuid epoch=#s")
    assert worker.make() > ids


def test_given_ids_stay_distinct_while_schemes_come_and_go(machine):
    worker, ids = machine.start("druuid"), []
    for round_ in range(5):
        for time in range(T, T + 300):
            ids += worker.make(50 + (time + round_) % 200, time)
        worker.ask("scheme", "druuid")
    assert count_repeats(ids) == 0


def test_a_tick_with_few_values_stays_used_up_while_schemes_come_and_go(machine):
    spec, tick = "uuid2 node=1 form=int", 2**32 // 10_000 + 1
    worker, ids = machine.start(spec), []
    for time in range(T, T + 300 * tick, tick):
        ids += worker.make(64, time)
    worker.ask("scheme", spec)
    for time in range(T, T + 300 * tick, tick):
        with refused("range", "used up"):
            worker.make(1, time)
    ids += worker.make(64, T + 300 * tick)
    assert len(set(ids)) == len(ids)
