"""SQL operators on a column of ids. Each finds the right rows, or raises as the query is built."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, cast, false, func, type_coerce, types
from sqlalchemy.sql import operators
from sqlalchemy.sql.selectable import SelectBase

from ._column import Column
from ._errors import UnsupportedError
from ._forms import INTEGER_FORMS

ARITHMETIC = {"add", "sub", "mul", "truediv", "floordiv", "mod", "lshift", "rshift", "neg"}
ARITHMETIC |= {f"bitwise_{name}_op" for name in ("and", "or", "xor", "not", "lshift", "rshift")}
_SEARCHES = {"like", "contains", "startswith", "endswith"}
_PATTERNS = {f"{no}{i}{name}_op" for no in ("", "not_") for i in ("", "i") for name in _SEARCHES}
_TEXT = _PATTERNS | {"concat_op", "regexp_match_op", "not_regexp_match_op", "regexp_replace_op"}
COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge", "is_distinct_from", "is_not_distinct_from"}
COMPARISONS |= {"in_op", "not_in_op", "between_op", "not_between_op"}


class IdComparator(types.TypeDecorator.Comparator[Any]):
    @property
    def _ids(self) -> Column:
        ids = ids_of(self.expr)
        assert ids
        return ids

    def time_range(
        self, start: datetime | None = None, end: datetime | None = None
    ) -> ColumnElement[bool]:
        """Ids from `start` up to, not including, `end`. None leaves a side open."""
        bounds = self._ids.bounds(start, end)
        if bounds is None:
            return false()
        conditions = []
        if bounds.low is not None:
            conditions.append(self.expr >= bounds.low)
        if bounds.high is not None:
            conditions.append(self.expr < bounds.high)
        conditions += [
            self._digit(place).in_(values) for place, values in self._ids.constant_digits
        ]
        return and_(*conditions) if conditions else self.expr.is_not(None)

    def _digit(self, followed_by: int) -> ColumnElement[Any]:
        if self._ids.form == "bytes":
            place = self._ids.length - followed_by
            return func.substr(self.expr, place, 1, type_=types.LargeBinary())
        text = self._as_text()
        return func.substr(text, func.length(text, type_=types.Integer()) - followed_by, 1)

    def operate(self, op: Any, *other: Any, **options: Any) -> ColumnElement[Any]:
        name, is_number = op.__name__, self._ids.form in INTEGER_FORMS
        if name in COMPARISONS:
            self._check_comparable(other)
        elif name in _TEXT or (name == "add" and not is_number):
            return self._operate_on_text(op, *other, **options)
        elif name == "sub" and self._is_shifted(self.expr) and self._is_shifted(other[0]):
            return type_coerce(super().operate(op, *other), types.BigInteger())  # shifts cancel
        elif name in ARITHMETIC:
            self._check_arithmetic(name, other)
        return super().operate(op, *other, **options)

    def reverse_operate(self, op: Any, other: Any, **options: Any) -> ColumnElement[Any]:
        if op.__name__ in ARITHMETIC and self._ids.form == "shifted" and op is not operators.add:
            raise self._refusal(op.__name__)
        return super().reverse_operate(op, other, **options)

    def _check_comparable(self, operand: Any) -> None:
        if isinstance(operand, list | tuple):
            for each in operand:
                self._check_comparable(each)
            return
        selected = operand.selected_columns if isinstance(operand, SelectBase) else [operand]
        theirs = ids_of(next(iter(selected), None))
        if theirs and theirs.form != self._ids.form and theirs.spelling != self._ids.spelling:
            raise UnsupportedError(
                f"a column of form {self._ids.form!r} cannot be compared with one of form "
                f"{theirs.form!r}; give both the same column_form"
            )

    def _operate_on_text(self, op: Any, *other: Any, **options: Any) -> ColumnElement[Any]:
        name = op.__name__
        if self._ids.shows_ids:
            return self._as_text().operate(op, *other, **options)
        # Without a wildcard, `like` asks for a whole id, however short.
        is_whole = self._ids.scheme.is_valid if name.endswith("like_op") else self._ids.is_whole
        if name in _PATTERNS and is_whole(other[0]):
            return super().operate(
                operators.ne if name.startswith("not_") else operators.eq, *other
            )
        raise self._refusal(name)

    def _as_text(self) -> ColumnElement[str]:
        # A cast would hide a text column from its index.
        if self._ids.is_text:
            return type_coerce(self.expr, types.String())
        return cast(self.expr, types.String())

    def _is_shifted(self, operand: object) -> bool:
        ids = ids_of(operand)
        return ids is not None and ids.form == "shifted"

    def _check_arithmetic(self, name: str, operands: tuple[Any, ...]) -> None:
        is_step = name in ("add", "sub") and not ids_of(operands[0])
        if self._ids.spelling != "int" and not (self._ids.form == "shifted" and is_step):
            raise self._refusal(name)

    def _refusal(self, name: str) -> UnsupportedError:
        return UnsupportedError(
            f"{name.removesuffix('_op')} would see what a column of form {self._ids.form!r} "
            f"stores, not the ids of {self._ids.format_spec!r}; compare whole ids, or use "
            "type_coerce() to work on the stored values"
        )


def ids_of(operand: object) -> Column | None:
    ids = getattr(getattr(operand, "type", None), "_ids", None)
    return ids if isinstance(ids, Column) else None
