"""Each query runs on SQLAlchemy's own Uuid column and on ours, and must find the same rows."""

import os
import random
import uuid
from datetime import timedelta
from functools import cache
from itertools import product

import pytest
import sqlalchemy as sa
from columns import DATABASES, DAYS, alchemy_engine
from sqlalchemy import orm
from sqlalchemy.dialects import postgresql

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
    *product(["ulid prefix=order form=text", "uuid7 prefix=order form=text"], WIDE[:2]),
    ("ulid form=base57", "base57"),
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
    ("ulid prefix=order form=text", "text"),
    ("uuid7 prefix=order form=text", "text"),
    ("ulid form=base57", "base57"),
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
        "literal first": sa.literal(ids[1]) == key,
        "literal between": sa.literal(ids[1]).between(Row.parent_id, key),
        "literal in a list": sa.literal(ids[0]).in_([key, Row.parent_id]),
        "literal in a subquery": sa.literal(ids[0]).in_(sa.select(other.parent_id)),
        "coalesced": sa.func.coalesce(Row.parent_id, ids[3]) == key,
        "coalesced first": sa.func.coalesce(ids[1], key) == ids[1],
        "nullif": sa.func.nullif(key, ids[1]).is_(None),
        "case of ids": key == sa.case((Row.n == 1, ids[1]), else_=ids[2]),
        "case first": sa.case((Row.n == 1, ids[1]), else_=ids[2]) == key,
        "case by id": sa.case({ids[1]: 1, ids[2]: 2}, value=key) == 2,
        "selected case": key.in_(sa.select(sa.case((other.n == 1, ids[1])).label("chosen"))),
        "null": Row.parent_id.is_(None),
        "distinct": Row.parent_id.is_distinct_from(ids[0]),
        "columns": key > Row.parent_id,
        "parent": Row.parent == first,
        "has": Row.parent.has(id=ids[0]),
        "any": Row.linked.any(id=ids[2]),
        "contains": Row.linked.contains(session.get(Row, ids[1])),
        "with_parent": orm.with_parent(first, Row.children),
    }
    if session.bind.name == "postgresql":
        conditions |= {
            "any of a list": key == sa.any_(ids[1:3]),
            "any first": sa.any_(ids[1:3]) == key,
            "any of an array": key == sa.any_(postgresql.array(ids[1:3])),
            "any of a parameter": key == sa.any_(sa.bindparam("wanted", ids[1:3])),
            "any of a subquery": key == sa.any_(sa.select(other.parent_id).scalar_subquery()),
            "any as a function": key == sa.func.any(ids[1:3]),
            "all": key != sa.all_(ids[1:3]),
        }
    numbers = sa.select(Row.n).order_by(key.desc())
    found = {name: session.scalars(numbers.where(it)).all() for name, it in conditions.items()}
    found["join"] = session.scalars(numbers.join(other, Row.parent)).all()
    for name, query in {
        "coalesce": sa.select(sa.func.coalesce(Row.parent_id, key)),
        "case": sa.select(sa.case((Row.n == 0, sa.literal(ids[3], key.type)), else_=key)),
        "bare coalesce": sa.select(sa.func.coalesce(Row.parent_id, ids[3])),
        "bare case": sa.select(sa.case((Row.n == 0, ids[3]), else_=key)),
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
    for name, value in [
        ("set", sa.literal(ids[2])),
        ("move", sa.case({ids[3]: ids[2]}, value=key)),
    ]:
        session.execute(sa.update(Row).values(parent_id=value))
        found[name] = session.scalars(numbers.where(Row.parent_id == ids[2])).all()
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
        assert numbers(Row.id.startswith(text)) == numbers(Row.id.contains(text)) == [1]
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
@pytest.mark.parametrize(
    ("name", "accept"),
    [("uuid6", ""), *product(["uuid7", "typeid prefix=user"], ["", "accept=any"])],
)
def test_a_table_of_uuid4_keys(engine, name, accept, column_form):
    lenient = IdType(f"{name.replace('uuid6', 'uuid7')} accept=any", column_form)
    kind = IdType(f"{name} {accept}", column_form)
    bits = random.Random(4)
    old = [str(uuid.UUID(int=bits.getrandbits(128), version=4)) for _ in range(1000)]
    old[:12] = (f"f19108f7-52d1-7320-{variant}bac-f847db4148a8" for variant in "01234567cdef")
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
            results += [
                len(set(found())),
                len(found(key == old[5])),
                len(found(key == uuid.UUID(old[20]))),
            ]
        table.drop(connection)
    assert results == [set(new), set(new), set(), *([1020, 1, 1] if accept else [])]


@pytest.mark.parametrize("array", [sa.bindparam("ids"), sa.bindparam("ids", [])])
def test_any_takes_ids_and_stored_values_that_are_bound_late(array):
    key, kind = uuid.UUID(int=7), IdType("typeid prefix=user", "uuid")
    query = sa.select(sa.literal_column(f"'{key}'::uuid", kind) == sa.any_(array))
    values = [key, "user_" + "7".zfill(26), "user_" + "8".zfill(26)]
    with engine_for("postgresql").begin() as connection:
        found = [connection.scalar(query, {"ids": [value]}) for value in values]
    assert found == [True, True, False]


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
        sums = sa.select(plain % 16, plain + -1, shifted + 1, shifted - 1, shifted - shifted)
        assert tuple(connection.execute(sums).one()) == (5, 20, 22, 20, 0)
    for refused in (lambda: shifted % 16, lambda: 50 - shifted, lambda: shifted - plain):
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


def test_id_column_reads_the_annotation_and_the_table():
    class Base(orm.DeclarativeBase):
        pass

    class Common:
        id: orm.Mapped[str | None] = id_column("ulid", primary_key=True)
        optional: orm.Mapped[str | None] = id_column("ulid")
        public: orm.Mapped[str | None] = id_column("ulid", unique=True)
        also_public = id_column("ulid", unique=True, nullable=True)
        required: orm.Mapped[str] = id_column("ulid")
        bare = id_column("ulid")
        parent = id_column("ulid")

    class Child(Common, Base):
        __tablename__ = "children"
        __table_args__ = (sa.ForeignKeyConstraint(["parent"], ["rows.id"]),)

    class Row(Common, Base):
        __tablename__ = "rows"
        favourite = orm.mapped_column(IdType("ulid"))
        __table_args__ = (
            sa.ForeignKeyConstraint(
                ["id", "favourite"], ["children.parent", "children.id"], use_alter=True
            ),
        )

    class Special(Row):
        extra: orm.Mapped[str | None] = id_column("ulid")

    class Twin(Base):
        __tablename__ = "twins"
        id = id_column("ulid", primary_key=True)
        __table_args__ = (sa.ForeignKeyConstraint(["id"], ["rows.id"]),)

    def empty(row):
        session.add(row)
        session.flush()
        found = session.execute(sa.select(row.__table__)).one()._mapping
        return {name for name, value in found.items() if value is None}

    engine = alchemy_engine("sqlite")
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        assert empty(Child()) == {"optional", "parent"}
        assert empty(Special()) == {"optional", "favourite", "extra"}
    engine.dispose()
    assert Twin.__table__.c.id.default is None
    assert Row.__table__.c.bare.nullable is True


@pytest.mark.parametrize("cache_size", [0, 50])
def test_a_statement_that_is_reused_takes_each_id(cache_size):
    table = sa.Table("row", sa.MetaData(), sa.Column("id", IdType("ulid", "bytes")))
    key, ids = table.c.id, sortid.ulid.many(3)

    def statements(wanted):
        yield sa.select(key).where(sa.literal(wanted) == key)
        yield sa.select(key).where(key == sa.case((sa.true(), wanted)))
        yield sa.lambda_stmt(lambda: sa.select(key).where(sa.func.coalesce(wanted, key) == key))
        yield sa.lambda_stmt(lambda: sa.select(key).where(key == wanted))
        shared = sa.literal(wanted)
        yield sa.select(key).where(shared == key, shared == sa.literal_column(f"'{wanted}'"))
        yield sa.lambda_stmt(lambda: sa.select(key).where(key == sa.case((sa.true(), wanted))))

    with sa.create_engine("sqlite://", query_cache_size=cache_size).begin() as connection:
        table.create(connection)
        connection.execute(table.insert(), [{"id": id} for id in ids])
        for id in ids:
            assert [connection.scalars(each).all() for each in statements(id)] == [[id]] * 6


def test_named_parameters_take_the_column_type():
    kind = IdType("ulid", "bytes")
    table = sa.Table("row", sa.MetaData(), sa.Column("id", kind), sa.Column("other", kind))
    old, new = sa.bindparam("old"), sa.bindparam("new")
    first, second, third = sortid.ulid.many(3)
    with sa.create_engine("sqlite://").begin() as connection:
        table.create(connection)
        connection.execute(table.insert().values(id=new), [{"new": first}, {"new": second}])
        move = table.update().where(sa.func.coalesce(table.c.other, table.c.id, old) == old)
        pairs = [{"old": first, "new": third}, {"old": second, "new": first}]
        connection.execute(move.values(other=new), pairs)
        assert connection.execute(sa.select(table)).all() == [(first, third), (second, first)]


def test_what_is_no_id_stays_as_it_is_beside_ids():
    key = sa.literal("01ARZ3NDEKTSV4RRFFQ69G5FAV", IdType("ulid"))
    query = sa.select(sa.case((sa.true(), "none"), else_=key), sa.func.coalesce("", key))
    with sa.create_engine("sqlite://").connect() as connection:
        assert connection.execute(query).one() == ("none", "")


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


@pytest.fixture
def ranked():
    """Three rows whose other numbers are valid ids too, and a function that filters them."""
    table = sa.Table(
        "row",
        sa.MetaData(),
        sa.Column("id", IdType("druuid", "shifted")),
        sa.Column("key", IdType("ulid", "uuid")),
        sa.Column("rank", sa.Integer),
    )
    rows = list(zip(sortid.druuid.many(3), sortid.ulid.many(3), (1, 2, 3), strict=True))
    with sa.create_engine("sqlite://").begin() as connection:
        table.create(connection)
        connection.execute(table.insert().values(rows))
        ranks = sa.select(table.c.rank).order_by(table.c.rank)
        yield table.c, rows[1], lambda condition: connection.scalars(ranks.where(condition)).all()


def test_each_place_of_a_tuple_keeps_its_own_type(ranked):
    c, row, ranks = ranked
    columns = sa.tuple_(c.id, c.key, c.rank)
    for values in (row, sa.tuple_(*row)):
        assert ranks(columns == values) == ranks(columns.in_([values])) == [2]
    assert ranks(sa.tuple_(*row) == columns) == [2]
    assert ranks(sa.tuple_(c.rank, c.id) > (2, row[0])) == [3]


def test_a_number_near_an_id_column_is_no_id(ranked):
    c, _, ranks = ranked
    assert ranks(c.rank.between(2, c.id)) == [2, 3]
    assert ranks(c.id == sa.type_coerce(c.id, sa.BigInteger) + c.rank + -2) == [2]
    assert ranks(c.id == sa.type_coerce(c.id, sa.BigInteger) * (c.rank - 1) * 1) == [2]


def test_a_literal_that_is_a_stored_id_of_today_stays_as_it_is(ranked):
    c, row, ranks = ranked
    assert ranks(c.id == sa.literal(row[0])) == [2]
    with pytest.warns(RuntimeWarning, match="shifted"):
        assert ranks(c.id == sa.literal(row[0] - 2**63)) == [2]
