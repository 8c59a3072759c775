"""The command's options and refusals, and what its script does to a database."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from databases import column, connect, draw, install, new_name, one, rerun, run, script, use
from psycopg import errors, sql

ODD_NAMES = [
    "Mixed Case",
    "select",
    'a"; DROP SCHEMA public; --',
    "it's",
    "$$ $script$",
    "back\\'slash\\",
    "50% :name {x}",
    "写真.é",
    '"' * 63,
]


@pytest.mark.parametrize("schema", ODD_NAMES)
@pytest.mark.parametrize("conforming", ["on", "off"])
def test_any_schema_name_stays_a_name(db, schema, conforming):
    quoted = sql.Identifier(schema).as_string()
    for spec, *options in (
        ["instagram shard=5"],
        ["uuid7 form=text"],
        ["ticket"],
        ["typeid prefix=user", "--column-form", "uuid"],
    ):
        text = f"SET standard_conforming_strings = {conforming};\n"
        text += script(spec, "--schema", schema, *options) * 2
        run(
            "psql",
            "-XU",
            "hosted",
            "-v",
            "ON_ERROR_STOP=1",
            "-d",
            "client_encoding=UTF8",
            input=text,
        )
        assert one(db, f"SELECT {quoted}.next_id()")
        db.execute(f"DROP SCHEMA {quoted} CASCADE")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["uuid4"], "no SQL for uuid4"),
        (["uuid6"], "no SQL for uuid6"),
        (["tid"], "no SQL for tid"),
        (["xray", "--column-form", "uuid"], "no SQL for xray with form=text"),
        (["uuid7 form=guid"], "no SQL for uuid7 with form=guid"),
        (["uuid7", "--column-form", "guid"], "no SQL for uuid7 with form=guid"),
        (
            ["uuid7 form=base58flickr"],
            "does not sort by time; store the ids with --column-form uuid",
        ),
        (["uuid7", "--column-form", "base64url"], "does not sort"),
        (["instagram form=shortcode"], "does not sort"),
        (["cuid"], "no SQL for cuid"),
        (["snowflake layout=worker:10,timestamp:41,sequence:12"], "start with timestamp"),
        (["typeid", "--column-form", "uuid"], "give the spec a prefix="),
        (["ulid", "--column-form", "shifted"], "does not apply to ulid"),
        (["ulid", "--column-form", "uuid'; --"], "--column-form"),
        (["ticket", "--column-form", "int"], "leave out --column-form"),
        (["ulid", "--dialect", "oracle"], "postgresql or mysql"),
        (["ulid", "--dialect", "mysql"], "only tickets"),
        (["ulid", "--schema", ""], "1 to 63 bytes"),
        (["ulid", "--schema", "x" * 64], "1 to 63 bytes"),
        (["ulid", "--schema", "a\nb"], "control characters"),
        (["ulid", "--schema", b"\xff"], "UTF-8"),
        (["ticket", "--dialect", "mysql", "--schema", "a\\"], "backslash"),
        ([f"ticket name={'x' * 47}"], "1 to 46 bytes"),
        (["ticket form=base36"], "integers"),
        (["ticket offset=9223372036854775808"], "below 2^63"),
        (["instagram shard=8192"], "shard"),
    ],
)
def test_refusals_print_no_sql(arguments, message):
    result = run("sortid", "sql", *arguments, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "spec", ["snowflake", "snowflake worker=lease", "snowflake worker=1 backfill=yes", "objectid"]
)
def test_without_a_number_of_its_own_a_database_only_reads(db, spec):
    assert "no next_id()" in run("sortid", "sql", spec).stderr
    install(db, spec)
    assert one(db, "SELECT id_time(min_for_time('2020-01-01Z')) = '2020-01-01Z'")
    with pytest.raises(errors.UndefinedFunction):
        draw(db, 1)


def test_the_output_says_who_owns_the_number_and_what_order_is_kept():
    for arguments in (["instagram shard=5"], ["ticket"], ["ticket", "--dialect", "mysql"]):
        assert "this database alone" in script(*arguments)
    for spec in ("druuid", "uuid7", "ulid"):
        assert "Weaker order" in script(spec)


def test_a_generator_can_be_added_to_readers(db):
    install(db, "instagram")
    rerun(db, "instagram shard=5")
    rerun(db, "instagram shard=5 max_drift=1s")
    assert draw(db, 1)[0] >> 10 & 0x1FFF == 5


@pytest.mark.parametrize(
    "other",
    [
        "instagram shard=6",
        "instagram",
        "instagram shard=5 epoch=2020-01-01",
        "instagram shard=5 form=shifted",
        "snowflake worker=5",
        "ulid",
        "ticket",
    ],
)
def test_other_ids_are_refused_and_change_nothing(db, other):
    install(db, "instagram shard=5")
    with pytest.raises(errors.DuplicateObject, match="set up for other ids"):
        rerun(db, other)
    assert one(db, "SELECT id_time(next_id()) BETWEEN now() - interval '1s' AND clock_timestamp()")
    assert draw(db, 1)[0] >> 10 & 0x1FFF == 5


def test_a_later_version_is_refused(db):
    install(db, "ticket")
    db.execute(
        """CREATE OR REPLACE FUNCTION sortid_installed() RETURNS text
           LANGUAGE sql AS $$ SELECT 'v2 ticket offset=1 step=1' $$"""
    )
    with pytest.raises(errors.DuplicateObject, match="v2"):
        rerun(db, "ticket")


@pytest.mark.parametrize("function", ["next_id", "id_time"])
def test_a_function_of_the_users_is_not_replaced(db, function):
    schema = new_name()
    db.execute(f"CREATE SCHEMA {schema}")
    use(db, schema).execute(f"CREATE FUNCTION {function}() RETURNS bigint RETURN 42")
    with pytest.raises(errors.DuplicateObject, match=f"{function} of its own"):
        rerun(db, "instagram shard=5")
    assert one(db, f"SELECT {function}()") == 42


@pytest.mark.parametrize("function", ["id_at", "id_encode", "id_decode"])
def test_nor_is_one_with_the_name_of_a_later_function(db, function):
    schema = new_name()
    db.execute(f"CREATE SCHEMA {schema}")
    use(db, schema).execute(f"CREATE FUNCTION {function}() RETURNS bigint RETURN 42")
    with pytest.raises(errors.DuplicateObject, match=f"{function} of its own"):
        rerun(db, "ulid", "--column-form", "uuid")


def test_a_lost_sequence_is_never_a_fresh_start(db):
    install(db, "ticket")
    db.execute("DROP SEQUENCE sortid_state")
    with pytest.raises(errors.UndefinedObject, match="could repeat ids"):
        rerun(db, "ticket")


def test_runs_at_the_same_time_and_inside_a_transaction(db):
    schema = new_name()
    text = script("instagram shard=5", "--schema", schema)
    with db.transaction(force_rollback=True):
        db.execute(text)
    assert one(db, "SELECT to_regnamespace(%s)", schema) is None

    def apply(_):
        with connect() as session:
            session.execute(text)
            return one(session, f"SELECT {schema}.next_id()")

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(apply, range(6)))) == 6


def test_public_needs_no_right_to_create_schemas(admin):
    admin.execute("CREATE ROLE modest; GRANT CREATE ON SCHEMA public TO modest; SET ROLE modest")
    admin.execute(script("ulid"))
    assert len(one(admin, "SELECT next_id()")) == 26


def test_a_second_run_restores_the_grant_that_a_dump_left_out(admin):
    install(admin, "instagram shard=5")
    schema = one(admin, "SHOW search_path")
    (before,) = draw(admin, 1)
    dump = run("pg_dump", "--no-privileges", "-n", schema).stdout
    admin.execute(f"DROP SCHEMA {schema} CASCADE")
    run("psql", "-X", "-v", "ON_ERROR_STOP=1", input=dump)
    rerun(admin, "instagram shard=5")
    admin.execute(f"""GRANT USAGE ON SCHEMA {schema} TO hosted;
        GRANT USAGE, UPDATE ON sortid_state, sortid_flush TO hosted; SET ROLE hosted""")
    assert one(admin, "SELECT has_sequence_privilege('sortid_running', 'SELECT')")
    assert draw(admin, 1)[0] > before


def test_a_dump_restores_with_its_index_and_state(db, admin):
    install(db, "druuid")
    schema = one(db, "SHOW search_path")
    db.execute("CREATE TABLE made (id numeric(20) PRIMARY KEY DEFAULT next_id())")
    db.execute("CREATE INDEX ON made (id_time(id)); INSERT INTO made DEFAULT VALUES")
    state = one(db, "SELECT last_value FROM sortid_state")
    dump = run("pg_dump", "-n", schema).stdout
    admin.execute(f"DROP SCHEMA {schema} CASCADE")
    run("psql", "-X", "-v", "ON_ERROR_STOP=1", input=dump)
    rerun(db, "druuid")
    assert one(db, "SELECT last_value FROM sortid_state") == state
    db.execute("INSERT INTO made DEFAULT VALUES")
    assert len(column(db, "SELECT id FROM made")) == 2
