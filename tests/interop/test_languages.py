"""Each language makes ids, and the other two read them the same."""

import random
import signal
import time
from itertools import pairwise

import pytest

# The tick in milliseconds, or None for ids without a time.
TICKS = {
    "druuid": 1,
    "druuid epoch=2024-01-01 form=base36": 1,
    "druuid form=shifted": 1,
    "druuid form=signed": 1,
    "snowflake datacenter=1 worker=7": 1,
    "snowflake epoch=2025-01-01 layout=timestamp:41,region:3,worker:7,sequence:12 "
    "region=2 worker=90": 1,
    "instagram shard=1341": 1,
    "discord worker=1 process=2 form=text": 1,
    "sonyflake machine=3": 10,
    "tsid": 1,
    "tsid node=4": 1,
    "ticket": None,
    "ulid": 1,
    "ulid form=int": 1,
    "ulid form=uuid": 1,
    "ksuid": 1000,
    "ksuid form=bytes": 1000,
    "objectid": 1000,
    "xid": 1000,
    "pushid": 1,
    "cuid": 1,
    "cuid2": None,
    "nanoid": None,
    "typeid prefix=user": 1,
    "uuid1": 1,
    "uuid2 domain=0 local_id=1000": 429_497,
    "uuid4": None,
    "uuid6": 1,
    "uuid7": 1,
    "uuid7 form=base57 prefix=order": 1,
    "tid": 1,
    "xray": 1000,
}
SLACK_MS = 1000


def read_everywhere(languages, spec, texts):
    first, *others = (speaker.ask("read", spec, texts) for speaker in languages.values())
    assert len(first) == len(texts)
    assert others == [first, first]
    return first


@pytest.mark.parametrize("spec", TICKS)
def test_live_ids_read_the_same(languages, ours, spec):
    before = time.time_ns() // 10**6
    ids = ours.ask("make", spec, 200)
    after = time.time_ns() // 10**6
    assert len(set(ids)) == 200

    settings = dict(option.split("=") for option in spec.split()[1:])
    for value, reading in zip(ids, read_everywhere(languages, spec, ids), strict=True):
        assert reading["valid"]
        assert reading["value"] == value
        for name in settings.keys() & reading["fields"].keys():
            assert reading["fields"][name] == settings[name]
        if TICKS[spec]:
            assert before - TICKS[spec] - SLACK_MS <= reading["unix_ms"] <= after + SLACK_MS
        else:
            assert reading["unix_ms"] is None


@pytest.mark.parametrize("spec", TICKS)
def test_is_valid_agrees_with_parse_on_damaged_ids(languages, spec):
    chance = random.Random(spec)
    texts = []
    for value in languages["python"].ask("make", spec, 300):
        place = chance.randrange(len(value) + 1)
        stray = chance.choice(["", *"0789afgilouzAFZ-_ {}.+\0\né٣\U0001f600"])
        texts.append(value[:place] + stray + value[place + chance.randrange(2) :])
    readings = read_everywhere(languages, spec, texts)
    assert all(reading["valid"] == ("error" not in reading) for reading in readings)
    assert {reading["valid"] for reading in readings} == {True, False}


@pytest.mark.parametrize("spec", ["snowflake worker=1", "ticket", "druuid"])
def test_four_workers_in_three_languages_share_one_sequence(languages, start, tmp_path, spec):
    each = 100_000
    spec += f' state="{tmp_path}"'
    workers = [*languages.values(), start("python")]

    in_turn = [int(worker.ask("make", spec, 1)[0]) for _ in range(50) for worker in workers]
    assert all(a < b for a, b in pairwise(in_turn))

    for worker in workers:
        worker.send("make", spec, each)
    at_once = [[int(value) for value in worker.receive()] for worker in workers]
    for ids in at_once:
        assert all(a < b for a, b in pairwise([in_turn[-1], *ids]))
    assert len({value for ids in at_once for value in ids}) == 4 * each
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("language", ["python", "node", "ruby"])
def test_each_start_draws_its_own_objectid_bytes(start, language):
    first, second = (start(language).ask("make", "objectid", 1)[0] for _ in range(2))
    assert first[8:18] != second[8:18]


@pytest.mark.parametrize("language", ["python", "node", "ruby"])
def test_ctrl_c_ends_a_wait_for_the_clock(start, language):
    two_an_hour = "snowflake layout=timestamp:41,sequence:1 tick=1h state=none"
    speaker = start(language)
    speaker.ask("make", two_an_hour, 1)
    speaker.send("make", two_an_hour, 10)
    time.sleep(0.3)
    assert speaker.process.poll() is None
    speaker.process.send_signal(signal.SIGINT)
    assert speaker.process.wait(60) == -signal.SIGINT
