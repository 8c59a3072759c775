import operator
import os
import signal
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from support import run_python

from sortid import scheme

EACH = int(os.environ.get("SORTID_IDS_EACH", "100000"))
SORTABLE = [
    *("druuid", "ulid", "uuid7", "ksuid", "objectid", "uuid6 form=text", "xid", "pushid"),
    *("cuid", "typeid prefix=user", "tsid", "ticket", "snowflake worker=1", "instagram shard=1"),
    *("discord worker=1 process=1", "sonyflake machine=1"),
]
UNSORTED = ["uuid1", "uuid4", "nanoid", "cuid2"]


def count_for(spec):
    return 20_000 if spec.startswith("sonyflake") else EACH  # it has 25,600 ids a second


def keys_of(spec, ids):
    return [id.int for id in ids] if spec == "uuid7" else ids


def is_increasing(keys):
    return all(map(operator.lt, keys, keys[1:]))


@pytest.mark.parametrize("spec", SORTABLE)
def test_live_ids_increase(spec):
    maker = scheme(spec)
    half = count_for(spec) // 2
    assert is_increasing(keys_of(spec, [maker() for _ in range(half)] + maker.many(half)))


@pytest.mark.parametrize("spec", SORTABLE)
def test_four_threads_share_one_sequence(spec):
    shared, count = scheme(spec), count_for(spec) // 4
    start = threading.Barrier(4)

    def make(thread):
        maker = scheme(spec) if thread % 2 else shared
        start.wait()
        return keys_of(spec, [maker() for _ in range(count)])

    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        with ThreadPoolExecutor(4) as pool:
            made = list(pool.map(make, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert all(map(is_increasing, made))
    assert is_increasing(sorted(chain(*made)))


def test_threads_share_ids_and_cold_calls():
    ulid = scheme("ulid")
    ids = [ulid.parse(text) for text in ulid.many(2000)]

    def read(_):
        return [(hash(id), id.fields, id.next().prev(), id.to("uuid"), id.time) for id in ids]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == [read(0)] * 4


def test_threads_may_race_to_the_first_uuid_and_datetime():
    run_python(
        """
        import threading, sortid
        start, years = threading.Barrier(8), []

        def read():
            start.wait()
            years.append(sortid.uuid7.time(sortid.uuid7.at(unix_ms=0)).year)

        threads = [threading.Thread(target=read) for _ in range(8)]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
        assert years == [1970] * 8
        """
    )


def test_a_forked_child_repeats_none_of_its_parents_ids():
    # Separate processes keep druuids and TSIDs without a node apart only by their odds, so those
    # are compared on one id each.
    run_python(
        """
        import os, pickle, sys, sortid
        makers = [sortid.scheme(spec) for spec in sys.argv[1:]]

        def make():
            by_odds = ("druuid", "tsid")
            return [set(maker.many(1 if maker.spec in by_odds else 2000)) for maker in makers]

        before = make()
        reader, writer = os.pipe()
        if os.fork() == 0:
            with open(writer, "wb") as pipe:
                pickle.dump(make(), pipe)
            os._exit(0)
        os.close(writer)
        after = make()
        with open(reader, "rb") as pipe:
            child = pickle.load(pipe)
        for maker, *made in zip(makers, before, after, child, strict=True):
            assert len(set().union(*made)) == sum(map(len, made)), maker
        """,
        *SORTABLE,
        *UNSORTED,
    )


def test_fork_while_another_thread_makes_ids():
    run_python(
        """
        import os, signal, threading, sortid
        workers = sortid.scheme("snowflake worker=2")
        done = threading.Event()

        def make():
            while not done.is_set():
                sortid.ulid.many(1000), workers.many(5000)

        thread = threading.Thread(target=make)
        thread.start()
        try:
            for _ in range(30):
                last = workers()
                child = os.fork()
                if child == 0:
                    signal.alarm(60)
                    os._exit(0 if sortid.ulid() and workers() > last else 1)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
        """
    )


def test_a_wait_lets_threads_run_and_ctrl_c_ends_it():
    # Two ids an hour, so that the third call waits; the thread reports that it is doing so.
    source = """if True:
        import signal, threading, time, sortid
        signal.signal(signal.SIGINT, signal.default_int_handler)
        slow = sortid.scheme("snowflake layout=timestamp:24,worker:1,sequence:1 worker=1 "
                             "tick=3600s state=none")
        made = []

        def report():
            while len(made) < 2:
                time.sleep(0.01)
            time.sleep(0.2)
            print("waiting", flush=True)

        threading.Thread(target=report).start()
        try:
            while True:
                made.append(slow())
        except KeyboardInterrupt:
            print("interrupted", len(made) == len(set(made)) <= 4, bool(sortid.ulid()))
    """
    with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE) as child:
        watchdog = threading.Timer(60, child.kill)
        watchdog.start()
        try:
            assert child.stdout.readline() == b"waiting\n"
            child.send_signal(signal.SIGINT)
            assert child.stdout.read() == b"interrupted True True\n"
        finally:
            watchdog.cancel()
            child.kill()


@pytest.mark.parametrize("imported_first", [True, False])
def test_a_sub_interpreter_is_refused_at_import(imported_first):
    printed = run_python(
        f"""
        import sys
        if {imported_first}:
            import sortid
        attempt = f'''if True:
            import sys
            sys.path[:] = {{sys.path!r}}
            try:
                import sortid
            except ImportError as error:
                print(error, flush=True)
        '''
        if sys.version_info >= (3, 13):
            import _interpreters as interpreters
            created = [interpreters.create("isolated"), interpreters.create("legacy")]
        else:
            import _xxsubinterpreters as interpreters
            created = [interpreters.create(isolated=True), interpreters.create(isolated=False)]
        for each in created:
            interpreters.run_string(each, attempt)
            interpreters.destroy(each)
        import sortid, uuid
        assert type(sortid.uuid7()) is uuid.UUID
        """
    )
    assert printed.replace("-", "").count("subinterpreter") == 2


def test_importing_leaves_the_gil_as_it_was():
    printed = run_python(
        "import sys, sortid; print(getattr(sys, '_is_gil_enabled', lambda: True)())"
    )
    assert printed == f"{not sysconfig.get_config_var('Py_GIL_DISABLED')}\n"


def test_a_locked_state_file_gives_an_error_not_a_hang(tmp_path):
    source = """
        import fcntl, os, signal, sys, sortid
        signal.alarm(60)
        (name,) = os.listdir(sys.argv[1])
        with open(os.path.join(sys.argv[1], name)) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            try:
                sortid.scheme("ticket", state=sys.argv[1]).many(2)
            except sortid.Error as error:
                print(error.code)
    """
    run_python("import sys, sortid; sortid.scheme('ticket', state=sys.argv[1])()", str(tmp_path))
    assert run_python(source, str(tmp_path)) == "state\n"
