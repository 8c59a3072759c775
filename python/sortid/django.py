"""A Django model field for ids, with the lookup `time_range`, and a path converter."""

from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from django.core import checks, exceptions
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import signals

from . import _native
from ._column import BINARY_COLLATIONS, Column, ColumnForm
from ._django_checks import check_project
from ._django_expressions import watch_expressions, with_stored_ids
from ._django_lookups import generic_relations, guard_generic_joins, join_fault, register_lookups
from ._django_migrations import look_after_rows
from ._django_values import IdFormField, MalformedIdError, printable
from ._errors import InvalidIdError, OutOfRangeError, SpecError
from ._forms import BINARY_FORMS, INTEGER_FORMS, SHORT_FORMS, form_of
from ._methods import as_scheme
from ._native import Scheme

__all__ = ["IdField", "converter"]

if TYPE_CHECKING:
    _Field = models.Field[Any, Any]
else:
    _Field = models.Field


class _NotANumber(str):
    """Django applies int() to an expression whose internal type ends in "IntegerField"."""

    def endswith(self, *_: object) -> bool:
        return False


class IdField(_Field):
    """A column of ids: `id = IdField("ulid", primary_key=True)`.

    The model's values have the spec's form, and the column has `column_form` (by default the
    same). With `generate`, the default for a primary key, each new instance gets a new id.
    With `lease`, its worker number is leased from the model's database.
    """

    description = "Unique id"
    empty_strings_allowed = False
    default_error_messages = {"invalid": "%(reason)s"}  # noqa: RUF012

    def __init__(
        self,
        spec: str | Scheme[Any],
        *,
        column_form: ColumnForm | None = None,
        generate: bool | None = None,
        lease: bool = False,
        **options: Any,
    ) -> None:
        self._ids = Column(spec, column_form)
        self.scheme = self._ids.scheme
        has_default = "default" in options or "db_default" in options
        is_named = self._ids.has_trait(_native.SORTID_NAMED)
        if lease:
            self._check_lease(generate is not False and not has_default)
            from ._django_lease import leased_id

            self._leased_id, generate = leased_id, True
        elif generate is None:
            generate = bool(options.get("primary_key")) and not has_default and not is_named
        elif generate and (has_default or is_named):
            raise SpecError("generate=True goes with neither a default nor ids made from names")
        self.generate = generate
        self.lease = lease
        if generate:
            options["default"] = self._new_leased_id if lease else self.scheme
            options.setdefault("editable", False)
        super().__init__(**options)

    def _check_lease(self, generates: bool) -> None:
        if not generates:
            raise SpecError("lease=True makes ids, so goes with no default and no generate=False")
        if not all(map(self._ids.has_trait, (_native.SORTID_NUMBERED, _native.SORTID_GENERATES))):
            raise SpecError(
                "lease=True needs a spec that sets each node field to lease or to a number, such "
                f"as 'snowflake datacenter=lease worker=lease', not {self.scheme.spec!r}"
            )

    def contribute_to_class(self, *arguments: Any, **options: Any) -> None:
        if self.lease:  # this may be a copy of an abstract model's field
            self.default = self._new_leased_id
        super().contribute_to_class(*arguments, **options)

    def _new_leased_id(self, can_wait: bool = True) -> Any:
        return printable(self._leased_id(self.scheme.spec, getattr(self, "model", None), can_wait))

    def get_default(self) -> Any:
        return printable(super().get_default())

    def get_pk_value_on_save(self, instance: models.Model) -> Any:
        if self.lease:
            return self._new_leased_id(can_wait=False)
        return super().get_pk_value_on_save(instance)

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        """An instance that was made while Django was starting has no id yet."""
        if self.lease and add and not self.null and getattr(model_instance, self.attname) is None:
            setattr(model_instance, self.attname, self._new_leased_id(can_wait=False))
        value = super().pre_save(model_instance, add)
        if type(value) is bytes:
            setattr(model_instance, self.attname, printable(value))
        return value

    def deconstruct(self) -> Any:
        """Leaves out workers and state folders, so that every host sees the same migration."""
        name, path, _, options = super().deconstruct()
        if self.generate:
            del options["default"]
            options["editable"] = self.editable
        # Without those settings a migration must not make ids: they could repeat the live ones.
        needs_host = self._ids.has_trait(_native.SORTID_NUMBERED | _native.SORTID_COUNTED)
        options["generate"] = self.generate and not needs_host
        options["column_form"] = self._ids.form
        return name, path, [self._ids.format_spec], options

    def check(self, **arguments: Any) -> list[checks.CheckMessage]:
        return [*super().check(**arguments), *self._check_many_to_many(), *self._check_joins()]

    def _check_joins(self) -> list[checks.CheckMessage]:
        relations = generic_relations(self.model) if self.primary_key else []
        return [
            checks.Warning(f"A query that joins it raises: {fault}.", obj=each, id="sortid.W002")
            for each in relations
            if not each.check() and (fault := join_fault(each, may_connect=False))
        ]

    def _check_many_to_many(self) -> list[checks.CheckMessage]:
        """See get_db_prep_value: in these pairs of forms, a stored value looks like the model's."""
        forms = {form_of(self.scheme), self._ids.form}
        alike = [("int", "shifted"), ("signed", "shifted"), BINARY_FORMS, SHORT_FORMS]
        ambiguous = len(forms) == 2 and any(map(forms.issubset, alike))
        relations = self.model._meta.get_fields(include_hidden=True)
        if not (self.primary_key and ambiguous and any(each.many_to_many for each in relations)):
            return []
        return [
            checks.Error(
                "prefetch_related() on a many-to-many relation would miss rows, because the model "
                "and the column hold different values that look alike.",
                hint=f"Give the spec form={self._ids.form} or form=text.",
                obj=self,
                id="sortid.E001",
            )
        ]

    def get_internal_type(self) -> str:
        """drf-spectacular needs the name of a built-in field that is sent as a string.

        This is the only one that no database backend takes to mean a type of column.
        """
        return _NotANumber("CommaSeparatedIntegerField")

    def formfield(self, *arguments: Any, **options: Any) -> Any:
        if not arguments and self.choices is None:
            options.setdefault("form_class", partial(IdFormField, model_field=self))
        return super().formfield(*arguments, **options)

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        form, length, vendor = self._ids.form, self._ids.length, connection.vendor
        if form in INTEGER_FORMS:
            return "bigint"
        if self._ids.is_binary:
            return {"postgresql": "bytea", "mysql": f"binary({length})"}.get(vendor, "blob")
        # MariaDB's own uuid type reorders the bytes of some values and refuses others.
        if form == "uuid":
            return "uuid" if vendor == "postgresql" else f"char({length})"
        return f"varchar({length})"

    def db_parameters(self, connection: BaseDatabaseWrapper) -> Any:
        is_text = "char" in self.db_type(connection)
        collation = BINARY_COLLATIONS.get(connection.vendor) if is_text else None
        return {**super().db_parameters(connection), "collation": collation}

    def to_python(self, value: object) -> Any:
        if value is None or value == "":
            return None
        try:
            self._ids.to_stored(value)
            return printable(self._ids.normalise(value))
        except (InvalidIdError, OutOfRangeError, TypeError) as error:
            raise exceptions.ValidationError(
                self.error_messages["invalid"],
                code="invalid",
                params={"value": value, "reason": str(error)},
            ) from error

    def get_prep_value(self, value: object) -> Any:
        value = super().get_prep_value(value)
        try:
            return None if value is None else self._ids.normalise(value)
        except InvalidIdError as error:
            raise MalformedIdError(str(error)) from None

    def get_db_prep_value(
        self, value: object, connection: BaseDatabaseWrapper, prepared: bool = False
    ) -> Any:
        if value is None or hasattr(value, "as_sql"):
            return value
        # To prefetch a many-to-many relation, Django also passes the column's raw values here.
        if not prepared and not self.scheme.is_valid(value) and self._ids.is_stored(value):
            value = self._ids.from_stored(value)
        stored = self._ids.to_stored(value)
        as_text = self._ids.form == "uuid" and connection.vendor != "postgresql"
        return str(stored) if as_text else stored

    def get_db_prep_save(self, value: object, connection: BaseDatabaseWrapper) -> Any:
        if hasattr(value, "as_sql"):
            return with_stored_ids(self, value)
        return self.get_db_prep_value(self.get_prep_value(value), connection, prepared=True)

    def from_db_value(self, value: object, expression: object, connection: object) -> Any:
        return None if value is None else printable(self._ids.from_stored(value))

    def value_to_string(self, obj: models.Model) -> str:
        return str(self.scheme.parse(self.value_from_object(obj)))


def converter(spec: str | Scheme[Any]) -> type:
    """A path converter: `register_converter(converter("ulid"), "ulid")`.

    The view gets the id in the spec's form. A malformed id matches no URL, and so gives 404.
    """
    scheme: Scheme[Any] = as_scheme(spec)

    class IdConverter:
        regex = "[^/]+"

        def to_python(self, text: str) -> Any:
            return printable(scheme.parse(text).value)

        def to_url(self, value: object) -> str:
            return str(scheme.parse(value))

    return IdConverter


def _teach_django_filter() -> None:
    from django_filters import CharFilter, FilterSet

    class IdFilter(CharFilter):  # type: ignore[misc]
        field_class = IdFormField

    entry = {"filter_class": IdFilter, "extra": lambda field: {"model_field": field}}
    FilterSet.FILTER_DEFAULTS[IdField] = entry
    if find_spec("rest_framework"):
        from django_filters import rest_framework

        rest_framework.FilterSet.FILTER_DEFAULTS[IdField] = entry


register_lookups(IdField)
watch_expressions()
checks.register(check_project)
signals.class_prepared.connect(guard_generic_joins)
signals.pre_migrate.connect(look_after_rows)
connection_created.connect(look_after_rows)
if find_spec("django_filters"):
    _teach_django_filter()
