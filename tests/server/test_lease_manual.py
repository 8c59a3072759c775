"""Runs the examples and the SQL of docs/leases.md, and the Node lease of docs/containers.md."""

import contextlib
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from holders import PACKAGES
from servers import ROOT, WORK
from stores import Database, MariaDB, PostgreSQL

MANUAL = (ROOT / "docs/leases.md").read_text()
Sql = Callable[[str], str]

# Holds worker 35 until its input ends. Worker 1 was given back, and worker 2 is left to expire.
HOLDER = """
import os, sys, time, sortid
with sortid.lease("snowflake worker=1", sys.argv[1]) as held:
    held.scheme()
if os.fork() == 0:
    sortid.lease("snowflake worker=2", sys.argv[1], lease_time=1).scheme()
    os._exit(0)
assert os.wait()[1] == 0
with sortid.lease("snowflake datacenter=1 worker=3", sys.argv[1]) as held:
    held.scheme()
    time.sleep(2.1)
    print("ready", flush=True)
    sys.stdin.read()
"""


def blocks(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def check_sql(store: str, url: str, sql: Sql) -> None:
    create, who_holds = re.findall(rf"\n{store}[^\n]*:\n\n```sql\n(.*?)```", MANUAL, re.DOTALL)
    sql(create)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", HOLDER, url]
    with subprocess.Popen(command, env=os.environ | PACKAGES, **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n"
        [row] = sql(who_holds).splitlines()
    name, datacenter, worker, *_ = re.split(r"[|\t]", row)
    assert (name.split("/")[1], datacenter, worker) == (str(holder.pid), "1", "3")
    assert sql(who_holds) == ""


def test_the_sql_for_postgresql(postgresql: PostgreSQL) -> None:
    database = Database(postgresql)
    role = database.roles[0]
    database.sql(f"DROP SCHEMA {role}; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    check_sql(
        "PostgreSQL",
        database.url(role),
        lambda text: database.sql(text.replace("TO app", f"TO {role}")),
    )


def test_the_sql_for_mariadb(mariadb: MariaDB) -> None:
    mariadb.sql("CREATE DATABASE manual; CREATE USER app")
    check_sql("MariaDB", mariadb.url("app", "manual"), lambda text: mariadb.sql(text, "manual"))


def test_the_sql_for_sqlite(tmp_path: Path) -> None:
    with contextlib.closing(sqlite3.connect(tmp_path / "ids.db")) as store:
        check_sql(
            "SQLite",
            f"sqlite:///{tmp_path}/ids.db",
            lambda text: "\n".join("|".join(map(str, row)) for row in store.execute(text)),
        )


@pytest.mark.parametrize("language", ["python", "js", "ruby"])
def test_the_opening_example(postgresql: PostgreSQL, language: str) -> None:
    command = {
        "python": [sys.executable, "-c"],
        "js": ["node", "--input-type=module", "-e"],
        "ruby": ["ruby", "-e"],
    }[language]
    database = Database(postgresql)
    environment = os.environ | PACKAGES | {"DATABASE_URL": database.url()}
    [example] = blocks(language)
    printed = subprocess.check_output([*command, example], env=environment, cwd=WORK / "node")
    made_at = 1288834974657 + (int(printed.split()[0]) >> 22)
    assert b"datacenter" in printed
    given_back = database.sql("""SELECT record::json ->> 'ceiling' FROM sortid_leases
        WHERE record::json ->> 'holder' = ''""")
    assert given_back == str(made_at + 1)


def test_the_handler_of_the_guide_to_containers(postgresql: PostgreSQL, tmp_path: Path) -> None:
    guide = (ROOT / "docs/containers.md").read_text()
    for code, name in re.findall(r"```js\n(// (\S+)\n.*?)```", guide, re.DOTALL):
        (tmp_path / name).write_text(code)
    (tmp_path / "node_modules").symlink_to(WORK / "node/node_modules")
    program = """
        import { handler } from "./handler.mjs";
        console.log((await handler()).body);
        (await import("sortid")).reseed(); // ends the lease, as a long pause does
        console.log((await handler()).body);"""
    first, second = subprocess.check_output(
        ["node", "--input-type=module", "-e", program],
        env=os.environ | PACKAGES | {"DATABASE_URL": Database(postgresql).url()},
        cwd=tmp_path,
    ).split()
    assert int(first) < int(second)
