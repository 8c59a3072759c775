"""Leases in whole programs: a Django project, gunicorn and Celery."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from columns import DATABASES
from servers import Database
from support import run_python, wait_until

import sortid
from sortid.django import IdField

PROJECT = Path(__file__).with_name("leased")
SET_UP = """
    import os, threading, django
    from django.core.management import call_command
    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    django.setup()
"""


def settings_for(database, **more):
    engine = {"postgresql": "postgresql", "mariadb": "mysql"}[database.kind]
    where = {"HOST": "127.0.0.1", "PORT": database.server.port, "USER": database.server.username}
    return {"ENGINE": f"django.db.backends.{engine}", "NAME": database.name, **where, **more}


def in_project(folder, settings, source):
    return run_python(SET_UP + source, cwd=folder, CLUB_DATABASE=json.dumps(settings))


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(PROJECT, tmp_path / "project")


@pytest.mark.parametrize("kind", DATABASES)
def test_a_django_project(project, kind):
    database = None if kind == "sqlite" else Database(kind)
    on_sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}
    settings = settings_for(database) if database else on_sqlite
    commands = """
    call_command("check")
    call_command("collectstatic", interactive=False)
    assert django.db.connection.connection is None
    call_command("makemigrations", "club", skip_checks=False)
    assert threading.active_count() == 1 and not sortid._django_lease._leases
    """
    in_project(project, settings, "    import sortid" + commands)
    assert "lease" not in (project / "club/migrations/0001_initial.py").read_text()

    for options in [], ["--parallel", "2"]:
        done = subprocess.run(
            [sys.executable, "manage.py", "test", "--noinput", *options],
            cwd=project,
            env={**os.environ, "CLUB_DATABASE": json.dumps(settings)},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0 and "Ran 9 tests" in done.stderr, done.stderr
        assert done.stderr.splitlines()[-1].startswith("Destroying test database"), done.stderr
    if database:
        listing = "SELECT datname FROM pg_database" if kind == "postgresql" else "SHOW DATABASES"
        assert [name for name in database.query(listing) if database.name in name] == [
            database.name
        ]
        with pytest.raises(Exception, match=r"sortid_leases.* exist"):
            database.holders()
    else:
        assert not list(project.glob("*leases*"))


def test_django_on_a_sqlite_file_leases_during_a_write_transaction(project):
    source = """
    from club.models import Visit
    with django.db.transaction.atomic():
        django.db.connection.cursor().execute("CREATE TABLE first (id)")
        assert Visit().id
    """
    in_project(project, {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}, source)
    assert (project / "db.sqlite3-leases").exists()


def test_django_leases_in_its_assumed_role_and_outside_its_pool(project):
    database = Database("postgresql")
    role = f"{database.name} owner"
    database.query(f'CREATE ROLE "{role}"; GRANT ALL ON SCHEMA public TO "{role}"')
    settings = settings_for(database, OPTIONS={"assume_role": role, "pool": True})
    in_project(project, settings, "    from club.models import Visit; Visit()")
    assert database.query("SELECT tableowner FROM pg_tables WHERE schemaname = 'public'") == [role]
    assert database.holders() == [""]


@pytest.mark.parametrize(
    "spec, options",
    [("ulid", {}), ("snowflake", {}), ("snowflake worker=lease", {"default": 1}),
     ("snowflake worker=lease", {"generate": False})],
)  # fmt: skip
def test_a_field_that_cannot_lease(spec, options):
    with pytest.raises(sortid.SpecError, match="lease=True"):
        IdField(spec, lease=True, **options)


# In a private mount namespace. Both servers need /dev/shm, which stays as it is.
READ_ONLY = """
for folder in / /tmp /var/tmp "$HOME" "$SORTID_STATE_DIR"; do
    mount -o remount,bind,ro "$(stat -c %m "$folder")"
done
TMPDIR=/dev/shm exec "$@"
"""


def check_workers(database, log, arguments, send_work, keep=(), **environment):
    """Sends work until three processes have made ids, and then stops the server."""

    def batches():
        lines = log.read_text().split("\n")[:-1]
        return [json.loads(line[4:]) for line in lines if line.startswith("ids ")]

    def has_three_workers():
        assert server.poll() is None, log.read_text()
        send_work()
        return len({pid for pid, _ in batches()}) == 3

    with log.open("w") as output:
        server = subprocess.Popen(
            ["unshare", "-rm", "sh", "-ec", READ_ONLY, "sh", sys.executable, "-m", *arguments],
            cwd=PROJECT,
            env={**os.environ, "STORE": database.url(), **environment},
            stdout=output,
            stderr=output,
            pass_fds=keep,
        )
    try:
        wait_until(has_three_workers)
        pids = {int(holder.split("/")[-2]) for holder in database.holders()}
        assert pids == {pid for pid, _ in batches()} and server.pid not in pids
    finally:
        server.terminate()
        server.wait(60)
    assert database.holders() == ["", "", ""], log.read_text()
    ids = [id for _, batch in batches() for id in batch]
    assert len(set(ids)) == len(ids)
    assert len({(pid, id >> 12 & 1023) for pid, batch in batches() for id in batch}) == 3
    assert len({id >> 12 & 1023 for id in ids}) == 3


def test_gunicorn_with_preload_on_a_read_only_disk(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        arguments = ["gunicorn", "--preload", "-w3", "--no-control-socket"]
        arguments += [f"--bind=fd://{listener.fileno()}", "servers_app"]

        def send_work():
            build_opener(ProxyHandler({})).open(url, timeout=60).close()

        check_workers(
            Database("mariadb"), tmp_path / "log", arguments, send_work, [listener.fileno()]
        )


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
def test_celery_prefork_on_a_read_only_disk(tmp_path):
    from celery import Celery

    broker = f"sqla+{Database('postgresql').url('psycopg')}"
    arguments = ["celery", "-A", "servers_app", "worker", "-c3", "--pool=prefork"]
    with Celery(broker=broker) as app:

        def send_work():
            app.send_task("make_ids")

        send_work()  # creates the broker's tables, before the worker can race for that
        check_workers(Database("postgresql"), tmp_path / "log", arguments, send_work, BROKER=broker)
