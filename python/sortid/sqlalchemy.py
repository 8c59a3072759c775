"""A SQLAlchemy column type for ids, and a column that makes them."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sqlalchemy import Dialect, schema, types
from sqlalchemy.orm import MappedColumn, mapped_column
from sqlalchemy.sql.base import SchemaEventTarget

from ._column import BINARY_COLLATIONS, Column, ColumnForm
from ._forms import INTEGER_FORMS, value_type
from ._native import Scheme
from ._sqlalchemy_defaults import ProvisionalDefault, mark_unstated
from ._sqlalchemy_literals import watch_expressions
from ._sqlalchemy_operators import ARITHMETIC, IdComparator

__all__ = ["IdType", "id_column"]

_SOURCES = (schema.ForeignKey, schema.FetchedValue, schema.DefaultGenerator)
_DEFAULTS = ("default", "default_factory", "insert_default", "server_default")

watch_expressions()
if find_spec("alembic"):
    import_module("sortid._alembic")


class IdType(types.TypeDecorator[Any]):
    """Ids in a column: `Column("id", IdType("ulid"), default=sortid.ulid)`.

    The application's values have the spec's form, and the column has `column_form` (by default
    the same). Its columns have `time_range(start, end)`.
    """

    impl = types.TypeEngine
    cache_ok = True
    comparator_factory = IdComparator

    def __init__(self, spec: str | Scheme[Any], column_form: ColumnForm | None = None) -> None:
        self._ids = Column(spec, column_form)
        self.scheme = self._ids.scheme
        # SQLAlchemy's statement cache tells types apart by these two attributes.
        self.spec = self._ids.format_spec
        self.column_form = self._ids.form
        self.impl = self._column_type(None)  # type: ignore[assignment]

    def __repr__(self) -> str:
        """What Alembic writes into a migration: no worker and no state folder."""
        return f"IdType({self.spec!r}, column_form={self.column_form!r})"

    @property
    def python_type(self) -> type:
        return value_type(self.scheme)

    def _set_parent(self, parent: SchemaEventTarget, outer: bool = False, **options: Any) -> None:
        super()._set_parent(parent, outer=outer, **options)
        # An integer primary key would otherwise be filled with 1, 2, 3 by the database.
        if isinstance(parent, schema.Column) and parent.autoincrement == "auto":
            parent.autoincrement = False

    def _column_type(self, database: str | None) -> types.TypeEngine[Any]:
        length, collation = self._ids.length, BINARY_COLLATIONS.get(database or "")
        if self.column_form in INTEGER_FORMS:
            return types.BigInteger()
        if self._ids.is_binary:
            return types.BINARY(length) if database in ("mysql", "mariadb") else types.LargeBinary()
        if self.column_form != "uuid":
            return types.String(length, collation)
        # MariaDB's own uuid type reorders the bytes of some values and refuses others.
        return types.Uuid() if database == "postgresql" else types.CHAR(length, collation)

    def load_dialect_impl(self, dialect: Dialect) -> types.TypeEngine[Any]:
        return dialect.type_descriptor(self._column_type(dialect.name))

    def process_bind_param(self, value: object, dialect: Dialect) -> Any:
        if value is None:
            return None
        stored = self._ids.to_stored(value)
        as_text = self.column_form == "uuid" and dialect.name != "postgresql"
        return str(stored) if as_text else stored

    def process_result_value(self, value: object, dialect: Dialect) -> Any:
        return None if value is None else self._ids.from_stored(value)

    def coerce_compared_value(self, op: Any, value: object) -> Any:
        """What is added to an id is a plain number."""
        is_number = getattr(op, "__name__", "") in ARITHMETIC and isinstance(value, int)
        return types.BigInteger() if is_number else self


def id_column(
    spec: str | Scheme[Any],
    column_form: ColumnForm | SchemaEventTarget | None = None,
    *items: SchemaEventTarget,
    **options: Any,
) -> MappedColumn[Any]:
    """A mapped_column of IdType. Schema items, such as a ForeignKey, and options are passed on.

    Each inserted row gets a new id, unless the column is a foreign key, has a default of any kind,
    or is declared nullable and is neither the primary key nor unique.
    """
    if isinstance(column_form, SchemaEventTarget):
        items = (column_form, *items)
        column_form = None
    column_type = IdType(spec, column_form)
    has_source = any(isinstance(item, _SOURCES) for item in items)
    has_default = any(options.get(name) is not None for name in _DEFAULTS)
    if not (has_source or has_default):
        options.setdefault("insert_default", ProvisionalDefault(column_type.scheme))
    mapped = mapped_column(column_type, *items, **options)
    if options.get("nullable") is not True:
        mark_unstated(mapped.column)
    return mapped
