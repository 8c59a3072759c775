"""Writes Python values as the text of a spec, or of the fields for build.

Imported on first use, since datetime and uuid are slow to load.
"""

import os
from datetime import date, datetime, timedelta
from uuid import UUID

from . import _native
from ._errors import SpecError

# Python refuses to print huge integers, and to the core one too wide is as wrong as another.
_WIDEST = 1 << 256


def with_options(spec: str, options: dict[str, object]) -> str:
    for name, value in options.items():
        if value is not None:
            is_path = isinstance(value, os.PathLike)
            spec = _native.sortid_spec_add(spec, name, _option_text(name, value), is_path)
    return spec


def fields_text(fields: dict[str, object]) -> str:
    text = ""
    for name, value in fields.items():
        text = _native.sortid_spec_add(text, name, _field_text(name, value), False)
    return text


def _option_text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return _instant(value)
    if isinstance(value, date | UUID):
        return str(value)
    if isinstance(value, timedelta):
        milliseconds, rest = divmod(value, timedelta(milliseconds=1))
        if rest:
            raise SpecError(f"{name} must be a whole number of milliseconds, not {value}")
        return f"{milliseconds}ms"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return _decimal(name, value, "a str, int, bool, UUID, path, date, datetime or timedelta")


def _field_text(name: str, value: object) -> str:
    if name != "timestamp":
        return _decimal(name, value, "an int")
    if isinstance(value, datetime):
        return _instant(value)
    return _decimal(name, value, "an int or an aware datetime")


def _instant(moment: datetime) -> str:
    return _native.sortid_format_time(_native.core_time(moment))


def _decimal(name: str, value: object, expected: str) -> str:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")
    return str(max(-_WIDEST, min(value.__index__(), _WIDEST)))
