"""Running the command, and reaching the servers that ./run started."""

import itertools
import os
import re
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pymysql

ROOT = Path(__file__).resolve().parents[2]
START = datetime(2031, 5, 6, 7, 8, 9, 100, tzinfo=UTC)
_schema_numbers = itertools.count()


def run(*command, check=True, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def script(spec, *options):
    text = run("sortid", "sql", spec, *options).stdout
    assert "{{" not in text
    return text


def new_name():
    return f"s{next(_schema_numbers)}"


def connect(url=None):
    """As `hosted`, who may create schemas and nothing more."""
    url = url or os.environ["SORTID_POSTGRESQL_URL"]
    return psycopg.connect(url, user="hosted", autocommit=True, prepare_threshold=None)


def use(db, schema):
    db.execute(f"SET search_path = {schema}")
    return db


def one(db, query, *parameters):
    return db.execute(query, parameters or None).fetchone()[0]


def column(db, query, *parameters):
    return [row[0] for row in db.execute(query, parameters or None)]


def draw(db, count):
    return column(db, "SELECT next_id() FROM generate_series(1, %s)", count)


def install(db, spec, *options):
    """Into a new schema, which becomes the search path. Returns the column type."""
    schema = new_name()
    text = script(spec, "--schema", schema, *options)
    db.execute(text)
    use(db, schema)
    return re.search("^-- Column type: (.*)", text, re.MULTILINE)[1]


def rerun(db, spec, *options):
    """Into the schema that is the search path."""
    db.execute(script(spec, "--schema", one(db, "SHOW search_path"), *options))


def sibling(db):
    """Another session on the same server and schema."""
    return use(connect(db.info.dsn), one(db, "SHOW search_path"))


def control(action, server):
    run(os.environ["SORTID_DATABASES_SCRIPT"], action, server)


def crash(server):
    control("kill", server)
    control("restart", server)


def set_clock(setting):
    """Of the server `clocked`: "+0" runs at that offset, and a date stands still."""
    path = Path(os.environ["CLOCK_FILE"])
    draft = path.with_suffix(".new")
    draft.write_text(f"{setting}\n")
    draft.chmod(0o644)
    draft.replace(path)


def stand_at(ms, start=START):
    set_clock(f"{start + timedelta(milliseconds=ms):%Y-%m-%d %H:%M:%S.%f}")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def increasing(ids):
    return len(ids) > 1 and all(a < b for a, b in itertools.pairwise(ids))


def mariadb_socket(server):
    return f"{os.environ['SORTID_DATABASES']}/{server}/socket"


def mariadb_client(server, text, *options, user="root", check=True):
    command = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-N", "-u", user]
    return run(*command, "-S", mariadb_socket(server), *options, input=text, check=check)


def mariadb_connect(server, database):
    socket = mariadb_socket(server)
    return pymysql.connect(
        unix_socket=socket, user="root", database=database, autocommit=True, ssl_disabled=True
    )


def mariadb_one(db, query="SELECT next_id()"):
    with db.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
