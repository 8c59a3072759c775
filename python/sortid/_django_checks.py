"""System checks of what a project builds on its IdFields: serializers and searches."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from inspect import getattr_static
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.exceptions import FieldDoesNotExist
from django.urls import get_resolver

from ._django_expressions import PATTERNS
from ._django_values import id_field_of
from ._forms import value_type

_NESTED = "NestedSerializer"  # what `depth` makes


def check_project(**_: object) -> list[checks.CheckMessage]:
    if getattr(settings, "ROOT_URLCONF", None):
        get_resolver().url_patterns  # noqa: B018 (it imports the views and their serializers)
    return [*_check_serializers(), *_check_searches()]


def _subclasses(module: str, name: str) -> list[Any]:
    found = [getattr(sys.modules[module], name)] if module in sys.modules else []
    for each in found:
        found.extend(child for child in each.__subclasses__() if child not in found)
    return found[1:]


def _follow(model: Any, path: list[str]) -> tuple[Any, list[str]]:
    """The last field that a path names, and the rest of the path."""
    field = None
    for index, name in enumerate(path):
        if model is None:
            return field, path[index:]
        try:
            field = model._meta.pk if name == "pk" else model._meta.get_field(name)
        except FieldDoesNotExist:
            accessors = {each.get_accessor_name(): each for each in model._meta.related_objects}
            if name not in accessors:
                return field, path[index:]
            field = accessors[name]
        model = field.related_model
    return field, []


def _check_serializers() -> Iterator[checks.CheckMessage]:
    for serializer in _subclasses("rest_framework.serializers", "ModelSerializer"):
        names = [] if serializer.__name__ == _NESTED else _names_to_report(serializer)
        if names:
            yield checks.Warning(
                f"{', '.join(names)} would not be sent as text. JavaScript rounds a 64-bit number, "
                "and JSON has no bytes.",
                hint="Inherit from sortid.rest_framework.ModelSerializer. In a field that you "
                "declare, use its IdField, which is also a relation's pk_field.",
                obj=f"{serializer.__module__}.{serializer.__qualname__}",
                id="sortid.W001",
            )


def _names_to_report(serializer: Any) -> list[str]:
    """Some need a request to list their fields, so Meta has to do. An abstract one has none."""
    plain = sys.modules["rest_framework.serializers"].ModelSerializer
    for owner in (serializer, plain):
        with suppress(Exception):
            instance = serializer.__new__(serializer)
            plain.__init__(instance)  # its own may need arguments
            instance.get_fields = partial(owner.get_fields, instance)
            return list(_unspelled_ids(instance))
    return []


def _unspelled_ids(serializer: Any) -> Iterator[str]:
    from rest_framework import serializers as rest

    as_it_is = (rest.ModelField, rest.ReadOnlyField, rest.IntegerField, rest.ChoiceField)
    for name, field in serializer.fields.items():
        item = getattr(field, "child_relation", getattr(field, "child", field))
        if field.write_only:
            continue
        if isinstance(item, rest.ModelSerializer):
            if type(item).__name__ == _NESTED:
                yield from (f"{name}.{inner}" for inner in _unspelled_ids(item))
            continue
        path = field.source_attrs
        if isinstance(item, rest.SlugRelatedField):
            path = [*path, *str(item.slug_field).split("__")]
        elif not isinstance(item, (*as_it_is, rest.PrimaryKeyRelatedField)):
            continue
        source, rest_of_path = _follow(serializer.Meta.model, path)
        ids = None if rest_of_path else id_field_of(source)
        is_text = getattr(item, "pk_field", None) or getattr(item, "coerce_to_string", False)
        if ids and value_type(ids.scheme) in (int, bytes) and not is_text:
            yield name


def _searches() -> Iterator[tuple[Any, Any]]:
    """Each admin or view, and its model."""
    for site in getattr(sys.modules.get("django.contrib.admin.sites"), "all_sites", ()):
        yield from ((admin, model) for model, admin in site._registry.items())
    for view in _subclasses("rest_framework.generics", "GenericAPIView"):
        yield view, getattr(view.queryset, "model", None)


def _check_searches() -> Iterator[checks.CheckMessage]:
    for owner, model in _searches():
        # A property may need a request.
        entries = getattr_static(owner, "search_fields", None)
        for entry in map(str, entries if isinstance(entries, list | tuple | set) else ()):
            path = entry.lstrip("^=@$").split("__")
            source, lookup = _follow(model, path)
            ids = id_field_of(source)
            if not ids or ids._ids.shows_ids or entry.startswith("="):
                continue
            if not lookup or lookup[0] in PATTERNS:
                whole = "=" + "__".join(path[: len(path) - len(lookup)])
                yield checks.Warning(
                    f"search_fields has {entry!r}, but a column of form {ids._ids.form} cannot be "
                    "searched for a part of an id.",
                    hint=f"Write {whole!r}, which asks for a whole id.",
                    obj=owner if isinstance(owner, type) else type(owner),
                    id="sortid.W003",
                )
