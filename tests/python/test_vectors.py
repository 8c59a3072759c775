"""Runs every row of tests/vectors.json, as tests/README.md describes them."""

import json
from contextlib import nullcontext
from uuid import UUID

import pytest
from support import ROOT, moment

import sortid
from sortid import scheme, testing

VECTORS = json.loads((ROOT / "tests/vectors.json").read_text(encoding="utf-8"))
NATIVE_TYPES = {
    "int": int,
    "signed": int,
    "shifted": int,
    "uuid": UUID,
    "bytes": bytes,
    "guid": bytes,
}
YEAR_10000 = 253402300800000


def spell(value):
    return value.hex() if isinstance(value, bytes) else str(value)


def optional(convert, value):
    return None if value is None else convert(value)


def fails_with(code):
    return pytest.raises(sortid.Error, check=lambda error: error.code == code)


def outcome_of(row):
    return fails_with(row["error"]) if "error" in row else nullcontext()


def check_value(row, call):
    with outcome_of(row):
        assert spell(call()) == row.get("value")


def check_valid(row):
    reader = scheme(row["spec"])
    id = reader.parse(row["input"])
    assert type(id.value) is NATIVE_TYPES.get(row["form"], str)
    assert spell(id.value) == str(id) == row["value"]
    assert id.text == row["text"]
    assert optional(bytes.hex, id.bytes) == row["hex"]
    assert optional(str, id.int) == row["int"]
    assert id.prefix == row["prefix"]
    assert id.unix_ms == row["unix_ms"]
    assert {name: str(value) for name, value in id.fields.items()} == row["fields"]
    assert reader.parse(id.value) == id
    assert reader.is_valid(row["input"])
    if row["unix_ms"] is None:
        assert id.time is None
        with fails_with("unsupported"):
            reader.unix_ms(row["input"])
        return
    assert reader.unix_ms(row["input"]) == row["unix_ms"]
    assert reader.unix_ms_many([id.value]) == [row["unix_ms"]]
    with fails_with("range") if row["unix_ms"] >= YEAR_10000 else nullcontext():
        whole_ms = id.time.replace(microsecond=id.time.microsecond // 1000 * 1000)
        assert whole_ms == moment(row["unix_ms"])


def check_invalid(row):
    reader = scheme(row["spec"])
    with fails_with(row["error"]):
        reader.parse(row["input"])
    assert reader.is_valid(row["input"]) is False


def check_named(row):
    check_value(row, lambda: scheme(row["spec"])(row["name"]))
    check_value(row, lambda: scheme(row["spec"])(row["name"].encode()))


def check_bounds(row):
    reader = scheme(row["spec"])
    for key, bound in (("min", reader.min_for_time), ("max", reader.max_for_time)):
        with outcome_of(row):
            assert spell(bound(unix_ms=row["unix_ms"])) == row.get(key)


def check_convert(row):
    check_value(row, lambda: scheme(row["spec"]).parse(row["input"]).to(row["to"]))


def check_step(row):
    id = scheme(row["spec"]).parse(row["input"])
    check_value(row, lambda: getattr(id, row["direction"])().value)


def check_build(row):
    fields = {name: int(value) for name, value in row["fields"].items()}
    check_value(row, lambda: scheme(row["spec"]).build(**fields))


def check_specs(row):
    with outcome_of(row) as failure:
        assert scheme(row["spec"]).spec == row.get("canonical")
    if failure:
        assert row["mentions"] in str(failure.value)


def check_identify(row):
    names = [id.scheme for id in sortid.identify(row["input"])]
    assert (names[0] if names else None) == row["first"]
    assert set(row["includes"]) <= set(names)


def check_find(row):
    text, spec = row["input"], row.get("spec")
    for match, expected in zip(sortid.find(text, spec), row["matches"], strict=True):
        seen = {
            "text": text[match.start : match.end],
            "certain": match.certain,
            "scheme": match.id.scheme,
            "unix_ms": match.id.unix_ms,
        }
        assert {key: seen[key] for key in expected} == expected
    damaged = sortid.find_damaged(text, spec)
    assert [text[each.start : each.end] for each in damaged] == row["damaged"]


def make_ids(maker, step):
    if step["count"] != 1:
        return maker.many(step["count"], unix_ms=step.get("at"))
    return [maker.at(unix_ms=step["at"]) if "at" in step else maker()]


def check_generate(row):
    maker = testing.scheme(row["spec"], unix_ms=row["now"], seed=int(row["seed"]))
    made = []
    for step in row["steps"]:
        if "clock" in step:
            testing.set_clock(maker, unix_ms=step["clock"])
        with outcome_of(step):
            values = make_ids(maker, step)
        if "error" in step:
            continue
        assert len(values) == step["count"]
        for id in map(maker.parse, values):
            if step.get("increasing") and made:
                assert id > made[-1]
            made.append(id)
        if "unix_ms" in step:
            assert made[-1].unix_ms == step["unix_ms"]
        if "value" in step:
            assert spell(values[-1]) == step["value"]
        for name, value in step.get("fields", {}).items():
            assert made[-1].fields[name] == int(value)
    assert len(set(made)) == len(made)


ROWS = [
    pytest.param(globals()[f"check_{section}"], row, id=f"{section}-{index}")
    for section, rows in VECTORS.items()
    if section != "sources"
    for index, row in enumerate(rows)
]


@pytest.mark.parametrize(("check", "row"), ROWS)
def test_row(check, row):
    check(row)
