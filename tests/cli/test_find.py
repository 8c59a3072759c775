"""Ids in longer text, in other wrappings and of the newer schemes, through each command."""

import base64
import json
import re
import uuid

import pytest
from support import (
    DISCORD,
    DISCORD_TIME,
    KSUID,
    ULID,
    ULID_TIME,
    UUID7,
    UUID7_TIME,
    VECTORS,
    iso,
    ok,
    refused,
    run,
)

TWEET = "1212161512325304321"
TWEET_TIME = iso((int(TWEET) >> 22) + 1288834974657)
TWEET_LINK = f"https://x.com/someone/status/{TWEET}?s=20"
EARLY_TWEET = "13179370605"
BYTES = uuid.UUID(UUID7).bytes
EXPORTED = ["\\x" + BYTES.hex(), "0x" + BYTES.hex().upper(), base64.b64encode(BYTES).decode()]


def inspect(*arguments):
    return [json.loads(line) for line in run("inspect", "--json", *arguments).lines]


def first_time(*arguments):
    (found,) = inspect(*arguments)
    return found["matches"][0]["time"]


@pytest.mark.plain
def test_the_vectors():
    for row in VECTORS["find"]:
        found = inspect(*(["--scheme", row["spec"]] if "spec" in row else []), "--", row["input"])
        ids = [each for each in found if each["matches"]]
        assert len(ids) == len(row["matches"]), row
        for each, wanted in zip(ids, row["matches"], strict=True):
            assert each["input"].endswith(wanted["text"]), row
            seen = {**each["matches"][0], "text": wanted["text"], "certain": each["certain"]}
            assert wanted == {key: seen[key] for key in wanted}, row
        problems = [each["problem"] for each in found if not each["matches"]]
        assert len(problems) == (len(row["damaged"]) or int(not ids)), row


def test_each_id_of_a_line_is_shown_and_each_damaged_one_reported():
    result = run("inspect", stdin=f"{ULID} paid 1.11429E+19 for {TWEET_LINK}\n")
    assert re.findall(r"^  time +(\S+)", result.out, re.M) == [ULID_TIME, TWEET_TIME]
    assert result.status == 1
    assert re.fullmatch(r".*line 1: .*spreadsheet.*\n.*1 of 3 ids was bad\n", result.err)


def test_a_prefixed_ulid():
    (found,) = inspect(f"user_{ULID}")
    assert (found["input"], found["prefix"], found["certain"]) == (f"user_{ULID}", "user", True)
    assert (found["matches"][0]["scheme"], found["matches"][0]["time"]) == ("ulid", ULID_TIME)
    assert "  prefix user\n" in ok("inspect", f"user_{ULID}").out
    line = json.dumps({"id": f"user_{ULID}"})
    assert json.loads(ok("annotate", stdin=line).out) == {**json.loads(line), "id_time": ULID_TIME}


def test_a_urn_stays_in_the_input():
    assert inspect(f"urn:uuid:{UUID7}")[0]["input"] == f"urn:uuid:{UUID7}"


def test_a_bare_number_is_a_guess_and_a_link_is_not():
    toot = 103270115826048975
    (found,) = inspect(str(toot))
    assert ("mastodon", toot >> 16) in [(m["scheme"], m["unix_ms"]) for m in found["matches"]]
    assert not found["certain"]
    assert "both are guesses" in ok("inspect", TWEET).out
    assert "note" not in ok("inspect", TWEET_LINK).out


def test_a_number_in_groups_of_three():
    assert first_time(f"{int(TWEET):,}", "--scheme", "snowflake") == TWEET_TIME
    assert inspect(f"{int(TWEET):,}")[0]["matches"] == inspect(TWEET)[0]["matches"]


def test_swapped_bytes_get_a_remark_and_a_uuid_shows_them():
    swapped = uuid.UUID(UUID7).bytes_le.hex()
    (match,) = [m for m in inspect("0x" + swapped)[0]["matches"] if m["time"] == UUID7_TIME]
    assert ".NET" in match["remark"]
    assert ".NET" in ok("inspect", "0x" + swapped).out
    assert re.search(rf"guid +{swapped}", ok("inspect", UUID7).out)


def test_a_column_may_hold_what_inspect_takes():
    cells = dict.fromkeys(EXPORTED, UUID7_TIME) | {TWEET_LINK: TWEET_TIME, f"a_{ULID}": ULID_TIME}
    assert [first_time(cell) for cell in cells] == list(cells.values())
    lines = ok("annotate", "--column", "id", stdin="\n".join(["id", *cells])).lines
    assert lines[1:] == [f"{cell},{time}" for cell, time in cells.items()]
    lines = ok(
        "annotate", "--column=id", "--scheme=uuid7", stdin="\n".join(["id", *EXPORTED])
    ).lines
    assert lines[1:] == [f"{cell},{UUID7_TIME}" for cell in EXPORTED]


def test_a_link_does_not_name_the_scheme_of_the_next_row():
    result = run("annotate", "--column", "id", stdin=f"id\n{TWEET_LINK}\n{DISCORD}\n")
    assert (result.status, result.lines[2]) == (1, DISCORD + ",")


@pytest.mark.parametrize("cell", [EARLY_TWEET, f"https://twitter.com/a/status/{EARLY_TWEET}"])
def test_an_early_tweet_gets_no_time(cell):
    result = run("annotate", "--column=id", "--scheme=snowflake", stdin=f"id\n{cell}\n{TWEET}\n")
    assert result.lines[1:] == [f"{cell},", f"{TWEET},{TWEET_TIME}"]
    assert re.search("line 2: .*before 2010-11-04", result.err)
    shown = run("inspect", "--scheme=snowflake", cell)
    assert "before 2010-11-04" in shown.out + shown.err


def test_a_small_number_under_another_epoch_has_its_time():
    spec = "snowflake epoch=2020-01-01"
    lines = ok("annotate", "--column=id", "--scheme", spec, stdin=f"id\n{EARLY_TWEET}\n").lines
    assert lines[1] == f"{EARLY_TWEET},{iso(1577836800000 + (int(EARLY_TWEET) >> 22))}"


def test_a_log_needs_no_scheme_for_a_link():
    assert (
        ok("annotate", stdin=f"see {TWEET_LINK} now").out == f"see {TWEET_LINK} [{TWEET_TIME}] now"
    )


@pytest.mark.parametrize(
    "reading", [1709294400123456789, 638448912001234567, 133537680001234567, 202403011200001234]
)
def test_a_key_that_says_time_marks_a_clock_s_reading(reading):
    text = f"created_at={reading}\nid={reading}\n"
    lines = ok("annotate", "--scheme=discord", stdin=text).lines
    assert ["[" in line for line in lines] == [False, True]


def test_a_time_follows_the_suffix_of_a_literal():
    marked = ok("annotate", "--scheme=discord", stdin=f"id = {DISCORD}L;").out
    assert marked == f"id = {DISCORD}L [{DISCORD_TIME}];"


def test_a_ksuid_that_looks_like_words_is_marked_after_its_key():
    for ksuid in (KSUID, "2NyL5luajDzUgtIfrpiKlyIgbzQ", "2NyL5mYpwxaiiksyDSIdxmhofwV"):
        time = first_time(ksuid, "--scheme=ksuid")
        assert ok("annotate", stdin=f"request_id={ksuid}").out == f"request_id={ksuid} [{time}]"


def test_ids_and_floats_are_found_at_every_distance():
    gaps = [" " * width for width in [*range(70), *range(480, 540)]]
    text = "".join(f"{gap}{DISCORD}{gap}\n" for gap in gaps)
    marked = text.replace(DISCORD, f"{DISCORD} [{DISCORD_TIME}]")
    assert ok("annotate", "--scheme=discord", stdin=text).out == marked
    marked = text.replace(DISCORD, f"{ULID} [{ULID_TIME}]")
    assert ok("annotate", stdin=text.replace(DISCORD, ULID)).out == marked
    result = run("annotate", "--scheme=discord", stdin=text.replace(DISCORD, "1.75929E+17"))
    assert f"{len(gaps)} of {len(gaps)} lines" in result.err


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("inner", [{"id": int(DISCORD)}, [1, int(DISCORD)], {"a": [int(DISCORD)]}])
def test_a_number_of_json_within_a_string_is_left_alone(inner, indent):
    body = json.dumps(inner, indent=indent)
    for line in (json.dumps({"body": body}), json.dumps({"body": json.dumps({"body": body})})):
        result = run("annotate", "--scheme=discord", stdin=line)
        assert (result.status, result.out) == (0, line)
        assert "without its time" in result.err


def test_escaped_json_in_a_line_of_text_is_left_alone():
    line = "level=info body=" + json.dumps(json.dumps({"id": int(DISCORD)}))
    assert run("annotate", "--scheme=discord", stdin=line).out == line


def test_convert_needs_no_from_for_a_certain_id():
    assert ok("convert", "--to", "uuid", f"job-{UUID7}.json", *EXPORTED).lines == [UUID7] * 4
    assert ok("convert", "--to", "snowflake form=bytes", TWEET_LINK).lines == [f"{int(TWEET):016x}"]
    result = run("convert", "--to", "snowflake form=bytes", TWEET)
    assert (result.status, result.lines) == (1, [""])
    assert "as in --from " in result.err


@pytest.mark.parametrize("form", ["base58flickr", "base64url", "guid"])
def test_a_form_that_does_not_sort(form):
    spec = f"uuid7 form={form}"
    result = run("range", spec, "--from", "1h ago", "--to", "now")
    assert (result.status != 0, result.out) == (True, "")
    assert "do not sort" in result.err
    assert "do not sort" in ok("plan", spec).out


@pytest.mark.parametrize("spec", ["tid", "xray", "ulid prefix=order", "uuid7 form=base57"])
def test_new_ids_lie_within_their_range(spec):
    low, high = run("range", spec, "--from", "2026-03-04", "--to", "2026-03-05").lines
    ids = ok("gen", spec, "--at", "2026-03-04 09:30", "-n", "512").lines
    assert len(set(ids)) == 512
    assert low < min(ids) < max(ids) < high


def test_tids_wait_for_the_clock_and_run_out_for_one_time():
    ids = ok("tid", "-n", "20000").lines
    assert (len(ids), ids) == (20000, sorted(set(ids)))
    refused(1, "512", "tid", "--at", "2026-03-04", "-n", "513")


def test_the_odds_of_tids_are_those_of_their_clock_ids():
    text = ok("plan", "tid", "--rate", "3000", "--processes", "3").out
    share = 100 * (1 - 1023 / 1024 * 1022 / 1024)
    assert re.search(rf"> 3 processes +{share:.3f}% +1.00 s", text)
    assert "1,000,000 ids a second for each process" in text


def test_a_prefix_changes_no_odds():
    for name in ("nanoid", "cuid2", "ulid"):
        assert ok("plan", f"{name} prefix=a").lines[1:5] == ok("plan", name).lines[1:5]
