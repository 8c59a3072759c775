import sys
from datetime import datetime, timezone

import django
import pytest
from columns import CASES, DATABASES, DAYS, REFUSED, TYPE_QUERY, expected_type, ids_by_day
from django.core import serializers
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connections, models, transaction
from django.test.utils import isolate_apps
from support import DRUUID, ULID, run_python

import sortid
from sortid.django import IdField

EVERY_CASE = pytest.mark.parametrize("number", range(len(CASES)), ids=[str(c[:2]) for c in CASES])


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "shop_migrations").mkdir()
    (folder / "shop_migrations/__init__.py").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("DJANGO_SETTINGS_MODULE", "shop.settings")
        django.setup()
        call_command("makemigrations", "shop", verbosity=0)
        for database in DATABASES:
            call_command("migrate", database=database, verbosity=0, skip_checks=False)
        from shop import models

        yield models
        connections.close_all()


@pytest.fixture(params=DATABASES)
def database(request, shop):
    with transaction.atomic(request.param):
        yield request.param
        transaction.set_rollback(True, request.param)


def query(database, sql):
    with connections[database].cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())


def keys(rows):
    return list(rows.order_by("pk").values_list("pk", flat=True))


def test_a_host_with_another_worker_sees_no_new_migration(shop):
    printed = run_python(
        """
        import django.core.management
        django.core.management.execute_from_command_line(["", "makemigrations", "--check"])
        """,
        PYTHONPATH=":".join(sys.path),
        SHOP_WORKER="9",
    )
    assert "No changes detected" in printed


def test_a_migration_makes_only_ids_that_need_no_worker(shop):
    assert not shop.Order._meta.pk.clone().has_default()
    assert sortid.ulid.is_valid(shop.Tag._meta.pk.clone().get_default())


@EVERY_CASE
@pytest.mark.parametrize("server", DATABASES[1:])
def test_column_type_and_collation(shop, server, number):
    for column in ("id", "parent_id"):
        found = query(server, TYPE_QUERY.format(f"shop_row{number}", column))
        assert found == [expected_type(CASES[number], server)]


@EVERY_CASE
def test_bulk_create_makes_ids_that_come_back_in_order(shop, database, number):
    model = shop.ROWS[number]
    rows = model.objects.using(database)
    made = [rows.create(), *rows.bulk_create(model() for _ in range(200))]
    assert keys(rows) == [row.pk for row in made]
    assert rows.get(pk=str(model._meta.pk.scheme.parse(made[5].pk))) == made[5]
    assert keys(rows.filter(pk__gt=made[-3].pk)) == [row.pk for row in made[-2:]]
    assert set(rows.in_bulk([made[1].pk, made[2].pk])) == {made[1].pk, made[2].pk}


@EVERY_CASE
def test_relations_updates_and_fixtures(shop, database, number):
    rows = shop.ROWS[number].objects.using(database)
    parent = rows.create()
    child = rows.create(parent=parent)
    child.other = parent.pk
    rows.bulk_update([child], ["other", "parent"])
    read = rows.select_related("parent").get(parent=parent, other=parent.pk)
    assert (read.pk, read.parent_id, read.parent.pk) == (child.pk, parent.pk, parent.pk)
    assert list(rows.prefetch_related("children").get(pk=parent.pk).children.all()) == [child]
    (loaded,) = serializers.deserialize("json", serializers.serialize("json", [read]))
    assert (loaded.object.pk, loaded.object.other) == (child.pk, parent.pk)


@EVERY_CASE
def test_time_range_is_half_open(shop, database, number):
    model = shop.ROWS[number]
    rows = model.objects.using(database)
    days = ids_by_day(model._meta.pk.scheme)
    rows.bulk_create(model(pk=id) for day in reversed(days) for id in day)
    early, late = (datetime(year, 1, 1, tzinfo=timezone.utc) for year in (1900, 9999))
    everything = [id for day in days for id in day]
    for period, expected in [
        ((DAYS[1], DAYS[3]), days[1] + days[2]),
        ((None, DAYS[1]), days[0]),
        ((DAYS[3], None), days[3]),
        ((None, None), everything),
        ((early, late), everything),
        ((late, None), []),
        ((None, early), []),
    ]:
        assert keys(rows.filter(pk__time_range=period)) == expected
    assert keys(rows.exclude(id__time_range=(DAYS[1], DAYS[3]))) == days[0] + days[3]


def test_time_range_uses_the_primary_key(shop):
    rows = shop.ROWS[0].objects.using("postgresql").filter(id__time_range=DAYS[:2])
    assert "shop_row0_pkey" in rows.explain()


def test_the_column_holds_the_shifted_value(shop, database):
    shop.ROWS[0].objects.using(database).create(pk=DRUUID)
    assert query(database, "SELECT id FROM shop_row0") == [(DRUUID - 2**63,)]
    assert shop.ROWS[0].objects.using(database).aggregate(top=models.Max("id")) == {"top": DRUUID}


def test_many_to_many_is_prefetched(shop, database):
    order, tag = (
        shop.Order.objects.using(database).create(),
        shop.Tag.objects.using(database).create(),
    )
    order.tags.add(tag)
    assert list(shop.Order.objects.using(database).prefetch_related("tags")[0].tags.all()) == [tag]
    tags = shop.Tag.objects.using(database).prefetch_related("order_set")
    assert list(tags[0].order_set.all()) == [order]
    assert (len(order.token), sortid.snowflake.parse(order.pk).fields["worker"]) == (21, 1)


@pytest.mark.parametrize(
    ("spec", "column_form"),
    [("druuid", "shifted"), ("ulid form=guid", "bytes"), ("ulid form=base57", "base62")],
)
def test_many_to_many_on_forms_that_look_alike_fails_the_system_check(shop, spec, column_form):
    with isolate_apps("shop"):

        class Person(models.Model):
            id = IdField(spec, column_form=column_form, primary_key=True)
            friends = models.ManyToManyField("self")

            class Meta:
                app_label = "shop"

        assert [error.id for error in Person.check()] == ["sortid.E001"]


def test_bad_values_never_reach_the_database(shop):
    with pytest.raises(ValidationError, match="26"):
        IdField("ulid").clean("nonsense", None)
    assert IdField("ulid").clean(ULID.lower(), None) == ULID
    with pytest.raises(sortid.InvalidIdError):
        shop.Tag.objects.filter(pk="nonsense")
    with pytest.raises(sortid.OutOfRangeError, match="shifted"):
        shop.ROWS[2].objects.using("sqlite").create(pk=2**63)
    with pytest.raises(TypeError, match="start, end"):
        shop.Tag.objects.filter(pk__time_range=DAYS[0])
    with pytest.raises(sortid.UnsupportedError):
        shop.Order.objects.using("sqlite").filter(token__time_range=DAYS[:2]).count()


@pytest.mark.parametrize(("spec", "column_form", "remedy"), REFUSED)
def test_a_column_that_would_not_do_is_refused(spec, column_form, remedy):
    with pytest.raises(sortid.SpecError, match=remedy):
        IdField(spec, column_form=column_form)


def test_a_worker_in_the_top_bit_gets_a_warning():
    with pytest.warns(UserWarning, match="top bit is set; column_form='shifted'"):
        IdField("snowflake layout=worker:10,timestamp:42,sequence:12")


def test_a_prefix_is_never_dropped_on_the_way_to_a_column():
    suffix, uuid = "01h455vb4pex5vsknk084sn02q", "01890a5d-ac96-774b-bcce-b302099a8057"
    field = IdField("typeid", column_form="uuid")
    assert field.get_db_prep_save(suffix, connections["sqlite"]) == uuid
    with pytest.raises(sortid.InvalidIdError, match="prefix=user"):
        field.get_db_prep_save(f"user_{suffix}", connections["sqlite"])


def test_an_overflow_that_is_near_gives_a_warning():
    with pytest.warns(UserWarning, match="overflows a signed BIGINT on"):
        IdField(f"druuid epoch={datetime.now().year - 30}-01-01")
