"""One turn, read by its trace id: the message, the steps, the replies and their delivery."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from uuid import UUID

from shared.db.history.contents import (
    MessageContent,
    ReplyContent,
    open_column,
    open_file,
    open_message,
    open_object,
    open_reply,
)
from shared.db.history.steps import Step, parse_step
from shared.db.store import Store


@dataclass(frozen=True)
class Conversation:
    id: UUID
    tenant_id: str
    channel: str
    user_id: str | None


@dataclass(frozen=True)
class Message:
    conversation_id: UUID
    at: datetime
    state: str
    attempts: int
    error: str | None
    content: MessageContent


@dataclass(frozen=True)
class DeliveryStatus:
    name: str
    at: datetime


@dataclass(frozen=True)
class Reply:
    id: int
    conversation_id: UUID
    at: datetime
    state: str
    attempts: int
    error: str | None
    content: ReplyContent
    as_voice: bool
    as_file: bool
    """False if it has no file, or if the file failed and the text went instead."""
    as_headline: bool
    """Only its headline went, in a template."""
    author: str | None
    """The attendant who wrote it."""
    cost: Decimal | None
    statuses: list[DeliveryStatus]


@dataclass(frozen=True)
class Turn:
    conversation: Conversation
    at: datetime
    message: Message | None
    """What an attendant writes answers no message."""
    steps: list[Step]
    replies: list[Reply]

    @property
    def sender(self) -> str | None:
        if self.message is None:
            return self.conversation.user_id
        given = self.message.content.sender
        return given.user_id or self.conversation.user_id or given.scoped_id

    @property
    def cost(self) -> float | None:
        """In reais. `None` when nothing in the turn had a price."""
        costs = [step.cost for step in self.steps if step.cost is not None]
        costs += [float(reply.cost) for reply in self.replies if reply.cost is not None]
        return sum(costs) if costs else None


async def read_turn(store: Store, trace_id: str) -> Turn | None:
    message = await _read_message(store, trace_id)
    replies = await _read_replies(store, trace_id)
    first = message or next(iter(replies), None)
    if first is None:
        return None
    conversation = await _read_conversation(store, first.conversation_id)
    if conversation is None:
        return None
    steps = await _read_steps(store, trace_id)
    return Turn(conversation, at=first.at, message=message, steps=steps, replies=replies)


async def failed_replies(store: Store, trace_ids: list[str]) -> dict[str, str]:
    """The error of each of these turns that has a reply which did not go out."""
    rows = await store.db.all(
        "SELECT trace_id, error FROM outbox WHERE trace_id = ANY(%(traces)s) AND state = 'failed'",
        {"traces": trace_ids},
    )
    return {row["trace_id"]: row["error"] or "" for row in rows}


async def read_file(store: Store, reply: Reply) -> bytes | None:
    """The content of its chart or spreadsheet."""
    row = await store.db.one(
        "SELECT tenant_id, file FROM outbox WHERE id = %(id)s", {"id": reply.id}
    )
    return open_file(store.keyring, row["file"], row["tenant_id"]) if row else None


async def _read_conversation(store: Store, conversation_id: UUID) -> Conversation | None:
    row = await store.db.one(
        "SELECT tenant_id, channel, user_id FROM conversations WHERE id = %(id)s",
        {"id": conversation_id},
    )
    if row is None:
        return None
    return Conversation(
        id=conversation_id,
        tenant_id=row["tenant_id"],
        channel=row["channel"],
        user_id=open_column(store.keyring, row["user_id"], row["tenant_id"]),
    )


async def _read_message(store: Store, trace_id: str) -> Message | None:
    row = await store.db.one(
        """
        SELECT conversation_id, tenant_id, received_at, state, attempts, error, content, ARRAY(
            SELECT content FROM inbox AS piece
            WHERE piece.conversation_id = inbox.conversation_id AND piece.joined_to = inbox.id
            ORDER BY piece.id
        ) AS joined
        FROM inbox WHERE trace_id = %(trace)s
        """,
        {"trace": trace_id},
    )
    if row is None:
        return None
    first, *rest = (
        open_message(store.keyring, sealed, row["tenant_id"], state=row["state"])
        for sealed in (row["content"], *row["joined"])
    )
    # The turn read a burst as one message.
    text = " ".join(piece.text for piece in (first, *rest) if piece.text)
    return Message(
        conversation_id=row["conversation_id"],
        at=row["received_at"],
        state=row["state"],
        attempts=row["attempts"],
        error=row["error"],
        content=first.model_copy(update={"text": text}),
    )


async def _read_steps(store: Store, trace_id: str) -> list[Step]:
    rows = await store.db.all(
        """
        SELECT tenant_id, kind, duration_ms, detail FROM trace_events
        WHERE trace_id = %(trace)s ORDER BY id
        """,
        {"trace": trace_id},
    )
    steps = []
    for row in rows:
        detail = open_object(store.keyring, row["detail"], row["tenant_id"])
        steps.append(parse_step(row["kind"], row["duration_ms"], detail))
    return steps


async def _read_replies(store: Store, trace_id: str) -> list[Reply]:
    """With what attendants wrote between the turn's message and the sender's next one."""
    rows = await store.db.all(
        """
        SELECT conversation_id, tenant_id, created_at, state, attempts, error, content, as_voice,
               as_file, as_headline, author, cost, id, ARRAY(
                   SELECT jsonb_build_array(status, received_at) FROM delivery_statuses
                   WHERE tenant_id = outbox.tenant_id AND provider_key = outbox.provider_key
                   ORDER BY received_at
               ) AS statuses
        FROM outbox WHERE id IN (
            SELECT id FROM outbox WHERE trace_id = %(trace)s
            UNION ALL
            SELECT written.id FROM inbox JOIN outbox AS written USING (conversation_id)
            WHERE inbox.trace_id = %(trace)s AND author IS NOT NULL AND created_at >= received_at
              AND NOT EXISTS (
                  SELECT FROM inbox AS later
                  WHERE later.conversation_id = inbox.conversation_id AND later.id > inbox.id
                    AND later.received_at < written.created_at)
        )
        ORDER BY id
        """,
        {"trace": trace_id},
    )
    return [
        Reply(
            id=row["id"],
            conversation_id=row["conversation_id"],
            at=row["created_at"],
            state=row["state"],
            attempts=row["attempts"],
            error=row["error"],
            content=open_reply(store.keyring, row["content"], row["tenant_id"]),
            as_voice=row["as_voice"],
            as_file=row["as_file"],
            as_headline=row["as_headline"],
            author=row["author"],
            cost=row["cost"],
            statuses=[
                DeliveryStatus(name, datetime.fromisoformat(at)) for name, at in row["statuses"]
            ],
        )
        for row in rows
    ]
