"""An IdField's lookups. Each finds the rows that its ids say, or tells why it cannot."""

import warnings
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.core.exceptions import EmptyResultSet
from django.db import connections, models, router
from django.db.models import functions, lookups

from ._django_expressions import PATTERNS, can_match, mismatch
from ._django_values import id_field_of, printable
from ._errors import OutOfRangeError, UnsupportedError
from ._forms import form_of

if TYPE_CHECKING:
    _Lookup = models.Lookup[Any]
else:
    _Lookup = models.Lookup


class _Exact(lookups.Exact):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        try:
            return super().as_sql(compiler, connection)
        except OutOfRangeError:  # no row can hold it
            raise EmptyResultSet from None


class _Text(_Lookup):
    """Looks at the ids' text. A column of another form can only be searched for a whole id."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        field = self.lhs.output_field
        if field._ids.shows_ids:
            return super().as_sql(compiler, connection)
        term = self.rhs.value if type(self.rhs) is models.Value else self.rhs
        is_pattern = self.lookup_name != "iexact"
        if hasattr(term, "as_sql"):
            if is_pattern:
                self._warn(field)
            return compiler.compile(_Exact(self.lhs, term))
        text = str(printable(term))
        if is_pattern and not text:
            return compiler.compile(lookups.IsNull(self.lhs, False))
        found = next(filter(field.scheme.is_valid, (text, text.lower(), text.upper())), None)
        # Not an error, because a search box gives each word to every field.
        if is_pattern and not field._ids.is_whole(found):
            self._warn(field)
        if found is None:
            raise EmptyResultSet
        return compiler.compile(_Exact(self.lhs, found))

    def _warn(self, field: Any) -> None:
        message = (
            f"{self.lookup_name} finds only a whole id in {field}, because its column has the form "
            f"{field._ids.form}; use exact, iexact or time_range"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=1)

    def process_lhs(self, compiler: Any, connection: Any, lhs: Any = None) -> Any:
        sql, parameters = super().process_lhs(compiler, connection, lhs)
        # MySQL takes its rule for case from the column, whose collation is binary.
        return f"CONVERT({sql} USING utf8mb4)" if connection.vendor == "mysql" else sql, parameters


class _TimeRange(_Lookup):
    """`id__time_range=(start, end)`: from start up to, not including, end. None leaves one open."""

    lookup_name = "time_range"
    prepare_rhs = False

    def get_prep_lookup(self) -> tuple[datetime | None, datetime | None]:
        if not isinstance(self.rhs, tuple | list) or len(self.rhs) != 2:
            raise TypeError("time_range needs (start, end): aware datetimes, or None for no limit")
        return self.rhs[0], self.rhs[1]

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        bounds = self.lhs.output_field._ids.bounds(*self.rhs)
        if bounds is None:
            raise EmptyResultSet
        limits = (lookups.GreaterThanOrEqual, bounds.low), (lookups.LessThan, bounds.high)
        conditions = [lookup(self.lhs, bound) for lookup, bound in limits if bound is not None]
        conditions = conditions + self._has_version() or [lookups.IsNull(self.lhs, False)]
        compiled = [compiler.compile(each) for each in conditions]
        sql = " AND ".join(text for text, _ in compiled)
        return f"({sql})", tuple(value for _, values in compiled for value in values)

    def _has_version(self) -> list[Any]:
        digits = self.lhs.output_field._ids.constant_digits
        return [lookups.In(self._digit(place), values) for place, values in digits]

    def _digit(self, followed_by: int) -> Any:
        ids = self.lhs.output_field._ids
        if ids.is_binary:
            place = ids.length - followed_by
            return functions.Substr(self.lhs, place, 1, output_field=models.BinaryField())
        text = functions.Cast(self.lhs, models.TextField())
        return functions.Left(functions.Right(text, followed_by + 1), 1)


def register_lookups(field_class: Any) -> None:
    built_in = models.Field.get_class_lookups()
    for name in ("iexact", *PATTERNS):
        base = built_in[name]
        lookup = type(f"_{base.__name__}", (_Text, base), {"__module__": __name__})
        globals()[lookup.__name__] = lookup  # where pickle looks, for a cached QuerySet
        field_class.register_lookup(lookup)
    field_class.register_lookup(_Exact)
    field_class.register_lookup(_TimeRange)


def generic_relations(model: Any) -> list[Any]:
    key = model._meta.pk  # a relation's target may not be loaded yet
    fields = model._meta.private_fields if key and (key.is_relation or id_field_of(key)) else []
    return [field for field in fields if hasattr(field, "object_id_field_name")]


def join_fault(relation: Any, may_connect: bool = True) -> UnsupportedError | None:
    """Why the database cannot join a GenericRelation's two columns, if it cannot."""
    key = id_field_of(relation.model._meta.pk)
    if key is None:
        return None
    other = relation.related_model._meta.get_field(relation.object_id_field_name)
    connection = connections[router.db_for_read(relation.model)]
    if isinstance(other, models.UUIDField) and connection.vendor == "mysql" and not may_connect:
        return None  # it depends on the server's version
    # A built-in field is given the model's values, which must be what the key's column holds.
    ids = key._ids
    is_as_stored = ids.shows_ids or (ids.is_binary and form_of(key.scheme) == ids.form)
    can_join = (id_field_of(other) or is_as_stored) and can_match(key, other, connection)
    return None if can_join else mismatch(key, other)


def guard_generic_joins(sender: Any, **_: object) -> None:
    for relation in generic_relations(sender):

        def restriction(*aliases: str, relation: Any = relation) -> Any:
            if fault := join_fault(relation):
                raise fault
            return type(relation).get_extra_restriction(relation, *aliases)

        # Django calls this for each join, and for nothing else.
        relation.get_extra_restriction = restriction
