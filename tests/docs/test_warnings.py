"""An example that makes duplicates when it is copied to a second replica must say so."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Everything that users read: pages, examples, help, the inspector, and the packages' docstrings.
PLACES = ["README.md", "docs/*.md", "examples", "csrc/cli", "web/*.mjs", "web/*.html"]
PLACES += ["python/sortid", "node/*.d.ts", "ruby/lib", "scripts/demo"]
NEARBY_LINES = 10

FIXED_WORKER = re.compile(
    r"\b(snowflake|instagram|discord|sonyflake|tsid)\b.*"
    r"\b(worker|shard|machine|node)(=|: )\d|\bticket (offset|state|name)=[\w/]"
)
NO_STATE = re.compile(r"\b(snowflake|instagram|discord|sonyflake|tsid|ticket) [\w= ]*state=none")
# A reset, a testing scheme, and rows of layouts or measurements make no ids for an application.
HARMLESS = re.compile(r"--reset|testing\.scheme|^\| `[^`]+` \| (timestamp )?\d", re.IGNORECASE)


def unwarned(text: str) -> list[str]:
    lines = text.splitlines()
    found = []
    for at, line in enumerate(lines):
        nearby = " ".join(lines[max(at - NEARBY_LINES, 0) : at + NEARBY_LINES + 1])
        if NO_STATE.search(line):
            warning = r"\bone\s+process\b"
        elif FIXED_WORKER.search(line):
            warning = r"\bone\s+(host|database)\b"
        else:
            continue
        if not HARMLESS.search(line) and not re.search(warning, nearby, re.IGNORECASE):
            found.append(line.strip())
    return found


def test_every_fixed_worker_has_its_warning() -> None:
    names = subprocess.check_output(["git", "ls-files", "--", *PLACES], cwd=ROOT, text=True).split()
    assert "README.md" in names
    found = {name: unwarned((ROOT / name).read_text(encoding="utf-8")) for name in names}
    assert {name: lines for name, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    ("example", "warning"),
    [
        ('scheme("snowflake worker=7")', "for one host"),
        ('Sortid.scheme("sonyflake", machine: 7)', "for one host"),
        ("sortid sql 'instagram shard=5'", "for one database"),
        ('scheme("ticket state=none")  # for one host', "for one process"),
    ],
)
def test_the_check_wants_the_right_warning_nearby(example: str, warning: str) -> None:
    assert unwarned(example + "\n" * (NEARBY_LINES + 1) + warning) == [example]
    assert unwarned(example + "\n" * NEARBY_LINES + warning) == []
