"""Folders and state files that cannot be used give an error and no id, never a fresh start."""

import errno
import os
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from rig import (
    NOBODY,
    SNOWFLAKE,
    Refused,
    T,
    assert_rising,
    count_repeats,
    overwrite,
    refused,
    snowflake_ms,
)

FIXTURES = Path(__file__).parent / "fixtures"
# Offsets in a version 1 file. What lies after the floor changes with every id, and has no checksum.
VERSION_AT, CHECKED_UP_TO, FILE_SIZE = 8, 464, 512

each_kind = pytest.mark.parametrize("spec", [SNOWFLAKE, "ticket"])


@each_kind
def test_a_full_disk(machine, spec):
    worker = machine.start(spec, write_error=errno.ENOSPC)
    with refused("state", "No space left.*state=DIR"):
        worker.make()
    assert not list(machine.folder.iterdir())
    worker.ask("write_error", 0)
    assert_rising(worker.make(2))


def test_a_really_full_file_system(machine):
    """One page, mounted for this process alone: the first file fits, and goes on working."""
    launcher = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=1 full "$0" && exec "$@"']
    launcher.append(machine.folder)
    if subprocess.run([*launcher, "true"], check=False).returncode:
        pytest.xfail("this system lets no process mount a private file system")
    worker = machine.start("ticket", launcher=launcher)
    assert worker.make(300_000) == list(range(1, 300_001))
    worker.ask("scheme", SNOWFLAKE)
    with refused("state", "No space left"):
        worker.make()


@each_kind
def test_a_read_only_folder_and_file(machine, spec):
    # Root may write anywhere, and nobody else may enter pytest's folders.
    user = {"user": NOBODY} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o555)
        for path in (folder, folder / "inner"):
            with refused("state", "Permission denied.*state=DIR.*state=none"):
                machine.start(f"{spec} state={path}", **user).make()
        folder.chmod(0o755)
        machine.make(f"{spec} state={folder}")
        next(folder.iterdir()).chmod(0o444)
        with refused("state", "Permission denied"):
            machine.start(f"{spec} state={folder}", **user).make()


def test_where_the_folder_comes_from(machine):
    home, xdg = machine.root / "home", machine.root / "xdg"
    with refused("state", "state=DIR"):
        machine.start("ticket", environment={"HOME": str(home)}).make()
    assert not home.exists()
    machine.start(SNOWFLAKE, environment={"HOME": str(home)}).make()
    machine.start(SNOWFLAKE, environment={"HOME": str(home), "XDG_STATE_HOME": str(xdg)}).make()
    names = [os.listdir(path) for path in (home / ".local/state/sortid", xdg / "sortid")]
    assert names[0] == names[1] != []


def test_a_tilde_that_no_shell_expanded(machine, monkeypatch):
    monkeypatch.chdir(machine.folder)
    with refused("state", "~"):
        machine.start(SNOWFLAKE, environment={"SORTID_STATE_DIR": "~/ids"}).make()
    assert not list(machine.folder.iterdir())


def test_the_canonical_spec_names_the_same_folder_from_elsewhere(machine, monkeypatch):
    monkeypatch.chdir(machine.root)
    first = machine.start("ticket state=state")
    monkeypatch.chdir(machine.disk)
    second = machine.start(" ".join(first.ask("spec")))
    assert first.make() + second.make() == [1, 2]


@pytest.mark.parametrize("spec", ["snowflake", "sonyflake", "instagram", "discord worker=1"])
def test_a_worker_number_is_never_guessed(machine, spec):
    with refused("spec", "=N"):
        machine.make(spec)
    assert not list(machine.folder.iterdir())


def attempts(machine, spec, contents):
    """For each content of the state file: the next id, or the error."""
    path, worker = machine.state_file(), machine.start(spec)
    for content in contents:
        overwrite(path, content)
        worker.ask("scheme", spec)
        try:
            outcome = worker.make()[0]
        except Refused as error:
            assert path.read_bytes() == content
            outcome = str(error)
        worker.ask("scheme", "ulid")
        yield outcome


@each_kind
def test_a_file_cut_at_any_length_or_too_long(machine, spec):
    machine.make(spec, 100)
    whole = machine.state_file().read_bytes()
    assert len(whole) == FILE_SIZE
    contents = [whole[:length] for length in range(FILE_SIZE)] + [whole + b"\0"]
    for outcome in attempts(machine, spec, contents):
        assert outcome.startswith("state ")
        assert "cut short" in outcome or "too long" in outcome


@each_kind
def test_any_flipped_bit_is_refused_or_harmless(machine, soak, spec):
    last = machine.make(spec, 100)[-1]
    path = machine.state_file()
    whole = path.read_bytes()

    def flipped(bit):
        return (int.from_bytes(whole, "little") ^ 1 << bit).to_bytes(FILE_SIZE, "little")

    for outcome in attempts(machine, spec, map(flipped, range(8 * CHECKED_UP_TO))):
        assert outcome.startswith("state ")
    # A process remembers its own ids, so each of these needs a new one.
    for bit in range(8 * CHECKED_UP_TO, 8 * FILE_SIZE, 1 if soak else 3):
        overwrite(path, flipped(bit))
        try:
            assert machine.make(spec)[0] > last
        except Refused as error:
            assert str(error).startswith(("state ", "clock "))


@each_kind
def test_zeros_and_foreign_files(machine, spec):
    machine.make(f"snowflake worker=2 state={machine.root / 'other'}")
    (of_another_worker,) = (machine.root / "other").iterdir()
    machine.make(spec)
    contents = [bytes(FILE_SIZE), b"#" * FILE_SIZE, of_another_worker.read_bytes()]
    assert all(outcome.startswith("state ") for outcome in attempts(machine, spec, contents))


@pytest.mark.parametrize("replace", [os.mkdir, os.mkfifo, lambda path: path.symlink_to("absent")])
def test_something_else_under_the_files_name(machine, replace):
    machine.make("ticket")
    path = machine.state_file()
    path.unlink()
    replace(path)
    with refused("state"):
        machine.make("ticket")


def test_a_file_of_a_newer_version(machine):
    machine.make(SNOWFLAKE)
    content = bytearray(machine.state_file().read_bytes())
    struct.pack_into("=I", content, VERSION_AT, 2)
    overwrite(machine.state_file(), content + b"whatever version 2 adds")
    worker = machine.start(SNOWFLAKE)
    with refused("state", "newer version"):
        worker.make()
    assert worker.ask("list", machine.folder) == ["damaged"]


def test_version_1_fixtures(machine):
    """These files must stay readable, under the same names. fixtures/README.md has their story."""
    shutil.copytree(FIXTURES / "v1", machine.folder, dirs_exist_ok=True)
    worker = machine.start(SNOWFLAKE)
    kinds = ["backfill", "lease", "live", "live", "ticket"]
    assert sorted(worker.ask("list", machine.folder)) == kinds

    assert worker.make()[0] > 1724551110456250370
    assert machine.make("ticket name=orders")[0] > 3
    assert machine.make(f"druuid state={machine.folder}")[0] >> 23 > T + 1
    with refused("range"):
        machine.start("snowflake worker=2 backfill=yes").make(1, T - 1)
    with refused("state", "serves a lease"):
        machine.make("snowflake worker=3")
    assert len(list(machine.folder.iterdir())) == len(kinds)


def test_changing_a_layout_as_the_docs_say(machine):
    """The two layouts make the same ids in one tick, and none alike once the clock has passed."""
    page = (Path(__file__).parents[2] / "docs/guarantees.md").read_text()
    old, new = re.findall(r"^(?:before|after): +(snowflake .*)$", page, re.MULTILINE)
    ids = machine.make(old, 5000)
    assert count_repeats(ids, machine.make(f"{new} state={machine.root / 'hasty'}", 5000)) > 0
    assert_rising(ids + machine.make(new, 5000, snowflake_ms(ids[-1]) + 1))
