"""Runs docs/databases.md from top to bottom, then puts its claims to the test."""

import os
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from databases import ROOT, column, one, run

PAGE = (ROOT / "docs/databases.md").read_text()
INSERT = "INSERT INTO shard5.events DEFAULT VALUES RETURNING id"


def session():
    return psycopg.connect(os.environ["SORTID_POSTGRESQL_URL"], autocommit=True)


@pytest.fixture(scope="module")
def reader():
    """A session that has run the page's examples, and so has its `tail` statement."""
    with session() as db:
        for language, code in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
            if language == "sql":
                db.execute(code)
            elif "OLD_URL" not in code:  # test_tickets.py runs that one, between two databases
                client = 'mariadb() { command mariadb --no-defaults -u root "$@"; }'
                run("bash", "-euo", "pipefail", "-c", f"{client}\n{code}")
        yield db


@pytest.fixture
def tail(reader):
    reader.execute("TRUNCATE shard5.events")
    cursor = ("0", 0)

    def read():
        nonlocal cursor
        rows = reader.execute("EXECUTE tail('{}', {})".format(*cursor), prepare=False).fetchall()
        cursor = rows[-1] if rows else cursor
        return [row[1] for row in rows]

    return read


def test_the_documented_grants_are_enough(reader):
    with session() as db:
        db.execute("SET ROLE photo_app")
        assert one(db, "SELECT shard5.next_id()") > one(reader, "SELECT id FROM shard5.photos")


def test_the_documented_lookup_finds_its_row(reader):
    assert one(reader, re.search(r"^SELECT total FROM .*", PAGE, re.MULTILINE)[0]) == 40


def test_a_late_commit_is_missed_by_id_and_found_by_transaction(reader, tail):
    with session() as slow, session() as quick:
        with slow.transaction():
            late = one(slow, INSERT)
            early = one(quick, INSERT)
            assert column(reader, "SELECT id FROM shard5.events") == [early]
            assert tail() == []
        assert column(reader, "SELECT id FROM shard5.events WHERE id > %s", early) == []
        assert tail() == [late, early]
        assert tail() == []


def test_tailing_sees_every_row_of_busy_writers_once(tail):
    def write(pause):
        ids = []
        with session() as db:
            for _ in range(250):
                with db.transaction():
                    ids.append(one(db, INSERT))
                    time.sleep(pause)
        return ids

    seen = []
    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, n / 2000) for n in range(8)]
        while not all(writer.done() for writer in writers):
            seen += tail()
            time.sleep(0.002)
    written = [value for writer in writers for value in writer.result()]
    # Autovacuum's own transactions may hold the reader up for a moment.
    deadline = time.monotonic() + 30
    while len(seen) < len(written) and time.monotonic() < deadline:
        seen += tail()
    assert sorted(seen) == sorted(written)


def test_sqlite_rounds_a_default_druuid_and_keeps_a_shifted_one():
    druuid = 11142943683383068069
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE made (plain INTEGER, shifted INTEGER)")
    db.execute(f"INSERT INTO made VALUES ({druuid}, {druuid - 2**63})")
    plain, shifted = db.execute("SELECT * FROM made").fetchone()
    db.close()
    assert int(plain) != druuid
    assert shifted + 2**63 == druuid
