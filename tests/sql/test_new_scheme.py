"""A row in the table is all that a new scheme takes: C, the command, its SQL and Python follow."""

import base64
import json
import os
import shutil
import sys
import sysconfig
from datetime import UTC, datetime, timedelta

import pytest
from databases import ROOT, draw, install, one, run
from forms import CROCKFORD, digits

ROWS = """
    {
        .name = "moonid", .summary = "Seconds and 64 random bits",
        .segments = {TIME(32), FIELD("random", 64, RANDOM)},
        .epoch_ms = INT64_C(1600000000000), .tick = SORTID_SECOND,
        AS_TEXT(xid_codec), .method = METHOD_GAPS, .options = ORDERED,
    },
    {
        .name = "marsid", .summary = "Time, crater and sequence",
        .segments = {TIME(44), FIELD("crater", 8, NODE), FIELD("sequence", 12, SEQUENCE)},
        .epoch_ms = INT64_C(1600000000000), .tick = SORTID_MILLISECOND,
        AS_TEXT(tsid_codec), BY_WORKER(0),
    },
    {
        .name = "ringid", .summary = "A time in two parts",
        .segments = {PART("timestamp", 40, TIME, 8), VERSION(9), PART("timestamp", 8, TIME, 0),
                     FIELD("random", 76, RANDOM)},
        .tick = SORTID_MILLISECOND, AS_TEXT(ulid_codec),
    },
    {
        .name = "starid", .summary = "Time and a number below a million",
        .segments = {TIME(44), BELOW("star", 20, DATA, 1000000)},
        .tick = SORTID_MILLISECOND, AS_INTEGER,
    },
    {
        .name = "dustid", .summary = "Time and the application's bits",
        .segments = {TIME(48), FIELD("grain", 80, DATA)},
        .tick = SORTID_MILLISECOND, AS_TEXT(ulid_codec),
    },
"""
PROGRAM = r"""
#include <stdio.h>
#include "sortid.h"

int main(int argc, char **argv) {
    sortid_scheme *scheme;
    sortid_id id;
    sortid_time time;
    if (sortid_scheme_new("moonid", 6, &scheme, NULL) ||
        sortid_parse(scheme, argv[argc - 1], 20, &id, NULL) ||
        sortid_time_of(scheme, &id, &time, NULL))
        return 1;
    printf("%ld\n", (long)(time / SORTID_SECOND));
}
"""
SOURCES = ["bindings", "csrc", "node", "python", "scripts", "sig"]
EPOCH = datetime.fromtimestamp(1600000000, UTC)
LATER = EPOCH + timedelta(seconds=1000)


def moonid(seconds, random):
    raw = seconds.to_bytes(4, "big") + random.to_bytes(8, "big")
    return base64.b32hexencode(raw).decode().rstrip("=").lower()


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """The sources with the rows added, the generator run, and everything built in the root."""
    root = tmp_path_factory.mktemp("sources")
    for name in SOURCES:
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("node_modules"))
    table = root / "csrc/core/format/table.c"
    table.write_text(table.read_text().replace("formats[] = {", "formats[] = {" + ROWS))

    here = {"cwd": root, "env": {**os.environ, "SORTID_WORK": str(root)}}
    assert "has drifted" in run("scripts/generate-names", "--check", check=False, **here).stderr
    run("scripts/generate-names", **here)

    cc = ["cc", "-pthread", "-fPIC", "-Icsrc/include"]
    run(*cc, "-DSORTID_EXPRESS", "-c", "csrc/sortid.c", **here)
    run(*cc, "csrc/cli/cli.c", "csrc/cli/main.c", "sortid.o", "-o", "sortid", **here)
    shim = ["python/native/unity.c", "bindings/generated/python_wrap.c", "-Ipython/native"]
    shim += [f"-I{sysconfig.get_path('include')}", "-shared"]
    run(*cc, *shim, "sortid.o", "-o", "python/sortid/_native.so", **here)
    return root


@pytest.fixture(autouse=True)
def its_command(copy, monkeypatch):
    monkeypatch.setenv("PATH", f"{copy}:{os.environ['PATH']}")


def test_c_reads_it(copy):
    (copy / "user.c").write_text(PROGRAM)
    run("cc", "-pthread", "-Icsrc/include", "user.c", "sortid.o", "-o", "user", cwd=copy)
    assert run(copy / "user", moonid(1000, 7)).stdout == "1600001000\n"


def test_the_command_makes_and_reads_it():
    made = run("sortid", "gen", "moonid", "--at", LATER.isoformat()).stdout.strip()
    assert moonid(1000, 0) <= made <= moonid(1000, 2**64 - 1)
    read = run("sortid", "inspect", moonid(1000, 7), "--scheme", "moonid", "--json").stdout
    [match] = json.loads(read)["matches"]
    assert match["unix_ms"] == 1600001000000
    assert match["fields"] == {"timestamp": 1000, "random": "7"}


@pytest.mark.parametrize(
    ("spec", "lowest", "highest"),
    [
        ("moonid", moonid(1000, 0), moonid(1000, 2**64 - 1)),
        ("marsid crater=5", *(digits(10**6 << 20 | low, CROCKFORD, 13) for low in (0, 2**20 - 1))),
    ],
)
def test_its_sql_is_right(db, spec, lowest, highest):
    install(db, spec)
    assert one(db, "SELECT min_for_time(%s)", LATER) == lowest
    assert one(db, "SELECT max_for_time(%s)", LATER) == highest
    assert one(db, "SELECT id_time(%s)", highest) == LATER
    [made] = draw(db, 1)
    [match] = json.loads(run("sortid", "inspect", made, "--scheme", spec, "--json").stdout)[
        "matches"
    ]
    assert match["unix_ms"] == round(one(db, "SELECT id_time(%s)", made).timestamp() * 1000)
    assert match["fields"].get("crater") == (5 if "crater" in spec else None)


@pytest.mark.parametrize("name", ["ringid", "starid"])
def test_sql_refuses_what_it_cannot_do(name):
    result = run("sortid", "sql", name, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"no SQL for {name}; there is for moonid, marsid, dustid, druuid" in result.stderr


def test_sql_makes_up_no_field_of_the_application(db):
    assert "there is no next_id()" in run("sortid", "sql", "dustid").stderr
    install(db, "dustid")
    assert one(db, "SELECT to_regproc('next_id')") is None


def test_python_has_its_name_and_type(copy):
    environment = {**os.environ, "PYTHONPATH": str(copy / "python")}
    program = f"from sortid import *; print(moonid.time('{moonid(1000, 7)}'), len(moonid()))"
    assert run(sys.executable, "-c", program, env=environment).stdout == f"{LATER} 20\n"
    run(sys.executable, ROOT / "tests/python/check_stubs.py", env=environment)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("python/sortid/__init__.pyi", "starid: Scheme[int]"),
        ("node/index.d.ts", "export declare const starid: Scheme<bigint, string, true>;"),
        ("node/index.mjs", " starid,"),
        ("node/wasm/entries/index.mjs", " starid,"),
        ("sig/sortid.rbs", "STARID: Scheme[Integer]"),
    ],
)
def test_every_package_declares_it(copy, path, text):
    assert text in (copy / path).read_text()
