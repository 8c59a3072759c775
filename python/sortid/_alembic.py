"""Alembic's autogenerate: it imports sortid.sqlalchemy where needed, and spares the leases."""

from typing import Any

from alembic import util
from alembic.autogenerate import comparators
from alembic.autogenerate.api import AutogenContext
from alembic.operations.ops import DropTableOp, UpgradeOps

# An Alembic without priorities runs its own comparators first.
_LAST: dict[str, Any] = (
    {"priority": util.DispatchPriority.LAST} if hasattr(util, "DispatchPriority") else {}
)


@comparators.dispatch_for("schema", **_LAST)
def _keep_lease_table(context: AutogenContext, upgrade: UpgradeOps, *_: object) -> Any:
    """No model describes it, and dropping it could give one worker to two processes."""
    upgrade.ops = [
        op
        for op in upgrade.ops
        if not (isinstance(op, DropTableOp) and op.table_name == "sortid_leases")
    ]


@comparators.dispatch_for("schema")
def _add_import_while_rendering(context: AutogenContext, *_: object) -> Any:
    """Alembic drops imports that are added before it renders, so this wraps `render_item`."""
    users_own = context.opts.get("render_item")

    def render_item(kind: str, item: object, rendering: AutogenContext) -> Any:
        if kind == "type" and type(item).__module__ == "sortid.sqlalchemy":
            rendering.imports.add("import sortid.sqlalchemy")
        return users_own(kind, item, rendering) if users_own else False

    context.opts["render_item"] = render_item
