"""The Python and SQL of docs/containers.md and docs/testing.md."""

import json
import os
import re
import shlex
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from servers import Database
from support import ROOT, run_python, wait_until

import sortid

CONTAINERS = (ROOT / "docs/containers.md").read_text(encoding="utf-8")


def write_files(page, folder):
    for code, name in re.findall(r"```python\n(# (\S+)\n.*?)```", page, re.DOTALL):
        (folder / name).write_text(code)


def shown(start):
    return re.search(rf"^{start} .*", CONTAINERS, re.MULTILINE)[0]


@contextmanager
def running(program, folder, *arguments, keep=(), **environment):
    write_files(CONTAINERS, folder)
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", *shlex.split(shown(program)), *arguments],
            cwd=folder,
            env={**os.environ, "DATABASE_URL": "sqlite:///ids.db", **environment},
            stdout=log,
            stderr=log,
            pass_fds=keep,
        )
    try:
        yield
    finally:
        server.terminate()
        server.wait(60)


def assert_leased_from(folder, id):
    """test_lease_projects.py shows that the processes of these servers have a worker each."""
    with closing(sqlite3.connect(folder / "ids.db")) as store:
        [(worker, record)] = store.execute("SELECT worker, record FROM sortid_leases")
    assert int(worker) == id & 1023 << 12
    assert json.loads(record)["ceiling"] > 1288834974657 + (id >> 22)


def test_gunicorn(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, number = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        options = ["--no-control-socket", f"--bind=fd://{number}"]
        with (
            running("gunicorn", tmp_path, *options, keep=[number]),
            build_opener(ProxyHandler({})).open(url, timeout=60) as answer,
        ):
            assert_leased_from(tmp_path, int(answer.read()))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
def test_celery(tmp_path):
    from celery import Celery

    def printed():
        return re.findall(r"\b(\d{19})\n", (tmp_path / "log").read_text())

    broker = f"sqla+sqlite:///{tmp_path}/broker.db"
    with Celery(broker=broker) as app:
        app.send_task("tasks.make_order")
    with running("celery", tmp_path, BROKER_URL=broker):
        wait_until(printed)
        assert_leased_from(tmp_path, int(printed()[0]))


def test_the_column_default():
    database = Database("postgresql")
    commands = Path(sortid.__file__).resolve().parents[4] / "bin"  # of its own environment
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", f"{commands}/{shown('sortid sql')}"],
        env={**os.environ, "DATABASE_URL": database.url()},
        check=True,
    )
    database.query(re.search(r"```sql\n(.*?)```", CONTAINERS, re.DOTALL)[1])
    keys = dict(re.findall(r"^\| (Django|SQLAlchemy)[ \d]*\| `(.*)` \|", CONTAINERS, re.MULTILINE))
    program = f"""
        import django, django.conf, sqlalchemy as sa
        from django.db import connection, models
        from sqlalchemy.orm import DeclarativeBase, Session, mapped_column

        database = dict(ENGINE="django.db.backends.postgresql", NAME="{database.name}")
        django.conf.settings.configure(DATABASES=dict(default=database))
        django.setup()
        class Invoice(models.Model):
            {keys["Django"]}
            class Meta:
                app_label = "shop"
        with connection.schema_editor() as editor:
            editor.create_model(Invoice)
        print(Invoice.objects.create().id)

        class Base(DeclarativeBase):
            pass
        class Parcel(Base):
            __tablename__ = "parcels"
            {keys["SQLAlchemy"]}
        with Session(sa.create_engine("{database.url("psycopg")}")) as session:
            Base.metadata.create_all(session.bind)
            session.add(parcel := Parcel())
            session.commit()
            print(parcel.id)
    """
    ids = database.query("SELECT id FROM orders") + list(map(int, run_python(program).split()))
    assert [id >> 12 & 1023 for id in ids] == [1, 1, 1]
    assert ids == sorted(set(ids))


def test_the_script_runs_in_a_migration(tmp_path):
    page = (ROOT / "docs/databases.md").read_text(encoding="utf-8")
    steps = dict(re.findall(r"^\| (Django|Alembic) \| `(.*)` \|", page, re.MULTILINE))
    command = Path(sortid.__file__).resolve().parents[4] / "bin/sortid"
    script = subprocess.check_output([command, "sql", "snowflake worker=1", "--schema", "ids"])
    (tmp_path / "ids.sql").write_bytes(script)
    first, second = Database("postgresql"), Database("postgresql")
    run_python(f"""
        from pathlib import Path
        import django.conf, sqlalchemy as sa
        from alembic.migration import MigrationContext
        from alembic.operations import Operations
        from django.db import connection, migrations

        __file__ = "{tmp_path}/migration.py"
        database = dict(ENGINE="django.db.backends.postgresql", NAME="{first.name}")
        django.conf.settings.configure(DATABASES=dict(default=database))
        with connection.schema_editor() as editor:
            {steps["Django"]}.database_forwards("shop", editor, None, None)
        with sa.create_engine("{second.url("psycopg")}").begin() as transaction:
            op = Operations(MigrationContext.configure(transaction))
            {steps["Alembic"]}
    """)
    for database in first, second:
        assert database.query("SELECT ids.next_id() >> 12 & 1023") == [1]


def test_the_fixture_for_pytest(tmp_path):
    write_files((ROOT / "docs/testing.md").read_text(encoding="utf-8"), tmp_path)
    printed = subprocess.check_output([sys.executable, "-m", "pytest"], cwd=tmp_path, text=True)
    assert "2 passed" in printed
