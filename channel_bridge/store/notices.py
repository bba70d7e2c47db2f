"""Webhooks that Guarita owes a tenant or the operator, stored before they are sent."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from psycopg.rows import DictRow

from shared.db.database import Connection, Database
from shared.db.keyring import Keyring
from shared.db.store import Store


@dataclass(frozen=True)
class Notice:
    id: UUID
    tenant_id: str
    conversation_id: UUID | None
    content: dict[str, Any]
    attempts: int


async def add_notice(
    db: Database | Connection,
    keyring: Keyring,
    *,
    tenant_id: str,
    event: str,
    facts: dict[str, Any],
    about: object,
    conversation_id: UUID | None = None,
) -> bool:
    """False if this event was already noted about the same thing."""
    id_ = uuid4()
    at = datetime.now(UTC).isoformat(timespec="seconds")
    content = {"id": str(id_), "event": event, "at": at, "tenantId": tenant_id, **facts}
    added = await db.execute(
        """
        INSERT INTO notices (id, tenant_id, conversation_id, occasion, content)
        VALUES (%(id)s, %(tenant)s, %(conversation)s, %(occasion)s, %(content)s)
        ON CONFLICT (tenant_id, occasion) DO NOTHING
        """,
        {
            "id": id_,
            "tenant": tenant_id,
            "conversation": conversation_id,
            "occasion": f"{event} {about}",
            "content": keyring.seal(content, tenant_id=tenant_id),
        },
    )
    return bool(added if isinstance(added, int) else added.rowcount)


class Notices:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def claim(self, *, hold: timedelta, limit: int) -> list[Notice]:
        """No other worker takes these for `hold`."""
        rows = await self._db.all(
            """
            UPDATE notices SET attempts = attempts + 1, not_before = now() + %(hold)s
            WHERE id = ANY(ARRAY(
                SELECT id FROM notices WHERE state = 'pending' AND not_before <= now()
                ORDER BY not_before LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
            RETURNING id, tenant_id, conversation_id, content, attempts
            """,
            {"hold": hold, "limit": limit},
        )
        return [self._from_row(row) for row in rows]

    async def settle(self, notice: Notice, error: str | None, retry_in: timedelta | None) -> None:
        if error is None:
            state = "sent"
        elif retry_in is None:
            state = "failed"
        else:
            state = "pending"
        await self._db.execute(
            """
            UPDATE notices SET state = %(state)s, error = %(error)s, not_before = now() + %(delay)s
            WHERE id = %(id)s
            """,
            {
                "id": notice.id,
                "state": state,
                "error": error,
                "delay": retry_in or timedelta(),
            },
        )

    def _from_row(self, row: DictRow) -> Notice:
        content = self._keyring.unseal(row.pop("content"), tenant_id=row["tenant_id"])
        return Notice(content=content, **row)
