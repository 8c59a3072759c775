"""Each query runs on SQLAlchemy's own Uuid column and on ours, and must find the same rows."""

import os
import random
import uuid
from datetime import timedelta
from functools import cache

import pytest
import sqlalchemy as sa
from columns import DATABASES, DAYS, alchemy_engine
from sqlalchemy import orm

import sortid
from sortid.sqlalchemy import IdType, id_column

WIDE = ["text", "uuid", "bytes"]
NUMBERS = ["int", "signed", "shifted"]
PAIRS = [
    *((f"ulid form={form}", column) for form in [*WIDE, "int"] for column in WIDE),
    *((f"typeid prefix=user form={form}", column) for form in WIDE[:2] for column in WIDE),
    *((f"uuid7 form={form}", column) for form in WIDE[:2] for column in WIDE[:2]),
    *(
        (f"snowflake form={form}", column)
        for form in [*NUMBERS, "text", "base36", "bytes"]
        for column in [*NUMBERS, "bytes"]
    ),
]
# A server sees only the column's form, so it gets every pair only in scripts/test-portability.
SERVER_PAIRS = [
    ("ulid form=text", "text"),
    ("ulid form=text", "bytes"),
    ("uuid7 form=uuid", "uuid"),
    ("snowflake form=text", "int"),
    ("snowflake form=int", "shifted"),
]
MATRIX = [
    (database, *pair)
    for database in DATABASES
    for pair in (PAIRS if database == "sqlite" or os.getenv("SORTID_EVERY_PAIR") else SERVER_PAIRS)
]
# The columns whose text is what the application prints.
SEARCHABLE = {
    *(
        (f"{name} form={form}", form)
        for name in ("ulid", "typeid prefix=user")
        for form in WIDE[:2]
    ),
    *((f"uuid7 form={form}", column) for form in WIDE[:2] for column in WIDE[:2]),
    *((f"snowflake form={f}", column) for f in ("int", "signed", "text") for column in NUMBERS[:2]),
    ("snowflake form=shifted", "shifted"),
}
LOADERS = [orm.lazyload, orm.selectinload, orm.joinedload, orm.subqueryload]


engine_for = cache(alchemy_engine)


@pytest.fixture(params=DATABASES)
def engine(request):
    engine = engine_for(request.param)
    yield engine
    engine.dispose()


def fill(session, kind, ids):
    """Rows 1 and 2 are children of row 0, and row 3 links to them."""

    class Base(orm.DeclarativeBase):
        pass

    links = sa.Table(
        "matrix_links",
        Base.metadata,
        *(sa.Column(name, sa.ForeignKey("matrix_rows.id")) for name in ("source", "target")),
    )

    class Row(Base):
        __tablename__ = "matrix_rows"
        id = orm.mapped_column(kind, primary_key=True)
        n = orm.mapped_column(sa.Integer)
        parent_id = orm.mapped_column(sa.ForeignKey("matrix_rows.id"))
        parent = orm.relationship("Row", remote_side=id, backref="children")
        linked = orm.relationship(
            "Row", links, primaryjoin=id == links.c.source, secondaryjoin=id == links.c.target
        )

    Base.metadata.drop_all(session.connection())
    Base.metadata.create_all(session.connection())
    rows = [Row(id=id, n=n) for n, id in enumerate(ids)]
    rows[0].children = rows[3].linked = rows[1:3]
    session.add_all(rows)
    session.flush()
    return Row


def answers(session, Row, ids):
    """What each query finds, with rows and ids told by their numbers."""
    key, other, first = Row.id, orm.aliased(Row), session.get(Row, ids[0])
    conditions = {
        "==": key == ids[1],
        "!=": key != ids[1],
        "<": key < ids[2],
        "<=": key <= ids[2],
        ">": key > ids[2],
        ">=": key >= ids[2],
        "between": key.between(ids[1], ids[2]),
        "in": key.in_(ids[1:3]),
        "not in": key.not_in(ids[1:3]),
        "in nothing": key.in_([]),
        "in a subquery": key.in_(sa.select(other.parent_id)),
        "tuple in": sa.tuple_(key, Row.n).in_([(ids[1], 1), (ids[2], 0)]),
        "literal": key == sa.literal(ids[1]),
        "literals": key.in_([sa.literal(ids[1]), sa.literal(ids[3])]),
        "bindparam": key == sa.bindparam("wanted", ids[1]),
        "null": Row.parent_id.is_(None),
        "distinct": Row.parent_id.is_distinct_from(ids[0]),
        "columns": key > Row.parent_id,
        "parent": Row.parent == first,
        "has": Row.parent.has(id=ids[0]),
        "any": Row.linked.any(id=ids[2]),
        "contains": Row.linked.contains(session.get(Row, ids[1])),
        "with_parent": orm.with_parent(first, Row.children),
    }
    numbers = sa.select(Row.n).order_by(key.desc())
    found = {name: session.scalars(numbers.where(it)).all() for name, it in conditions.items()}
    found["join"] = session.scalars(numbers.join(other, Row.parent)).all()
    for name, query in {
        "coalesce": sa.select(sa.func.coalesce(Row.parent_id, key)),
        "case": sa.select(sa.case((Row.n == 0, sa.literal(ids[3], key.type)), else_=key)),
        "union": sa.union(sa.select(key).where(Row.n == 3), sa.select(key).where(Row.n == 1)),
    }.items():
        found[name] = sorted(map(ids.index, session.scalars(query)))
    for loader in LOADERS:
        session.expunge_all()
        options = map(loader, (Row.children, Row.linked))
        rows = session.scalars(sa.select(Row).options(*options).order_by(key)).unique()
        found[loader] = [({c.n for c in row.children}, {c.n for c in row.linked}) for row in rows]
    session.execute(sa.update(Row).where(key == ids[3]).values(parent_id=ids[1]))
    found["update"] = session.scalars(numbers.where(Row.parent_id == ids[1])).all()
    return found


@cache
def reference(engine):
    ids = [uuid.UUID(int=n + 1) for n in range(4)]
    with orm.Session(engine) as session:
        found = answers(session, fill(session, sa.Uuid(), ids), ids)
    assert [name for name, rows in found.items() if not rows] == ["in nothing"]
    return found


@pytest.mark.parametrize(("engine", "spec", "column_form"), MATRIX, indirect=["engine"])
def test_a_column_behaves_as_uuid_does(engine, spec, column_form):
    expected, kind = reference(engine), IdType(spec, column_form)
    ids = [kind.scheme.max_for_time(day) for day in DAYS]
    with orm.Session(engine) as session:
        Row = fill(session, kind, ids)
        assert answers(session, Row, ids) == expected

        def numbers(condition):
            return session.scalars(sa.select(Row.n).where(condition).order_by(Row.n)).all()

        text = str(kind.scheme.parse(ids[1]))
        assert numbers(Row.id.like(text)) == numbers(Row.id.ilike(text)) == [1]
        assert numbers(Row.id.not_like(text)) == [0, 2, 3]
        for search in (
            lambda: Row.id.startswith(text[:-2]),
            lambda: Row.id.icontains(text[1:-1]),
            lambda: Row.id.like(f"%{text[1:]}"),
            lambda: Row.id.regexp_match(f"^{text[:-1]}"),
            lambda: Row.id.concat("!") == f"{text}!",
        ):
            if (spec, column_form) in SEARCHABLE:
                assert numbers(search()) == [1]
            else:
                with pytest.raises(sortid.UnsupportedError, match="compare whole ids"):
                    search()


@pytest.mark.parametrize("column_form", WIDE)
@pytest.mark.parametrize("accept", ["", "accept=any"])
@pytest.mark.parametrize("name", ["uuid7", "typeid prefix=user"])
def test_a_table_of_uuid4_keys(engine, name, accept, column_form):
    lenient, kind = (
        IdType(f"{name} accept=any", column_form),
        IdType(f"{name} {accept}", column_form),
    )
    bits = random.Random(4)
    old = [str(uuid.UUID(int=bits.getrandbits(128), version=4)) for _ in range(1000)]
    new = kind.scheme.many(20, DAYS[1])
    table = sa.Table("moved", sa.MetaData(), sa.Column("id", lenient), prefixes=["TEMPORARY"])
    key = sa.column("id", kind)
    with engine.begin() as connection:
        table.create(connection)
        connection.execute(table.insert(), [{"id": id} for id in old + new])

        def found(*conditions):
            return connection.scalars(sa.select(key).select_from(table).where(*conditions)).all()

        results = [
            set(found(key.time_range(start))) for start in (None, DAYS[1], DAYS[1] + timedelta(1))
        ]
        if accept:
            results += [len(set(found())), len(found(key == old[5]))]
        table.drop(connection)
    assert results == [set(new), set(new), set(), *([1020, 1] if accept else [])]


def test_columns_of_two_forms_are_not_compared():
    forms = ("int", "signed", "shifted")
    plain, signed, shifted = (sa.column(form, IdType("snowflake", form)) for form in forms)
    assert str(plain == signed) == "int = signed"
    for compare in (
        lambda: plain == shifted,
        lambda: plain.between(signed, shifted),
        lambda: plain.in_(sa.select(shifted)),
    ):
        with pytest.raises(sortid.UnsupportedError, match="same column_form"):
            compare()


def test_arithmetic_takes_plain_numbers(engine):
    plain, shifted = (sa.literal(21, IdType("snowflake", form)) for form in ("int", "shifted"))
    with engine.connect() as connection:
        sums = sa.select(plain % 16, plain + -1, shifted + 1, shifted - 1)
        assert tuple(connection.execute(sums).one()) == (5, 20, 22, 20)
    for refused in (lambda: shifted % 16, lambda: 50 - shifted, lambda: shifted - shifted):
        with pytest.raises(sortid.UnsupportedError):
            refused()


def test_id_column_makes_an_id_only_where_nothing_else_is_meant():
    given = "01ARZ3NDEKTSV4RRFFQ69G5FAV"

    class Base(orm.DeclarativeBase):
        pass

    class Row(Base):
        __tablename__ = "rows"
        id = id_column("ulid", primary_key=True)
        token = id_column("ulid", nullable=True, insert_default=sortid.ulid)
        parent = id_column("ulid", sa.ForeignKey("rows.id"))
        other = id_column("ulid", "text", sa.ForeignKey("rows.id"))
        optional = id_column("ulid", nullable=True)
        by_server = id_column("ulid", server_default=given)
        by_default = id_column("ulid", default=given)

    engine = alchemy_engine("sqlite")
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add(Row())
        session.flush()
        key, token, *rest = session.execute(sa.select(Row.__table__)).one()
    engine.dispose()
    assert key != token and len(key) == len(token) == 26
    assert rest == [None, None, None, given, given]
    assert len(Row.__table__.foreign_keys) == 2


def test_a_bound_list_is_converted_and_a_uuid_meets_its_text():
    kinds = {
        "raw": IdType("ulid", "bytes"),
        "key": IdType("uuid7"),
        "twin": IdType("uuid7", "text"),
    }
    table = sa.Table("row", sa.MetaData(), *(sa.Column(*each) for each in kinds.items()))
    raw, key = sortid.ulid(), sortid.uuid7()
    with sa.create_engine("sqlite://").begin() as connection:
        table.create(connection)
        connection.execute(table.insert().values(raw=raw, key=key, twin=key))
        listed = table.c.raw.in_(sa.bindparam("ids", [raw], expanding=True))
        for condition in (listed, table.c.key == table.c.twin):
            assert connection.scalars(sa.select(table.c.raw).where(condition)).all() == [raw]
