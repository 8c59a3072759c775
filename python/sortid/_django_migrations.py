"""Looks after the rows that a table has when a migration adds an IdField or changes to one."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from django.db import connections, models

from ._django_values import id_field_of
from ._errors import UnsupportedError

_BATCH = 500
_GROUPS = ((1, 8), (9, 4), (13, 4), (17, 4), (21, 12))


def fill_rows_in_migrations(using: str, **_: object) -> None:
    connection: Any = connections[using]
    editor = connection.SchemaEditorClass
    if not issubclass(editor, _FillsRows):
        connection.SchemaEditorClass = type(
            editor.__name__, (_FillsRows, _RespellsUuids, editor), {}
        )


class _FillsRows:
    connection: Any
    collect_sql: bool

    def add_field(self, model: Any, field: Any) -> None:
        """Gives each row an id of its own, where Django would give all rows the same."""
        editor: Any = super()
        if not (self._generates(field) and self._rows(model)[1:].exists()):
            editor.add_field(model, field)
            return
        if field.primary_key:
            raise UnsupportedError(
                f"{field} cannot be added as the key of a table with several rows: add it with "
                "generate=True and unique=True, and make it the key in a later migration"
            )
        name, _, arguments, options = field.deconstruct()
        options.update(generate=False, null=True, unique=False, db_index=False)
        empty = type(field)(*arguments, **options)
        empty.set_attributes_from_name(name)
        empty.model = field.model
        editor.add_field(model, empty)
        self._fill(field.model, name, field)
        editor.alter_field(field.model, empty, field)

    def alter_field(self, model: Any, old_field: Any, new_field: Any, strict: bool = False) -> None:
        if self._generates(new_field) and old_field.null and not new_field.null:
            self._fill(model, old_field.name, new_field)
        editor: Any = super()
        editor.alter_field(model, old_field, new_field, strict)

    def _generates(self, field: Any) -> bool:
        return id_field_of(field) is field and field.generate and not self.collect_sql

    def _rows(self, model: Any) -> Any:
        return model._base_manager.using(self.connection.alias)

    def _fill(self, model: Any, name: str, source: Any) -> None:
        empty = self._rows(model).filter(**{f"{name}__isnull": True}).only("pk").order_by("pk")
        rows = list(empty[:_BATCH])
        while rows:
            for row in rows:
                setattr(row, name, source.get_default())
            self._rows(model).bulk_update(rows, [name])
            rows = list(empty.filter(pk__gt=rows[-1].pk)[:_BATCH])


class _RespellsUuids:
    """Without a uuid type, a UUIDField stores 32 digits, and an IdField stores the hyphens too."""

    connection: Any
    collect_sql: bool

    def alter_field(self, model: Any, old_field: Any, new_field: Any, strict: bool = False) -> None:
        editor: Any = super()
        is_move = isinstance(old_field, models.UUIDField) and id_field_of(new_field) is new_field
        is_return = isinstance(new_field, models.UUIDField) and id_field_of(old_field) is old_field
        is_bare = not self.connection.features.has_native_uuid_field
        if is_move and new_field._ids.spelling != "uuid":
            self._refuse_rows(model, old_field)
        if is_return and is_bare and old_field._ids.spelling == "uuid":
            self._respell(old_field, 36, lambda column: f"REPLACE({column}, '-', '')")
        editor.alter_field(model, old_field, new_field, strict)
        if is_move and is_bare and new_field._ids.spelling == "uuid":
            self._respell(new_field, 32, self._with_hyphens)

    def _refuse_rows(self, model: Any, field: Any) -> None:
        rows = model._base_manager.using(self.connection.alias)
        if not self.collect_sql and rows.filter(**{f"{field.name}__isnull": False}).exists():
            raise UnsupportedError(
                f"the UUIDs in {field} would be lost in a column of another form; give the IdField "
                "column_form='uuid', or add a new field and fill it"
            )

    def _with_hyphens(self, column: str) -> str:
        groups = [f"SUBSTR({column}, {start}, {length})" for start, length in _GROUPS]
        if self.connection.vendor == "mysql":
            return f"CONCAT_WS('-', {', '.join(groups)})"
        return " || '-' || ".join(groups)

    def _respell(self, key: Any, length: int, spell: Callable[[str], str]) -> None:
        editor: Any = self
        # SQLite's schema editor has turned the checks off already, and turns them on itself.
        is_mysql = self.connection.vendor == "mysql"
        with self.connection.constraint_checks_disabled() if is_mysql else nullcontext():
            for field in _with_foreign_keys(key):
                table, column = map(editor.quote_name, (field.model._meta.db_table, field.column))
                change = f"UPDATE {table} SET {column} = {spell(column)}"
                editor.execute(f"{change} WHERE LENGTH({column}) = {length}")


def _with_foreign_keys(key: Any) -> Iterator[Any]:
    yield key
    for relation in key.model._meta.get_fields(include_parents=False, include_hidden=True):
        is_incoming = isinstance(relation, models.ManyToOneRel) and relation.field.concrete
        if is_incoming and relation.field.target_field.name == key.name:
            yield from _with_foreign_keys(relation.field)
