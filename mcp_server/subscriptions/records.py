"""The `subscriptions` table, as its owners and operators read and change it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, LiteralString
from uuid import UUID

from mcp_server.auth.people import Person
from shared.db.database import Connection, Database
from shared.db.history.contents import open_column
from shared.db.store import Store
from shared.subscriptions.alerts import AlertState
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.failures import explain_failure
from shared.subscriptions.saved import SAVED, Saved, SavedReport
from shared.subscriptions.schedules import next_due
from shared.subscriptions.wire import Action, Status, Subscription
from shared.tenants.tenant import Tenant

Actor = Literal["owner", "operator"]

_SELECT = """
    SELECT id, tenant_id, person_id, content, created_at, paused_by, ended_at, last_sent_at,
           failing_since, last_failure, now() AS read_at,
           (SELECT trace_id FROM subscription_runs WHERE subscription_id = subscriptions.id
            ORDER BY due_at DESC LIMIT 1) AS last_trace_id
    FROM subscriptions
"""
# Each takes it from a worker that may have it in hand.
_CHANGES: dict[Action, LiteralString] = {
    "pause": "paused_by = %(actor)s, wake_at = NULL, asked_at = NULL",
    "cancel": "ended_at = now(), wake_at = NULL, asked_at = NULL, alert_state = NULL",
    # What fell due meanwhile is not sent, and a condition that holds is told afresh.
    "resume": """
        paused_by = NULL, wake_at = now(), done_until = now(), alert_state = NULL,
        failures = 0, last_failure = NULL, failing_since = NULL
    """,
    "send_now": "asked_at = coalesce(asked_at, now()), wake_at = now()",
}
# Nobody undoes the other's pause. An owner's is an opt-out, so it also replaces an operator's.
_ALLOWED: dict[Action, LiteralString] = {
    "pause": "(paused_by IS NULL OR %(actor)s = 'owner' AND paused_by <> 'owner')",
    "cancel": "true",
    "resume": "paused_by = %(actor)s",
    "send_now": "coalesce(paused_by, %(actor)s) = %(actor)s",
}


class TooManySubscriptionsError(Exception):
    """The person has as many as they may."""


@dataclass(frozen=True, kw_only=True)
class Record:
    id: UUID
    tenant_id: str
    person_id: UUID
    saved: Saved
    created_at: datetime
    paused_by: Actor | None
    ended_at: datetime | None
    last_sent_at: datetime | None
    failing_since: datetime | None
    last_failure: str | None
    last_trace_id: str | None
    read_at: datetime

    @property
    def status(self) -> Status:
        if self.ended_at:
            return "cancelled"
        return "paused" if self.paused_by else "active"

    def shown(self, tenant: Tenant) -> Subscription:
        saved = self.saved
        next_at = None
        if isinstance(saved, SavedReport) and self.status == "active":
            next_at = next_due(saved.schedule, Calendar.of(tenant), after=self.read_at)
        failure = self.last_failure if self.failing_since else None
        return Subscription(
            id=str(self.id),
            kind=saved.kind,
            status=self.status,
            subject=saved.subject,
            description=saved.description,
            next_at=next_at.astimezone(tenant.zone) if next_at else None,
            last_sent_at=self.last_sent_at.astimezone(tenant.zone) if self.last_sent_at else None,
            failure=explain_failure(failure) if failure else None,
        )


class Records:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def of(self, tenant_id: str, person_id: UUID) -> list[Record]:
        more = "person_id = %(person)s AND ended_at IS NULL ORDER BY created_at, id"
        return await self._read(more, tenant_id, person=person_id)

    async def export(self, tenant_id: str, person_id: UUID) -> list[dict[str, Any]]:
        """As stored, ended ones too. What their runs sent is in the person's conversation."""
        rows = await self._db.all(
            """
            SELECT id, created_at, paused_by, ended_at, last_sent_at, last_failure, content,
                   alert_state, ARRAY(
                       SELECT jsonb_build_object('due_at', due_at, 'trace_id', trace_id)
                       FROM subscription_runs WHERE subscription_id = subscriptions.id
                       ORDER BY due_at) AS runs
            FROM subscriptions WHERE tenant_id = %(tenant)s AND person_id = %(person)s
            ORDER BY created_at, id
            """,
            {"tenant": tenant_id, "person": person_id},
        )
        for row in rows:
            for column in ("content", "alert_state"):
                row[column] = open_column(self._keyring, row[column], tenant_id)
        return rows

    async def get(self, tenant_id: str, id_: UUID) -> Record | None:
        return next(iter(await self._read("id = %(id)s", tenant_id, id=id_)), None)

    async def find_equal(
        self, owner: Person, saved: Saved, credential_id: str | None
    ) -> Record | None:
        key = self._request_key(owner, saved, credential_id)
        more = "person_id = %(person)s AND request_key = %(key)s AND ended_at IS NULL"
        return next(iter(await self._read(more, owner.tenant_id, person=owner.id, key=key)), None)

    async def page(
        self,
        tenant_id: str,
        *,
        state: str,
        person_ids: Sequence[UUID] | None,
        limit: int,
        offset: int,
    ) -> list[Record]:
        """Failing ones first. `state` is `active`, `paused`, `failing`, or empty for all."""
        more = """
            ended_at IS NULL AND (%(people)s::uuid[] IS NULL OR person_id = ANY(%(people)s))
            AND CASE %(state)s WHEN 'active' THEN paused_by IS NULL
                               WHEN 'paused' THEN paused_by IS NOT NULL
                               WHEN 'failing' THEN paused_by IS NULL AND failing_since IS NOT NULL
                               ELSE true END
            ORDER BY paused_by IS NOT NULL, failing_since IS NULL, created_at DESC, id
            LIMIT %(limit)s OFFSET %(offset)s
        """
        return await self._read(
            more, tenant_id, state=state, people=person_ids, limit=limit, offset=offset
        )

    async def add(
        self,
        owner: Person,
        saved: Saved,
        *,
        state: AlertState | None,
        credential_id: str | None,
        most: int,
    ) -> UUID:
        """The new one's id, or an equal one's. Raises `TooManySubscriptionsError`."""
        tenant_id = owner.tenant_id
        params = {
            "tenant": tenant_id,
            "person": owner.id,
            "kind": saved.kind,
            "key": self._request_key(owner, saved, credential_id),
            "content": self._keyring.seal(saved.to_wire(), tenant_id=tenant_id),
            "state": self._keyring.seal(state.model_dump(), tenant_id=tenant_id) if state else None,
            "credential": credential_id,
        }
        async with self._db.connection() as connection, connection.transaction():
            # One at a time for each person, so that two at once cannot pass the limit.
            await connection.execute(
                "SELECT FROM user_access WHERE id = %(person)s FOR NO KEY UPDATE", params
            )
            cursor = await connection.execute(
                """
                INSERT INTO subscriptions
                    (tenant_id, person_id, kind, request_key, content, alert_state, credential_id)
                VALUES (%(tenant)s, %(person)s, %(kind)s, %(key)s, %(content)s, %(state)s,
                        %(credential)s)
                ON CONFLICT (person_id, request_key) WHERE ended_at IS NULL
                    DO UPDATE SET kind = excluded.kind
                RETURNING id, (
                    SELECT count(*) FROM subscriptions
                    WHERE tenant_id = %(tenant)s AND person_id = %(person)s AND ended_at IS NULL
                      AND request_key <> %(key)s) AS others
                """,
                params,
            )
            [row] = await cursor.fetchall()
            if row["others"] >= most:
                raise TooManySubscriptionsError
        id_: UUID = row["id"]
        return id_

    async def change(
        self, tenant_id: str, ids: Sequence[UUID], action: Action, *, by: Actor
    ) -> int:
        async with self._db.connection() as connection, connection.transaction():
            return await change_subscriptions(connection, tenant_id, ids, action, by=by)

    async def _read(self, more: LiteralString, tenant_id: str, **params: object) -> list[Record]:
        rows = await self._db.all(
            f"{_SELECT} WHERE tenant_id = %(tenant)s AND {more}", {"tenant": tenant_id, **params}
        )
        records = []
        for row in rows:
            content = open_column(self._keyring, row.pop("content"), tenant_id)
            # One that is damaged never runs, and must not keep its owner from stopping the others.
            if content:
                records.append(Record(saved=SAVED.validate_python(content), **row))
        return records

    def _request_key(self, owner: Person, saved: Saved, credential_id: str | None) -> bytes:
        asked = json.dumps([saved.description, saved.call.to_wire(), credential_id], sort_keys=True)
        return self._keyring.fingerprint(asked, tenant_id=owner.tenant_id)


async def count_failing(db: Database, tenant_ids: Sequence[str]) -> dict[str, int]:
    rows = await db.all(
        """
        SELECT tenant_id, count(*) FROM subscriptions
        WHERE tenant_id = ANY(%(tenants)s) AND failing_since IS NOT NULL
          AND paused_by IS NULL AND ended_at IS NULL
        GROUP BY tenant_id
        """,
        {"tenants": list(tenant_ids)},
    )
    return {row["tenant_id"]: row["count"] for row in rows}


async def change_subscriptions(
    connection: Connection, tenant_id: str, ids: Sequence[UUID], action: Action, *, by: Actor
) -> int:
    """Call it in a transaction. Returns how many changed."""
    cursor = await connection.execute(
        f"""
        UPDATE subscriptions SET {_CHANGES[action]}, fence = fence + 1
        WHERE tenant_id = %(tenant)s AND id = ANY(%(ids)s) AND ended_at IS NULL
          AND {_ALLOWED[action]}
        RETURNING id
        """,  # noqa: S608 - constants only
        {"tenant": tenant_id, "ids": list(ids), "actor": by},
    )
    changed = [row["id"] async for row in cursor]
    if action in ("pause", "cancel"):
        # A statement of its own, so that it sees a run whose commit the one above waited for.
        await connection.execute(
            """
            UPDATE subscription_runs SET expires_at = now()
            WHERE subscription_id = ANY(%s) AND expires_at > now()
            """,
            [changed],
        )
    return len(changed)
