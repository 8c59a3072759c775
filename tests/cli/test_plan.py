import math
import re
import time

import pytest
from support import iso, ok, refused

SECONDS = {"ms": 1e-3, "s": 1, "h": 3600, "days": 86400, "years": 31556952}


def odds(plan, label):
    percent, amount, unit = re.search(rf"{label} +(\S+)% +(\S+) (\w+)", plan).groups()
    return float(percent) / 100, float(amount) * SECONDS[unit]


def test_druuid_at_ten_thousand_a_second():
    plan = ok("plan", "druuid", "--rate", "10000").out
    assert re.search(r"independent generators +0\.000536% +186 s", plan)
    assert re.search(r"1 process +0% +never", plan)
    assert "already overflow a signed BIGINT since 2004-11-03" in plan
    assert "ends on 2039-09-07" in plan
    for spec in ("druuid form=shifted", "druuid state=DIR", "snowflake worker=N"):
        assert f"'{spec}'" in plan


def test_the_suggested_epoch_gives_what_it_promises():
    plan = ok("plan", "druuid epoch=1971-01-01 form=text").out
    year = time.gmtime().tm_year
    epoch = int(time.mktime((year, 1, 1, 0, 0, 0, 0, 0, 0)) - time.timezone) * 1000
    spec = f"druuid form=text epoch={year}-01-01"
    assert f"'{spec}' fits until {iso(epoch + 2**40)[:10]}" in plan
    assert f"'{spec}' lasts until {iso(epoch + 2**41 - 1)[:10]}" in plan
    assert "will overflow" in ok("plan", spec).out
    assert "always fit" in ok("plan", "druuid form=shifted").out


@pytest.mark.parametrize("per_ms", [2, 100, 1000, 3411, 50000])
def test_independent_odds_are_the_birthday_product(per_ms):
    exact = 1 - math.prod(1 - i / 2**23 for i in range(per_ms))
    found = odds(ok("plan", "druuid", "--rate", str(per_ms * 1000)).out, "independent generators")
    assert found == pytest.approx((exact, 0.001 / exact), rel=0.006)


@pytest.mark.parametrize("processes", [2, 5, 20])
def test_processes_collide_only_with_each_other(processes):
    each = 100 // processes
    exact = 1 - math.prod((1 - i * each / 2**23) ** each for i in range(processes))
    plan = ok("plan", "druuid", "--rate", "1e5", "--processes", str(processes)).out
    assert odds(plan, f"> {processes} processes")[0] == pytest.approx(exact, rel=0.006)


def test_without_order_one_process_is_no_safer():
    plan = ok("plan", "druuid order=none", "--rate", "10000").out
    assert odds(plan, "1 process") == odds(plan, "independent generators")


@pytest.mark.parametrize(
    ("spec", "bits"),
    [
        ("ulid", 80),
        ("uuid7", 74),
        ("typeid", 74),
        ("ksuid", 128),
        ("xid", 64),
        ("uuid6", 61),
        ("uuid2", 53),
    ],
)
def test_random_bits(spec, bits):
    assert f"among {2.0**bits:.3g} values" in ok("plan", spec).out


@pytest.mark.parametrize(
    ("spec", "values"),
    [
        ("uuid4", 2**122),
        ("uuid5", 2**122),
        ("nanoid", 64**21),
        ("nanoid length=20 alphabet=0123456789", 10**20),
        ("cuid2", 26 * 36**23),
    ],
)
def test_untimed_schemes(spec, values):
    plan = ok("plan", spec).out
    assert f"among {values:.3g} values" in plan
    safe = re.search(r"1% after (\S+) ids", plan)[1].replace(",", "")
    assert float(safe) == pytest.approx(math.sqrt(-2 * values * math.log(0.99)), rel=0.006)


def test_worker_numbered_schemes():
    plan = ok("plan", "snowflake", "--rate", "1e7").out
    assert "4,096,000 ids a second for each of 1,024" in plan
    assert "at least 3 worker numbers" in plan
    assert "always fit" in plan
    assert "2080-07-10" in plan
    assert "will overflow a signed BIGINT on 2046-06-27" in ok("plan", "instagram").out
    assert "25,600 ids a second" in ok("plan", "sonyflake").out


def test_tickets():
    assert "signed INTEGER after 12.4 days" in ok("plan", "ticket step=2").out


def test_extremes_give_numbers():
    for spec in ("druuid", "ksuid", "discord", "ticket", "nanoid length=255", "nanoid length=1"):
        for rate in ("1", str(2**64 - 1)):
            plan = ok("plan", spec, "--rate", rate, "--processes", rate).out
            assert not re.search(r"\b(nan|inf)\b", plan), plan


def test_refusals():
    refused(2, "--rate", "plan", "druuid", "--rate", "0")
    refused(2, "--processes", "plan", "druuid", "--processes", "many")
    refused(2, "only reads", "plan", "uuid")


def test_a_layout_that_does_not_start_with_its_time_has_no_date_of_overflow():
    spec = "snowflake layout=worker:10,timestamp:42,sequence:12"
    assert (
        int(ok("gen", f"{spec} worker=511").out) < 2**63 <= int(ok("gen", f"{spec} worker=512").out)
    )
    text = ok("plan", spec).out
    assert "when their first field's top bit is set" in text
    assert f"'{spec} form=shifted' always fits" in text
