"""Decides whether an id_column makes ids, which only its finished table can tell."""

from typing import Any

from sqlalchemy import Column, ColumnDefault, event
from sqlalchemy.orm import Mapper

from ._native import Scheme


class ProvisionalDefault:
    def __init__(self, scheme: Scheme[Any]) -> None:
        self.scheme = scheme

    def __call__(self, _context: object) -> Any:
        return self.scheme()


class _Unstated(int):
    """A true `nullable`, told apart from the one that `Mapped[str | None]` puts in its place."""


def mark_unstated(column: Column[Any]) -> None:
    if column.nullable:
        column.nullable = _Unstated(1)  # type: ignore[assignment]


def _makes_ids(column: Column[Any]) -> bool:
    if not column.foreign_keys:
        return column.primary_key or bool(column.unique) or column.nullable is not True
    # A new key can stand in a constraint that is checked later, or not while a part is null.
    constraints: list[Any] = [key.constraint for key in column.foreign_keys]
    return column.primary_key and all(
        each.deferrable or any(part.nullable for part in each.columns if part is not column)
        for each in constraints
    )


@event.listens_for(Mapper, "after_mapper_constructed")
def _settle_defaults(mapper: Mapper[Any], _: type) -> None:
    for column in mapper.local_table.columns:
        source = getattr(getattr(column, "default", None), "arg", None)
        if not isinstance(column, Column):
            continue
        if isinstance(source, ProvisionalDefault):
            column.default = None
            if _makes_ids(column):
                ColumnDefault(source.scheme)._set_parent(column)
        if isinstance(column.nullable, _Unstated):
            column.nullable = True
