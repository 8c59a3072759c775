"""Looks after the rows that a table has when a migration adds an IdField or changes to one."""

from typing import Any

from django.db import connections, models

from ._django_uuid_fields import RespellsUuids
from ._django_values import id_field_of
from ._errors import UnsupportedError

_BATCH = 500


def look_after_rows(using: str | None = None, connection: Any = None, **_: object) -> None:
    """For `pre_migrate`, and for `connection_created`, which is all that `sqlmigrate` sends."""
    connection = connections[using] if using else connection
    editor = connection.SchemaEditorClass
    if editor and not issubclass(editor, _FillsRows):
        connection.SchemaEditorClass = type(
            editor.__name__, (_FillsRows, RespellsUuids, editor), {}
        )


def _nullable(field: Any) -> Any:
    name, _, arguments, options = field.deconstruct()
    options.update(generate=False, null=True, primary_key=False, unique=False, db_index=False)
    empty = type(field)(*arguments, **options)
    empty.set_attributes_from_name(name)
    empty.model = field.model
    return empty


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
        empty = _nullable(field)
        editor.add_field(model, empty)
        self._fill(field.model, field.name, field)
        editor.alter_field(field.model, empty, field)

    def alter_field(self, model: Any, old_field: Any, new_field: Any, strict: bool = False) -> None:
        editor: Any = super()
        if self._generates(new_field) and old_field.null and not new_field.null:
            if isinstance(old_field, models.UUIDField):  # it could not write the new ids
                empty = _nullable(new_field)
                editor.alter_field(model, old_field, empty, strict)
                model, old_field = new_field.model, empty
            self._fill(model, old_field.name, new_field)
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
