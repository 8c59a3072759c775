"""Leases on each driver, and on stores that fail."""

import importlib
import logging
import subprocess
import sys
import traceback
from contextlib import ExitStack, closing
from datetime import datetime

import pytest
import sqlalchemy as sa
from servers import Database, relay_to
from sqlalchemy.ext.asyncio import create_async_engine
from support import UTC, lease_spec, run_python, wait_until

import sortid

DRIVERS = {
    "psycopg": "postgresql",
    "psycopg2": "postgresql",
    "mysqldb": "mariadb",
    "pymysql": "mariadb",
}
EVERY_DRIVER = pytest.mark.parametrize("driver", DRIVERS)
MODULES = {name: importlib.import_module(name.replace("mysqldb", "MySQLdb")) for name in DRIVERS}


@pytest.fixture(scope="module")
def databases():
    return {kind: Database(kind) for kind in ("postgresql", "mariadb")}


@pytest.fixture
def database(databases, driver):
    databases[DRIVERS[driver]].query("DROP TABLE IF EXISTS sortid_leases, orders")
    return databases[DRIVERS[driver]]


def refusal_of(held):
    try:
        id = held.scheme()
    except sortid.StateError as error:
        return str(error)
    assert held.scheme.time(id) < held.status.ceiling
    return None


@EVERY_DRIVER
def test_a_url_a_function_and_an_engine_share_one_table(database, driver):
    spec = lease_spec()
    engine = sa.create_engine(database.url(driver), pool_size=1, max_overflow=0, pool_timeout=0)
    stores = [database.url(driver), lambda: MODULES[driver].connect(**database.options()), engine]
    with ExitStack() as stack:
        stack.callback(engine.dispose)
        application = stack.enter_context(engine.connect())  # the pool is now empty
        application.exec_driver_sql("SELECT 1")
        leases = [stack.enter_context(sortid.lease(spec, store)) for store in stores]
        assert [h.scheme.parse(h.scheme()).fields["worker"] for h in leases] == [0, 1, 2]
        application.rollback()
        assert all(database.holders())
    assert database.holders() == ["", "", ""]


@EVERY_DRIVER
def test_a_connection_in_a_transaction_is_refused_and_left_alone(database, driver):
    database.query("CREATE TABLE orders (id int)")
    with closing(MODULES[driver].connect(**database.options())) as connection:
        connection.cursor().execute("INSERT INTO orders VALUES (1)")
        with sortid.lease(lease_spec(), lambda: connection) as held:
            assert "inside a transaction" in refusal_of(held)
        assert database.query("SELECT id FROM orders") == []
        connection.commit()
    assert database.query("SELECT id FROM orders") == [1]


def test_connections_that_give_rows_as_dicts(databases):
    from psycopg.rows import dict_row
    from psycopg2.extras import RealDictCursor
    from pymysql.cursors import DictCursor

    for driver, extra in [
        ("psycopg", {"row_factory": dict_row, "prepare_threshold": 0}),
        ("psycopg2", {"cursor_factory": RealDictCursor}),
        ("pymysql", {"cursorclass": DictCursor, "use_unicode": False}),
    ]:
        options = databases[DRIVERS[driver]].options() | extra
        with sortid.lease(
            lease_spec(), lambda d=driver, o=options: MODULES[d].connect(**o)
        ) as held:
            assert refusal_of(held) is None


def test_an_async_engine_is_refused_with_a_remedy_that_works(databases):
    engine = create_async_engine(databases["postgresql"].url("psycopg"))
    for store in (engine, engine.sync_engine):
        with pytest.raises(sortid.SpecError, match="render_as_string"):
            sortid.lease(lease_spec(), store)
    with sortid.lease(lease_spec(), engine.url.render_as_string(hide_password=False)) as held:
        assert refusal_of(held) is None


def test_a_sqlite_engine_needs_a_file(tmp_path):
    with pytest.raises(sortid.SpecError, match="in-memory"):
        sortid.lease(lease_spec(), sa.create_engine("sqlite://"))
    with sortid.lease(lease_spec(), sa.create_engine(f"sqlite:///{tmp_path}/leases.db")) as held:
        assert refusal_of(held) is None


def test_the_table_goes_in_the_named_schema():
    database = Database("postgresql")
    database.query('CREATE SCHEMA "Ids 100%"')
    with sortid.lease(lease_spec(), database.url(), schema="Ids 100%") as held:
        held.ready()
    assert database.query('SELECT count(*) FROM "Ids 100%".sortid_leases') == [1]


@pytest.mark.parametrize("fault", ["down", "stuck"])
def test_ids_stop_at_the_ceiling_and_recover(databases, fault):
    with ExitStack() as stack:
        pairs = []
        for driver, kind in DRIVERS.items():
            relay = stack.enter_context(relay_to(databases[kind]))
            url = databases[kind].url(driver, relay.port)
            pairs.append((relay, stack.enter_context(sortid.lease(lease_spec(), url, "1s"))))
        for relay, held in pairs:
            held.ready(timeout=60)
            wait_until(lambda relay=relay: not relay.open)
            relay.fault = fault
        for relay, held in pairs:
            wait_until(lambda h=held: h.status.error and datetime.now(UTC) > h.status.ceiling)
            # An id would wait 10 s for a slow store, this soon after the first claim.
            with pytest.raises(sortid.StateError) as caught:
                held.ready(timeout=0) if fault == "stuck" else held.scheme()
            refusal = str(caught.value)
            assert "run out: the lease store cannot be" in refusal
            assert ("in time" in refusal) == (fault == "stuck")
            wait_until(lambda relay=relay: len(relay.open) <= 1)
        for relay, _ in pairs:
            relay.fault = None
        for _, held in pairs:
            held.ready(timeout=60)
            assert refusal_of(held) is None


@pytest.mark.parametrize(
    "driver, fail_over, promote",
    [
        ("psycopg", "ALTER DATABASE {} SET default_transaction_read_only = on",
         "ALTER DATABASE {} RESET ALL"),
        ("pymysql", "SET GLOBAL read_only = 1", "SET GLOBAL read_only = 0"),
    ],
)  # fmt: skip
def test_a_read_only_standby_until_it_is_promoted(database, driver, fail_over, promote):
    outside = Database(database.kind)
    with sortid.lease(lease_spec(), database.url(driver), "1s") as held:
        held.ready()
        outside.query(fail_over.format(database.name))
        try:
            wait_until(lambda: "read-only" in str(refusal_of(held)).replace("_", "-"))
        finally:
            outside.query(promote.format(database.name))
        held.ready(timeout=60)
        assert held.status.error is None


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2"])
def test_a_write_that_warns_grants_nothing(database, driver):
    with sortid.lease(lease_spec(), database.url(driver)) as held:
        held.ready()
    database.query(
        "CREATE OR REPLACE FUNCTION doubt() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN RAISE WARNING 'not replicated'; RETURN NEW; END $$;"
        "CREATE CONSTRAINT TRIGGER doubt AFTER INSERT OR UPDATE ON sortid_leases"
        " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION doubt()"
    )
    with sortid.lease(lease_spec(), database.url(driver)) as held:
        assert "not replicated" in refusal_of(held)


def test_a_clock_beyond_max_drift(databases):
    source = "import sortid, sys; sortid.lease('snowflake worker=lease', sys.argv[1]).scheme()"
    command = ["faketime", "-f", "+1h", sys.executable, "-c", source, databases["mariadb"].url()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert "sortid.ClockError" in done.stderr and "ahead of the lease store's" in done.stderr


@pytest.mark.parametrize("driver", ["psycopg", "mysqldb"])
def test_a_child_forked_during_a_round_leaves_its_parents_connection_alone(database, driver):
    source = f"""
        import os, sys, threading, sortid, {MODULES[driver].__name__} as driver
        parent, connected, forked = os.getpid(), threading.Event(), threading.Event()
        def connect():
            connection = driver.connect(**{database.options()})
            if os.getpid() == parent:
                connected.set()
                forked.wait()
            return connection
        held = sortid.lease(sys.argv[1], connect)
        threading.Thread(target=held.ready).start()
        connected.wait()
        if os.fork() == 0:
            held.ready()
            sys.exit()
        print(os.wait()[1])
        import logging
        logging.basicConfig(stream=sys.stdout)
        forked.set()
        held.ready()
    """
    assert run_python(source, lease_spec()) == "0\n"


@EVERY_DRIVER
def test_nothing_shows_a_password(database, driver, caplog):
    caplog.set_level(logging.DEBUG)
    scheme = database.url(driver).partition(":")[0]
    where = f"127.0.0.1:{database.server.port}"
    halves = ["hunt", "er2"]
    secret = "".join(halves)
    stores = [f"{scheme}://me:{m.join(halves)}@{where}/x" for m in ["", *"@/?#% ", "%40", "%ff"]]
    stores += [
        f"{scheme}://me:{secret}/x",
        f"{scheme}:/me:{secret}@{where}/x",
        f"{scheme}://me@{where}/x password={secret}",
        f"{scheme}://me@{where}/x?password={'&'.join(halves)}",
        f"{scheme}://me:{secret}@{where}/{secret}",
        sa.create_engine(f"{scheme}://me:{secret}@{where}/{secret}"),
        lambda: MODULES["psycopg"].connect(f"postgresql://me:{'%'.join(halves)}@{where}/x"),
        lambda: MODULES["psycopg2"].connect(f"password={' '.join(halves)}"),
    ]
    for store in stores:
        with pytest.raises(sortid.Error) as caught, sortid.lease(lease_spec(), store) as held:
            try:
                held.scheme()
            finally:
                logging.info("%r %r", held, held.status)
        assert caught.value.__context__ is None
        shown = "".join(traceback.format_exception(caught.value)) + caplog.text
        assert not any(half in shown for half in halves)
