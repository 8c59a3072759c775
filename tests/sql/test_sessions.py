"""What a session has set, or a pooler's last client has left, changes no id."""

import os
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pymysql
import pytest
from databases import (
    column,
    connect,
    crash,
    draw,
    install,
    mariadb_client,
    mariadb_connect,
    mariadb_one,
    new_name,
    one,
    script,
    sibling,
    use,
)
from psycopg import errors

# For each operator, and each function that the scripts name, a twin that raises.
SHADOWS = r"""
CREATE SCHEMA shadows;
GRANT USAGE ON SCHEMA shadows TO public;
DO $$
DECLARE
    twin record;
    body constant text := 'LANGUAGE plpgsql AS $b$ BEGIN RAISE ''shadowed''; END $b$';
BEGIN
    FOR twin IN
        SELECT proname, oidvectortypes(proargtypes) AS takes, prorettype::regtype AS gives
        FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f'
            AND (oid IN (SELECT oprcode FROM pg_operator) OR proname = ANY (ARRAY[
                'nextval', 'setval', 'clock_timestamp', 'date_part', 'gen_random_uuid', 'encode',
                'uuid_send', 'varbit_send', 'sha256', 'substr', 'length', 'strpos', 'set_config',
                'current_setting', 'pg_advisory_xact_lock', 'pg_current_xact_id_if_assigned',
                'pg_sequence_last_value', 'int8send', 'get_byte', 'get_bit', 'decode', 'convert_to',
                'div', 'mod', 'trunc', 'abs', 'left', 'right', 'ltrim', 'chr']))
            AND oidvectortypes(proargtypes) !~ 'any|internal|record|cstring'
    LOOP
        EXECUTE format('CREATE FUNCTION shadows.%I(%s) RETURNS %s %s',
            twin.proname, twin.takes, twin.gives, body);
    END LOOP;
    FOR twin IN
        SELECT oprname, proname, oprleft::regtype AS l, oprright::regtype AS r
        FROM pg_operator JOIN pg_proc ON pg_proc.oid = oprcode
        WHERE oprkind = 'b' AND proargtypes[0] = oprleft AND proargtypes[1] = oprright
            AND oidvectortypes(proargtypes) !~ 'any|internal|record|cstring'
    LOOP
        EXECUTE format('CREATE OPERATOR shadows.%s (FUNCTION = shadows.%I, LEFTARG = %s,
            RIGHTARG = %s)', twin.oprname, twin.proname, twin.l, twin.r);
    END LOOP;
END $$"""
SHADOWED = """SET search_path = shadows, pg_catalog;
    CREATE TEMPORARY TABLE text (); CREATE TEMPORARY TABLE uuid ();
    CREATE TEMPORARY TABLE bytea (); CREATE TEMPORARY TABLE oid ();
    CREATE TEMPORARY TABLE regclass (); CREATE TEMPORARY TABLE timestamptz ();
    CREATE TEMPORARY TABLE pg_proc (); CREATE TEMPORARY SEQUENCE sortid_state"""


@pytest.fixture(scope="module")
def shadows() -> None:
    with psycopg.connect(os.environ["SORTID_POSTGRESQL_URL"], autocommit=True) as admin:
        admin.execute(SHADOWS)


@pytest.mark.usefixtures("shadows")
@pytest.mark.parametrize("is_installed_there", [False, True])
@pytest.mark.parametrize(
    "spec",
    [
        "instagram shard=5",
        "instagram shard=5 form=shifted",
        "snowflake worker=1 form=bytes",
        "druuid",
        "uuid7",
        "uuid7 form=text",
        "ulid",
        "ksuid",
        "ticket",
    ],
)
def test_names_earlier_on_the_search_path_are_never_used(
    db: psycopg.Connection, spec: str, is_installed_there: bool
) -> None:
    schema = new_name()
    with connect() as shadowed:
        shadowed.execute(SHADOWED)
        with pytest.raises(errors.RaiseException, match="shadowed"):
            shadowed.execute("SELECT 1::bigint << 1")
        (shadowed if is_installed_there else db).execute(script(spec, "--schema", schema))
        ids = column(shadowed, f"SELECT {schema}.next_id() FROM generate_series(1, 1100)")
        assert len(set(ids + draw(use(db, schema), 5))) == 1105
        if spec != "ticket":
            query = f"SELECT {schema}.id_time({schema}.max_for_time('2030-01-01Z'))"
            assert one(shadowed, query) == one(db, "SELECT timestamptz '2030-01-01Z'")


@pytest.mark.usefixtures("shadows")
@pytest.mark.parametrize(
    ("spec", "form"),
    [
        ("typeid prefix=user accept=any", "uuid"),
        ("typeid prefix=user", "text"),
        ("tsid form=base36", "int"),
        ("ksuid", "int"),
        ("xid", "bytes"),
        ("uuid7 prefix=user", "base62"),
    ],
)
def test_nor_are_they_in_a_conversion(spec: str, form: str) -> None:
    at = new_name()
    with connect() as shadowed:
        shadowed.execute(SHADOWED)
        shadowed.execute(script(spec, "--schema", at, "--column-form", form))
        made = f"{at}.id_decode({at}.id_encode({at}.id_at('2030-01-01Z')))"
        assert one(shadowed, f"SELECT {at}.id_time({made})").isoformat().startswith("2030-01-01T00")
        with pytest.raises(errors.InvalidParameterValue):
            shadowed.execute(f"SELECT {at}.id_decode('?')")


def test_the_script_and_the_functions_leave_the_callers_settings(db: psycopg.Connection) -> None:
    schema = new_name()
    with db.transaction():
        db.execute("SET LOCAL search_path = mine, public; SET LOCAL lock_timeout = '77s'")
        db.execute(script("instagram shard=5", "--schema", schema))
        db.execute(f"SELECT {schema}.next_id()")
        assert one(db, "SHOW search_path") == "mine, public"
        assert one(db, "SHOW lock_timeout") == "77s"


def test_a_ticket_outlasts_a_crash_under_asynchronous_commit(clocked: psycopg.Connection) -> None:
    install(clocked, "ticket")
    schema = one(clocked, "SHOW search_path")
    clocked.execute("SET synchronous_commit = off")
    taken = draw(clocked, 5)
    assert one(clocked, "SHOW synchronous_commit") == "off"
    crash("clocked")
    with use(connect(os.environ["CLOCKED_URL"]), schema) as db:
        assert draw(db, 1)[0] > max(taken)


def test_waits_for_a_lock_that_is_never_freed_end(db: psycopg.Connection) -> None:
    install(db, "instagram shard=5")
    schema = one(db, "SHOW search_path")
    db.execute(script("ticket name=held", "--schema", schema))

    def is_refused(statement: str) -> bool:
        with sibling(db) as other, pytest.raises(errors.LockNotAvailable):
            other.execute("SET statement_timeout = '30s'")
            other.execute(statement)
        return True

    waiting = ["SELECT next_id()", "SELECT next_id_held()", script("ulid", "--schema", new_name())]
    with sibling(db) as holder, holder.transaction(), ThreadPoolExecutor(3) as pool:
        holder.execute("""ALTER SEQUENCE sortid_state_held NO CYCLE;
            SELECT pg_advisory_xact_lock(x'736f7274'::int, key)
            FROM unnest(ARRAY[0, 'sortid_state'::regclass::int]) AS key""")
        assert all(pool.map(is_refused, waiting))


def install_in_mariadb(before: str = "", after: str = "") -> tuple[str, str]:
    database = new_name()
    text = before + script("ticket", "--dialect", "mysql", "--schema", database) + after
    return database, mariadb_client("odd", text, "sortid").stdout


def test_mariadb_refuses_a_forced_turn_and_ignores_other_settings() -> None:
    database, _ = install_in_mariadb()
    with mariadb_connect("odd", database) as db, db.cursor() as cursor:
        taken = [mariadb_one(db) for _ in range(3)]
        cursor.execute("SET insert_id = 2")
        with pytest.raises(pymysql.OperationalError, match="would repeat"):
            mariadb_one(db)
        for setting in [
            "insert_id = 0",
            "last_insert_id = 1",
            "auto_increment_increment = 7, auto_increment_offset = 3",
            "auto_increment_increment = 1, unique_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
        ]:
            cursor.execute(f"SET {setting}")
            taken.append(mariadb_one(db))
        cursor.execute("USE sortid")
        taken.append(mariadb_one(db, f"SELECT {database}.next_id()"))
    assert taken == sorted(set(taken))


def test_mariadb_installs_under_any_sql_mode_and_leaves_it() -> None:
    database, mode = install_in_mariadb("SET sql_mode = ORACLE;\n", "SELECT @@sql_mode;")
    assert "ORACLE" in mode
    assert mariadb_client("odd", "SELECT next_id()", database).stdout == "1\n"


def test_mariadb_keeps_its_count_when_the_function_is_made_again() -> None:
    database, _ = install_in_mariadb()
    again = script("ticket", "--dialect", "mysql")
    text = f"SELECT next_id(); DROP FUNCTION next_id;\n{again}SELECT next_id();"
    assert mariadb_client("odd", text, database).stdout.split() == ["1", "2"]
