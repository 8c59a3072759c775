"""What has no counterpart in UUIDField: checks, schemas, old keys and migrations."""

import random
import warnings
from datetime import datetime, timedelta, timezone
from functools import partial
from uuid import UUID

from django.contrib import admin
from django.core import checks
from django.db import connections, migrations, models
from django.db.migrations.state import ProjectState
from django.db.migrations.writer import MigrationWriter
from django.db.models import F, OuterRef, Subquery, Value
from django.db.models.functions import Cast, Coalesce
from django.test import TransactionTestCase
from django.urls import reverse
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from rest_framework import generics, serializers

import sortid
from pairs.models import MODELS, Account, Label, Legacy, Letter, Parcel, Plain, Profile, Stamp
from pairs.test_pairs import OnEachDatabase
from pairs.urls import router, serializer_for
from sortid.django import IdField

KEY = 653247040368672769
SHIFTED = MODELS["tsid", "int", "shifted"]
NUMBERS = MODELS["tsid", "int", "int"]


def reported(code):
    return {each.msg.split(" would")[0] for each in checks.run_checks() if each.id == code}


class Project(OnEachDatabase):
    def test_the_converter(self):
        Account.objects.create(pk=KEY)
        self.assertEqual(self.client.get(reverse("account", args=[KEY])).text, str(KEY))
        for absent in ("junk", KEY - 1, 2**63, 2**64):
            self.assertEqual(self.client.get(f"/accounts/{absent}").status_code, 404)

    def test_every_kind_of_relation_is_a_string_and_a_number_is_refused(self):
        account = Account.objects.create(pk=KEY, code=KEY + 2)
        key, code = str(KEY), str(KEY + 2)
        flat = serializer_for(Profile, fields=["account", "payer", "payer_id"])
        numeric = flat(data={"account": KEY, "payer": KEY + 2})
        self.assertFalse(numeric.is_valid())
        self.assertEqual([errors[0].code for errors in numeric.errors.values()], ["number"] * 2)
        spelled = flat(data={"account": key, "payer": code})
        spelled.is_valid(raise_exception=True)
        profile = spelled.save()
        self.assertEqual(spelled.data, {"account": key, "payer": code, "payer_id": code})
        nested = serializer_for(Profile, fields=["payer"], depth=1)
        self.assertEqual(nested(profile).data, {"payer": {"id": key, "code": code}})
        backwards = serializer_for(Account, fields=["pk", "paid"])
        self.assertEqual(backwards(account).data, {"pk": key, "paid": [key]})

    def test_a_plain_serializer_is_reported(self):
        self.assertEqual(reported("sortid.W001"), set())
        plain = serializers.ModelSerializer
        kept = [
            serializer_for(NUMBERS, plain),
            serializer_for(Account, plain, fields=["pk", "paid"]),
            serializer_for(Profile, plain, fields=["account", "payer", "payer_id"]),
            serializer_for(Profile, plain, fields=["payer"], depth=1),
            serializer_for(MODELS["tsid", "text", "int"], plain),
            serializer_for(Account, plain, fields=["code"]),
        ]
        kept[-1].get_fields = lambda self: self.context["request"]
        self.assertEqual(
            reported("sortid.W001"),
            {
                "id, other, parent, links",
                "pk, paid",
                "code",
                "account, payer, payer_id",
                "payer.id, payer.code",
            },
        )
        for each in kept:
            del each.Meta

    def test_a_search_for_parts_is_a_warning_at_start_up(self):
        site = admin.AdminSite()
        site.register(SHIFTED, search_fields=["id", "parent__id__exact", "=other", "name"])
        self.addCleanup(site.unregister, SHIFTED)
        site_admin = type(site.get_model_admin(SHIFTED))
        found = checks.run_checks()
        self.assertEqual([each for each in found if each.is_serious()], [])
        hints = [each.hint.split("'")[1] for each in found if each.obj is site_admin]
        self.assertEqual(hints, ["=id"])

    def test_search_fields_may_be_a_property(self):
        class View(generics.ListAPIView):
            queryset = SHIFTED.objects.all()
            search_fields = property(lambda view: view.request.GET.getlist("by"))

        self.assertNotIn(View, [each.obj for each in checks.run_checks()])

    def test_a_generic_relation_that_cannot_join_is_reported(self):
        for model in MODELS.values():
            expected = [] if model.is_legible else ["sortid.W002"]
            self.assertEqual([each.id for each in model.check()], expected, model.pair)

    def test_a_generic_relation_joins_through_an_id_field(self):
        for _ in self.aliases():
            label = Label.objects.create(subject=Parcel.objects.create())
            self.assertEqual(Parcel.objects.get(labels__id=label.id), label.subject)

    def test_columns_of_different_forms_are_not_compared(self):
        with self.assertRaisesRegex(sortid.UnsupportedError, "column_form='shifted'"):
            SHIFTED.objects.filter(pk__in=NUMBERS.objects.values("pk")).count()

    def test_a_plain_field_with_stored_values_matches_and_warns(self):
        for field, pair, stored in [
            ("text", ("ulid", "text", "uuid"), "01563e3a-b5d3-d676-4c61-efb99302bd5b"),
            ("text", ("tsid", "text", "int"), str(KEY)),
            ("int", ("tsid", "int", "shifted"), KEY - 2**63),
        ]:
            rows, plain = MODELS[pair].objects, Plain.objects
            rows.bulk_create([rows.model(pk=Value(stored)), rows.model()])
            plain.create(**{field: stored})
            for query in [
                plain.filter(**{f"{field}__in": rows.values("pk")}),
                rows.filter(pk__in=plain.values(field)),
            ]:
                with self.subTest(pair=pair), self.assertWarnsRegex(RuntimeWarning, "stores"):
                    self.assertEqual(query.count(), 1)
            plain.all().delete()

    def test_a_number_that_is_a_stored_id_of_today_stays_as_it_is(self):
        row = Legacy.objects.create()
        Legacy.objects.create(pk=7)
        with self.assertWarnsRegex(RuntimeWarning, "shifted"):
            self.assertEqual(Legacy.objects.get(pk=Value(row.pk - 2**63)), row)
        typed = Value(2**62, output_field=Legacy._meta.pk)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            Legacy.objects.create(pk=typed)
            for key in (Value(row.pk), Value(7), typed):
                self.assertEqual(Legacy.objects.get(pk=key).pk, key.value)

    def test_a_function_keeps_what_is_mixed_into_it(self):
        class Constant(models.Func):
            def resolve_expression(self, *arguments, **options):
                return Value(5).resolve_expression(*arguments, **options)

        class Mixed(Coalesce, Constant):
            pass

        Plain.objects.create(int=1)
        self.assertEqual(Plain.objects.annotate(n=Mixed("int", "int")).get().n, 5)

    def test_a_plain_field_finds_ids_or_is_refused(self):
        for alias in self.aliases():
            native = connections[alias].features.has_native_uuid_field
            for field, pair, finds in [
                ("text", ("ulid", "text", "text"), True),
                ("text", ("ulid", "text", "bytes"), False),
                ("int", ("tsid", "int", "signed"), True),
                ("int", ("tsid", "int", "text"), False),
                ("uuid", ("uuid7", "uuid", "uuid"), native),
                ("uuid", ("ulid", "uuid", "text"), None),
                ("bytes", ("ulid", "bytes", "bytes"), True),
                ("bytes", ("ulid", "bytes", "uuid"), False),
            ]:
                rows, plain = MODELS[pair].objects, Plain.objects
                # MariaDB's uuid type refuses some random bits, but never these.
                row = rows.create(pk=rows.model._meta.pk.scheme.min_for_time(unix_ms=17 * 10**11))
                rows.create(parent=row)
                plain.create(**{field: row.pk})
                key = Subquery(rows.filter(pk=row.pk).values("pk"))
                for query in [
                    plain.filter(**{f"{field}__in": rows.values("pk")}),
                    plain.filter(**{field: key}),
                    plain.alias(key=key).filter(**{f"{field}__range": (F("key"), F("key"))}),
                    plain.filter(pk__in=plain.filter(**{field: key}).filter(pk=OuterRef("pk"))),
                    rows.filter(pk__in=plain.values(field)),
                    rows.filter(parent__in=plain.values(field)),
                ]:
                    with self.subTest(database=alias, field=field, pair=pair):
                        if finds:
                            self.assertEqual(query.count(), 1)
                        else:
                            with self.assertRaisesRegex(sortid.UnsupportedError, "column_form"):
                                query.count()
                plain.all().delete()

    def test_a_plain_field_may_hold_what_the_column_stores(self):
        for _ in self.aliases():
            numbers, texts = MODELS["tsid", "text", "int"], MODELS["ulid", "uuid", "text"]
            ulid = sortid.ulid()
            Plain.objects.create(int=KEY, text=ulid)
            numbers.objects.create(pk=sortid.scheme("tsid form=int").parse(KEY))
            SHIFTED.objects.create(pk=KEY + 2**63)
            texts.objects.create(pk=sortid.ulid.parse(ulid))
            stored = SHIFTED.objects.values(stored=Cast("pk", models.BigIntegerField()))
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                for keys in (numbers.objects.values("pk"), stored):
                    self.assertEqual(Plain.objects.filter(int__in=keys).count(), 1)
            with self.assertWarnsRegex(RuntimeWarning, "stores"):
                found = Plain.objects.filter(text__in=texts.objects.values("pk")).count()
            self.assertEqual(found, 1)

    def test_a_generic_relation_joins_through_bytes(self):
        letter = Letter.objects.create()
        stamp = Stamp.objects.create(subject=letter)
        self.assertEqual(Letter.objects.get(stamps__id=stamp.id), letter)

    def test_an_aggregate_of_ids_is_an_id(self):
        for _ in self.aliases():
            for pair in [("ulid", "text", "text"), ("tsid", "text", "shifted")]:
                rows = MODELS[pair].objects
                last = [rows.create().pk for _ in range(2)][1]
                self.assertEqual(rows.aggregate(last=models.Max("pk")), {"last": last})

    def test_an_id_may_stand_beside_other_text(self):
        for _ in self.aliases():
            rows = MODELS["ulid", "text", "text"].objects
            row = rows.create(name="a")
            for default in (Value(""), "name"):
                chosen = models.Case(models.When(name="a", then=Value(row.pk)), default=default)
                self.assertEqual(rows.get(pk=chosen), row)

    def test_an_id_is_not_mixed_with_stored_text(self):
        first = Coalesce("id", Value(sortid.ulid()), output_field=models.CharField())
        with self.assertRaisesRegex(sortid.UnsupportedError, "output_field"):
            list(Parcel.objects.annotate(first=first))

    def test_the_schema_is_clean_and_says_string(self):
        name = NUMBERS._meta.model_name
        patterns = [url for url in router.urls if url.name.startswith(f"{name}-")]
        schema = SchemaGenerator(patterns=patterns).get_schema(public=True)
        self.assertFalse(GENERATOR_STATS)
        fields = schema["components"]["schemas"][NUMBERS.__name__]["properties"]
        parameters = [
            each for path in schema["paths"].values() for each in path["get"]["parameters"]
        ]
        types = [fields["id"], fields["other"], fields["parent"], fields["links"]["items"]]
        types += [each["schema"] for each in parameters if each["name"] in ("id", "parent")]
        self.assertEqual([each["type"] for each in types], ["string"] * 7)

    def test_old_random_keys_are_read_and_lie_in_no_time_range(self):
        draw = random.Random(1)
        old = [UUID(int=draw.getrandbits(128), version=4) for _ in range(100)]
        old[:12] = (UUID(f"{n}19108f7-52d1-7320-{n}bac-f847db4148a8") for n in "01234567cdef")
        now = datetime.now(timezone.utc)
        for _ in self.aliases():
            for model in (model for pair, model in MODELS.items() if "accept=any" in pair[0]):
                rows = model.objects
                rows.bulk_create(model(pk=str(key), name=key.hex[:8]) for key in old)
                new = rows.bulk_create(model() for _ in range(20))
                self.assertEqual(len(rows.all()), 120)
                for key in (str(old[17]), old[17], Value(old[17])):
                    self.assertEqual(rows.get(pk=key).name, old[17].hex[:8])
                for start, expected in [(None, new), (now + timedelta(days=1), [])]:
                    self.assertCountEqual(rows.filter(id__time_range=(start, None)), expected)

    def test_a_time_range_of_uuid6_leaves_out_other_versions(self):
        model, day = MODELS["uuid6", "text", "bytes"], datetime(2025, 3, 1, tzinfo=timezone.utc)
        keys = [sortid.uuid6.min_for_time(day), *sortid.uuid6.many(300, day)]
        others = [UUID(int=keys[0].int ^ bits << 76).bytes for bits in range(1, 16)]
        for _ in self.aliases():
            rows = model.objects
            rows.bulk_create(model(pk=key) for key in [*map(str, keys), *map(Value, others)])
            self.assertEqual(rows.count(), 316)
            self.assertEqual(rows.filter(id__time_range=(None, None)).count(), 301)

    def test_a_scheme_is_a_default_in_a_migration(self):
        source, imports = MigrationWriter.serialize(models.UUIDField(default=sortid.uuid7))
        self.assertIn("import sortid", imports)
        self.assertEqual(eval(source).get_default().version, 7)
        with self.assertRaisesRegex(sortid.SpecError, "IdField"):
            MigrationWriter.serialize(sortid.scheme("snowflake worker=1"))


def migrate(state, app, alias, *operations):
    migration = migrations.Migration("step", app)
    migration.operations = operations
    with connections[alias].schema_editor() as editor:
        migration.apply(state, editor)


class Migrations(TransactionTestCase):
    databases = "__all__"
    available_apps = ["rest_framework"]  # one without tables, so that nothing is flushed

    def test_a_relation_of_two_columns_is_left_to_django(self):
        columns = [("id", models.IntegerField(primary_key=True)), ("part", models.IntegerField())]
        names = ["id", "part"]
        twin = models.ForeignObject("later.Pair", models.CASCADE, names, names, null=True)
        operations = (
            migrations.CreateModel("Pair", columns),
            migrations.AddField("Pair", "twin", twin),
        )
        migrate(ProjectState(), "later", "default", *operations)
        self.assertIn("later_pair", connections["default"].introspection.table_names())

    def test_a_key_is_added_to_a_table_of_one_row(self):
        state = ProjectState()

        def apply(*operations):
            migrate(state, "later", "default", *operations)
            return state.apps.get_model("later.Single").objects

        columns = [("id", models.AutoField(primary_key=True)), ("n", models.IntegerField())]
        apply(migrations.CreateModel("Single", columns)).create(n=1)
        rows = apply(
            migrations.RemoveField("Single", "id"),
            migrations.AddField("Single", "key", IdField("ulid", primary_key=True)),
        )
        self.assertTrue(sortid.ulid.is_valid(rows.values_list("key", flat=True).get()))

    def test_each_existing_row_gets_its_own_id(self):
        def token(**options):
            return IdField("ulid", column_form="uuid", **options)

        for alias in connections:
            state = ProjectState()

            def apply(*operations, alias=alias, state=state):
                migrate(state, "later", alias, *operations)
                return state.apps.get_model("later.Row").objects.using(alias)

            rows = apply(
                migrations.CreateModel("Row", [("id", models.IntegerField(primary_key=True))])
            )
            rows.bulk_create(rows.model(id=number) for number in range(510))
            rows = apply(
                migrations.AddField("Row", "a", token(generate=True, unique=True)),
                migrations.AddField("Row", "b", token(null=True)),
                migrations.AlterField("Row", "b", token(generate=True)),
            )
            for name in "ab":
                ids = list(rows.order_by("pk").values_list(name, flat=True))
                self.assertEqual((len(ids), ids), (510, sorted(set(ids))))
            with connections[alias].cursor() as cursor:
                found = connections[alias].introspection.get_constraints(cursor, "later_row")
            self.assertIn(["a"], [each["columns"] for each in found.values() if each["unique"]])
            with self.assertRaisesRegex(sortid.UnsupportedError, "later migration"):
                apply(migrations.AddField("Row", "c", token(primary_key=True)))

    def test_a_table_of_a_uuid_field_keeps_its_rows_and_relations(self):
        key, other = UUID("9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"), UUID(int=7)
        columns = [
            ("id", models.UUIDField(primary_key=True)),
            ("boss", models.ForeignKey("moved.Member", models.CASCADE, null=True)),
            ("code", models.UUIDField(null=True, unique=True)),
            ("token", models.UUIDField(null=True)),
            ("friends", models.ManyToManyField("moved.Member")),
        ]
        owner = models.OneToOneField("moved.Member", models.CASCADE, primary_key=True)
        use = [("id", models.IntegerField(primary_key=True))]
        use.append(("card", models.ForeignKey("moved.Card", models.CASCADE)))
        typeid = partial(IdField, "typeid prefix=member accept=any", primary_key=True)
        for alias in OnEachDatabase.aliases(self):
            state = ProjectState()

            def apply(*operations, alias=alias, state=state):
                migrate(state, "moved", alias, *operations)
                names = ("Member", "Card", "Use")
                return [state.apps.get_model("moved", name).objects.using(alias) for name in names]

            members, cards, uses = apply(
                migrations.CreateModel("Member", [(n, each.clone()) for n, each in columns]),
                migrations.CreateModel("Card", [("owner", owner.clone())]),
                migrations.CreateModel("Use", [(n, each.clone()) for n, each in use]),
            )
            members.create(id=key, code=other).friends.add(members.create(id=other, boss_id=key))
            uses.create(id=1, card=cards.create(owner_id=key))
            with self.assertRaisesRegex(sortid.UnsupportedError, "column_form='uuid'"):
                apply(migrations.AlterField("Member", "id", typeid()), state=state.clone())
            code = typeid(column_form="uuid", primary_key=False, generate=True, unique=True)
            members, *_ = apply(
                migrations.AlterField("Member", "code", code),
                migrations.AlterField("Member", "token", IdField("ulid", generate=True)),
            )
            self.assertEqual(members.get(code=other), members.get(pk=key))
            for name in ("code", "token"):
                self.assertEqual(len({getattr(each, name) for each in members.all()}), 2)
            for field in (typeid(column_form="uuid"), models.UUIDField(primary_key=True)):
                members, cards, uses = apply(migrations.AlterField("Member", "id", field))
                members.get(pk=key).save()
                self.assertEqual(members.count(), 2)
                self.assertEqual(members.get(boss=key), members.get(pk=other))
                self.assertEqual(members.get(friends=other), members.get(pk=key))
                self.assertEqual(uses.get(card__owner__friends=other), uses.get(card=key))
