"""An IdField's lookups. Each finds the rows that its ids say, or raises."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.core.exceptions import EmptyResultSet
from django.db import connections, models, router
from django.db.models import functions, lookups
from django.db.models.expressions import Col
from django.db.models.sql import Query

from ._django_values import id_field_of, printable
from ._errors import OutOfRangeError, UnsupportedError

if TYPE_CHECKING:
    _Lookup = models.Lookup[Any]
else:
    _Lookup = models.Lookup

PATTERNS = (
    *("contains", "startswith", "endswith", "regex"),
    *("icontains", "istartswith", "iendswith", "iregex"),
)


def without_wrapper(field: Any, value: Any) -> Any:
    """Value(id) would reach the column in the application's form."""
    is_wrapped_id = type(value) is models.Value and field.scheme.is_valid(value.value)
    return value.value if is_wrapped_id else value


def _can_compare(field: Any, other: Any) -> bool:
    if other_ids := id_field_of(other):
        return bool(field._ids.spelling == other_ids._ids.spelling)
    return field._ids.shows_ids or not isinstance(other, models.CharField | models.TextField)


def _mismatch(field: Any, other: Any) -> UnsupportedError:
    return UnsupportedError(
        f"the database cannot match {field} with {other}, which stores ids in another way; "
        f"make both an IdField with column_form={field._ids.form!r}"
    )


class _Comparison(_Lookup):
    def get_prep_lookup(self) -> Any:
        field = self.lhs.output_field
        if isinstance(self.rhs, list | tuple) and self.lookup_name in ("in", "range"):
            self.rhs = [without_wrapper(field, each) for each in self.rhs]
        else:
            self.rhs = without_wrapper(field, self.rhs)
        return super().get_prep_lookup()

    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        other = self.rhs.query if isinstance(self.rhs, models.Subquery) else self.rhs
        if isinstance(other, Query) and len(other.select) == 1:
            other = other.select[0]
        if isinstance(other, Col) and not _can_compare(self.lhs.output_field, other.target):
            raise _mismatch(self.lhs.output_field, other.target)
        return super().process_rhs(compiler, connection)


class _Exact(_Comparison, lookups.Exact):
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
        term = without_wrapper(field, self.rhs)
        if self.lookup_name == "iexact" and hasattr(term, "as_sql"):
            return compiler.compile(_Exact(self.lhs, term))
        text = str(printable(term))
        whole = next(filter(field.scheme.is_valid, (text, text.lower(), text.upper())), None)
        if self.lookup_name == "iexact" and whole is None:
            raise EmptyResultSet
        may_be_a_part = field._ids.prints_numbers or self.lookup_name in ("regex", "iregex")
        if self.lookup_name != "iexact" and (whole is None or may_be_a_part):
            raise UnsupportedError(
                f"{self.lookup_name} cannot search {field} for a part of an id, because its "
                f"column has the form {field._ids.form}; use exact, iexact or time_range"
            )
        return compiler.compile(_Exact(self.lhs, whole))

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
        conditions = conditions + self._version_7() or [lookups.IsNull(self.lhs, False)]
        compiled = [compiler.compile(each) for each in conditions]
        sql = " AND ".join(text for text, _ in compiled)
        return f"({sql})", tuple(value for _, values in compiled for value in values)

    def _version_7(self) -> list[Any]:
        ids = self.lhs.output_field._ids
        if not ids.needs_version_7:
            return []
        if ids.spelling == "bytes":
            byte = functions.Substr(self.lhs, 7, 1, output_field=models.BinaryField())
            return [lookups.GreaterThanOrEqual(byte, b"\x70"), lookups.LessThan(byte, b"\x80")]
        text = functions.Cast(self.lhs, models.TextField())
        if ids.spelling == "uuid":
            return [lookups.Exact(functions.Substr(text, 15, 1), "7")]
        return [lookups.In(functions.Left(functions.Right(text, 16), 1), ["e", "f"])]


def register_lookups(field_class: Any) -> None:
    built_in = models.Field.get_class_lookups()
    for mixin, names in (
        (_Comparison, ("in", "range", "gt", "gte", "lt", "lte")),
        (_Text, ("iexact", *PATTERNS)),
    ):
        for name in names:
            field_class.register_lookup(type(built_in[name].__name__, (mixin, built_in[name]), {}))
    field_class.register_lookup(_Exact)
    field_class.register_lookup(_TimeRange)


def generic_relations(model: Any) -> list[Any]:
    key = model._meta.pk  # a relation's target may not be loaded yet
    fields = model._meta.private_fields if key and (key.is_relation or id_field_of(key)) else []
    return [field for field in fields if hasattr(field, "object_id_field_name")]


def join_fault(relation: Any) -> UnsupportedError | None:
    """Why the database cannot join a GenericRelation's two columns, if it cannot."""
    key = id_field_of(relation.model._meta.pk)
    if key is None:
        return None
    other = relation.related_model._meta.get_field(relation.object_id_field_name)
    if id_field_of(other):
        can_join = _can_compare(key, other)
    elif isinstance(other, models.UUIDField):  # which elsewhere has no hyphens
        vendor = connections[router.db_for_read(relation.model)].vendor
        can_join = key._ids.shows_ids and vendor == "postgresql"
    else:
        can_join = key._ids.shows_ids
    return None if can_join else _mismatch(key, other)


def guard_generic_joins(sender: Any, **_: object) -> None:
    for relation in generic_relations(sender):

        def restriction(*aliases: str, relation: Any = relation) -> Any:
            if fault := join_fault(relation):
                raise fault
            return type(relation).get_extra_restriction(relation, *aliases)

        # Django calls this for each join, and for nothing else.
        relation.get_extra_restriction = restriction
