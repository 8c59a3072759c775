"""docs/troubleshooting.md quotes messages that the product really gives."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sortid

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/troubleshooting.md").read_text(encoding="utf-8")
QUOTES = [
    quote
    for rows in re.findall(r"^\| the \w+ says .*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    for row in rows.splitlines()
    for quote in re.findall(r"`([^`]+)`", row.split("|")[1])
]
LEASED = "snowflake datacenter=lease worker=lease"


def pattern(quote: str) -> str:
    return ".*".join(map(re.escape, quote.split("…")))


def test_each_quote_stands_in_the_source() -> None:
    places = ["csrc", "python", "ruby", "node", ":!*.wasm", ":!*-packed.js"]
    names = subprocess.check_output(["git", "ls-files", "--", *places], cwd=ROOT, text=True).split()
    source = "".join((ROOT / name).read_text(encoding="utf-8") for name in names)
    # Joins the parts of a string that goes over several lines.
    source = re.sub(r'" *(?:PRI\w+ *)?[+\\]?\n\s*(?:PRI\w+ *)?f?"', "", source)
    assert len(QUOTES) > 50
    assert [quote for quote in QUOTES if not re.search(pattern(quote), source)] == []


@pytest.mark.parametrize(
    ("quote", "program"),
    [
        ("id for a given time could repeat a live one", "fixed.at(unix_ms=1700000000000)"),
        ("id is made from a name", "scheme('uuid5 namespace=dns')()"),
        (
            "a naive datetime has no time zone",
            "from datetime import datetime; uuid7.min_for_time(datetime(2025, 1, 1))",
        ),
        ("is not a valid …: ", "ulid.parse(' ' + ulid())"),
        ("; form=… reads it", "ulid.parse(str(uuid7()))"),
        ("the scheme uuid reads any", "uuid7.parse(uuid4())"),
        (
            "has the prefix …; expected",
            "scheme('typeid prefix=order').parse(scheme('typeid prefix=user')())",
        ),
        ("it is negative; form=signed and form=shifted read signed columns", "druuid.parse(-5)"),
        ("a float cannot hold an id exactly", "druuid.parse(1e19)"),
        ("holds no time; only", "uuid.time(uuid4())"),
        ("tickets would start over without their state file", "ticket()"),
        ("cannot … (…); mend that", "open('state', 'w'); fixed()"),
        (
            "so it cannot serve …; use another worker number",
            "in_child(fixed); scheme(fixed.spec, backfill=True).at(unix_ms=1700000000000)",
        ),
        ("is not a sortid state file", "in_child(fixed); state_file().write_text('?'); fixed()"),
        ("is cut short", "in_child(fixed); os.truncate(state_file(), 100); fixed()"),
        ("this process holds no lease", f"scheme('{LEASED}')()"),
        ("this lease store needs a driver", f"lease('{LEASED}', 'mysql:///?unix_socket=absent')"),
        ("no worker is leased yet", f"lease('{LEASED}', 'sqlite:///absent/ids.db').scheme()"),
        (
            "this spec's fixed worker is leased to",
            "in_child(claim); claim()",
        ),
        (
            "the lease is closed",
            f"held = lease('{LEASED}', 'sqlite:///ids.db'); held.close(); held.scheme()",
        ),
    ],
)
def test_the_cause_gives_the_words(quote: str, program: str, tmp_path: Path) -> None:
    set_up = """
import os, pathlib
from sortid import *
fixed = scheme("snowflake worker=1 state=state")
state_file = lambda: next(pathlib.Path("state").iterdir())
claim = lambda: lease("snowflake worker=1", "sqlite:///ids.db").scheme()
def in_child(call):
    if os.fork() == 0:
        call()
        os._exit(0)
    assert os.wait()[1] == 0
"""
    done = subprocess.run(
        [sys.executable, "-S", "-c", set_up + program],
        cwd=tmp_path,
        env=os.environ | {"SORTID_STATE_DIR": "", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert quote in QUOTES
    assert re.search(pattern(quote), done.stderr.splitlines()[-1])


def test_the_table_of_codes_is_the_headers_and_pythons() -> None:
    rows = re.findall(r"^\| `(\w+)` \|.*\| `(\w+Error)` \| `(\w+)` \|$", PAGE, re.MULTILINE)
    header = (ROOT / "csrc/include/sortid.h").read_text()
    assert [status for *_, status in rows] == re.findall(r"(SORTID_ERR_\w+) = ", header)
    for code, name, status in rows:
        assert (getattr(sortid, name).code, status) == (code, f"SORTID_ERR_{code.upper()}")
