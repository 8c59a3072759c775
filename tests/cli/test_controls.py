"""A user's text never reaches a terminal as a control character."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, DISCORD, KSUID, ok, run

# ESC, DEL, CSI as UTF-8 and as one byte, and three characters that reorder a line.
CONTROLS = [b"\x1b", b"\x7f", b"\xc2\x9b", b"\x9b", *(c.encode() for c in "\u202e\u2066\u061c")]
PERIOD = ("--from", "2024-01-01", "--to", "2025-01-01")
USES = [
    ("state", "@"),
    ("state", "@", "--reset", "snowflake worker=1"),
    ("plan", "snowflake worker=1 state=@"),
    ("plan", "druuid state=@"),
    ("inspect", "@"),
    ("inspect", "--json", "@"),
    ("inspect", "--scheme", "snowflake worker=1 state=@", DISCORD),
    ("range", "ulid", *PERIOD, "--sql", "@"),
    ("range", "ulid", *PERIOD, "--sql", "@", "--json"),
    ("sql", "ulid", "--schema", "@"),
    ("sql", "snowflake worker=1 state=@"),
    ("sql", "ticket name=@"),
    ("gen", "nanoid alphabet=@"),
    ("gen", "typeid prefix=@"),
    ("annotate", "@"),
    ("convert", "--from", "ulid", "--to", "uuid", "@"),
    ("ksuid", "@"),
    ("ksuid", "-@"),
    ("ksuid", "-f", "@", KSUID),
    ("ksuid", "-n", "@"),
    ("@",),
]


@pytest.mark.parametrize("use", USES, ids=" ".join)
def test_no_command_prints_a_control(use: tuple[str, ...], tmp_path: Path) -> None:
    for control in CONTROLS:
        name = os.fsdecode(b"a" + control + b"z")
        (tmp_path / name).mkdir()
        run("gen", "snowflake worker=1", SORTID_STATE_DIR=str(tmp_path / name))
        words = [word.replace("@", name) for word in use]
        done = subprocess.run([COMMAND, *words], capture_output=True, check=False)
        said = done.stdout + done.stderr
        assert done.returncode in (0, 1, 2)
        assert said
        assert control not in said


def test_a_folder_is_shown_with_escapes_and_its_letters_whole(tmp_path: Path) -> None:
    (tmp_path / "é\033\u202e").mkdir()
    assert ok("state", "é\033\u202e").out == "0 state files in é\\x1b\\xe2\\x80\\xae\n"


def test_json_keeps_the_input_that_it_escapes() -> None:
    text = 'a\u009b"é\u202e\\\U0001f600\u2028z'
    line = run("inspect", "--json", text).out
    assert line.startswith('{"input":"a\\u009b\\"é\\u202e\\\\\U0001f600\\u2028z"')
    assert json.loads(line)["input"] == text
