"""examples/lease/lease.c, against a real SQLite file."""

import contextlib
import json
import os
import sqlite3
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TWITTER_EPOCH = 1288834974657


@pytest.fixture(scope="module")
def program(tmp_path_factory: pytest.TempPathFactory) -> Path:
    built = tmp_path_factory.mktemp("lease") / "lease"
    sources = [ROOT / "examples/lease/lease.c", f"{os.environ['WORK']}/cmake/release/libsortid.a"]
    flags = ["-Wall", "-Wextra", "-Werror", "-pthread", f"-I{ROOT}/csrc/include"]
    subprocess.run(["cc", *flags, *sources, "-lsqlite3", "-o", built], check=True)
    return built


def test_copies_take_a_worker_each_and_give_it_back(program: Path, tmp_path: Path) -> None:
    # Each fills its pipe, and so still holds its worker when the others claim theirs.
    command = [program, tmp_path / "ids.db", "20000"]
    copies = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    firsts = [int(copy.stdout.readline()) for copy in copies]
    assert len({id >> 12 & 1023 for id in firsts}) == 3

    expected = {}
    for copy in copies:
        with copy:
            *others, last = map(int, copy.stdout)
        assert (copy.returncode, len(others)) == (0, 19998)
        expected[last & 1023 << 12] = ("", TWITTER_EPOCH + (last >> 22) + 1)
    with contextlib.closing(sqlite3.connect(command[1])) as store:
        rows = store.execute("SELECT worker, record FROM sortid_leases")
        records = {int(worker): json.loads(record) for worker, record in rows}
    assert {key: (each["holder"], each["ceiling"]) for key, each in records.items()} == expected


def test_a_store_that_cannot_be_opened_gives_no_id(program: Path, tmp_path: Path) -> None:
    done = subprocess.run(
        [program, tmp_path / "absent/ids.db", "1"], capture_output=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"unable to open database file" in done.stderr
