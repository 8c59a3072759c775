"""Django REST framework serializers that send and take every id as a string."""

from typing import TYPE_CHECKING, Any, TypeVar

from django.db.models import Model
from rest_framework import serializers

from ._django_values import id_field_of, printable
from ._errors import InvalidIdError
from ._methods import as_scheme
from ._native import Scheme

__all__ = ["IdField", "ModelSerializer"]

_Model = TypeVar("_Model", bound=Model)

if TYPE_CHECKING:
    _SlugRelatedField = serializers.SlugRelatedField[Any]
else:
    _SlugRelatedField = serializers.SlugRelatedField


class IdField(serializers.CharField):
    """An id: `IdField("snowflake")`. In Python it has the spec's form, and in JSON it is a string.

    A number is refused, since JavaScript may already have rounded it.
    """

    default_error_messages = {  # noqa: RUF012
        "invalid": "{reason}",
        "number": "An id must be a string, because a number may have been rounded.",
    }

    def __init__(self, spec: str | Scheme[Any], **options: Any) -> None:
        self.scheme: Scheme[Any] = as_scheme(spec)
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, int | float):
            self.fail("number")
        try:
            return printable(self.scheme.parse(data).value)
        except (InvalidIdError, TypeError) as error:
            self.fail("invalid", reason=error)

    def to_representation(self, value: Any) -> str:
        return str(self.scheme.parse(value))


class _ToFieldRelation(_SlugRelatedField):
    """A foreign key to an IdField that is not the primary key."""

    def __init__(self, pk_field: IdField, **options: Any) -> None:
        self.pk_field = pk_field
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(self.pk_field.to_internal_value(data))

    def to_representation(self, obj: Any) -> str:
        return self.pk_field.to_representation(super().to_representation(obj))


class ModelSerializer(serializers.ModelSerializer[_Model]):
    """A ModelSerializer in which each IdField, and each relation to one, is a string."""

    def build_standard_field(self, field_name: str, model_field: Any) -> Any:
        field_class, options = super().build_standard_field(field_name, model_field)
        ids = id_field_of(model_field)
        if ids is not model_field:
            return _relation(field_class, options, ids)
        for name in ("model_field", "choices", "allow_blank"):
            options.pop(name, None)
        # The column may hold fewer ids than the scheme, and the field may have choices.
        validators = [ids.to_python, *options.get("validators", ())]
        if ids.choices:
            validators.append(lambda value: ids.validate(value, None))
        return IdField, {**options, "spec": ids.scheme, "validators": validators}

    def build_relational_field(self, field_name: str, relation_info: Any) -> Any:
        field_class, options = super().build_relational_field(field_name, relation_info)
        related = relation_info.related_model._meta
        key = related.get_field(options["slug_field"]) if "slug_field" in options else related.pk
        return _relation(field_class, options, id_field_of(key))

    def build_property_field(self, field_name: str, model_class: Any) -> Any:
        """A foreign key's column, such as `customer_id`, counts as a property."""
        for field in model_class._meta.concrete_fields:
            if field.attname == field_name and (ids := id_field_of(field)):
                return IdField, {"spec": ids.scheme, "read_only": True, "allow_null": field.null}
        return super().build_property_field(field_name, model_class)

    def build_nested_field(self, field_name: str, relation_info: Any, nested_depth: int) -> Any:
        plain, options = super().build_nested_field(field_name, relation_info, nested_depth)
        return type(plain.__name__, (ModelSerializer, plain), {}), options


def _relation(field_class: Any, options: dict[str, Any], ids: Any) -> Any:
    if ids and field_class is serializers.SlugRelatedField:
        field_class = _ToFieldRelation
    if ids and issubclass(field_class, serializers.PrimaryKeyRelatedField | _ToFieldRelation):
        options["pk_field"] = IdField(ids.scheme)
    return field_class, options
