"""Leases on SQLite, which every interpreter has: arguments, threads, forks and exits."""

import json
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import datetime, timedelta

import pytest
from support import UTC, lease_spec, run_python, wait_until

import sortid

PRELUDE = "import os, sys, sortid\nheld = sortid.lease(*sys.argv[1:])\nif True:"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "leases.db"


@pytest.fixture
def url(path):
    return f"sqlite:///{path}"


def holders(path):
    with closing(sqlite3.connect(path)) as connection:
        rows = connection.execute("SELECT record FROM sortid_leases ORDER BY worker").fetchall()
    return [json.loads(record)["holder"] for (record,) in rows]


def test_import_loads_nothing_of_leases():
    printed = run_python("import sys, sortid; print(*[m for m in sys.modules if 'sortid' in m])")
    assert set(printed.split()) == {"sortid", "sortid._errors", "sortid._methods", "sortid._native"}


def test_a_lease_from_before_its_first_id_to_its_end(path, url):
    spec, threads = lease_spec(), set(threading.enumerate())
    with sortid.lease(spec, url) as held:
        assert vars(held.status) == {"fields": {}, "ceiling": None, "error": None}
        assert set(threading.enumerate()) <= threads and not path.exists()
        assert held.scheme() < sortid.scheme(spec)() < held.scheme.many(1)[0]
        assert (held.status.fields, held.status.error) == ({"worker": 0}, None)
        assert holders(path) != [""]
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(held)
    assert holders(path) == [""]
    for call in (held.scheme, held.ready, lambda: held.ready(timeout=1000)):
        with pytest.raises(sortid.StateError, match="closed"):
            call()
    held.close()
    wait_until(lambda: set(threading.enumerate()) <= threads)


def test_a_pickle_of_a_guarded_fixed_worker_only_reads_ids_in_another_process(url, tmp_path):
    with sortid.lease(f"snowflake worker=7 state={tmp_path}", url) as held:
        made, pickled = held.scheme(), pickle.dumps(held.scheme)
        assert pickle.loads(pickled)() > made
        printed = run_python(
            f"import pickle, sortid\ncopy = pickle.loads({pickled!r})\n"
            f"print(copy.parse({made}).fields['worker'])\n"
            "try: copy()\nexcept sortid.StateError as error: print(error)"
        )
    assert printed.startswith("7\nthis scheme was copied from a lease")


@pytest.mark.parametrize(
    "given, seconds", [(None, 30), ("2m", 120), (90, 90), (7.5, 7.5), (timedelta(hours=1), 3600)]
)
def test_lease_time_sets_the_ceiling(url, given, seconds):
    with sortid.lease(lease_spec(), url, given) as held:
        before = datetime.now(UTC) - timedelta(milliseconds=2)
        held.ready()
        after = datetime.now(UTC) + timedelta(milliseconds=2)
        assert before <= held.status.ceiling - timedelta(seconds=seconds) <= after


@pytest.mark.parametrize(
    "given",
    [0, -1, 1e-9, "0s", "-5s", "soon", timedelta(0), 1e300, 10**400, float("nan")],
    ids=type,
)
def test_a_bad_lease_time(url, given):
    with pytest.raises(sortid.SpecError, match=r"lease.time"):
        sortid.lease(lease_spec(), url, given)


def test_other_bad_arguments(url):
    for spec, store, schema, message in [
        ("ulid", url, None, "no worker number"),
        ("snowflake", url, None, "set each node field"),
        (lease_spec(), url, "public", "PostgreSQL only"),
        (lease_spec(), "redis://host", None, "starts with"),
        *[(lease_spec(), f"sqlite://{r}", None, "is a file") for r in ("", "/", "/:memory:")],
    ]:
        with pytest.raises(sortid.SpecError, match=message):
            sortid.lease(spec, store, schema=schema)
    with closing(sqlite3.connect(":memory:")) as connection:
        for arguments in [(None,), (connection,), (url, True), (url, None, 5)]:
            with pytest.raises(TypeError):
                sortid.lease(lease_spec(), *arguments)


@pytest.mark.parametrize(
    "connect, message",
    [(lambda: sqlite3.connect(":memory:"), "in-memory"), (dict, "not dict"), (sys.exit, "Exit")],
)
def test_a_function_that_gives_no_usable_connection(connect, message):
    with sortid.lease(lease_spec(), connect) as held:
        with pytest.raises(sortid.StateError, match=message):
            held.scheme()
        assert message in str(held.status.error)


def test_a_missing_driver_is_named():
    printed = run_python("""
        import sys, sortid
        sys.modules.update(dict.fromkeys(["psycopg", "psycopg2", "MySQLdb", "pymysql"]))
        for kind in "postgres", "mariadb":
            try:
                sortid.lease("snowflake worker=lease", f"{kind}://localhost/shop")
            except sortid.SpecError as error:
                print(error)
    """)
    assert "pip install 'psycopg[binary]'" in printed and "pip install mysqlclient" in printed


def test_a_relative_path_is_fixed_at_once(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with sortid.lease(lease_spec(), f"sqlite:///{path.name}") as held:
        monkeypatch.chdir("/")
        held.ready()
    assert holders(path) == [""]


def test_no_free_worker_until_one_is_given_back(url):
    spec = lease_spec()
    with ExitStack() as stack:
        *four, fifth = [stack.enter_context(sortid.lease(spec, url, "1h")) for _ in range(5)]
        assert [held.scheme.parse(held.scheme()).fields["worker"] for held in four] == [0, 1, 2, 3]
        for call in (fifth.scheme, fifth.ready, lambda: fifth.ready(timeout=0.1)):
            with pytest.raises(sortid.StateError, match="all 4 are leased"):
                call()
        four[2].close()
        fifth.ready(timeout=60)
        assert fifth.status.fields == {"worker": 2}


def test_a_fixed_worker_names_its_first_holder(path, url):
    spec = lease_spec(worker=3)
    with sortid.lease(spec, url) as first, sortid.lease(spec, url) as second:
        first.ready()
        with pytest.raises(sortid.StateError, match=holders(path)[0][:12]):
            second.scheme()


def test_a_full_store(path):
    def connect():
        connection = sqlite3.connect(path)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with (
        sortid.lease(lease_spec(), connect) as held,
        pytest.raises(sortid.StateError, match="full"),
    ):
        held.scheme()


def test_threads_share_one_claim(path, url):
    with sortid.lease(lease_spec(), url) as held, ThreadPoolExecutor(8) as pool:
        ids = [id for batch in pool.map(held.scheme.many, [2000] * 8) for id in batch]
    assert len(set(ids)) == 16000 and holders(path) == [""]


def test_a_reseed_makes_a_new_holder(path, url):
    with sortid.lease(lease_spec(), url) as held:
        first = held.scheme()
        sortid.reseed()
        assert held.scheme() > first and held.status.fields == {"worker": 1}
        assert len(set(holders(path))) == 2


def test_a_connect_that_never_returns_does_not_stop_later_rounds(path, monkeypatch):
    monkeypatch.setattr("sortid._line.CONNECT_SECONDS", 0.3)
    calls, end = [], threading.Event()

    def connect():
        calls.append(None)
        if len(calls) < 3:
            end.wait()
        return sqlite3.connect(path)

    with sortid.lease(lease_spec(), connect) as held:
        held.ready(timeout=60)
        end.set()
        assert len(calls) >= 3 and held.status.fields


def test_a_close_while_the_round_disconnects_is_not_missed(path):
    disconnecting = threading.Event()

    class Slow(sqlite3.Connection):
        def close(self):
            disconnecting.set()
            wait_until(lambda: "closed" in repr(held))
            time.sleep(0.05)
            super().close()

    with sortid.lease(lease_spec(), lambda: sqlite3.connect(path, factory=Slow), "1h") as held:
        held.ready()
        disconnecting.wait(60)
    assert holders(path) == [""]


def test_a_forked_child_claims_and_gives_back_its_own(path, url):
    source = """
        held.ready()
        if os.fork() == 0:
            print(held.status.fields, held.scheme.parse(held.scheme()).fields["worker"])
            sys.exit()
        os.wait()
        print(held.scheme.parse(held.scheme()).fields["worker"])
        del held
    """
    assert run_python(PRELUDE + source, lease_spec(), url) == "{} 1\n0\n"
    assert holders(path) == ["", ""]


def test_a_fork_during_a_round_leaves_the_childs_sqlite_unlocked(path):
    source = """
        import os, sqlite3, sys, threading, time, sortid
        parent, writing = os.getpid(), threading.Event()
        def linger(*_):
            if os.getpid() == parent and not writing.is_set():
                writing.set()
                time.sleep(0.2)
        def connect():
            connection = sqlite3.connect(sys.argv[2])
            connection.create_function("linger", 0, linger)
            connection.execute(
                "CREATE TEMP TRIGGER slow AFTER INSERT ON sortid_leases BEGIN SELECT linger(); END")
            return connection
        with sortid.lease(sys.argv[1].replace("2024", "2023"), "sqlite:///" + sys.argv[2]) as other:
            other.ready()
        held = sortid.lease(sys.argv[1], connect)
        threading.Thread(target=held.ready).start()
        writing.wait()
        if os.fork() == 0:
            held.ready()
            print(held.status.fields)
            sys.exit()
        os.wait()
    """
    assert run_python(source, lease_spec(), str(path)) == "{'worker': 1}\n"


def test_a_multiprocessing_child_gives_back_after_its_last_thread(path, url):
    source = """
        import multiprocessing, threading
        def late():
            threading.main_thread().join()
            print(held.scheme() > 0)
        def child():
            held.ready()
            threading.Thread(target=late).start()
        for work in child, held.ready:
            process = multiprocessing.get_context("fork").Process(target=work)
            process.start()
            process.join()
        print(held.status.fields)
    """
    assert run_python(PRELUDE + source, lease_spec(), url) == "True\n{}\n"
    assert set(holders(path)) == {""}


def test_a_process_frozen_past_its_lease_leaves_the_worker_to_its_new_holder(url):
    spec = lease_spec()
    source = "\n    while input() == 'id': print(held.scheme(), flush=True)"
    command = [sys.executable, "-c", PRELUDE + source, spec, url, "1s"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as child, sortid.lease(spec, url) as held:

        def ask():
            print("id", file=child.stdin, flush=True)
            return held.scheme.parse(child.stdout.readline().strip())

        before = ask()
        child.send_signal(signal.SIGSTOP)
        try:
            time.sleep(1.1)
            with sortid.lease(spec.replace("worker=lease", "worker=0"), url) as heir:
                heir.ready(timeout=60)
                child.send_signal(signal.SIGCONT)
                assert [before.fields["worker"], ask().fields["worker"]] == [0, 1]
        finally:
            child.kill()
