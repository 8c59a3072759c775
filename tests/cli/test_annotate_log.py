import gzip
import json
import random
import re
import time

import pytest
from support import (
    CROCKFORD,
    DISCORD,
    DISCORD_TIME,
    DRUUID,
    DRUUID_TIME,
    KSUID,
    KSUID_TIME,
    MEBIBYTE,
    OBJECTID,
    OBJECTID_TIME,
    PUSHID,
    PUSHID_TIME,
    TYPEID,
    ULID,
    ULID_TIME,
    UUID4,
    UUID7,
    UUID7_TIME,
    iso,
    ok,
    refused,
    run,
    spell,
)

TIMES = {ULID: ULID_TIME, ULID.lower(): ULID_TIME, UUID7: UUID7_TIME, TYPEID: UUID7_TIME}
TIMES |= {KSUID: KSUID_TIME, OBJECTID: OBJECTID_TIME, OBJECTID.upper(): OBJECTID_TIME}
PLACES = ["%s", "id=%s,", "GET /a/%s?b", "(%s).", "req-%s-retry", "%s: é", "\033[1;32m%s\033[0m"]
PLACES += ["a\\n%s", "next=%%2F%s", '[12:00] "%s"']


def annotated(text, *options):
    return ok("annotate", *options, stdin=text).out


def test_each_id_is_followed_by_its_time():
    cases = [(place, id_, time) for place in PLACES for id_, time in TIMES.items()]
    cases += [("key %s.", PUSHID, PUSHID_TIME), ("job_%s_2", ULID, ULID_TIME)]
    cases += [("job_%s", UUID7, UUID7_TIME)]
    assert annotated("\n".join(place % id_ for place, id_, _ in cases)).split("\n") == [
        place % f"{id_} [{time}]" for place, id_, time in cases
    ]


def test_what_is_not_surely_an_id_stays_as_it_is():
    random_typeid = "user_" + spell(1700000000000 << 80 | 4 << 76 | 2 << 62, CROCKFORD, 26).lower()
    text = f"""{DRUUID} {DISCORD} {UUID4} {random_typeid} x{ULID} {ULID}0
        AbstractSingletonProxyBeans internationalization -fno-omit-frame-point
        d41d8cd98f00b204e9800998ecf8427e da39a3ee5e6b4b0d3255bfef95601890afd80709
        {UUID7.replace("-", "")} 7ZZZZZZZZZZZZZZZZZZZZZZZZZ"""
    assert annotated(text) == text


def test_numbers_are_marked_with_a_scheme_but_not_counts_or_timestamps():
    others = f"200 1048576 1700000000000 1700000000000000 0.{DISCORD} 1.5e+30 -{DISCORD} {ULID}"
    assert (
        annotated(f"{others} msg-{DISCORD}.", "--scheme", "discord")
        == f"{others} msg-{DISCORD} [{DISCORD_TIME}]."
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_report_names_its_line_in_a_long_log(ending):
    bad = [1, 64, 65, 66, 130, 4000]
    lines = [
        f'{{"a":{n}}}' if n % 100 == 0 else f"id {DISCORD}" * (n % 3 > 0) for n in range(1, 4001)
    ]
    for number in bad:
        lines[number - 1] = "id 1.11429E+19 and 1.11429E+19"
    text = ending.join(lines)
    result = run("annotate", "--scheme", "discord", stdin=text.encode())
    assert re.findall(r"line (\d+): ", result.err) == list(map(str, bad))
    assert result.raw == text.replace(str(DISCORD), f"{DISCORD} [{DISCORD_TIME}]").encode()


def test_ids_that_went_through_a_float_are_reported():
    text = f'1.5E+10 v1.2\nid 1.11429E+19\n{{"id":{DRUUID}.0}}\n{DRUUID}.0\n1.1142943683383068e19'
    result = run("annotate", "--scheme", "druuid", stdin=text)
    assert (result.status, result.out) == (1, text)
    assert re.findall(r"line (\d): .*spreadsheet", result.err) == ["2", "3", "4", "5"]
    assert "4 of 5 lines were bad" in result.err


def test_other_forms():
    signed = int(DRUUID) - 2**64
    assert annotated(f"5 {signed}", "--scheme=druuid form=signed") == f"5 {signed} [{DRUUID_TIME}]"
    assert annotated("200", "--scheme=druuid form=shifted") == "200"
    assert (
        annotated("authenticate 2cnpvvfkm56ed", "--scheme=druuid form=base36")
        == f"authenticate 2cnpvvfkm56ed [{DRUUID_TIME}]"
    )


def test_ids_of_an_epoch_that_began_yesterday():
    epoch = int(time.time() - 86400) * 1000
    number = 3_600_000 << 22
    assert (
        annotated(f"200 {number}", f"--scheme=snowflake epoch={epoch}ms")
        == f"200 {number} [{iso(epoch + 3_600_000)}]"
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "cp1252"), ("", "utf-16-le"), ("", "utf-16-be")]
    + [("\ufeff", encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")],
)
def test_encodings_and_line_endings_are_kept(bom, encoding, ending):
    odd = "€" if encoding == "cp1252" else "😀\ud800 "

    def file(after_id, after_member):
        lines = [f'{{"id":"{ULID}"{after_member}}}', f"café {odd}{ULID}{after_id}", ""] * 2000
        return (bom + ending.join(lines) + "end").encode(encoding, "surrogatepass")

    expected = file(f" [{ULID_TIME}]", f',"id_time":"{ULID_TIME}"')
    assert ok("annotate", stdin=file("", "")).raw == expected


def test_random_bytes_around_ids_are_kept():
    chance = random.Random(1)
    noise = [b"x" + chance.randbytes(chance.randrange(400)) + b" " for _ in range(1500)]
    result = ok("annotate", stdin=f"{ULID} ".encode().join(noise))
    assert result.raw == f"{ULID} [{ULID_TIME}] ".encode().join(noise)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('{"id": ID, "n": 1}', '{"id": ID,"id_time":"TIME", "n": 1}'),
        ('{"a\\"":{"b":"ID"}}', '{"a\\"":{"b":"ID","b_time":"TIME"}}'),
        ('{"m":"see\\nID\\u0021\\\\"}', '{"m":"see\\nID [TIME]\\u0021\\\\"}'),
        ('{"a":[ID, 5, {"b":1}]}', '{"a":[ID, 5, {"b":1}],"a_time":["TIME",null,null]}'),
        ('{"id":ID,"id_time":0}', '{"id":ID,"id_time_":"TIME","id_time":0}'),
        ('{"ID":NaN,"a":0.ID,"b":[]}', '{"ID":NaN,"a":0.ID,"b":[]}'),
        ('[ID,"ID"]', '[ID,"ID [TIME]"]'),
        ('  "id": ID,', '  "id": ID,"id_time":"TIME",'),
        ("[12] got ID", "[12] got ID [TIME]"),
        ('{"cut": ID', '{"cut": ID [TIME]'),
        ("[" * 900 + "ID" + "]" * 900, "[" * 900 + "ID" + "]" * 900),
    ],
    ids=lambda text: text[:30],
)
def test_json(line, expected):
    expected = expected.replace("TIME", DRUUID_TIME).replace("ID", DRUUID)
    assert annotated(line.replace("ID", DRUUID), "--scheme", "druuid") == expected


def random_json(chance, depth):
    kind = chance.randrange(4 if depth else 2)
    if kind == 0:
        return chance.choice([int(DRUUID), DRUUID, 7, -1.5e30, None, True])
    if kind == 1:
        return "".join(chance.choices([DRUUID, '"', "\\", "\n", "é", " ", "]}", "u"], k=4))
    items = [random_json(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if kind == 2 else dict(zip(["a", "a_time", 'b\\"'], items, strict=False))


def without_additions(marked, original):
    if isinstance(original, dict):
        assert all(re.search("_time_*$", name) for name in marked.keys() - original.keys())
        return {name: without_additions(marked[name], original[name]) for name in original}
    if isinstance(original, list):
        return [without_additions(*pair) for pair in zip(marked, original, strict=True)]
    return marked.replace(f" [{DRUUID_TIME}]", "") if isinstance(marked, str) else marked


def test_random_json_stays_valid_and_keeps_its_values():
    chance = random.Random(2)
    values = [{"v": random_json(chance, 4)} for _ in range(3000)]
    text = "\n".join(json.dumps(value, ensure_ascii=chance.random() < 0.5) for value in values)
    marked = annotated(text, "--scheme", "druuid")
    assert marked.count(DRUUID_TIME) > 1000
    assert without_additions([json.loads(line) for line in marked.split("\n")], values) == values


@pytest.mark.plain
def test_the_limit_on_a_line():
    longest = b"ab " * (16 * MEBIBYTE // 3) + b"a"
    assert ok("annotate", stdin=longest + b"\r\n").raw == longest + b"\r\n"
    result = run("annotate", stdin=b"first\n" + longest + b"x\n")
    assert (result.status, result.raw) == (1, b"first\n")
    assert "line 2: longer than the limit of 16 MiB" in result.err


def test_endless_input_without_a_line_break_is_refused():
    refused(1, "16 MiB", "annotate", "/dev/zero")
    refused(1, "16 MiB", "annotate", "/dev/zero", "--column", "id")


def test_other_refusals():
    refused(1, "absent.log: No such file", "annotate", "absent.log")
    refused(1, "directory", "annotate", ".")
    refused(1, "zcat", "annotate", stdin=gzip.compress(b"text"))
    refused(1, "save it as CSV", "annotate", stdin=b"PK\3\4")
    refused(1, "UTF-32", "annotate", stdin="text".encode("utf-32"))
    refused(2, "no time", "annotate", "--scheme", "uuid4")
    assert annotated("") == ""


def test_utf16_cut_in_a_character():
    cut = "some text".encode("utf-16")[:-1]
    result = run("annotate", stdin=cut)
    assert (result.status, result.raw, "half a character" in result.err) == (1, cut, True)
