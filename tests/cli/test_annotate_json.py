"""JSON of any layout, judged by Python's json module and by PyMongo."""

import json
import random
import re
import resource
import select
import subprocess
import uuid
from datetime import datetime

import pytest
from bson import Binary, Code, DBRef, Int64, MinKey, ObjectId, Regex, Timestamp, json_util
from bson.binary import UuidRepresentation
from support import (
    COMMAND,
    DISCORD,
    DISCORD_TIME,
    MEBIBYTE,
    OBJECTID,
    OBJECTID_TIME,
    ULID,
    ULID_TIME,
    UUID7,
    UUID7_TIME,
    ok,
    run,
)

NUMBER = int(DISCORD)
LINK = f"https://a.example/{DISCORD}/x"
SCHEME = "--scheme=discord"
NAMES = ["id", "id_time", "id_time_", "é😀", "é😀_time", 'b\\"', "", "_time", DISCORD]


def filled(text):
    return text.replace("ID", DISCORD).replace("TIME", DISCORD_TIME)


def random_value(chance, depth):
    kind = chance.randrange(5 if depth else 2)
    if kind == 0:
        return chance.choice([NUMBER, DISCORD, LINK, 7, -1.5e30, None, True])
    if kind == 1:
        parts = [f" {DISCORD} ", f" {LINK} ", '"', "\\", "\n", "é", "]}", "{[", ",", ":"]
        return "".join(chance.choices(parts, k=3))
    if kind == 2:
        return [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return random_object(chance, depth - 1)


def random_object(chance, depth):
    return {name: random_value(chance, depth) for name in chance.sample(NAMES, chance.randrange(5))}


def times_of(value):
    if isinstance(value, list):
        times = [times_of(item) for item in value]
        return times if any(times) else None
    return DISCORD_TIME if value in (NUMBER, DISCORD, LINK) else None


def dated(value):
    """What the manual says becomes of a value."""
    if isinstance(value, list):
        return [dated(item) for item in value]
    if isinstance(value, str) and not times_of(value):
        return re.sub(f"{DISCORD}(/x)?", rf"\g<0> [{DISCORD_TIME}]", value)
    if not isinstance(value, dict):
        return value
    members = {}
    for name, item in value.items():
        members[name] = dated(item)
        taken = [other for other in value if other.rstrip("_") == f"{name}_time"]
        if times_of(item):
            members[max(taken, key=len) + "_" if taken else f"{name}_time"] = times_of(item)
    return members


def without_repeats(pairs):
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def documents(text):
    decoder, at = json.JSONDecoder(object_pairs_hook=without_repeats), 0
    while (at := text.find("{", at)) >= 0:
        value, at = decoder.raw_decode(text, at)
        yield value


def random_documents(seed):
    chance = random.Random(seed)
    return [random_object(chance, 3) for _ in range(300)]


@pytest.mark.parametrize(
    ("indent", "ending", "encoding"),
    [(2, "\n", "utf-8"), ("\t", "\r\n", "utf-8-sig"), (0, "\n", "utf-8"), (4, "\r\n", "utf-16")],
)
def test_indented_json_is_as_if_python_had_written_the_times(indent, ending, encoding):
    def file(value):
        text = json.dumps(value, indent=indent, ensure_ascii=indent == 2)
        return text.replace("\n", ending).encode(encoding)

    values = random_documents(repr(indent))
    assert ok("annotate", SCHEME, stdin=file(values)).raw == file(dated(values))


@pytest.mark.parametrize("between", ["\n", "", " ", "\n\x1e", "\r\n12:00 [INFO] [7] got: "])
def test_many_documents_with_line_breaks_anywhere(between):
    chance = random.Random(between)

    def spread(token):
        return chance.choice(["", "", " ", "\n", "\r\n\t", "\n\n "]) + token[0]

    values = random_documents(between)
    texts = [json.dumps(value, ensure_ascii=chance.random() < 0.5) for value in values]
    texts = [re.sub(r'"(\\.|[^"\\])*"|[][{}:,]|[-+.\w]+', spread, text) for text in texts]
    marked = ok("annotate", SCHEME, stdin=between + between.join(texts)).out
    assert list(documents(marked)) == dated(values)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '{"id":ID,"\\u0069d_tim\\u0065":0}',
            '{"id":ID,"id_time_":"TIME","\\u0069d_tim\\u0065":0}',
        ),
        (
            '{"é😀":ID,"\\u00e9\\ud83d\\ude00_time":0}',
            '{"é😀":ID,"é😀_time_":"TIME","\\u00e9\\ud83d\\ude00_time":0}',
        ),
        ('{"id":ID,"a":{"id_time":0}}', '{"id":ID,"id_time":"TIME","a":{"id_time":0}}'),
        ("[\n  ID,\n  ID\n]\n", "[\n  ID,\n  ID\n]\n"),
        ('x ID {"a":ID} ID', 'x ID [TIME] {"a":ID,"a_time":"TIME"} ID [TIME]'),
        ("[ID] [INFO] user [ID]", "[ID [TIME]] [INFO] user [ID [TIME]]"),
        ("ids=[ID, ID] took=3", "ids=[ID [TIME], ID [TIME]] took=3"),
        ('{"a":ID,\n{"b":ID}', '{"a":ID [TIME],\n{"b":ID,"b_time":"TIME"}'),
        ('{"a":[ID],"b":"ID cut\nID', '{"a":[ID [TIME]],"b":"ID [TIME] cut\nID [TIME]'),
    ],
)
def test_cases(text, expected):
    assert ok("annotate", SCHEME, stdin=filled(text)).out == filled(expected)


@pytest.mark.parametrize(
    "text",
    [
        '{"$numberLong":"ID"}',
        '[{"$numberLong":"ID"}]',
        '["https://a.example/ID"]',
        "INFO ids: [ID, 5]",
        '{"a":{"$scope":{"b":ID,"c":[ID]},"$code":"f(ID)"}}',
        '{"a":{"$regularExpression":{"pattern":"^ID$","options":""}}}',
        '{"a":{"$ref":"orders","$id":"order ID"}}',
        '{"a":ID,"a_time' + "_" * 64 + '":0}',
    ],
)
def test_an_id_without_a_safe_place_is_copied_with_a_warning(text):
    result = run("annotate", SCHEME, stdin="\n" + filled(text))
    assert (result.status, result.out) == (0, "\n" + filled(text))
    assert "line 2: an id is copied without its time" in result.err


MODES = [json_util.JSONMode.CANONICAL, json_util.JSONMode.RELAXED, json_util.JSONMode.LEGACY]
LAYOUTS = [{}, {"indent": 2}, {"sort_keys": True}]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("scheme", [[], [SCHEME]])
def test_extended_json_loads_in_pymongo(mode, scheme):
    options = json_util.JSONOptions(json_mode=mode, uuid_representation=UuidRepresentation.STANDARD)
    oid, uuid7 = ObjectId(OBJECTID), uuid.UUID(UUID7)
    ids = [(oid, OBJECTID_TIME), (uuid7, UUID7_TIME), (DBRef("c", oid, "db"), OBJECTID_TIME)]
    ids += [(DBRef("c", ULID), ULID_TIME), (Code(ULID), ULID_TIME), (Regex(ULID), ULID_TIME)]
    if scheme:
        ids = [(Int64(NUMBER), DISCORD_TIME), (DBRef("c", Int64(NUMBER)), DISCORD_TIME)]
    others = [datetime.fromisoformat("1960-01-02"), Timestamp(1, 2), MinKey(), Code("f", {"a": 1})]
    others += [Binary(uuid7.bytes, 128), Binary(b"short", 128)]
    plain = [{"_id": value, "all": [*others, value, [value]]} for value, _ in ids]
    expected = [
        {**document, "_id_time": time, "all_time": [None] * len(others) + [time, [time]]}
        for document, (_, time) in zip(plain, ids, strict=True)
    ]
    for layout in LAYOUTS:
        text = json_util.dumps(plain, json_options=options, **layout)
        marked = ok("annotate", *scheme, stdin=text).out
        assert json_util.loads(marked, json_options=options) == expected


@pytest.mark.parametrize(
    ("wrapper", "time"),
    [
        ({"$symbol": ULID}, ULID_TIME),
        ({"$uuid": UUID7}, UUID7_TIME),
        ({"$dbPointer": {"$ref": "c", "$id": {"$oid": OBJECTID}}}, OBJECTID_TIME),
        ({"$type": "04", "$binary": "AX8i4nmwfMOYxNwMDAc5jw=="}, UUID7_TIME),
        ({"$binary": {"subType": "03", "base64": "AX8i4nmwfMOYxNwMDAc5jw=="}}, None),
    ],
)
def test_wrappers_that_pymongo_only_reads(wrapper, time):
    text = json.dumps({"a": wrapper})
    marked = json_util.loads(ok("annotate", stdin=text).out)
    assert (marked.pop("a_time", None), marked) == (time, json_util.loads(text))


def test_a_date_is_no_id():
    text = filled('{"a":{"$date":{"$numberLong":"ID"}}}')
    assert ok("annotate", SCHEME, stdin=text).out == text


def test_an_unfinished_object_does_not_hold_up_a_live_log():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([COMMAND, "annotate"], **pipes) as process:
        seen = b""
        for line in ["started {\n", f'  "id": "{ULID}",\n']:
            process.stdin.write(line.encode())
            while not seen.endswith(line.encode()):
                assert select.select([process.stdout], [], [], 60)[0]
                seen += process.stdout.read(1000)
        seen += process.communicate(b'  "id_time": 0\n}\n')[0]
    expected = {"id": ULID, "id_time": 0, "id_time_": ULID_TIME}
    assert seen.decode() == f"started {json.dumps(expected, indent=2)}\n"


def in_little_memory(text):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (64 * MEBIBYTE, 64 * MEBIBYTE))

    done = subprocess.run(
        [COMMAND, "annotate"],
        input=text.encode(),
        capture_output=True,
        preexec_fn=limit,
        check=True,
    )
    assert done.stderr == b""
    return done.stdout.decode()


@pytest.mark.plain
def test_a_line_of_json_may_be_larger_than_the_memory():
    def document(inner, outer):
        item = f'{{"id":"{ULID}"{inner},"text":"{"a, " * 1400}"}}'
        items = ",".join([item] * 16000)
        return f'{{"id":"{ULID}","items":[{items}]{outer}}}'

    member = f',"id_time":"{ULID_TIME}"'
    is_right = in_little_memory(document("", "")) == document(member, member)
    assert is_right


@pytest.mark.plain
def test_deep_lists_with_ids_at_every_level():
    """A reader whose time grew with depth times size would run out of time."""
    depth, filler = 40000, json.dumps(["x" * 50] * 100000)
    opening = f'{{"a":["{ULID}",' * depth + filler
    closing = f'],"a_time":["{ULID_TIME}",null]}}'
    is_right = ok("annotate", stdin=opening + "]}" * depth).out == opening + closing * depth
    assert is_right


@pytest.mark.plain
@pytest.mark.parametrize(
    ("make_value", "cause"),
    [
        (lambda: "[" * 100000 + "]" * 100000, "deeper than the limit of 100000"),
        (lambda: json.dumps("a" * 17 * MEBIBYTE), "limit of 16 MiB"),
        (lambda: json.dumps([0] * 70000, indent=1000), "limit of 64 MiB"),
    ],
)
def test_beyond_a_limit_the_rest_is_copied(make_value, cause):
    rest = f'{{"id":"{ULID}","a":{make_value()},\n"b":"{ULID}"}}'
    result = run("annotate", stdin=f"{ULID}\n{rest}")
    is_whole = result.out == f"{ULID} [{ULID_TIME}]\n{rest}"
    assert (result.status, is_whole, cause in result.err) == (1, True, True)
