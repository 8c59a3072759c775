from datetime import datetime, timezone
from typing import Any

import pytest
import sqlalchemy as sa
from columns import (
    CASES,
    DATABASES,
    DAYS,
    REFUSED,
    TYPE_QUERY,
    alchemy_engine,
    expected_type,
    ids_by_day,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship
from support import DRUUID

import sortid
from sortid.sqlalchemy import IdType, id_column

EVERY_CASE = pytest.mark.parametrize("number", range(len(CASES)), ids=[str(c[:2]) for c in CASES])


class Base(DeclarativeBase):
    pass


def model_for(number, spec, column_form):
    table = f"alchemy{number}"
    members = {
        "__tablename__": table,
        "__annotations__": {"id": Mapped[Any]},
        "id": id_column(spec, column_form, primary_key=True),
        "parent_id": mapped_column(sa.ForeignKey(f"{table}.id"), nullable=True),
        "children": relationship(f"Row{number}"),
    }
    return type(f"Row{number}", (Base,), members)


ROWS = [model_for(number, *case[:2]) for number, case in enumerate(CASES)]
EVENTS = sa.Table(
    "alchemy_events",
    Base.metadata,
    sa.Column("id", IdType("druuid", "shifted"), primary_key=True, default=sortid.druuid),
    sa.Column("note", sa.Integer),
)


@pytest.fixture(scope="module", params=DATABASES)
def engine(request):
    engine = alchemy_engine(request.param)
    Base.metadata.create_all(engine)
    yield engine
    engine.dispose()


@pytest.fixture
def session(engine):
    with Session(engine) as session:
        yield session


def keys(session, model, *conditions):
    return session.scalars(sa.select(model.id).where(*conditions).order_by(model.id)).all()


@EVERY_CASE
@pytest.mark.parametrize("engine", DATABASES[1:], indirect=True)
def test_column_type_and_collation(engine, session, number):
    for column in ("id", "parent_id"):
        found = session.execute(sa.text(TYPE_QUERY.format(f"alchemy{number}", column))).all()
        assert found == [expected_type(CASES[number], engine.logging_name)]


@EVERY_CASE
def test_rows_get_ids_that_come_back_in_order(session, number):
    model = ROWS[number]
    made = [model() for _ in range(100)]
    session.add_all(made)
    session.flush()
    insert = sa.insert(model).returning(model.id, sort_by_parameter_order=True)
    ids = [row.id for row in made] + session.scalars(insert, [{"parent_id": None}] * 100).all()
    assert keys(session, model) == ids
    assert {type(id) for id in ids} == {model.id.type.python_type}
    assert keys(session, model, model.id > ids[-3]) == ids[-2:]
    assert keys(session, model, model.id.in_(ids[1:3])) == ids[1:3]
    assert session.get(model, ids[150]).id == ids[150]


@EVERY_CASE
def test_relations(session, number):
    model = ROWS[number]
    child = model()
    parent = model(children=[child])
    session.add(parent)
    session.flush()
    session.expire_all()
    assert (parent.children, child.parent_id) == ([child], parent.id)


@EVERY_CASE
def test_time_range_is_half_open(session, number):
    model = ROWS[number]
    days = ids_by_day(model.id.type.scheme)
    session.add_all(model(id=id) for day in reversed(days) for id in day)
    early, late = (datetime(year, 1, 1, tzinfo=timezone.utc) for year in (1900, 9999))
    for period, expected in [
        ((DAYS[1], DAYS[3]), days[1] + days[2]),
        ((None, DAYS[1]), days[0]),
        ((DAYS[3], None), days[3]),
        ((early, late), [id for day in days for id in day]),
        ((late, None), []),
    ]:
        assert keys(session, model, model.id.time_range(*period)) == expected


def test_a_core_table_holds_the_shifted_value(session):
    session.execute(EVENTS.insert().values(id=DRUUID))
    assert session.scalar(sa.text("SELECT id FROM alchemy_events")) == DRUUID - 2**63
    (made,) = session.execute(EVENTS.insert().values(note=1)).inserted_primary_key
    assert session.scalar(sa.select(sa.func.max(EVENTS.c.id))) == made > DRUUID
    literal = (EVENTS.c.id == DRUUID).compile(session.bind, compile_kwargs={"literal_binds": True})
    assert str(literal).endswith(f"= {DRUUID - 2**63}")


def test_the_database_never_numbers_the_rows(engine):
    table = sa.Table("t", sa.MetaData(), sa.Column("id", IdType("snowflake"), primary_key=True))
    assert "id BIGINT NOT NULL," in str(sa.schema.CreateTable(table).compile(engine))


def test_cached_statements_keep_types_apart(session):
    for form, stored in (("shifted", 5 - 2**63), ("int", 5)):
        value = sa.type_coerce(sa.literal(5, IdType("snowflake", form)) + sa.text("0"), sa.Integer)
        assert session.scalar(sa.select(value)) == stored


def test_a_bad_id_never_reaches_the_database(session):
    with pytest.raises(sa.exc.StatementError) as failure:
        keys(session, ROWS[5], ROWS[5].id == "nonsense")
    assert isinstance(failure.value.orig, sortid.InvalidIdError)


def test_repr_leaves_out_what_differs_by_host():
    kind = IdType('snowflake worker=3 state="/run/a b" form=text', "int")
    assert repr(kind) == "IdType('snowflake form=text', column_form='int')"


@pytest.mark.parametrize(("spec", "column_form", "remedy"), REFUSED)
def test_a_column_that_would_not_do_is_refused(spec, column_form, remedy):
    with pytest.raises(sortid.SpecError, match=remedy):
        IdType(spec, column_form)


def test_a_guid_column_holds_the_bytes_of_dotnet(session):
    table = sa.Table("alchemy_guids", sa.MetaData(), sa.Column("id", IdType("uuid4", "guid")))
    table.create(session.connection())
    id = sortid.uuid4()
    session.execute(table.insert().values(id=id))
    assert session.scalar(sa.select(table.c.id).where(table.c.id == id)) == id
    assert session.scalar(sa.text("SELECT id FROM alchemy_guids")) == id.bytes_le
    table.drop(session.connection())


def test_a_time_range_is_refused_where_older_keys_would_fall_into_it():
    with pytest.raises(sortid.UnsupportedError, match="column_form='uuid'"):
        sa.column("id", IdType("uuid7 accept=any form=base62")).time_range(DAYS[0])
