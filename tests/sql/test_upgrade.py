"""Today's script over what earlier ones left in a database."""

from uuid import UUID

import pytest
from databases import ROOT, column, draw, increasing, one, rerun, script, stand_at, use
from psycopg import errors

FIXTURES = ROOT / "tests/sql/fixtures"
SPECS = {
    "instagram shard=5": "bigint",
    "druuid": "numeric(20)",
    "uuid7": "uuid",
    "ulid": 'text COLLATE "C"',
    "ksuid": 'text COLLATE "C"',
}


@pytest.fixture
def released(admin):
    """The first release's objects, in a database that gives its functions only to `reader`."""
    with admin.transaction(force_rollback=True):
        admin.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC")
        admin.execute((FIXTURES / "v1-scripts.sql").read_text())
        admin.execute("CREATE ROLE reader")
        yield admin


@pytest.mark.parametrize(("spec", "column_type"), SPECS.items())
def test_defaults_indexes_views_and_grants_outlive_an_upgrade(released, spec, column_type):
    schema = f"released_{spec.split()[0]}"
    db = use(released, schema)
    db.execute(f"""
        CREATE TABLE made (id {column_type} PRIMARY KEY DEFAULT next_id(), n int,
            at timestamptz GENERATED ALWAYS AS (id_time(id)) STORED);
        CREATE INDEX by_time ON made (id_time(id));
        CREATE VIEW recent AS SELECT n FROM made WHERE id >= min_for_time(now() - interval '1h');
        GRANT USAGE ON SCHEMA {schema} TO reader;
        GRANT ALL ON ALL TABLES IN SCHEMA {schema} TO reader;
        GRANT USAGE, UPDATE ON ALL SEQUENCES IN SCHEMA {schema} TO reader;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA {schema} TO reader;
        INSERT INTO made (n) SELECT generate_series(1, 50)""")
    states = f"SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = '{schema}'"
    before = set(db.execute(states))
    rerun(db, spec)
    assert before <= set(db.execute(states))
    assert one(db, "SELECT sortid_installed()").startswith("v2 ")

    db.execute("SET ROLE reader; INSERT INTO made (n) SELECT generate_series(51, 100)")
    assert increasing(column(db, "SELECT id FROM made WHERE n > 50 ORDER BY n"))
    assert one(db, "SELECT count(*) FROM recent") == 100
    assert one(db, "SELECT bool_and(at = id_time(id)) FROM made")
    db.execute("SET enable_seqscan = off")
    lookup = "SELECT n FROM made WHERE id_time(id) = (SELECT at FROM made WHERE n = 1)"
    assert "by_time" in "".join(column(db, f"EXPLAIN {lookup}"))
    assert 1 in column(db, lookup)


def test_a_table_of_uuids_gains_typeids_and_tickets_go_on(released):
    db = use(released, "released_uuid7")
    (old,) = draw(db, 1)
    rerun(db, "typeid prefix=order", "--column-form", "uuid")
    assert one(db, "SELECT id_decode(id_encode(%s))", old) == old
    assert draw(use(db, "released_ticket"), 2) == [1, 2]
    rerun(db, "ticket")
    assert draw(db, 1) == [3]


def test_an_upgrade_keeps_an_id_at_of_the_users(released):
    db = use(released, "released_ulid")
    db.execute("CREATE FUNCTION id_at(t timestamptz) RETURNS text RETURN 'mine'")
    with pytest.raises(errors.DuplicateObject, match="id_at of its own"):
        rerun(db, "ulid")


def test_objects_of_version_2_are_kept_and_carried_on(clocked):
    clocked.execute((FIXTURES / "v2-postgresql.sql").read_text())
    clocked.execute(script("instagram shard=5", "--schema", "v2_instagram"))
    clocked.execute(script("tsid form=int", "--schema", "v2_tsid"))
    rerun(use(clocked, "v2_typeid"), "typeid prefix=team", "--column-form", "uuid")
    stand_at(0)
    next_period = (621597667279 | 127) + 1
    assert one(clocked, "SELECT v2_instagram.next_id()") >> 23 == next_period
    assert one(clocked, "SELECT v2_tsid.id_at('2020-01-01Z')") == 2 * 1296769
    for prefix in ("order", "user", "team"):
        assert one(clocked, "SELECT id_decode(%s)", f"{prefix}_{'0' * 26}") == UUID(int=0)
    assert one(clocked, "SELECT id_time(gen_random_uuid())") is None
