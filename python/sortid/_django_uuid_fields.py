"""Keeps a table's rows when a migration changes a UUIDField to an IdField, or back."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist
from django.db import models

from ._django_values import id_field_of
from ._errors import UnsupportedError

_GROUPS = ((1, 8), (9, 4), (13, 4), (17, 4), (21, 12))


class RespellsUuids:
    """Without a uuid type, a UUIDField stores 32 digits, and an IdField stores the hyphens too."""

    connection: Any
    collect_sql: bool

    def alter_field(self, model: Any, old_field: Any, new_field: Any, strict: bool = False) -> None:
        editor: Any = super()
        is_move = isinstance(old_field, models.UUIDField) and id_field_of(new_field) is new_field
        is_return = isinstance(new_field, models.UUIDField) and id_field_of(old_field) is old_field
        is_bare = not self.connection.features.has_native_uuid_field
        if is_move and new_field._ids.spelling != "uuid":
            self._refuse_rows(old_field)
        if is_return and is_bare and old_field._ids.spelling == "uuid":
            self._refuse_unseen_foreign_keys(old_field)
            self._respell(old_field, 36, lambda column: f"REPLACE({column}, '-', '')")
        editor.alter_field(model, old_field, new_field, strict)
        if is_move and is_bare and new_field._ids.spelling == "uuid":
            self._respell(new_field, 32, self._with_hyphens)

    def _refuse_rows(self, field: Any) -> None:
        if not self.collect_sql and self._filled(field).exists():
            raise UnsupportedError(
                f"the UUIDs in {field} would be lost in a column of another form; give the IdField "
                "column_form='uuid', or add a new field and fill it"
            )

    def _refuse_unseen_foreign_keys(self, key: Any) -> None:
        """Going backwards, Django forgets apps that it would have migrated later."""
        try:
            today = apps.get_model(key.model._meta.label)._meta.get_field(key.name)
        except (LookupError, FieldDoesNotExist):
            return
        seen = {_place(field) for field in _with_foreign_keys(key)}
        for field in _with_foreign_keys(today):
            is_unseen = field.model._meta.managed and _place(field) not in seen
            if is_unseen and not self.collect_sql and self._has_values(field):
                raise UnsupportedError(
                    f"{key} cannot be changed back while {field} refers to it, since Django would "
                    "not change that too; make a new migration to the UUIDField instead"
                )

    def _has_values(self, field: Any) -> bool:
        table, column = _place(field)
        database = self.connection.introspection
        with self.connection.cursor() as cursor:
            if table not in database.table_names(cursor):
                return False
            columns = [each.name for each in database.get_table_description(cursor, table)]
        return column in columns and self._filled(field).exists()

    def _filled(self, field: Any) -> Any:
        rows = field.model._base_manager.using(self.connection.alias)
        return rows.filter(**{f"{field.name}__isnull": False})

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
                table, column = map(editor.quote_name, _place(field))
                change = f"UPDATE {table} SET {column} = {spell(column)}"
                editor.execute(f"{change} WHERE LENGTH({column}) = {length}")


def _place(field: Any) -> tuple[str, str]:
    return field.model._meta.db_table, field.column


def _with_foreign_keys(key: Any) -> Iterator[Any]:
    yield key
    for relation in key.model._meta.get_fields(include_parents=False, include_hidden=True):
        is_incoming = isinstance(relation, models.ManyToOneRel) and relation.field.concrete
        if is_incoming and relation.field.target_field.name == key.name:
            yield from _with_foreign_keys(relation.field)
