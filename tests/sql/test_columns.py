"""--column-form: a column in one form, shown in another, with one prefix or several."""

import json
from uuid import UUID

import pytest
from databases import ROOT, column, install, one, rerun
from forms import FORMATS, literal, spell, spelling_of
from psycopg import errors

VALID = json.loads((ROOT / "tests/vectors.json").read_text())["valid"]
AS_UUID = ("--column-form", "uuid")
# RFC 9562's examples of versions 7 and 4, and their digits in a TypeID.
V7, V7_DIGITS = UUID("017f22e2-79b0-7cc3-98c4-dc0c0c07398f"), "01fwhe4ydgfk1shh6w1g60eecf"
V4, V4_DIGITS = UUID("919108f7-52d1-4320-9bac-f847db4148a8"), "4hj44femph8cg9qb7r8zdm2j58"


def neighbouring_forms():
    """Each form of each format, once shown and once stored."""
    for name, (_, forms) in FORMATS.items():
        if name in ("tsid", "uuid7", "ulid", "ksuid", "xid", "pushid"):
            yield from ((name, *pair) for pair in zip(forms, forms[1:] + forms[:1], strict=True))


@pytest.mark.parametrize(("name", "shown", "stored"), list(neighbouring_forms()))
def test_any_form_shows_any_other(db, name, shown, stored):
    install(db, f"{name} form={shown}", "--column-form", stored)
    numbers = [int(row["hex"], 16) for row in VALID if row["spec"] == name]
    if name == "tsid":
        numbers = [number for number in numbers if number < 2**63]
    assert len(numbers) > 5
    for number in numbers:
        outside, inside = spell(name, shown, number), spell(name, stored, number)
        assert spelling_of(one(db, "SELECT id_encode(%s)", literal(stored, inside))) == outside
        assert spelling_of(one(db, "SELECT id_decode(%s)", literal(shown, outside))) == inside


@pytest.mark.parametrize("form", ["base57", "base58flickr", "base64url"])
def test_short_forms_show_a_uuid_column_as_their_own_libraries_do(db, form):
    # A ULID can be any 128 bits.
    install(db, f"ulid form={form} prefix=key", *AS_UUID)
    rows = [row for row in VALID if row["spec"] == f"uuid4 form={form}"]
    assert len(rows) > 5
    for row in rows:
        assert one(db, "SELECT id_encode(%s)", UUID(row["hex"])) == f"key_{row['value']}"
        assert one(db, "SELECT id_decode(%s)", f"key_{row['input']}") == UUID(row["hex"])


def test_a_prefixed_uuid_is_read_in_each_spelling(db):
    install(db, "uuid7 prefix=order", *AS_UUID)
    rerun(db, "uuid7 prefix=user", *AS_UUID)
    for spelling in (str(V7), V7.hex.upper()):
        assert one(db, "SELECT id_decode(%s, 'order')", f"order_{spelling}") == V7
        for wrong in (f"user_{spelling}", spelling, f"order_{V4}"):
            with pytest.raises(errors.InvalidParameterValue):
                one(db, "SELECT id_decode(%s, 'order')", wrong)


def test_mastodons_ids_fit_a_bigint_and_its_early_counters_have_no_time(db):
    assert install(db, "mastodon") == "bigint"
    assert one(db, "SELECT id_time(20000000)") is None


def test_an_id_past_bigint_is_not_stored_as_a_negative_one(db):
    install(db, "tsid", "--column-form", "int")
    with pytest.raises(errors.NumericValueOutOfRange, match="form=shifted"):
        one(db, "SELECT id_decode('8000000000000')")
    with pytest.raises(errors.InvalidParameterValue):
        one(db, "SELECT id_encode(-1)")


def test_a_decoded_id_is_found_by_the_index(db):
    install(db, "typeid prefix=order", *AS_UUID)
    db.execute(f"""CREATE TABLE orders (id uuid PRIMARY KEY);
        INSERT INTO orders SELECT next_id() FROM generate_series(1, 2000) UNION SELECT '{V7}';
        ANALYZE orders; SET plan_cache_mode = force_generic_plan;
        PREPARE find(text) AS SELECT id_encode(id) FROM orders WHERE id = id_decode($1);
        PREPARE checked(text) AS SELECT id_encode(id, 'order') FROM orders
            WHERE id = id_decode($1, 'order')""")
    text = f"order_{V7_DIGITS}"
    for query in (
        f"SELECT id_encode(id) FROM orders WHERE id = id_decode('{text}')",
        f"EXECUTE find('{text}')",
        f"EXECUTE checked('{text}')",
    ):
        plan = "\n".join(column(db, f"EXPLAIN {query}"))
        assert "Index Cond" in plan
        assert "Filter" not in plan
        assert column(db, query) == [text]


@pytest.mark.parametrize(
    "text",
    [f"user_{V7_DIGITS}", V7_DIGITS, "order_01h4", f"order_{V7_DIGITS.upper()}", str(V7), ""],
)
def test_bad_text_is_an_error_that_says_what_was_expected(db, text):
    install(db, "typeid prefix=order", *AS_UUID)
    with pytest.raises(errors.InvalidParameterValue, match='expected "order_" and then 26 char'):
        one(db, "SELECT id_decode(%s)", text)


def test_null_stays_null(db):
    install(db, "typeid prefix=order", *AS_UUID)
    query = "SELECT id_encode(NULL), id_decode(NULL), id_decode(NULL, 'order'), id_at(NULL)"
    assert db.execute(query).fetchone() == (None,) * 4


def test_prefixes_share_a_schema_and_none_is_guessed(db):
    install(db, "typeid prefix=order", *AS_UUID)
    db.execute("CREATE TABLE orders (id uuid DEFAULT next_id())")
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    for prefix in ("order_line", "order", "user"):
        rerun(db, f"typeid prefix={prefix}", *AS_UUID)
    assert warnings == ["sortid: this schema now has two prefixes"]
    for prefix in ("order", "order_line", "user"):
        text = f"{prefix}_{V7_DIGITS}"
        assert one(db, "SELECT id_encode(%s, %s)", V7, prefix) == text
        assert one(db, "SELECT id_decode(%s)", text) == V7
        assert one(db, "SELECT id_decode(%s, %s)", text, prefix) == V7
    with pytest.raises(errors.InvalidParameterValue, match='wrong prefix; expected "order_"'):
        one(db, "SELECT id_decode(%s, 'order')", f"order_line_{V7_DIGITS}")
    with pytest.raises(errors.InvalidParameterValue, match='"team" is not a prefix'):
        one(db, "SELECT id_encode(%s, 'team')", V7)
    with pytest.raises(errors.AmbiguousFunction, match="several prefixes"):
        one(db, "SELECT id_encode(%s)", V7)


def test_a_second_prefix_never_breaks_a_default_or_a_view(db):
    install(db, "typeid prefix=order")
    db.execute('CREATE TABLE orders (id text COLLATE "C" DEFAULT next_id())')
    with pytest.raises(errors.DependentObjectsStillExist, match=r"(?s)table .*orders.*'order'"):
        rerun(db, "typeid prefix=user")
    db.execute("ALTER TABLE orders ALTER id SET DEFAULT next_id('order')")
    rerun(db, "typeid prefix=user")
    assert one(db, "INSERT INTO orders DEFAULT VALUES RETURNING id").startswith("order_")
    for call in ("id_at", "min_for_time", "max_for_time"):
        made = one(db, f"SELECT {call}('2022-02-22 19:22:22Z', 'user')")
        assert made.startswith(f"user_{V7_DIGITS[:10]}")
        assert one(db, "SELECT id_time(%s) = '2022-02-22 19:22:22Z'", made)


def test_under_accept_any_an_older_uuid_is_shown_and_has_no_time(db):
    install(db, "typeid prefix=order", *AS_UUID)
    with pytest.raises(errors.InvalidParameterValue, match="accept=any"):
        one(db, "SELECT id_time(%s)", V4)
    rerun(db, "typeid prefix=order accept=any", *AS_UUID)
    rerun(db, "typeid prefix=user", *AS_UUID)
    version_1 = UUID("c232ab00-9414-11ec-b3c8-9f6bdeced846")
    assert column(db, "SELECT id_time(unnest(%s))", [V4, version_1]) == [None, None]
    assert one(db, "SELECT id_encode(%s, 'order')", V4) == f"order_{V4_DIGITS}"
    assert one(db, "SELECT id_decode(%s, 'order')", str(V4)) == V4


def test_a_schema_shows_its_ids_in_one_form(db):
    install(db, "ulid", *AS_UUID)
    with pytest.raises(errors.DuplicateObject, match="in another form"):
        rerun(db, "ulid form=int", *AS_UUID)
    rerun(db, "ulid form=uuid")
    assert one(db, "SELECT id_encode(%s)", V7) == V7_DIGITS.upper()
