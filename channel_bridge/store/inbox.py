"""Messages received, from the commit that earns a webhook its 200 to the reply that closes them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from channel_bridge.messages import Inbound, Outbound
from channel_bridge.store.leases import HELD, Lease, LeaseLostError
from channel_bridge.store.sealed import read_sealed, reply_params, unseal_or_none
from channel_bridge.trace import Event
from shared.db.store import Store
from shared.identities import match_key
from shared.process.tracing import record_arrival
from shared.wire import Form, new_trace_id

_MOST_LOOKED_AHEAD = 30


@dataclass(frozen=True)
class Arrival:
    tenant_id: str
    channel: str
    message: Inbound
    entry: Literal["webhook", "interaction"] = "webhook"
    """Names the first span of the message's trace."""


@dataclass(frozen=True)
class Claimed:
    """A conversation's oldest open message, with what a turn needs to know."""

    id: int
    trace_id: str
    message: Inbound
    user_ids: tuple[str, ...]
    memory: dict[str, Any]
    attempts: int
    taken_last_minute: int
    refused_last_minute: Sequence[str]
    """Why messages that came just before this one were not answered."""
    quiet_for: timedelta | None
    """How long neither side had written when it arrived. `None` for a first message."""
    is_retried: bool
    is_last: bool
    """No other message was waiting behind it."""
    is_with_person: bool
    """The conversation was handed off before this message."""
    follows: int | None
    """The message whose reply was the last thing said, if that was out when this one was sent.

    A report or an alert that came between them does not count.
    """


@dataclass(frozen=True)
class Neighbour:
    """A message beside the claimed one in its conversation."""

    id: int
    message: Inbound


@dataclass(frozen=True)
class Quoted:
    turn_id: int | None
    """The message whose turn the quoted one belongs to. What an attendant wrote has none."""
    bookmark: dict[str, Any] | None


class Topic(BaseModel):
    """The call of a report or an alert, for a message that continues it. It holds no figure."""

    tool: str
    arguments: dict[str, Any]
    branch: str | None
    next_row: int | None
    form: Form = "text"


@dataclass(frozen=True)
class Closing:
    state: Literal["done", "throttled", "failed"]
    parts: Sequence[Outbound]
    memory: dict[str, Any] | None = None
    events: Sequence[Event] = ()
    error: str | None = None
    message: Inbound | None = None
    """Replaces the stored message."""
    joined_to: int | None = None
    """The message whose reply does for this one."""
    joined: Sequence[Neighbour] = ()
    """Later messages that this turn has read too. They are closed with it, and stored as given."""
    bookmark: dict[str, Any] | None = None
    """For a later message that quotes this turn."""


class Inbox:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def accept(self, arrivals: Sequence[Arrival]) -> dict[UUID, str]:
        """Commit in order, skipping redeliveries. Returns each gaining conversation's tenant."""
        began = time.time_ns()
        # Each tenant has a lock, and taking them in one order rules out a deadlock.
        rows = [self._row(arrival) for arrival in sorted(arrivals, key=lambda a: a.tenant_id)]
        accepted = await self._db.all(
            """
            SELECT accept_message(tenant, channel, user_key, scoped_key, user_id, key, trace,
                                  content) AS conversation_id, tenant, trace, entry
            FROM unnest(%(tenant)s::text[], %(channel)s::text[], %(user_key)s::bytea[],
                        %(scoped_key)s::bytea[], %(user_id)s::bytea[], %(key)s::bytea[],
                        %(trace)s::text[], %(content)s::bytea[], %(entry)s::text[])
                AS arrival(tenant, channel, user_key, scoped_key, user_id, key, trace, content,
                           entry)
            """,
            {column: [row[column] for row in rows] for column in rows[0]},
        )
        new = [row for row in accepted if row["conversation_id"]]
        for row in new:
            record_arrival(row["entry"], row["trace"], began, tenant=row["tenant"])
        return {row["conversation_id"]: row["tenant"] for row in new}

    async def tenants_with(self, *, waiting: int) -> set[str]:
        """Those that have at least this many messages unanswered."""
        rows = await self._db.all(
            """
            SELECT tenant_id FROM inbox WHERE state = 'open'
            GROUP BY tenant_id HAVING count(*) >= %(waiting)s
            """,
            {"waiting": waiting},
        )
        return {row["tenant_id"] for row in rows}

    async def claim(self, lease: Lease) -> Claimed | None:
        """The attempt is counted first, so a message that kills its worker runs out of them too."""
        row = await self._db.one(
            f"""
            WITH claimed AS (
                UPDATE inbox SET attempts = attempts + 1
                WHERE id = (SELECT min(id) FROM inbox
                            WHERE conversation_id = %(conversation)s AND state = 'open')
                  AND not_before <= now() AND EXISTS ({HELD})
                RETURNING id, trace_id, content, attempts, received_at, is_retried
            )
            SELECT claimed.*, conversations.user_id, conversations.memory, recent.*, latest.*,
                   claimed.received_at - greatest(answered_at, (
                       SELECT max(received_at) FROM inbox
                       WHERE conversation_id = %(conversation)s AND id < claimed.id
                         AND received_at <= claimed.received_at
                   )) AS quiet_for,
                   EXISTS (SELECT FROM handoffs WHERE conversation_id = %(conversation)s
                           AND asked_in IS DISTINCT FROM claimed.id) AS is_with_person,
                   NOT EXISTS (SELECT FROM inbox WHERE conversation_id = %(conversation)s
                               AND state = 'open' AND id > claimed.id) AS is_last
            FROM claimed, conversations, LATERAL (
                SELECT count(*) FILTER (WHERE state <> 'throttled' AND joined_to IS NULL) AS taken,
                       array_agg(DISTINCT error) FILTER (WHERE state <> 'done') AS refused
                FROM inbox
                WHERE conversation_id = %(conversation)s AND id < claimed.id
                  AND received_at > claimed.received_at - interval '1 minute'
            ) AS recent LEFT JOIN (
                SELECT inbox_id AS answered, started_at AS answered_at,
                       state IN ('sent', 'delivered', 'read', 'played') AS is_out
                FROM outbox WHERE conversation_id = %(conversation)s AND run_id IS NULL
                ORDER BY created_at DESC, id DESC LIMIT 1
            ) AS latest ON true
            WHERE conversations.id = %(conversation)s
            """,  # noqa: S608 - constants only
            lease.params,
        )
        if row is None:
            return None

        def unseal(column: str) -> Any:
            return unseal_or_none(row[column], self._keyring, lease.tenant_id)

        message = read_sealed(Inbound, row["content"], self._keyring, lease.tenant_id)
        if message is None:
            await self._give_up(lease, row["id"], "unreadable")
            return None
        # A provider may hide a phone that it once showed beside the same scoped id.
        user_ids = (message.sender.user_id or unseal("user_id"), message.sender.scoped_id)
        return Claimed(
            id=row["id"],
            trace_id=row["trace_id"],
            message=message,
            user_ids=tuple(filter(None, user_ids)),
            memory=unseal("memory") or {},
            attempts=row["attempts"],
            taken_last_minute=row["taken"],
            refused_last_minute=row["refused"] or (),
            quiet_for=row["quiet_for"],
            is_retried=row["is_retried"],
            is_last=row["is_last"],
            is_with_person=row["is_with_person"],
            follows=_follows(row, message),
        )

    async def waiting_behind(self, lease: Lease, claimed: Claimed) -> list[Neighbour]:
        """The next few open messages, up to one that cannot be read or that an operator retried."""
        rows = await self._db.all(
            """
            SELECT id, content, is_retried FROM inbox
            WHERE conversation_id = %(conversation)s AND state = 'open' AND id > %(id)s
            ORDER BY id LIMIT %(limit)s
            """,
            {**lease.params, "id": claimed.id, "limit": _MOST_LOOKED_AHEAD},
        )
        waiting = []
        for row in rows:
            message = read_sealed(Inbound, row["content"], self._keyring, lease.tenant_id)
            if message is None or row["is_retried"]:
                break
            waiting.append(Neighbour(row["id"], message))
        return waiting

    async def answered_before(self, lease: Lease, claimed: Claimed) -> Neighbour | None:
        """The message just before this one, unless it was declined or it failed."""
        row = await self._db.one(
            """
            SELECT id, content, state FROM inbox
            WHERE conversation_id = %(conversation)s AND id < %(id)s
              AND received_at <= (SELECT received_at FROM inbox WHERE id = %(id)s)
            ORDER BY received_at DESC, id DESC LIMIT 1
            """,
            {**lease.params, "id": claimed.id},
        )
        if row is None or row["state"] != "done":
            return None
        message = read_sealed(Inbound, row["content"], self._keyring, lease.tenant_id)
        return Neighbour(row["id"], message) if message else None

    async def find_quoted(self, lease: Lease, provider_id: str) -> Quoted | None:
        """A reply of ours or a message of the sender's, in this conversation alone."""
        key = self._keyring.fingerprint(provider_id, tenant_id=lease.tenant_id)
        row = await self._db.one(
            """
            SELECT turn_id, content FROM (
                SELECT inbox_id AS turn_id FROM outbox
                WHERE provider_key = %(key)s AND conversation_id = %(conversation)s
                UNION ALL
                SELECT coalesce(joined_to, id) FROM inbox
                WHERE tenant_id = %(tenant)s AND provider_key = %(key)s
                  AND conversation_id = %(conversation)s
            ) AS quoted LEFT JOIN bookmarks ON inbox_id = turn_id
            """,
            {**lease.params, "tenant": lease.tenant_id, "key": key},
        )
        if row is None:
            return None
        return Quoted(
            row["turn_id"], unseal_or_none(row["content"], self._keyring, lease.tenant_id)
        )

    async def find_topic(self, lease: Lease, claimed: Claimed) -> Topic | None:
        """Of the run that the message taps or quotes, or else one that was the last thing said."""
        quoted_id = claimed.message.quoted_id
        key = self._keyring.fingerprint(quoted_id, tenant_id=lease.tenant_id) if quoted_id else None
        row = await self._db.one(
            """
            SELECT topic FROM subscription_runs WHERE id = (
                SELECT run_id FROM outbox
                WHERE conversation_id = %(conversation)s AND CASE
                    WHEN %(headline)s::text IS NOT NULL THEN trace_id = %(headline)s
                    WHEN %(key)s::bytea IS NOT NULL THEN provider_key = %(key)s
                    ELSE run_id IS NULL OR state NOT IN ('pending', 'failed')
                        AND started_at < (SELECT received_at FROM inbox WHERE id = %(id)s) END
                ORDER BY created_at DESC, id DESC LIMIT 1)
            """,
            {**lease.params, "id": claimed.id, "key": key, "headline": claimed.message.headline_id},
        )
        return read_sealed(Topic, row["topic"], self._keyring, lease.tenant_id) if row else None

    async def remember(self, lease: Lease, memory: dict[str, Any]) -> None:
        """Save the memory in the middle of a turn."""
        sealed = self._keyring.seal(memory, tenant_id=lease.tenant_id)
        changed = await self._db.execute(
            """
            UPDATE conversations SET memory = %(memory)s
            WHERE id = %(conversation)s AND fence = %(fence)s
            """,
            {**lease.params, "memory": sealed},
        )
        if not changed:
            raise LeaseLostError

    async def close(
        self, lease: Lease, claimed: Claimed, closing: Closing, *, must_send: bool
    ) -> None:
        """Close the message and store its reply, memory and trace: all of it or none.

        Without `must_send` the reply counts as sent at once, since the sender comes for it.
        """

        def seal(value: Any) -> bytes:
            return self._keyring.seal(value, tenant_id=lease.tenant_id)

        closed = await self._db.one(
            """
            WITH held AS (
                UPDATE conversations SET memory = coalesce(%(memory)s, memory)
                WHERE id = %(conversation)s AND fence = %(fence)s RETURNING id
            ), closed AS (
                UPDATE inbox
                SET state = %(state)s, content = coalesce(%(message)s, content),
                    joined_to = %(joined_to)s,
                    error = CASE WHEN %(state)s <> 'done'
                                 THEN coalesce(%(error)s, error, 'interrupted') END
                WHERE id = %(id)s AND state = 'open' AND EXISTS (SELECT FROM held)
                RETURNING id, tenant_id, conversation_id, trace_id
            ), joined AS (
                UPDATE inbox SET state = 'done', joined_to = closed.id, content = piece.content
                FROM closed, unnest(%(joined_ids)s::bigint[], %(joined)s::bytea[])
                    AS piece(id, content)
                WHERE inbox.id = piece.id
            ), bookmarked AS (
                INSERT INTO bookmarks (inbox_id, tenant_id, content)
                SELECT id, tenant_id, %(bookmark)s FROM closed WHERE %(bookmark)s::bytea IS NOT NULL
                ON CONFLICT (inbox_id) DO UPDATE SET content = excluded.content
            ), stored AS (
                INSERT INTO outbox (inbox_id, tenant_id, conversation_id, trace_id, state, content,
                                    as_voice, file, as_file, started_at)
                SELECT closed.*, %(outbox_state)s, content, as_voice, file, file IS NOT NULL,
                       CASE WHEN %(outbox_state)s = 'sent' THEN now() END
                FROM closed, unnest(%(parts)s::bytea[], %(as_voice)s::bool[], %(files)b::bytea[])
                    WITH ORDINALITY AS part(content, as_voice, file, position)
                ORDER BY position
            ), traced AS (
                INSERT INTO trace_events
                    (tenant_id, conversation_id, trace_id, kind, duration_ms, detail)
                SELECT tenant_id, conversation_id, trace_id, kind, duration_ms, detail
                FROM closed, unnest(%(kinds)s::text[], %(durations)s::real[], %(details)s::bytea[])
                    WITH ORDINALITY AS event(kind, duration_ms, detail, position)
                ORDER BY position
            )
            SELECT id FROM closed
            """,
            {
                **lease.params,
                "id": claimed.id,
                "state": closing.state,
                "error": closing.error,
                "memory": None if closing.memory is None else seal(closing.memory),
                "message": seal(closing.message.to_wire()) if closing.message else None,
                "joined_to": closing.joined_to,
                "joined_ids": [piece.id for piece in closing.joined],
                "joined": [seal(piece.message.to_wire()) for piece in closing.joined],
                "bookmark": None if closing.bookmark is None else seal(closing.bookmark),
                "outbox_state": "pending" if must_send else "sent",
                "as_voice": [part.voice_id is not None for part in closing.parts],
                **reply_params(closing.parts, closing.events, self._keyring, lease.tenant_id),
            },
        )
        if closed is None:
            raise LeaseLostError

    async def postpone(self, lease: Lease, claimed: Claimed, delay: timedelta, error: str) -> None:
        await self._db.execute(
            f"""
            UPDATE inbox SET not_before = now() + %(delay)s, error = %(error)s
            WHERE id = %(id)s AND EXISTS ({HELD})
            """,  # noqa: S608 - constants only
            {**lease.params, "id": claimed.id, "delay": delay, "error": error},
        )

    async def _give_up(self, lease: Lease, id_: int, error: str) -> None:
        await self._db.execute(
            f"""
            UPDATE inbox SET state = 'failed', error = %(error)s
            WHERE id = %(id)s AND EXISTS ({HELD})
            """,  # noqa: S608 - constants only
            {**lease.params, "id": id_, "error": error},
        )

    def _row(self, arrival: Arrival) -> dict[str, Any]:
        tenant_id = arrival.tenant_id
        message = arrival.message
        user_id = message.sender.user_id or message.shared_phone
        scoped_id = message.sender.scoped_id

        def key(value: str | None) -> bytes | None:
            return self._keyring.fingerprint(value, tenant_id=tenant_id) if value else None

        # The real message may follow a provider's "unavailable" placeholder under the same id.
        suffix = "\nplaceholder" if message.kind == "unreadable" else ""
        # Each credential has a conversation of its own with a user, and sees no other's history.
        apart = "".join(f"{label}\n" for label in (message.credential_id, message.thread) if label)
        user_key = key(apart + match_key(arrival.channel, user_id)) if user_id else None
        return {
            "tenant": tenant_id,
            "channel": arrival.channel,
            "user_key": user_key,
            "scoped_key": key(scoped_id),
            "user_id": self._keyring.seal(user_id, tenant_id=tenant_id) if user_id else None,
            "key": key(message.provider_id + suffix),
            "trace": new_trace_id(),
            "entry": arrival.entry,
            "content": self._keyring.seal(message.to_wire(), tenant_id=tenant_id),
        }


def _follows(row: dict[str, Any], message: Inbound) -> int | None:
    arrived = row["received_at"]
    if message.sent_at:
        arrived = min(arrived, message.sent_at + timedelta(seconds=1))
    was_out = row["is_out"] and row["answered_at"] and row["answered_at"] < arrived
    return row["answered"] if was_out else None
