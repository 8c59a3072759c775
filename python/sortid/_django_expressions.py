"""Gives an id inside an expression its column's form, and refuses columns that cannot match.

Django asks a field only about lookups that have it on the left, so this also hooks into Django.
"""

import warnings
from functools import wraps
from typing import Any

from django.core.exceptions import FieldError
from django.db import models
from django.db.models import functions
from django.db.models.expressions import Col, ExpressionList, Ref
from django.db.models.sql import Query
from django.db.models.sql.compiler import SQLCompiler

from ._django_values import id_field_of
from ._errors import UnsupportedError

PATTERNS = (
    *("contains", "startswith", "endswith", "regex"),
    *("icontains", "istartswith", "iendswith", "iregex"),
)
_COMPARISONS = {"exact", "iexact", "in", "range", "gt", "gte", "lt", "lte", *PATTERNS}
_CHOICES = (models.Case, functions.Coalesce, functions.NullIf, functions.Greatest, functions.Least)
_TEXT_FIELDS = (models.CharField, models.TextField)
_NUMBER_FIELDS = (models.IntegerField, models.DecimalField)


def _selected(query: Query) -> list[Any]:
    found = [*query.select, *query.annotation_select.values()]
    return found if len(found) == 1 and not query.combinator else []


def _results(expression: Any) -> list[Any]:
    """The parts whose value an expression may have as its own."""
    if isinstance(expression, list | tuple):
        return list(expression)
    if isinstance(expression, Query):
        return _selected(expression)
    if isinstance(expression, models.When):
        return [expression.result]
    if isinstance(expression, (*_CHOICES, models.Subquery, ExpressionList, Ref)):
        return expression.get_source_expressions()
    return []


def _fields(expression: Any) -> list[Any]:
    """The IdFields and the columns that an expression takes its value from."""
    if isinstance(expression, Col):
        return [_target(expression.target)]
    stated = _stated_field(expression)
    if stated is not None:
        return [ids] if (ids := id_field_of(stated)) else []
    if isinstance(expression, models.Min | models.Max):
        return _fields(expression.get_source_expressions()[0])
    return [field for part in _results(expression) for field in _fields(part)]


def _stated_field(expression: Any) -> Any:
    """An output_field that was given, not inferred."""
    _, options = getattr(expression, "_constructor_args", ((), {}))
    is_stated = "output_field" in options or isinstance(expression, functions.Cast | models.Value)
    return vars(expression).get("output_field") if is_stated else None


def _target(field: Any) -> Any:
    try:
        while getattr(field, "is_relation", False):
            field = field.target_field
    except (AttributeError, FieldError):  # a relation of several columns
        return None
    return field


def _first_id_field(fields: list[Any]) -> Any:
    return next(filter(id_field_of, fields), None)


def with_stored_ids(field: Any, expression: Any) -> Any:
    """Value(id) would reach the column in the application's form. The original is not changed."""
    if type(expression) is models.Value:
        is_typed = id_field_of(_stated_field(expression))
        is_id = field.scheme.is_valid if is_typed else field._ids.should_convert
        if not is_id(expression.value):
            return expression
        return models.Value(expression.value, output_field=field)
    before = _results(expression)
    after = [with_stored_ids(field, part) for part in before]
    if all(new is old for new, old in zip(after, before, strict=True)):
        return expression
    if isinstance(expression, list | tuple):
        return after
    if isinstance(expression, Query):
        query: Any = expression.clone()
        query.annotations.update(dict.fromkeys(expression.annotation_select, after[0]))
        query._annotation_select_cache = None
        return query
    copy = expression.copy()
    if isinstance(expression, _CHOICES):
        copy.output_field = field
    is_when = isinstance(expression, models.When)
    copy.set_source_expressions([expression.condition, *after] if is_when else after)
    return copy


def _resolved_choice(choice: Any) -> Any:
    stated = _stated_field(choice)
    field = id_field_of(stated) or _first_id_field(_fields(_results(choice)))
    if field is None:
        return choice
    if stated is None or id_field_of(stated):
        return with_stored_ids(field, choice)
    # A number may be meant as it is stored.
    texts = [value for value in _values(choice) if isinstance(value, str)]
    if not field._ids.shows_ids and any(map(field._ids.is_misspelled, texts)):
        raise UnsupportedError(
            f"{type(choice).__name__} would mix an id with what {field} stores; leave out its "
            "output_field"
        )
    return choice


def _values(expression: Any) -> list[Any]:
    if isinstance(expression, models.Value):
        return [expression.value]
    return [value for part in _results(expression) for value in _values(part)]


def can_match(field: Any, other: Any, connection: Any) -> bool:
    """Whether the other column's type can hold ids in the way that an IdField's column does."""
    ids = field._ids
    if other_ids := id_field_of(other):
        return bool(ids.spelling == other_ids._ids.spelling)
    if isinstance(other, _TEXT_FIELDS):
        return not ids.is_binary
    if isinstance(other, _NUMBER_FIELDS):
        return bool(ids.spelling == "int" or ids.form == "shifted")
    if isinstance(other, models.UUIDField):  # without a native type, it has no hyphens
        return bool(ids.spelling == "uuid" and connection.features.has_native_uuid_field)
    return ids.is_binary or not isinstance(other, models.BinaryField)


def mismatch(field: Any, other: Any) -> UnsupportedError:
    return UnsupportedError(
        f"the database cannot match {field} with {other}, which stores ids in another way; "
        f"make both an IdField with column_form={field._ids.form!r}"
    )


def _check_match(field: Any, other: Any, connection: Any) -> None:
    if not can_match(field, other, connection):
        raise mismatch(field, other)
    may_hold_either = isinstance(other, _TEXT_FIELDS) or (
        isinstance(other, _NUMBER_FIELDS) and field._ids.form == "shifted"
    )
    if may_hold_either and not field._ids.shows_ids:
        message = f"{other} is compared with what {field} stores, not with its values"
        warnings.warn(message, RuntimeWarning, stacklevel=1)


def _aligned(lookup: Any, connection: Any) -> Any:
    lhs, rhs = lookup.lhs, lookup.rhs
    if isinstance(rhs, str):
        return _without_cast(lookup)
    parts = rhs if isinstance(rhs, list | tuple) else [rhs]
    if not any(hasattr(part, "as_sql") for part in parts):
        return lookup
    ours, theirs = _fields(lhs), _fields(rhs)
    field = _first_id_field(ours + theirs)
    if field is None:
        return lookup
    for other in theirs if field in ours else ours:
        _check_match(field, other, connection)
    if field._ids.shows_ids and lookup.lookup_name in ("iexact", *PATTERNS):
        return lookup  # it works on text
    copy = lookup.copy()
    copy.lhs, copy.rhs = with_stored_ids(field, lhs), with_stored_ids(field, rhs)
    return copy


def _without_cast(lookup: Any) -> Any:
    """The admin's search for `id__exact` casts the column to text."""
    if lookup.lookup_name == "exact" and isinstance(lookup.lhs, functions.Cast):
        (source,) = lookup.lhs.get_source_expressions()
        field = id_field_of(source.target) if isinstance(source, Col) else None
        if field and not field._ids.shows_ids and field.scheme.is_valid(lookup.rhs):
            return field.get_lookup("exact")(source, lookup.rhs)
    return lookup


def watch_expressions() -> None:
    compile_node = SQLCompiler.compile

    @wraps(compile_node)
    def compile_aligned(compiler: SQLCompiler, node: Any) -> Any:
        if isinstance(node, models.Lookup) and node.lookup_name in _COMPARISONS:
            node = _aligned(node, compiler.connection)
        return compile_node(compiler, node)

    SQLCompiler.compile = compile_aligned  # type: ignore[assignment, method-assign]
    for choice in _CHOICES:
        _watch_choice(choice)


def _watch_choice(choice: Any) -> None:
    own = vars(choice).get("resolve_expression")

    @wraps(choice.resolve_expression)
    def resolve_expression(self: Any, *arguments: Any, **options: Any) -> Any:
        # An inherited method is looked up each time, since a subclass may mix in another.
        resolve = own.__get__(self) if own else super(choice, self).resolve_expression
        return _resolved_choice(resolve(*arguments, **options))

    choice.resolve_expression = resolve_expression
