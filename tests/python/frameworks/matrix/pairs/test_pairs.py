"""Each observation is made of Django's UUIDField, and must come out the same for every pair."""

import json
import os
import pickle
import re
import warnings
from types import SimpleNamespace

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import connections, transaction
from django.db.models import Case, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.test import TestCase
from rest_framework.filters import SearchFilter
from settings import Router

import sortid
from pairs.models import MODELS, Note, Reference

# Pages are slow to render, so only scripts/test-portability asks for those of every pair.
PAGE_STEP = int(os.environ.get("MATRIX_PAGE_STEP", 4))


def names(rows):
    return "".join(sorted(row.name for row in rows))


def text(row):
    key = row._meta.pk
    return str(key.scheme.parse(row.pk) if row.pair else row.pk)


class OnEachDatabase(TestCase):
    databases = "__all__"

    def aliases(self):
        self.addCleanup(setattr, Router, "alias", "default")
        for Router.alias in connections:
            yield Router.alias


class Pairs(OnEachDatabase):
    def observe(self, observation, model):
        with transaction.atomic(Router.alias):
            a = model.objects.create(name="a")
            b = model.objects.create(name="b", parent=a, other=a.pk)
            c = model.objects.create(name="c")
            seen = observation(model, a, b, c)
            transaction.set_rollback(True, Router.alias)
        return seen

    def compare(self, observation, expected, refused=lambda model: False, only=None, step=1):
        for alias in self.aliases():
            if only in (None, alias):
                self.assertEqual(self.observe(observation, Reference), expected)
                for model in list(MODELS.values())[::step]:
                    with self.subTest(database=alias, pair=model.pair):
                        if refused(model):
                            with self.assertRaises(sortid.UnsupportedError):
                                self.observe(observation, model)
                        else:
                            self.assertEqual(self.observe(observation, model), expected)

    def test_lookups(self):
        def observation(model, a, b, c):
            rows = model.objects
            with self.assertRaises(ValidationError):
                rows.filter(pk="not an id")
            parents = rows.filter(pk=OuterRef("other")).values("pk")
            conditions = [
                {"pk": text(b)},
                {"pk": Value(b.pk)},
                {"pk__iexact": text(b).swapcase()},
                {"pk__iexact": "not an id, Zoë"},
                {"pk__in": [a.pk, text(c)]},
                {"pk__in": rows.values("other")},
                {"pk__gt": a.pk, "pk__lte": text(b)},
                {"pk__range": (b.pk, c.pk)},
                {"other": F("parent")},
                {"other": Subquery(parents)},
                {"other__isnull": True},
                {"parent": text(a)},
                {"parent__id__iexact": text(a)},
                {"children__in": [b]},
                {"pk": Coalesce("other", Value(c.pk, output_field=model._meta.pk))},
            ]
            seen = [names(rows.filter(**condition)) for condition in conditions]
            rows.filter(pk=a.pk).update(other=Value(c.pk))
            return [*seen, names(rows.filter(other=c.pk))]

        self.compare(observation, [*"bbb", "", "ac", *"ab", "bc", *"bb", "ac", *"bbaca"])

    def test_an_id_inside_an_expression(self):
        def observation(model, a, b, c):
            rows, only_b = model.objects, Case(When(name="b", then=Value(b.pk)))
            first = Coalesce("other", Value(c.pk))
            mixed = Case(When(name="a", then=Value(c.pk)), default="other")
            found = [
                rows.filter(pk=first),
                rows.filter(pk=only_b),
                rows.filter(pk__in=[only_b, Value(c.pk)]),
                rows.filter(pk__in=rows.annotate(chosen=only_b).values("chosen")),
                rows.filter(parent=Coalesce(Value(None), Value(a.pk))),
                rows.alias(chosen=only_b).filter(chosen=F("pk")),
                rows.alias(chosen=mixed).filter(chosen=c.pk),
                rows.alias(chosen=NullIf("pk", Value(a.pk))).filter(chosen=None),
            ]
            seen = [*map(names, found), rows.annotate(chosen=first).get(name="a").chosen == c.pk]
            rows.update(other=only_b, parent=only_b)
            return [*seen, names(rows.filter(other=b.pk, parent=b))]

        self.compare(observation, ["c", "b", "bc", *"bbbaa", True, "b"])

    def test_a_query_is_pickled(self):
        def observation(model, a, b, c):
            found = model.objects.filter(pk__in=[a.pk, b.pk], pk__gt=a.pk, pk__iexact=text(b))
            return names(pickle.loads(pickle.dumps(found)).all())

        self.compare(observation, "b", only="default")

    def test_a_search_finds_a_whole_id_or_another_field(self):
        def observation(model, a, b, c):
            rows, seen = model.objects.all(), set()
            rows.filter(name="c").update(name="Zoë")
            for entry in ["id", "^id", "=id", *(["id__exact"] if model.pair else [])]:
                options = admin.ModelAdmin(model, admin.site)
                options.search_fields = [entry, "name"]
                for term, name in ((text(b), "b"), ("Zoë", "Zoë")):
                    request = SimpleNamespace(query_params={"search": term})
                    seen.add(names(options.get_search_results(None, rows, term)[0]) == name)
                    if entry != "id__exact":  # REST framework would take the term for an id
                        found = SearchFilter().filter_queryset(request, rows, options)
                        seen.add(names(found) == name)
            return seen

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* only a whole id")
            self.compare(observation, {True})

    def test_a_part_of_an_id(self):
        def observation(model, a, b, c):
            parts = {
                "contains": text(b)[1:],
                "icontains": text(b)[1:].swapcase(),
                "endswith": text(b)[1:],
                "iendswith": text(b)[1:].swapcase(),
                "startswith": text(b)[:-1],
                "istartswith": text(b)[:-1].swapcase(),
                "regex": text(b)[-8:] + "$",
                "iregex": text(b)[-8:].swapcase() + "$",
            }
            with warnings.catch_warnings(record=True) as said:
                warnings.simplefilter("always")
                found = [b in model.objects.filter(**{f"id__{n}": p}) for n, p in parts.items()]
            warned = sum("only a whole id" in str(each.message) for each in said)
            return (sum(found), warned) == ((8, 0) if model.is_legible else (0, 8))

        self.compare(observation, True)

    def test_a_whole_id_as_a_pattern(self):
        def observation(model, a, b, c):
            terms = text(b), Value(text(b))
            return [names(model.objects.filter(id__icontains=term)) for term in terms]

        self.compare(observation, ["b", "b"])

    def test_relations(self):
        def observation(model, a, b, c):
            if hasattr(model, "links"):
                a.links.add(b, text(c))
                self.assertEqual(
                    names(model.objects.prefetch_related("links").get(name="a").links.all()), "bc"
                )
            note = Note.objects.create(subject=b)
            first, second = model.objects.prefetch_related("children", "notes").order_by("pk")[:2]
            seen = [
                names(first.children.all()),
                list(second.notes.all()) == list(b.notes.all()) == [note],
                Note.objects.get().subject.name,
                Note.objects.prefetch_related("subject").get().subject.name,
                pickle.loads(pickle.dumps(second)).parent.name,
            ]
            a.delete()
            return [*seen, names(model.objects.all()), Note.objects.count()]

        self.compare(observation, ["b", True, "b", "b", "a", "c", 0])

    def test_a_generic_join(self):
        def observation(model, a, b, c):
            note = Note.objects.create(subject=b)
            if model is Reference and Router.alias == "default":  # its column has no hyphens
                Note.objects.update(object_id=b.pk.hex)
            return names(model.objects.filter(notes__id=note.id))

        self.compare(observation, "b", refused=lambda model: not model.is_legible)

    def test_fixtures(self):
        def observation(model, a, b, c):
            links = [c.pk] if hasattr(model, "links") else []
            if links:
                b.links.set(links)
            seen = []
            for kind in ("json", "jsonl", "xml", "yaml"):
                dump = serializers.serialize(kind, model.objects.filter(name="b"))
                (loaded,) = serializers.deserialize(kind, dump)
                row = loaded.object
                found = row.pk, row.other, row.parent_id, loaded.m2m_data.get("links", [])
                seen.append(found == (b.pk, a.pk, a.pk, links))
            return seen

        self.compare(observation, [True] * 4, only="default")

    def test_forms(self):
        def observation(model, a, b, c):
            form = forms.modelform_factory(model, fields=["other", "parent"])
            shown = str(form(instance=model.objects.get(name="b")))
            same = form({"other": f" {text(a)} ", "parent": text(a)}, instance=b)
            return [
                shown.count(f'value="{text(a)}"'),
                same.is_valid() and same.cleaned_data == {"other": a.pk, "parent": a},
                same.changed_data,
                sorted(form({"other": "not an id", "parent": "not an id"}).errors),
                form({"other": ""}).save().other,
            ]

        self.compare(observation, [2, True, [], ["other", "parent"], None], only="default")

    def test_the_admin(self):
        def observation(model, a, b, c):
            base = f"/admin/pairs/{model._meta.model_name}/"
            page = self.client.get(base, {"q": text(a)})
            (link,) = re.findall(rf'href="({base}[^/"]+/)change/', page.text)
            change = self.client.get(f"{link}change/")
            edit = {"name": "z", "other": text(c), "children-0-other": text(c)}
            edit |= {"children-TOTAL_FORMS": 1, "children-INITIAL_FORMS": 1}
            edit |= dict(
                re.findall(r'name="(children-0-(?:id|parent))" value="(.*?)"', change.text)
            )
            self.client.post(f"{link}change/", edit)
            (box,) = re.findall(r'name="_selected_action" value="(.*?)"', page.text)
            seen = [
                names(model.objects.filter(other=c.pk)),
                self.client.get(f"{base}not-an-id/change/").status_code,
            ]
            self.client.post(
                base, {"action": "delete_selected", "_selected_action": box, "post": 1}
            )
            return [*seen, names(model.objects.all())]

        self.client.force_login(User.objects.create_superuser("admin"))
        self.compare(observation, ["bz", 302, "c"], only="default", step=PAGE_STEP)

    def test_rest_framework_and_django_filter(self):
        def observation(model, a, b, c):
            base = f"/{model._meta.model_name}/"

            def listed(**query):
                answer = self.client.get(base, query)
                rows = answer.json()
                return "".join(row["name"] for row in rows) if answer.status_code == 200 else 400

            def post(body):
                return self.client.post(base, json.dumps(body), "application/json")

            sent = {"other": text(c), "parent": text(a)}
            sent |= {"links": [text(b)]} if hasattr(model, "links") else {}
            return [
                self.client.get(f"{base}{text(b)}/").json()["id"] == text(b),
                self.client.get(f"{base}not-an-id/").status_code,
                listed(id__in=f"{text(a)},{text(c)}", id__gt=text(a)),
                listed(id=text(b), parent=text(a), other__isnull=False),
                listed(id="not an id"),
                post(sent).json().items() >= sent.items(),
                sorted(post({"other": "not an id", "parent": "not an id"}).json()),
            ]

        expected = [True, 404, "c", "b", 400, True, ["other", "parent"]]
        self.compare(observation, expected, only="default", step=PAGE_STEP)
