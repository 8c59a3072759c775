"""How a scheme's ids lie in a database column: what Django and SQLAlchemy share."""

import warnings
from datetime import datetime, timezone
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias
from uuid import UUID

from . import _native, scheme
from ._errors import OutOfRangeError, SpecError, UnsupportedError
from ._forms import BINARY_FORMS, FORM_NAMES, INTEGER_FORMS, SHORT_FORMS, form_of
from ._methods import as_scheme
from ._native import Scheme

ColumnForm: TypeAlias = Literal[
    "int", "signed", "shifted", "uuid", "text", "bytes", "guid",
    "base57", "base58flickr", "base62", "base64url",
]  # fmt: skip

BINARY_COLLATIONS = {"postgresql": "C", "mysql": "ascii_bin", "mariadb": "ascii_bin"}

_BIGINT_END = 1 << 63
_SERIAL_END = 1 << 48  # no serial key gets this far
_USUAL_FORMS = ("text", "int", "uuid", "bytes", "signed", "shifted")


class Bounds(NamedTuple):
    """Ids from `low` up to, not including, `high`. None leaves that side open."""

    low: Any
    high: Any


class Column:
    """Translates between the application's values and a column that keeps them whole and sorted."""

    def __init__(self, spec: str | Scheme[Any], column_form: str | None) -> None:
        self.scheme: Scheme[Any] = as_scheme(spec)
        self.form = column_form or form_of(self.scheme)
        self.format_spec = _native.sortid_spec_portable(self.scheme)
        number = FORM_NAMES.index(self.form) if self.form in FORM_NAMES else len(FORM_NAMES)
        self._advice = _native.sortid_column_advice(self.scheme, number, _native.NOW)
        self._report_fault()
        self._stored = scheme(self._format_spec_with("form", self.form))
        self._info = _native.sortid_scheme_info(self._stored)
        self.length = self._advice["width"]
        self.is_binary = self.form in BINARY_FORMS
        self.is_text = self.form == "text" or self.form in SHORT_FORMS
        self.spelling = self._spelling(self.form)
        printed = self._spelling(form_of(self.scheme))
        # The database, reading the column as text, sees what the application prints.
        self.shows_ids = printed == self.spelling and not self.is_binary
        self._prints_numbers = printed in (*INTEGER_FORMS, "base36", "shortcode")

    def has_trait(self, trait: int) -> bool:
        return bool(_native.sortid_scheme_info(self.scheme)["traits"] & trait)

    def _readable(self, value: object) -> object:
        """Old code, such as Django's <uuid:pk>, passes a UUID where its text would be read."""
        is_old = isinstance(value, UUID) and not self.scheme.is_valid(value)
        return str(value) if is_old and self.scheme.is_valid(str(value)) else value

    def normalise(self, value: object) -> Any:
        return self.scheme.parse(self._readable(value)).value

    def to_stored(self, value: object) -> Any:
        parsed = self.scheme.parse(self._readable(value))
        if self._advice["fault"] == _native.SORTID_COLUMN_LOSES_PREFIX:
            self._stored.parse(parsed)  # refuses an id that has a prefix
        stored = parsed.to(self._stored)
        if self.form in INTEGER_FORMS and not self._fits_bigint(stored):
            raise OutOfRangeError(
                f"{value} does not fit a signed BIGINT in order; use column_form='shifted'"
            )
        if self.form == "text" and len(stored) > self.length:
            raise OutOfRangeError(f"{value} is longer than its column of {self.length} characters")
        return stored

    def is_stored(self, value: object) -> bool:
        return self._stored.is_valid(value)

    def should_convert(self, value: object) -> bool:
        """Whether a literal in an expression is an id in the application's form.

        A framework passes one on as it is, so applications have also written stored values there.
        """
        if not self.scheme.is_valid(self._readable(value)):
            return False
        if self.form != "shifted" or not self.is_stored(value):
            return True
        given, stored = (each.parse(value).int or 0 for each in (self.scheme, self._stored))
        today = self._lowest_today()
        if today is None or given < _SERIAL_END:
            return True
        if abs(given - today.int) <= abs(stored - today.int):
            return True
        message = (
            f"a number in an expression is taken as a shifted column stores {self.format_spec!r}; "
            "if it is an id, give it the column's type, and if not, cast it"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=1)
        return False

    def is_misspelled(self, text: str) -> bool:
        """Whether it is an id that the column holds as something else."""
        return self.scheme.is_valid(text) and text != str(self.to_stored(text))

    def is_whole(self, value: object) -> bool:
        """A part of a number is an id too, so one counts as whole if it is as long as today's."""
        if not self.scheme.is_valid(value):
            return False
        if not self._prints_numbers:
            return True
        today = self._lowest_today()
        return today is not None and len(str(value)) >= len(str(today.value))

    def _lowest_today(self) -> Any:
        try:
            return self.scheme.parse(self._lowest_at(datetime.now(timezone.utc)))
        except (OutOfRangeError, UnsupportedError):
            return None

    def from_stored(self, stored: object) -> Any:
        return self._stored.parse(stored).to(self.scheme)

    def bounds(self, start: datetime | None, end: datetime | None) -> Bounds | None:
        """The application's values from `start` up to `end`, or None if no id can lie there."""
        self._stored.min_for_time(unix_ms=self._info["last_time"] // 10_000)  # or it has no order
        low = high = None
        if start is not None:
            side, low = self._bound(start)
            if side > 0:
                return None
        if end is not None:
            side, high = self._bound(end)
            if side < 0:
                return None
        return Bounds(low, high)

    @cached_property
    def constant_digits(self) -> list[tuple[int, list[Any]]]:
        """A table's older, random keys lie between any two bounds too. These tell them apart.

        For each stored byte or character: how many follow it, and the values that it may have.
        """
        digits = _native.sortid_constant_digits(self._stored)
        if digits is None:
            raise UnsupportedError(
                f"a column of form {self.form!r} cannot tell the older keys of "
                f"{self.format_spec!r} from timed ones; use column_form='uuid'"
            )
        return [
            (place, [bytes([each]) if self.is_binary else chr(each) for each in values])
            for place, values in digits
        ]

    def _lowest_at(self, moment: datetime) -> Any:
        """The column's form sorts even where the application's does not."""
        return self.from_stored(self._stored.min_for_time(moment))

    def _bound(self, moment: datetime) -> tuple[int, Any]:
        """-1, 0 or 1 for a time before, within or after what the column can hold; and its id."""
        try:
            bound = self._lowest_at(moment)
            self.to_stored(bound)
        except OutOfRangeError:
            return -1 if _native.core_time(moment) < self._info["epoch"] else 1, None
        return 0, bound

    def _spelling(self, form: str) -> str:
        """One name for forms that read the same as text."""
        if form == "text" and not self._info["prefix"]:
            return form_of(scheme(self._info["name"]))
        # No column takes an id on which these two differ.
        return "int" if form == "signed" else form

    def _fits_bigint(self, stored: int) -> bool:
        return self.form == "shifted" or 0 <= stored < _BIGINT_END

    def _format_spec_with(self, name: str, value: str) -> str:
        return _native.sortid_spec_set(scheme(self.format_spec), name, value)

    def _report_fault(self) -> None:
        fault, better = self._advice["fault"], repr(FORM_NAMES[self._advice["better_form"]])
        effect = "overflows a signed BIGINT" if self.form == "int" else "turns negative"
        day = _native.sortid_format_time(self._advice["overflow_time"]).partition("T")[0]
        match fault:
            case _native.SORTID_COLUMN_CANNOT_HOLD:
                raise self._refusal(f"does not fit a column of form {self.form!r}", self._forms())
            case _native.SORTID_COLUMN_VARIES:
                problem = f"varies in width as {self.form}, so the column would not sort"
                raise self._refusal(problem, better)
            case _native.SORTID_COLUMN_UNSORTED:
                raise self._refusal(f"does not sort by time as {self.form}", better)
            case _native.SORTID_COLUMN_STARTS_TOO_HIGH:
                raise self._refusal(f"{effect} from its first id", better)
            case _native.SORTID_COLUMN_OVERFLOWED:
                last_year = datetime.now(timezone.utc).year - 1
                recent = self._format_spec_with("epoch", f"{last_year}-01-01")
                advice = f"{better}, or for a new table the spec {recent!r}"
                raise self._refusal(f"{effect} as of {day}", advice)
            case _native.SORTID_COLUMN_OVERFLOWS_SOON:
                self._warn(f"{effect} on {day}", better)
            case _native.SORTID_COLUMN_MAY_OVERFLOW:
                self._warn(f"{effect} when its first field's top bit is set", better)

    def _warn(self, fault: str, better: str) -> None:
        message = f"{self.scheme.spec!r} {fault}; column_form={better} never does"
        warnings.warn(message, stacklevel=5)

    def _forms(self) -> str:
        """The usual forms that can hold the ids."""
        held = self._advice["forms"]
        *others, last = (repr(name) for name in _USUAL_FORMS if held >> FORM_NAMES.index(name) & 1)
        return f"{', '.join(others)} or {last}" if others else last

    def _refusal(self, fault: str, advice: str) -> SpecError:
        return SpecError(f"{self.scheme.spec!r} {fault}; use column_form={advice}")
