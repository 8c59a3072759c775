"""PostgreSQL runs the rows of tests/vectors.json that it has functions for."""

import json
from collections import defaultdict

import pytest
from databases import ROOT, install, one
from forms import FORMATS, literal, spell, spelling_of, split_form
from psycopg import DataError, errors

VECTORS = json.loads((ROOT / "tests/vectors.json").read_text())
# test_install.py checks that these are refused for a column, and guid altogether.
UNSORTED = ("base58flickr", "base64url", "shortcode", "guid")
UNIX_MS = "SELECT extract(epoch FROM id_time(%s)) * 1000"
TIME = "to_timestamp(%s::bigint / 1000) + %s::int * interval '1 ms'"


def rows_by_spec(section, without=UNSORTED):
    groups = defaultdict(list)
    for row in VECTORS[section]:
        if row["spec"].split()[0] in FORMATS and split_form(row["spec"])[2] not in without:
            groups[row["spec"]].append(row)
    assert {spec.split()[0] for spec in groups} == set(FORMATS)
    return pytest.mark.parametrize(("spec", "rows"), groups.items(), ids=list(groups))


def bound(db, function, unix_ms):
    seconds, millis = divmod(unix_ms, 1000)
    return spelling_of(one(db, f"SELECT {function}({TIME})", seconds * 1000, millis))


def fits(column_type, spelling):
    return column_type != "bigint" or int(spelling) < 2**63


def check_time(db, spec, column_type, form, spelling, unix_ms):
    if unix_ms is None and "typeid" in spec and "accept=any" not in spec:
        with pytest.raises(errors.InvalidParameterValue, match="holds no UUID of version 7"):
            one(db, UNIX_MS, literal(form, spelling))
    elif fits(column_type, spelling):
        assert one(db, UNIX_MS, literal(form, spelling)) == unix_ms, spelling
    else:
        with pytest.raises(errors.NumericValueOutOfRange):
            one(db, UNIX_MS, spelling)


@rows_by_spec("valid")
def test_valid(db, spec, rows):
    column_type = install(db, spec)
    for row in rows:
        check_time(db, spec, column_type, row["form"], row["value"], row["unix_ms"])
        # Other spellings are read by sortid only in a text column; elsewhere, by PostgreSQL.
        if column_type.startswith("text"):
            check_time(db, spec, column_type, row["form"], row["input"], row["unix_ms"])


@pytest.mark.parametrize(
    ("name", "form"), [(name, form) for name in FORMATS for form in FORMATS[name][1]]
)
def test_valid_in_each_form(db, name, form):
    rows = [row for row in VECTORS["valid"] if row["spec"] == name]
    assert len(rows) > (7 if name == "mastodon" else 10)
    spec = f"{name} form={form}"
    column_type = install(db, spec)
    for row in rows:
        spelling = spell(name, form, int(row["hex"], 16))
        check_time(db, spec, column_type, form, spelling, row["unix_ms"])


def compact_form(spec):
    """A column form that every id of the spec fits, and the spec that it takes."""
    name, _, form = split_form(spec)
    return "text" if (name, form) == ("typeid", "text") and "prefix" not in spec else "bytes"


@rows_by_spec("valid", without=["guid"])
def test_valid_ids_are_decoded_and_encoded(db, spec, rows):
    column_form = compact_form(spec)
    install(db, spec, "--column-form", column_form)
    shown_type = one(db, "SELECT pg_typeof(id_encode(NULL))::text")
    for row in rows:
        stored = row["value"] if column_form == "text" else row["hex"]
        if not fits(shown_type, row["value"]):
            with pytest.raises(errors.NumericValueOutOfRange, match="form=shifted"):
                one(db, "SELECT id_encode(%s)", literal(column_form, stored))
            continue
        shown = one(db, "SELECT id_encode(%s)", literal(column_form, stored))
        assert spelling_of(shown) == row["value"]
        for spelling in {row["value"], row["input" if shown_type == "text" else "value"]}:
            decoded = one(db, "SELECT id_decode(%s)", literal(row["form"], spelling))
            assert spelling_of(decoded) == stored
        check_time(db, spec, "bytea", column_form, stored, row["unix_ms"])


@rows_by_spec("invalid", without=["guid"])
def test_invalid(db, spec, rows):
    name, rest, form = split_form(spec)
    # PostgreSQL's own types read " 5" and "+5" before sortid sees them: those rows go in as text.
    if (form == "uuid" and name == "uuid7") or (form == "int" and FORMATS[name][0] == 8):
        spec, form = f"{rest} form=text", "text"
    column_type = install(db, spec, "--column-form", "bytes" if form in UNSORTED else form)
    queries = [
        "SELECT id_decode(%s)",
        *([] if form in UNSORTED else [UNIX_MS, "SELECT id_encode(%s)"]),
    ]
    for row in rows:
        if column_type == "bigint" and row["input"] in ("-0", "-01"):
            assert one(db, "SELECT %s::bigint", row["input"]) == int(row["input"])
            continue
        for query in queries:
            with pytest.raises(DataError):
                one(db, query, literal(form, row["input"]))
                pytest.fail(f"{row['input']!r} was read")


@rows_by_spec("bounds")
def test_bounds(db, spec, rows):
    column_type = install(db, spec)
    for row in rows:
        for end in ("min", "max"):
            if "error" in row or not fits(column_type, row[end]):
                with pytest.raises(errors.NumericValueOutOfRange):
                    bound(db, f"{end}_for_time", row["unix_ms"])
            else:
                assert bound(db, f"{end}_for_time", row["unix_ms"]) == row[end]


@rows_by_spec("bounds")
def test_an_id_for_a_given_time_lies_within_its_bounds(db, spec, rows):
    column_type = install(db, spec)
    name, _, form = split_form(spec)
    if name in ("snowflake", "instagram", "discord", "sonyflake", "mastodon") or "node=" in spec:
        assert one(db, "SELECT to_regproc('id_at')") is None
        return
    for row in rows:
        if "error" in row or not fits(column_type, row["max"]):
            with pytest.raises(errors.NumericValueOutOfRange):
                bound(db, "id_at", row["unix_ms"])
        else:
            key = int if form in ("int", "signed", "shifted") else lambda text: (len(text), text)
            assert key(row["min"]) <= key(bound(db, "id_at", row["unix_ms"])) <= key(row["max"])


def number_of(db, function, unix_ms):
    return int(bound(db, function, unix_ms), 16)


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "typeid"])
def test_bounds_agree_in_each_form(db, name):
    rows = [row for row in VECTORS["bounds"] if row["spec"] == name and "error" not in row]
    assert rows
    calls = [(end, row) for row in rows for end in ("min", "max")]
    install(db, f"{name} form=bytes")
    numbers = [number_of(db, f"{end}_for_time", row["unix_ms"]) for end, row in calls]
    default_form = FORMATS[name][1][0]
    assert [spell(name, default_form, n) for n in numbers] == [row[end] for end, row in calls]

    for form in FORMATS[name][1]:
        column_type = install(db, f"{name} form={form}")
        for (end, row), number in zip(calls, numbers, strict=True):
            expected = spell(name, form, number)
            if fits(column_type, expected):
                assert bound(db, f"{end}_for_time", row["unix_ms"]) == expected


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("instagram", "-1"),
        ("snowflake form=signed", "-1"),
        ("snowflake form=shifted", "0"),
        ("druuid", "-1"),
        ("druuid", "1.5"),
        ("druuid", "NaN"),
        ("druuid", "18446744073709551616"),
        ("uuid7", "919108f7-52d1-4320-9bac-f847db4148a8"),
        ("uuid7", "017f22e2-79b0-7cc3-d8c4-dc0c0c07398f"),
    ],
)
def test_values_that_a_column_holds_but_are_not_ids(db, spec, value):
    install(db, spec)
    with pytest.raises(errors.InvalidParameterValue, match="is not a valid"):
        one(db, UNIX_MS, value)


def test_null_and_infinity(db):
    install(db, "ulid")
    assert db.execute("SELECT id_time(NULL), min_for_time(NULL)").fetchone() == (None, None)
    for time in ("infinity", "-infinity"):
        with pytest.raises(errors.NumericValueOutOfRange):
            one(db, "SELECT max_for_time(%s)", time)


def test_druuid_rounds_and_others_truncate(db):
    install(db, "druuid")
    assert one(db, "SELECT min_for_time('1970-01-01 00:00:00.001499Z')") == 1 << 23
    assert one(db, "SELECT min_for_time('1970-01-01 00:00:00.0015Z')") == 2 << 23
    install(db, "snowflake epoch=1969-12-31T23:59:59Z")
    assert one(db, "SELECT min_for_time('1969-12-31 23:59:59.001999Z')") == 1 << 22
    assert one(db, UNIX_MS, 1 << 22) == -999
