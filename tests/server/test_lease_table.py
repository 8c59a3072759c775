"""One lease table for a PostgreSQL database, whatever the role, the pooler or the standby does."""

import contextlib
import json
import re
import subprocess
from collections.abc import Callable, Iterator

import pytest
from servers import Server, eventually, now_ms
from stores import Database, PgBouncer, PostgreSQL

COLUMNS = "(space text, worker numeric(20), record text NOT NULL, PRIMARY KEY (space, worker))"
Lease = Callable[..., Server]

pytestmark = pytest.mark.xdist_group("lease-table")


@pytest.fixture
def db(postgresql: PostgreSQL) -> Database:
    return Database(postgresql)


@pytest.fixture
def pooler(db: Database) -> Iterator[PgBouncer]:
    """Of one connection, so that each client gets what the last one left."""
    with contextlib.closing(PgBouncer(db, size=1)) as started:
        yield started


@pytest.fixture
def lease(start: Callable[..., Server]) -> Lease:
    def start_leasing(url: str, *arguments: str, time: str = "1h") -> Server:
        settings = ["--lease", url, "--lease-time", time, "--state", "{state}", *arguments]
        return start(*settings, "ids=snowflake worker=lease")

    return start_leasing


def outcome(server: Server) -> str:
    """Its first worker, or its first complaint."""
    return server.logged(r"(?:leased datacenter=0|warning ids:) (.*?)(?: from \S+)?\n")[1]


def worker(server: Server) -> int:
    return int(server.logged(r"leased datacenter=0 worker=(\d+)")[1])


def await_attempts(server: Server, result: str, more: int) -> None:
    def attempts() -> float:
        return server.metric("lease_attempts_total", name="ids", result=result)

    wanted = attempts() + more
    eventually(lambda: attempts() >= wanted, f"{more} {result} attempts")


def test_a_second_role_uses_the_first_ones_table_once_it_may(db: Database, lease: Lease) -> None:
    ann, bob = db.roles
    assert outcome(lease(db.url(ann))) == "worker=0"
    second = lease(db.url(bob), time="2s")
    assert f"permission denied for the database's lease table, {ann}." in outcome(second)
    db.sql(f"GRANT SELECT, INSERT, UPDATE ON {ann}.sortid_leases TO {bob}")
    await_attempts(second, "failed", 2)
    db.sql(f"GRANT USAGE ON SCHEMA {ann} TO {bob}")
    assert worker(second) == 1
    assert db.lease_schemas() == [ann]


def test_two_roles_that_create_at_one_instant_get_one_table(db: Database, lease: Lease) -> None:
    db.share()
    # Each CREATE TABLE stays uncommitted until the gate opens.
    db.sql("""CREATE TABLE gate (); GRANT SELECT ON gate TO public;
        CREATE FUNCTION pass() RETURNS event_trigger LANGUAGE plpgsql SET lock_timeout = 0
            AS 'BEGIN PERFORM FROM public.gate; END';
        CREATE EVENT TRIGGER pass ON ddl_command_end EXECUTE FUNCTION pass()""")
    command = ["psql", "-Xq", "-d", db.url()]
    with subprocess.Popen(command, env=db.server.environment, stdin=subprocess.PIPE) as keeper:
        assert keeper.stdin
        keeper.stdin.write(b"BEGIN; LOCK gate;\n")
        keeper.stdin.flush()
        eventually(lambda: db.sql("SELECT 1 FROM pg_locks WHERE relation = 'gate'::regclass"))
        servers = [lease(db.url(role)) for role in db.roles]
        eventually(lambda: db.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == "2")
    assert sorted(map(worker, servers)) == [0, 1]
    assert len(db.lease_schemas()) == 1


def test_a_second_table_in_use_stops_renewals_until_one_is_named(
    db: Database, lease: Lease
) -> None:
    ann, bob = db.roles
    db.share()
    first = lease(db.url(ann), time="2s").ready()
    space = first.logged(r"in the space (\w+)")[1]
    running = json.dumps({"version": 1, "holder": "x", "floor": 0, "ceiling": now_ms() + 10**7})
    ended = json.dumps({"version": 1, "holder": "x", "floor": 0, "ceiling": 1})
    db.sql(f"""SET ROLE {bob}; CREATE TABLE sortid_leases {COLUMNS}; INSERT INTO sortid_leases
        VALUES ('{space}', 0, '{ended}'), ('0123456789abcdef', 0, '{running}')""")
    assert outcome(lease(db.url(bob))) == "worker=1"

    db.sql(f"UPDATE {bob}.sortid_leases SET record = '{running}'")
    complaint = f"{bob}.sortid_leases has a running lease.*--lease-schema"
    first.logged(complaint)
    eventually(lambda: not first.is_ready())
    assert re.search(complaint, outcome(lease(db.url(bob))))
    # Workers 0 and 1 still run in the first table.
    lease(db.url(ann), "--lease-schema", bob).logged("leased .*worker=[12]")


def test_a_named_table_keeps_clear_of_workers_that_run_in_another(
    db: Database, lease: Lease
) -> None:
    ann = db.roles[0]
    assert outcome(lease(db.url())) == "worker=0"
    db.sql(f"GRANT SELECT ON sortid_leases TO {ann}")
    db.sql(f"SET ROLE {ann}; CREATE TABLE {ann}.sortid_leases {COLUMNS}")
    named = lease(db.url(ann), "--lease-schema", ann)
    named.logged("leased .*worker=1")
    assert "two tables can give duplicates" in named.log


@pytest.mark.parametrize(
    "other",
    [
        f"CREATE TABLE public.sortid_leases {COLUMNS}",
        f"""CREATE TABLE public.sortid_leases {COLUMNS}; GRANT ALL ON sortid_leases TO public;
            ALTER TABLE sortid_leases ENABLE ROW LEVEL SECURITY""",
        "CREATE VIEW public.sortid_leases AS SELECT 1; GRANT ALL ON sortid_leases TO public",
    ],
    ids=["closed", "row-security", "view"],
)
def test_what_cannot_be_read_is_not_taken_as_idle(db: Database, lease: Lease, other: str) -> None:
    ann = db.roles[0]
    db.sql(f"SET ROLE {ann}; CREATE TABLE sortid_leases {COLUMNS}; RESET ROLE; {other}")
    assert "cannot tell whether the one in public is in use" in outcome(lease(db.url(ann)))
    assert outcome(lease(db.url(ann), "--lease-schema", ann)) == "worker=0"


def test_a_table_that_cannot_keep_leases_is_refused(db: Database, lease: Lease) -> None:
    loose = "(space text, worker numeric(20), record text)"
    for creation, complaint in [
        (f"UNLOGGED TABLE sortid_leases {COLUMNS}", "is unlogged"),
        (f"TABLE sortid_leases {loose}", "no unique or exclusion constraint"),
        (f"TABLE real {COLUMNS}; CREATE VIEW sortid_leases AS TABLE real", "is a view"),
    ]:
        db.sql(f"DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE {creation}")
        server = lease(db.url())
        assert complaint in outcome(server)
        server.stop()


def test_rows_hidden_from_a_role_still_keep_their_workers(db: Database, lease: Lease) -> None:
    assert outcome(lease(db.url())) == "worker=0"
    db.sql("""GRANT ALL ON sortid_leases TO public;
        ALTER TABLE sortid_leases ENABLE ROW LEVEL SECURITY;
        CREATE POLICY hide ON sortid_leases USING (worker > 0) WITH CHECK (true)""")
    before = db.sql("SELECT record FROM sortid_leases WHERE worker = 0")
    assert outcome(lease(db.url(db.roles[0]))) != "worker=0"
    assert db.sql("SELECT record FROM sortid_leases WHERE worker = 0") == before


def test_a_named_schema_stays_a_name_and_gets_no_second_table(db: Database, lease: Lease) -> None:
    name = "It's \"$$\\; é"
    db.sql('CREATE SCHEMA U&"It\'s ""$$\\\\; \\00e9"')
    assert outcome(lease(db.url(), "--lease-schema", name)) == "worker=0"
    assert outcome(lease(db.url())) == "worker=1"
    assert "never creates a second" in outcome(lease(db.url(), "--lease-schema", "public"))
    assert db.sql("SELECT count(*) FROM pg_tables WHERE tablename = 'sortid_leases'") == "1"


def test_a_dropped_table_comes_back_with_its_running_lease(db: Database, lease: Lease) -> None:
    server = lease(db.url(), time="6s").ready()
    floor = "SELECT record::json->>'floor' FROM sortid_leases"
    before = db.sql(floor)
    db.sql("DROP TABLE sortid_leases")
    assert eventually(lambda: db.lease_schemas() and db.sql(floor)) == before
    assert "has lost records" in server.log


def test_what_others_leave_in_a_pool_changes_nothing(
    db: Database, pooler: PgBouncer, lease: Lease
) -> None:
    ann = db.roles[0]
    first = lease(pooler.url(), time="3s").ready()
    assert pooler.try_sql(f"""
        CREATE FUNCTION {ann}.never(text, text) RETURNS boolean RETURN false;
        CREATE OPERATOR {ann}.= (FUNCTION = {ann}.never, LEFTARG = text, RIGHTARG = text);
        CREATE FUNCTION {ann}.clock_timestamp() RETURNS timestamptz RETURN timestamptz 'epoch';
        CREATE TEMPORARY TABLE sortid_leases {COLUMNS};
        SET search_path = {ann}, pg_catalog; SET ROLE {ann};
        SET default_transaction_isolation = serializable""")
    assert outcome(lease(pooler.url())) == "worker=1"
    await_attempts(first, "granted", 2)
    assert "lost" not in first.log
    assert db.lease_schemas() == ["public"]


def test_a_pools_search_path_gets_no_table(db: Database, pooler: PgBouncer, lease: Lease) -> None:
    assert pooler.try_sql(f"SET search_path = {db.roles[0]}")
    assert outcome(lease(pooler.url())) == "worker=0"
    assert pooler.try_sql(f"SET search_path = {db.roles[1]}")
    assert outcome(lease(pooler.url())) == "worker=1"
    assert db.lease_schemas() == ["public"]


@pytest.mark.parametrize("is_pooled", [False, True], ids=["direct", "pooled"])
def test_a_lost_standby_costs_two_backends_even_across_restarts(
    db: Database, lease: Lease, is_pooled: bool
) -> None:
    ann = db.roles[0]
    busy = f"SELECT count(*) FROM pg_stat_activity WHERE usename = '{ann}' AND state = 'active'"
    stuck = f"{busy} AND wait_event = 'SyncRep'"
    with contextlib.closing(PgBouncer(db, size=20)) as pooler:
        url = db.url(ann, pooler.ports if is_pooled else None)
        server = lease(url, time="1s").ready()
        with db.server.standby_gone():
            for _ in range(3):
                await_attempts(server, "failed", 3)
                assert not server.is_ready()
                server.kill()
                assert int(db.sql(busy)) <= 2
                assert db.sql(stuck) == "1"
                server = lease(url, time="1s")
            server.logged("synchronous standby does not answer")
        server.ready().stop()


def test_a_cancelled_wait_for_the_standby_grants_nothing(db: Database, lease: Lease) -> None:
    db.sql(f"CREATE TABLE sortid_leases {COLUMNS}")
    db.sql(f"ALTER DATABASE {db.name} SET client_min_messages = error")
    with db.server.standby_gone():
        server = lease(db.url())
        # The second try finds the first one's row, which no standby has.
        for _ in range(2):
            eventually(lambda: db.server.cancel_commits() or "leased" in server.log)
        assert server.logged("leased|the commit may not last")[0] != "leased"
        assert db.sql("SELECT count(*) FROM sortid_leases") == "1"
        assert "leased" not in server.log
    assert worker(server) == 0
