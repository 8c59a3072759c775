"""An id as a Django model holds it, and as a form takes it."""

from typing import Any

from django import forms
from django.core.exceptions import FieldError, ValidationError

from ._errors import InvalidIdError


class HexBytes(bytes):
    """Django puts str(key) into URLs, forms and fixtures. Pickled models name this class."""

    def __str__(self) -> str:
        return self.hex()


def printable(value: Any) -> Any:
    return HexBytes(value) if type(value) is bytes else value


class MalformedIdError(InvalidIdError, ValidationError):  # type: ignore[misc]
    """Code that was written for a UUIDField catches ValidationError."""

    def __init__(self, message: str) -> None:
        ValidationError.__init__(self, message, code="invalid")
        self.args = (message,)

    def __str__(self) -> str:
        return str(self.message)


def id_field_of(field: Any) -> Any:
    """The IdField whose values a field or relation holds, or None."""
    while getattr(field, "is_relation", False):
        try:
            field = getattr(field, "target_field", None)
        except FieldError:  # a relation of several columns
            return None
    return field if hasattr(field, "_ids") else None


class IdFormField(forms.CharField):
    def __init__(self, *, model_field: Any, **options: Any) -> None:
        self._model_field = model_field
        options.setdefault("empty_value", None)
        super().__init__(**options)

    def prepare_value(self, value: object) -> Any:
        return printable(value)

    def to_python(self, value: object) -> Any:
        return self._model_field.to_python(super().to_python(printable(value)))
