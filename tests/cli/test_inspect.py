import json
import re
import uuid
from collections import defaultdict

import pytest
from support import (
    DISCORD,
    DISCORD_TIME,
    DRUUID,
    KSUID,
    OBJECTID,
    PUSHID,
    TYPEID,
    ULID,
    ULID_TIME,
    UUID4,
    UUID7,
    VECTORS,
    ok,
    refused,
    run,
)

XID = "cl9u2mr0ui3e8a215n4g"


def objects(result):
    return [json.loads(line) for line in result.lines]


@pytest.mark.plain
def test_json_agrees_with_the_vectors():
    by_spec = defaultdict(list)
    for row in VECTORS["valid"]:
        by_spec[row["spec"]].append(row)
    for spec, rows in by_spec.items():
        result = run("inspect", "--json", "--scheme", spec, "--", *(r["input"] for r in rows))
        assert result.status == 0, result.err
        for row, found in zip(rows, objects(result), strict=True):
            (match,) = found["matches"]
            match.pop("remark", None)
            assert list(match) == ["scheme", "text", "hex", "time", "unix_ms", "fields"]
            assert [match[key] for key in ("text", "hex", "unix_ms")] == [
                row[key] for key in ("text", "hex", "unix_ms")
            ]
            assert {name: str(value) for name, value in match["fields"].items()} == row["fields"]
            assert all(isinstance(v, str) or v < 2**53 for v in match["fields"].values())


def test_identification_agrees_with_the_vectors():
    rows = [row for row in VECTORS["identify"] if row["first"]]
    found = objects(ok("inspect", "--json", *(row["input"] for row in rows)))
    assert [each["matches"][0]["scheme"] for each in found] == [row["first"] for row in rows]


def test_a_block():
    block = ok("inspect", ULID, TZ="Asia/Kathmandu").out
    assert re.search(r"scheme +ulid", block)
    assert re.search(rf"time +{ULID_TIME} \(\d+ years ago\)", block)
    assert "2016-07-31 05:39:10.259 +0545" in block
    assert re.search(r"t timestamp +48 bits +1469922850259", block)
    assert "01563e3a-b5d3-d676-4c61-efb99302bd5b" in block


def test_the_picture_shows_each_bit_and_its_field():
    rows = re.findall(r"^  (?:bits)? +((?:\S{8} ){7}\S{8})$", ok("inspect", UUID7).out, re.M)
    bits, letters = ("".join(rows[start::2]).replace(" ", "") for start in (0, 1))
    assert int(bits, 2) == uuid.UUID(UUID7).int
    assert letters == "t" * 48 + "v" * 4 + "r" * 12 + ".." + "a" * 62


@pytest.mark.parametrize(
    ("time", "age"), [("3d 1h ago", "3 days ago"), ("61m ago", "1 hour ago"), ("9999-01-01", "in ")]
)
def test_ages(time, age):
    assert f"({age}" in ok("inspect", stdin=ok("ulid", "--at", time).raw).out


def test_an_ambiguous_id_lists_its_readings_in_order():
    listed = re.findall(r"^ +\d\. (\w+).* (\S+Z)", ok("inspect", DISCORD).out, re.M)
    (found,) = objects(ok("inspect", DISCORD, "--json"))
    assert listed == [(match["scheme"], match["time"]) for match in found["matches"]]
    assert ("discord", DISCORD_TIME) in listed
    assert len(listed) > 2


def test_an_id_without_a_time():
    assert "none in this id" in ok("inspect", UUID4).out
    match = objects(ok("inspect", UUID4, "--json"))[0]["matches"][0]
    assert (match["time"], match["unix_ms"]) == (None, None)


WRAPPINGS = [" %s\t", '"%s"', "'%s',", "`%s`;", "“%s”", "\u00a0%s\u200b", "{%s}", "[%s]", '="%s"']
WRAPPINGS += ['ObjectId("%s")', "new ObjectId('%s'),", '{"$oid": "%s"}', '\\"%s\\"', "'%s"]


@pytest.mark.parametrize("clean", [ULID, UUID7, OBJECTID, KSUID, PUSHID, DRUUID, TYPEID])
def test_pasted_ids(clean):
    pasted = [wrapping % clean for wrapping in WRAPPINGS] + [clean + ","]
    expected = ok("inspect", "--json", clean).raw * len(pasted)
    assert ok("inspect", "--json", *pasted).raw == expected
    assert ok("inspect", "--json", stdin="\r\n\r\n".join(pasted).encode("utf-16")).raw == expected


@pytest.mark.parametrize(
    ("scheme", "clean"),
    [
        ("ulid", ULID),
        ("uuid7", UUID7),
        ("objectid", OBJECTID),
        ("typeid", TYPEID),
        ("xid", XID),
        ("cuid", "cjld2cjxh0000qzrmn831i7rn"),
    ],
)
def test_the_other_letter_case(scheme, clean):
    for options in ([], ["--scheme", scheme]):
        usual, other = objects(ok("inspect", "--json", *options, clean, clean.swapcase()))
        assert other["matches"][0] == usual["matches"][0]
        assert usual["matches"][0]["scheme"] == scheme


def test_a_ksuid_that_lost_its_case_gets_a_warning():
    assert "one letter case" in run("inspect", "--scheme", "ksuid", KSUID.lower()).err


def test_ids_that_start_with_a_hyphen():
    assert "pushid" in ok("inspect", "-" * 20, "--scheme", "pushid").out
    assert DRUUID in ok("inspect", str(int(DRUUID) - 2**64), "--scheme=druuid form=signed").out


ROUNDED = "11142900000000000000"


@pytest.mark.parametrize(
    "ruined",
    ["1.11429E+19", "1,11429E+19", "1.1142943683383068e19", "1E+19", DRUUID + ".0", ROUNDED],
)
def test_a_ruined_id_is_never_decoded(ruined):
    refused(1, "spreadsheet", "inspect", ruined)
    result = refused(1, "spreadsheet", "inspect", "--scheme", "druuid", stdin=f"\n{ruined}\n")
    assert "line 2: " in result.err


def test_bad_ids_are_reported_and_counted_among_good_ones():
    result = run(
        "inspect", "--json", stdin=b'x"\\\x01\xff\n' + ULID.encode() + b"\n" + b"y" * 50000
    )
    assert [(each["input"], bool(each["matches"])) for each in objects(result)] == [
        ('x"\\\x01\ufffd', False),
        (ULID, True),
        ("y" * 50000, False),
    ]
    assert result.status == 1
    assert re.fullmatch(r".*line 1: .*\n.*line 3: .*\n.*2 of 3 ids were bad\n", result.err)
