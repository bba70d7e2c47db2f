"""The audit of what operators change. It names rows and fields, and never holds their values."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from shared.db.database import Connection, Database


@dataclass(frozen=True)
class Change:
    id: int
    at: datetime
    operator: str
    tenant_id: str | None
    action: str
    target: str | None
    fields: list[str]


async def record_change(
    db: Database | Connection,
    operator: str,
    action: str,
    *,
    tenant_id: str | None,
    target: object = None,
    fields: Iterable[str] = (),
) -> None:
    await db.execute(
        """
        INSERT INTO change_log (operator, tenant_id, action, target, fields)
        VALUES (%(operator)s, %(tenant)s, %(action)s, %(target)s, %(fields)s)
        """,
        {
            "operator": operator,
            "tenant": tenant_id,
            "action": action,
            "target": None if target is None else str(target),
            "fields": list(fields),
        },
    )


async def list_changes(
    db: Database, tenant_id: str | None, *, limit: int, offset: int
) -> list[Change]:
    """Newest first, of one tenant or of all."""
    rows = await db.all(
        """
        SELECT id, at, operator, tenant_id, action, target, fields FROM change_log
        WHERE %(tenant)s::text IS NULL OR tenant_id = %(tenant)s
        ORDER BY id DESC LIMIT %(limit)s OFFSET %(offset)s
        """,
        {"tenant": tenant_id, "limit": limit, "offset": offset},
    )
    return [Change(**row) for row in rows]
