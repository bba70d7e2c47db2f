"""What a command changed, exported or tried, for the panel's list of changes."""

from collections.abc import Iterable

from mcp_server.manage.changes import COMMAND_LINE
from shared.db.store import Store
from shared.pages.changes import record_change


async def record_command(
    store: Store,
    action: str,
    tenant_id: str | None,
    target: object = None,
    *,
    fields: Iterable[str] = (),
) -> None:
    """That tenant's admins see it. With no tenant, only the platform's do."""
    await record_change(
        store.db, COMMAND_LINE, action, tenant_id=tenant_id, target=target, fields=fields
    )
