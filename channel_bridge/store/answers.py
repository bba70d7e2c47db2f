"""Reading a turn's outcome back, for channels whose sender waits on the line."""

import asyncio
import time
from dataclasses import dataclass

from channel_bridge.messages import Inbound, Outbound, Reply
from channel_bridge.store.sealed import with_file
from channel_bridge.trace import Event
from shared.db.store import Store

_FIRST_POLL_SECONDS = 0.02
_SLOWEST_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Asked:
    tenant_id: str
    channel: str
    trace_id: str
    message: Inbound
    state: str
    reply: Reply | None


class Answers:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def trace_id_of(self, tenant_id: str, provider_id: str) -> str:
        key = self._keyring.fingerprint(provider_id, tenant_id=tenant_id)
        [row] = await self._db.all(
            "SELECT trace_id FROM inbox WHERE tenant_id = %(tenant)s AND provider_key = %(key)s",
            {"tenant": tenant_id, "key": key},
        )
        return str(row["trace_id"])

    async def find(self, trace_id: str, *, wait_seconds: float = 0) -> Asked | None:
        """The turn as it stands once it is closed, or once the wait is over."""
        deadline = time.monotonic() + wait_seconds
        pause = _FIRST_POLL_SECONDS
        while True:
            asked = await self._read(trace_id)
            left = deadline - time.monotonic()
            if asked is None or asked.state != "open" or left <= 0:
                return asked
            await asyncio.sleep(min(pause, left))
            pause = min(pause * 1.2, _SLOWEST_POLL_SECONDS)

    async def events(self, asked: Asked) -> list[Event]:
        rows = await self._db.all(
            """
            SELECT kind, duration_ms, detail FROM trace_events
            WHERE tenant_id = %(tenant)s AND trace_id = %(trace)s ORDER BY id
            """,
            {"tenant": asked.tenant_id, "trace": asked.trace_id},
        )
        for row in rows:
            row["detail"] = self._keyring.unseal(row["detail"], tenant_id=asked.tenant_id)
        return [Event(**row) for row in rows]

    async def _read(self, trace_id: str) -> Asked | None:
        row = await self._db.one(
            """
            SELECT inbox.tenant_id, channel, inbox.content, inbox.state, outbox.content AS reply,
                   file
            FROM inbox JOIN conversations ON conversations.id = conversation_id
            LEFT JOIN outbox ON inbox_id = inbox.id
            WHERE inbox.trace_id = %(trace)s ORDER BY outbox.id DESC LIMIT 1
            """,
            {"trace": trace_id},
        )
        if row is None:
            return None
        tenant_id = row["tenant_id"]
        message = Inbound.model_validate(self._keyring.unseal(row["content"], tenant_id=tenant_id))
        reply = None
        if row["reply"]:
            stored = self._keyring.unseal(row["reply"], tenant_id=tenant_id)
            reply = Outbound.model_validate(stored).reply
            reply = with_file(reply, row["file"], self._keyring, tenant_id)
        return Asked(
            tenant_id=tenant_id,
            channel=row["channel"],
            trace_id=trace_id,
            message=message,
            state=row["state"],
            reply=reply,
        )
