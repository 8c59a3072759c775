"""Tickets: a sequence in PostgreSQL, and Flickr's pair of MariaDB servers."""

import itertools
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pymysql
import pytest
from databases import (
    ROOT,
    control,
    draw,
    increasing,
    install,
    mariadb_client,
    mariadb_connect,
    mariadb_one,
    new_name,
    one,
    run,
    script,
    wait_until,
)
from psycopg import errors

ODD = "ticket offset=1 step=2"
EVEN = "ticket offset=2 step=2"


def mysql_script(spec, *options):
    return script(spec, "--dialect", "mysql", *options)


def serve(server, spec, database, **options):
    return mariadb_client(server, mysql_script(spec, "--schema", database), **options)


def tickets(server, database, count, function="next_id"):
    query = f"SELECT {function}() FROM seq_1_to_{count}"
    return [int(line) for line in mariadb_client(server, query, database).stdout.split()]


def test_postgresql_counts_through_rollbacks_and_second_runs(db):
    install(db, ODD)
    with db.transaction(force_rollback=True):
        assert draw(db, 2) == [1, 3]
    schema = one(db, "SHOW search_path")
    db.execute(script(ODD, "--schema", schema))
    assert draw(db, 2) == [5, 7]
    with pytest.raises(errors.DuplicateObject):
        db.execute(script(EVEN, "--schema", schema))

    db.execute(script("ticket name=photos offset=100", "--schema", schema))
    assert one(db, "SELECT ARRAY[next_id_photos(), next_id()]") == [100, 9]


def test_postgresql_raises_at_the_end(db):
    install(db, f"ticket offset={2**63 - 1}")
    assert draw(db, 1) == [2**63 - 1]
    with pytest.raises(errors.SequenceGeneratorLimitExceeded):
        draw(db, 1)


def test_the_documented_step_carries_tickets_over_a_logical_cutover(admin):
    admin.execute("CREATE DATABASE old_home")
    admin.execute("CREATE DATABASE new_home")
    port = admin.info.port
    with (
        psycopg.connect(admin.info.dsn, dbname="old_home", autocommit=True) as old,
        psycopg.connect(admin.info.dsn, dbname="new_home", autocommit=True) as new,
    ):
        for db in (old, new):
            db.execute(script(ODD, "--schema", "tickets"))
            db.execute("CREATE TABLE made (id bigint PRIMARY KEY DEFAULT tickets.next_id())")
        old.execute("CREATE PUBLICATION everything FOR ALL TABLES")
        # Within one server, a subscription cannot make its own slot.
        old.execute("SELECT pg_create_logical_replication_slot('move', 'pgoutput')")
        new.execute(f"""CREATE SUBSCRIPTION move
            CONNECTION 'host=127.0.0.1 port={port} dbname=old_home user=postgres'
            PUBLICATION everything WITH (create_slot = false, copy_data = false)""")
        old.execute("INSERT INTO made SELECT tickets.next_id() FROM generate_series(1, 3)")
        wait_until(lambda: one(new, "SELECT count(*) FROM made") == 3)
        new.execute("DROP SUBSCRIPTION move")
        assert one(new, "SELECT tickets.next_id()") == 1

        (step,) = re.findall(r"^pg_dump .*", (ROOT / "docs/databases.md").read_text(), re.MULTILINE)
        urls = {"OLD_URL": "dbname=old_home", "NEW_URL": "dbname=new_home"}
        run("bash", "-euo", "pipefail", "-c", step, env={**os.environ, **urls})
        assert one(new, "INSERT INTO made DEFAULT VALUES RETURNING id") == 7


def test_under_a_binary_log_the_script_says_what_to_do_and_changes_nothing():
    database = new_name()
    mariadb_client("even", "SET GLOBAL log_bin_trust_function_creators = 0")
    refusal = serve("even", ODD, database, check=False).stderr
    assert mariadb_client("even", f"SHOW DATABASES LIKE '{database}'").stdout == ""
    mariadb_client("even", re.search("first run (.*)'", refusal)[1])
    serve("even", ODD, database)
    assert mariadb_client("even", "SELECT next_id()", database).stdout == "1\n"


def test_mariadb_needs_only_rights_on_its_database():
    mariadb_client(
        "odd",
        "CREATE DATABASE own; CREATE USER hosted@localhost; GRANT ALL ON own.* TO hosted@localhost",
    )
    text = f"{mysql_script(ODD)}SELECT next_id(); BEGIN; SELECT next_id(); ROLLBACK;\n"
    assert mariadb_client("odd", text * 2, "own", user="hosted").stdout.split() == list("1357")
    assert mariadb_client("odd", "SELECT COUNT(*) FROM sortid_tickets", "own").stdout == "1\n"


def test_mariadb_refuses_other_settings_even_when_forced_on():
    database = new_name()
    serve("odd", ODD, database)
    assert "set up for other ids" in serve("odd", EVEN, database, check=False).stderr
    mariadb_client("odd", mysql_script(EVEN), "--force", database, check=False)
    serve("odd", ODD, database)
    serve("odd", "ticket name=photos offset=100 step=70000", database)
    assert tickets("odd", database, 2) == [1, 3]
    assert tickets("odd", database, 2, "next_id_photos") == [100, 70100]


def test_mariadb_keeps_a_function_of_the_users_and_never_starts_afresh():
    database = new_name()
    mariadb_client(
        "odd",
        f"CREATE DATABASE {database}; CREATE FUNCTION {database}.next_id() RETURNS INT RETURN 4",
    )
    assert "of its own" in serve("odd", ODD, database, check=False).stderr
    mariadb_client("odd", "DROP FUNCTION next_id", database)
    serve("odd", ODD, database)
    mariadb_client("odd", "DROP TABLE sortid_tickets", database)
    assert "sortid_tickets' doesn't exist" in serve("odd", ODD, database, check=False).stderr


def test_mariadb_raises_at_the_end():
    database = new_name()
    serve("odd", f"ticket offset={2**64 - 3} step=2", database)
    assert tickets("odd", database, 2) == [2**64 - 3, 2**64 - 1]
    assert "out of range" in mariadb_client("odd", "SELECT next_id()", database, check=False).stderr


@pytest.mark.parametrize("database", ["a`; DROP DATABASE sortid; --", "it's // $$", "写真 Ü"])
def test_any_database_name_stays_a_name(database):
    serve("odd", ODD, database)
    with mariadb_connect("odd", database) as db:
        assert mariadb_one(db) == 1


def test_tables_of_version_1_are_carried_on():
    mariadb_client("odd", (ROOT / "tests/sql/fixtures/v1-mariadb.sql").read_text())
    serve("odd", ODD, "v1")
    assert tickets("odd", "v1", 2) == [9, 11]


def take_tickets(database, taken, done):
    """A Flickr client: it alternates, and passes over a server that it cannot reach."""
    connections = {}
    for server in itertools.cycle(["odd", "even"]):
        if done.is_set():
            return
        try:
            if server not in connections:
                connections[server] = mariadb_connect(server, database)
            taken[server].append(mariadb_one(connections[server]))
        except pymysql.OperationalError as error:
            # Only a lost connection: a deadlock would be a fault.
            assert server == "odd"
            assert error.args[0] in (2003, 2006, 2013)
            connections.pop(server, None)
            done.wait(0.005)


def test_ids_keep_coming_while_one_of_two_servers_is_killed():
    database = new_name()
    serve("odd", ODD, database)
    serve("even", EVEN, database)
    clients = [{"odd": [], "even": []} for _ in range(6)]
    done = threading.Event()

    def wait_for_more(server):
        marks = [len(taken[server]) + 50 for taken in clients]
        wait_until(
            lambda: (
                any(call.done() for call in calls)
                or all(
                    len(taken[server]) > mark for taken, mark in zip(clients, marks, strict=True)
                )
            )
        )

    with ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(take_tickets, database, taken, done) for taken in clients]
        try:
            wait_for_more("odd")
            for _ in range(2):
                control("kill", "odd")
                wait_for_more("even")
                control("restart", "odd")
                wait_for_more("odd")
        finally:
            done.set()
    for call in calls:
        call.result()

    for server, remainder in (("odd", 1), ("even", 0)):
        assert all(increasing(taken[server]) for taken in clients)
        ids = [ticket for taken in clients for ticket in taken[server]]
        assert len(set(ids)) == len(ids) > 900
        assert {ticket % 2 for ticket in ids} == {remainder}
