"""Subscriptions that are due, a worker's claim on one, and the commit that ends its run.

A claim pushes `wake_at` a lease ahead and takes a new fence. So a killed worker's run falls due
again by itself, and a run that was overtaken, paused or cancelled meanwhile stores nothing.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from pydantic import ValidationError

from channel_bridge.messages import Outbound
from channel_bridge.store.inbox import Topic
from channel_bridge.store.recipients import Recipient
from channel_bridge.store.sealed import read_sealed, reply_params, unseal_or_none
from channel_bridge.trace import Event
from shared.db.store import Store
from shared.subscriptions.alerts import AlertState
from shared.subscriptions.saved import SAVED, Saved

# More than a worker gets through between two looks.
_MAX_DUE = 500


@dataclass(frozen=True, kw_only=True)
class Progress:
    """All that a run may change of its subscription."""

    done_until: datetime
    alert_state: AlertState
    failures: int
    last_failure: str | None
    failing_since: datetime | None
    last_sent_at: datetime | None
    ended_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: UUID
    fence: int
    tenant_id: str
    person_id: UUID
    credential_id: str | None
    saved: Saved | None
    """`None` if what was stored cannot be read."""
    now: datetime
    """By the database's clock, which all workers share."""
    is_paused: bool
    asked_at: datetime | None
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Spoken:
    """What a run has to send."""

    due_at: datetime
    expires_at: datetime
    trace_id: str
    recipient: Recipient
    conversation_id: UUID
    parts: Sequence[Outbound]
    events: Sequence[Event]
    topic: Topic | None
    supersedes: bool
    """What earlier runs have not yet got out is withdrawn."""


class Subscriptions:
    def __init__(self, store: Store, *, lease: timedelta) -> None:
        self._db = store.db
        self._keyring = store.keyring
        self._lease = lease
        self._held: dict[UUID, int] = {}

    async def due(self) -> dict[str, list[UUID]]:
        """By tenant: those asked for, then reports, then alerts. Of a backlog, only the front."""
        rows = await self._db.all(
            """
            SELECT id, tenant_id, row_number() OVER (
                PARTITION BY tenant_id ORDER BY asked_at, kind = 'alert', wake_at) AS place
            FROM subscriptions WHERE wake_at <= now() ORDER BY place LIMIT %(limit)s
            """,
            {"limit": _MAX_DUE},
        )
        due: dict[str, list[UUID]] = {}
        for row in rows:
            due.setdefault(row["tenant_id"], []).append(row["id"])
        return due

    @asynccontextmanager
    async def claim(self, id_: UUID) -> AsyncIterator[Claim | None]:
        """Renewed for the length of the block. `None` if it is no longer due."""
        row = await self._db.one(
            """
            UPDATE subscriptions SET wake_at = now() + %(lease)s, fence = fence + 1
            WHERE id = %(id)s AND wake_at <= now()
            RETURNING fence, tenant_id, person_id, credential_id, content, now(), asked_at,
                      paused_by IS NOT NULL AS is_paused, done_until, alert_state, failures,
                      last_failure, failing_since, last_sent_at
            """,
            {"id": id_, "lease": self._lease},
        )
        if row is None:
            yield None
            return
        self._held[id_] = row["fence"]
        try:
            yield self._read_claim(id_, row)
        finally:
            if self._held.get(id_) == row["fence"]:
                del self._held[id_]

    async def renew(self) -> None:
        if not self._held:
            return
        # A row that is locked is being finished or changed, and so needs no renewal.
        await self._db.execute(
            """
            UPDATE subscriptions SET wake_at = now() + %(lease)s WHERE id IN (
                SELECT id FROM subscriptions
                JOIN unnest(%(ids)s::uuid[], %(fences)s::bigint[]) AS held(id, fence)
                    USING (id, fence)
                FOR NO KEY UPDATE OF subscriptions SKIP LOCKED)
            """,
            {"lease": self._lease, "ids": list(self._held), "fences": list(self._held.values())},
        )

    async def put_off(self, claim: Claim, delay: timedelta) -> None:
        """Give it back as it was."""
        await self._db.execute(
            """
            UPDATE subscriptions SET wake_at = now() + %(delay)s, fence = fence + 1
            WHERE id = %(id)s AND fence = %(fence)s
            """,
            {"id": claim.id, "fence": claim.fence, "delay": delay},
        )

    async def finish(
        self, claim: Claim, progress: Progress, *, wake_at: datetime | None, spoken: Spoken | None
    ) -> bool:
        """Store the progress, the run, its replies and its trace: all of it or none.

        False if the claim was lost, or the recipient's id has just left the owner.
        """
        params = {
            "id": claim.id,
            "fence": claim.fence,
            "tenant": claim.tenant_id,
            "wake_at": wake_at,
            **vars(progress),
            "alert_state": self._seal(
                claim, progress.alert_state.model_dump(exclude_defaults=True)
            ),
        }
        if spoken is None:
            return await self._db.execute(_ADVANCE, params) > 0
        params |= self._spoken_params(claim, spoken)
        return await self._db.one(_ADVANCE_AND_SPEAK, params) is not None

    def _spoken_params(self, claim: Claim, spoken: Spoken) -> dict[str, object]:
        return {
            "conversation": spoken.conversation_id,
            "user_key": spoken.recipient.key,
            "due_at": spoken.due_at,
            "expires_at": spoken.expires_at,
            "trace": spoken.trace_id,
            "supersedes": spoken.supersedes,
            "topic": self._seal(claim, spoken.topic.model_dump()) if spoken.topic else None,
            **reply_params(spoken.parts, spoken.events, self._keyring, claim.tenant_id),
        }

    def _seal(self, claim: Claim, value: object) -> bytes:
        return self._keyring.seal(value, tenant_id=claim.tenant_id)

    def _read_claim(self, id_: UUID, row: dict[str, Any]) -> Claim:
        tenant_id = row["tenant_id"]
        try:
            saved = SAVED.validate_python(unseal_or_none(row["content"], self._keyring, tenant_id))
        except ValidationError:
            saved = None
        state = read_sealed(AlertState, row["alert_state"], self._keyring, tenant_id)
        return Claim(
            id=id_,
            fence=row["fence"],
            tenant_id=tenant_id,
            person_id=row["person_id"],
            credential_id=row["credential_id"],
            saved=saved,
            now=row["now"],
            is_paused=row["is_paused"],
            asked_at=row["asked_at"],
            progress=Progress(
                done_until=row["done_until"],
                alert_state=state or AlertState(),
                failures=row["failures"],
                last_failure=row["last_failure"],
                failing_since=row["failing_since"],
                last_sent_at=row["last_sent_at"],
                ended_at=None,
            ),
        )


_ADVANCE = """
    UPDATE subscriptions
    SET fence = fence + 1, wake_at = %(wake_at)s, asked_at = NULL, done_until = %(done_until)s,
        alert_state = %(alert_state)s, failures = %(failures)s, last_failure = %(last_failure)s,
        failing_since = %(failing_since)s, last_sent_at = %(last_sent_at)s, ended_at = %(ended_at)s
    WHERE id = %(id)s AND fence = %(fence)s
"""
_ADVANCE_AND_SPEAK = f"""
    WITH held AS (
        {_ADVANCE}
          AND EXISTS (SELECT FROM conversations
                      WHERE id = %(conversation)s AND left_with IS NULL FOR SHARE)
          AND EXISTS (SELECT FROM user_identities
                      WHERE person_id = subscriptions.person_id AND match_key = %(user_key)s)
        RETURNING id
    ), superseded AS (
        UPDATE subscription_runs SET expires_at = now()
        WHERE subscription_id IN (TABLE held) AND %(supersedes)s AND expires_at > now()
    ), run AS (
        INSERT INTO subscription_runs
            (subscription_id, tenant_id, due_at, trace_id, expires_at, topic)
        SELECT id, %(tenant)s, %(due_at)s, %(trace)s, %(expires_at)s, %(topic)s FROM held
        ON CONFLICT DO NOTHING RETURNING id, tenant_id, trace_id
    ), stored AS (
        INSERT INTO outbox (run_id, tenant_id, trace_id, conversation_id, content, file, as_file)
        SELECT run.*, %(conversation)s, content, file, file IS NOT NULL
        FROM run, unnest(%(parts)s::bytea[], %(files)b::bytea[])
            WITH ORDINALITY AS part(content, file, position)
        ORDER BY position
    ), traced AS (
        INSERT INTO trace_events (tenant_id, trace_id, conversation_id, kind, duration_ms, detail)
        SELECT tenant_id, trace_id, %(conversation)s, kind, duration_ms, detail
        FROM run, unnest(%(kinds)s::text[], %(durations)s::real[], %(details)s::bytea[])
            WITH ORDINALITY AS event(kind, duration_ms, detail, position)
        ORDER BY position
    )
    TABLE held
"""  # noqa: S608 - constants only
