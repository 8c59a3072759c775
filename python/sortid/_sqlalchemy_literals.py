"""Gives an id that stands beside a column of ids the column's type, so that it is converted.

SQLAlchemy does that only to the right of an operator. A type has no say in the other places, so
this hooks into their constructors. An expression without a column of ids is left as it is.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql import dml, elements, functions, operators

from ._sqlalchemy_operators import COMPARISONS, ids_of

_CHOICES = {"coalesce", "nullif", "ifnull", "greatest", "least", "min", "max"}
_LISTS = (elements.ClauseList, elements.ExpressionClauseList)


class _IdArray(sa.TypeDecorator[Any]):
    """Converts the application's ids in a list, and passes stored ones on. It may be bound late."""

    impl = sa.types.NullType
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        if not isinstance(value, list | tuple):
            return value
        ids = self.kind._ids
        return [ids.to_stored(each) if ids.should_convert(each) else each for each in value]


def _results(expression: Any) -> list[Any]:
    """The parts whose value an expression may have as its own."""
    if isinstance(expression, sa.Case):
        last = [] if expression.else_ is None else [expression.else_]
        return [*(result for _, result in expression.whens), *last]
    if isinstance(expression, sa.Function) and expression.name.lower() in _CHOICES:
        return list(expression.clauses)
    if isinstance(expression, sa.Grouping | sa.Label | sa.ScalarSelect):
        return [expression.element]
    return list(expression.clauses) if _is_list(expression) else []


def _is_list(expression: Any) -> bool:
    """The values of IN, or the bounds of BETWEEN. Tuples and sums are of the same classes."""
    if not isinstance(expression, _LISTS) or isinstance(expression, sa.Tuple):
        return False
    return expression.operator in (operators.comma_op, operators.and_)


def _id_type(*expressions: Any) -> Any:
    for each in expressions:
        if ids_of(each):
            return each.type
        if isinstance(each, (sa.Grouping, *_LISTS)) and (kind := _id_type(*_results(each))):
            return kind
    return None


def _typed(kind: Any, expression: Any) -> Any:
    """The expression, or a copy in which each bound id has the type."""
    if ids_of(expression):
        return expression
    if isinstance(expression, sa.BindParameter):
        return _typed_parameter(kind, expression)
    if arrays := _array_operand(expression):
        return _with_results(expression, [_typed_array(kind, array) for array in arrays])
    if isinstance(expression, sa.Select):
        columns = _all_typed(kind, list(expression.selected_columns))
        if columns is None or len(columns) != 1:
            return expression
        return expression.with_only_columns(*columns, maintain_column_froms=True)
    return _with_results(expression, [_typed(kind, part) for part in _results(expression)])


def _typed_array(kind: Any, array: Any) -> Any:
    """For the operand of ANY and ALL."""
    if isinstance(array, sa.Grouping):
        return _with_results(array, [_typed_array(kind, array.element)])
    if not isinstance(array, sa.BindParameter):
        return _typed(kind, array)
    has_type = not isinstance(array.type, sa.types.NullType)
    return array if has_type else sa.type_coerce(array, _IdArray(kind))


def _array_operand(expression: Any) -> list[Any]:
    if isinstance(expression, sa.Function) and expression.name.lower() in ("any", "all"):
        return list(expression.clauses)
    return [expression.element] if isinstance(expression, sa.CollectionAggregate) else []


def _with_results(expression: Any, parts: list[Any]) -> Any:
    before = _array_operand(expression) or _results(expression)
    if all(new is old for new, old in zip(parts, before, strict=True)):
        return expression
    if isinstance(expression, sa.Label):
        return parts[0].label(expression.name)
    copy = expression._clone()
    vars(copy).pop("comparator", None)
    _set_results(copy, parts)
    return copy


def _all_typed(kind: Any, parts: list[Any]) -> list[Any] | None:
    """None if none of them changes."""
    typed = [_typed(kind, part) for part in parts]
    return typed if any(new is not old for new, old in zip(typed, parts, strict=True)) else None


def _typed_parameter(kind: Any, parameter: Any) -> Any:
    value = parameter.value
    values = value if parameter.expanding and value else [value]
    has_no_type = isinstance(parameter.type, sa.types.NullType)
    if not (any(map(kind._ids.should_convert, values)) or (value is None and has_no_type)):
        return parameter
    coerced = sa.type_coerce(parameter, kind)
    # A lambda statement swaps its parameters, type and all, so those stay inside the coercion.
    may_be_swapped = parameter.unique and parameter._orig_key != "param" and not parameter.expanding
    return coerced if may_be_swapped else coerced.typed_expression


def _set_results(expression: Any, parts: list[Any]) -> None:
    if isinstance(expression, sa.Case):
        pairs = zip(expression.whens, parts, strict=False)
        expression.whens = [(when, result) for (when, _), result in pairs]
        if expression.else_ is not None:
            expression.else_ = parts[-1]
    elif isinstance(expression, sa.Function):
        expression.clause_expr = sa.Grouping(elements.ClauseList(*parts))
        vars(expression).pop("clauses", None)
    elif isinstance(expression, _LISTS):
        expression.clauses = parts
    else:
        (expression.element,) = parts


def _is_ids(expression: Any) -> bool:
    parts = _results(expression)
    is_id = bool(ids_of(expression)) or isinstance(expression, sa.Null)
    return is_id or (bool(parts) and all(map(_is_ids, parts)))


def _after_choice(choice: Any, options: dict[str, Any]) -> None:
    parts = _results(choice)
    kind = _id_type(choice, *parts) if parts else None
    # With a type_ of another kind, the caller asks for what is stored.
    if kind is None or (options.get("type_") is not None and not ids_of(choice)):
        return
    typed = _all_typed(kind, parts) or parts
    if ids_of(choice) or all(map(_is_ids, typed)):
        _set_results(choice, typed)
        choice.type = kind


def _after_case(case: Any, options: dict[str, Any]) -> None:
    kind = case.value is not None and _id_type(case.value, *(when for when, _ in case.whens))
    if kind:
        case.value = _typed(kind, case.value)
        case.whens = [(_typed(kind, when), result) for when, result in case.whens]
    _after_choice(case, options)


def _after_comparison(binary: Any, _: dict[str, Any]) -> None:
    is_comparison = getattr(binary.operator, "__name__", "") in COMPARISONS
    if is_comparison:
        binary.left, binary.right = _aligned(binary.left, binary.right)


def _aligned(left: Any, right: Any) -> tuple[Any, Any]:
    if isinstance(left, sa.Tuple):
        return _typed_tuples(right, left), _typed_tuples(left, right)
    kind = _id_type(left, right)
    if kind is None:
        return left, right
    typed = _typed(kind, left)
    # One bound of BETWEEN may be an id, though the left side and the other bound are not.
    return typed, _typed(kind, right) if typed is not left or _id_type(left) else right


def _typed_tuples(model: Any, expression: Any) -> Any:
    """A tuple, or a list of them, in which each place has the id type of that place in `model`."""
    if not isinstance(model, sa.Tuple) or not any(map(ids_of, model)):
        return expression
    if isinstance(expression, sa.Tuple) and len(expression) == len(model):
        pairs = zip(model, expression, strict=True)
        return sa.tuple_(*(_aligned(column, value)[1] for column, value in pairs))
    parts = _results(expression)
    return _with_results(expression, [_typed_tuples(model, part) for part in parts])


def _watch_constructor(owner: Any, adjust: Callable[[Any, dict[str, Any]], None]) -> None:
    construct = owner.__init__

    @wraps(construct)
    def construct_and_adjust(self: Any, *arguments: Any, **options: Any) -> None:
        construct(self, *arguments, **options)
        adjust(self, options)

    owner.__init__ = construct_and_adjust


def _watch_values(owner: Any) -> None:
    give_values = owner.values

    @wraps(give_values)
    def values(*arguments: Any, **options: Any) -> Any:
        statement = give_values(*arguments, **options)
        for key, value in (statement._values or {}).items():
            column = statement.table.c.get(key) if isinstance(key, str) else key
            # Given a bare value, SQLAlchemy makes a parameter that takes the column's type later.
            if ids_of(column) and not getattr(value, "_is_crud", False):
                statement._values = statement._values.union({key: _typed(column.type, value)})
        return statement

    owner.values = values


def watch_expressions() -> None:
    _watch_constructor(sa.BinaryExpression, _after_comparison)
    _watch_constructor(sa.Case, _after_case)
    _watch_constructor(sa.Function, _after_choice)
    _watch_constructor(functions.ReturnTypeFromArgs, _after_choice)
    _watch_values(dml.ValuesBase)
