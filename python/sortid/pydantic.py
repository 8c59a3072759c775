"""A Pydantic annotation that validates ids and writes them to JSON as strings."""

from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import PydanticCustomError, core_schema

from . import _native
from ._errors import InvalidIdError
from ._forms import SHORT_FORMS, form_of, value_type
from ._methods import as_scheme
from ._native import Scheme

__all__ = ["IdType"]

_PATTERNS = {
    "int": "^(0|[1-9][0-9]*)$",
    "signed": "^(0|-?[1-9][0-9]*)$",
    "shifted": "^(0|-?[1-9][0-9]*)$",
    "bytes": "^([0-9a-fA-F]{2})+$",
    "guid": "^[0-9a-fA-F]{32}$",
    "shortcode": "^[0-9a-zA-Z_-]+$",
    "base36": "^[0-9a-zA-Z]+$",
}


class IdType:
    """Validates a field as an id: `id: Annotated[str, IdType("snowflake form=text")]`.

    In Python the field has the scheme's form. In JSON it is always a string, and a number is
    refused, since JavaScript may already have rounded it. FastAPI decodes JSON itself, so there
    only a form of text refuses numbers.
    """

    def __init__(self, spec: str | Scheme[Any]) -> None:
        self.scheme: Scheme[Any] = as_scheme(spec)

    def __repr__(self) -> str:
        return f"IdType({self.scheme.spec!r})"

    def __get_pydantic_core_schema__(
        self, source: object, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        expected = value_type(self.scheme)
        declared = getattr(source, "__supertype__", source)  # a NewType
        if declared not in (expected, Any, object):
            raise TypeError(
                f"{self.scheme.spec!r} has {expected.__name__} values, but the field is declared "
                f"as {source!r}; change its type or the spec's form, and put `| None` outside "
                "Annotated[...]"
            )
        return core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(
                self._validate, core_schema.str_schema(strict=True)
            ),
            python_schema=core_schema.no_info_plain_validator_function(self._validate),
            serialization=core_schema.plain_serializer_function_ser_schema(
                self._spell, return_schema=core_schema.str_schema(), when_used="json"
            ),
        )

    def __get_pydantic_json_schema__(
        self, schema: core_schema.CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        form = form_of(self.scheme)
        info = _native.sortid_scheme_info(self.scheme)
        if form == "uuid":
            return {"type": "string", "format": "uuid"}
        # Clients would take the format "uuid" to mean plain UUIDs.
        if info["name"].startswith("uuid") and (info["prefix"] or form in SHORT_FORMS):
            return {"type": "string"}
        pattern = {"pattern": _PATTERNS[form]} if form in _PATTERNS else {}
        return {"type": "string", "format": info["name"], **pattern}

    def _validate(self, value: object) -> Any:
        try:
            return self.scheme.parse(value).value
        except (InvalidIdError, TypeError) as error:
            raise PydanticCustomError("invalid_id", "{reason}", {"reason": str(error)}) from error

    def _spell(self, value: object) -> str:
        return str(self.scheme.parse(value))
