"""Confirmation ids: each is bound to a caller, a call and its terms, and allows one write."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from mcp_server.auth.callers import Caller
from mcp_server.call_state.records import Key, Records
from mcp_server.tools.call import CallContext
from shared.wire import CONFIRMATION_ID, CORRELATION_ID


class Approval(NamedTuple):
    via: str
    """How this caller confirms."""
    confirmation_id: str | None
    """The one that it brings."""


def approval_of(caller: Caller, context: CallContext, arguments: Mapping[str, Any]) -> Approval:
    if caller.sender:
        return Approval("chat", caller.sender.confirmed)
    if context.elicits:
        return Approval("elicitation", context.elicited)
    return Approval("repeated_call", arguments.get(CONFIRMATION_ID))


@dataclass(frozen=True)
class Confirmations:
    records: Records
    tenant_id: str
    owner: str
    lifetime: timedelta

    async def offer(self, digest: str, correlation_id: str | None) -> str:
        """The journey is noted so that erasing its customer finds this too."""
        confirmation_id = f"cnf_{secrets.token_urlsafe(18)}"
        content = {"digest": digest, CORRELATION_ID: correlation_id}
        await self.records.swap(self._key(confirmation_id), None, content, self.lifetime)
        return confirmation_id

    async def spend(self, confirmation_id: str, digest: str, write: str) -> bool:
        """Whether the id confirms this write. Once spent, it confirms only repeats of the same."""
        key = self._key(confirmation_id)
        while True:
            seen = await self.records.get(key)
            if seen is None or seen.content["digest"] != digest:
                return False
            if "write" in seen.content:
                return bool(seen.content["write"] == write)
            if await self.records.swap(key, seen, {**seen.content, "write": write}, self.lifetime):
                return True

    def _key(self, confirmation_id: str) -> Key:
        return Key(self.tenant_id, "confirmation", self.owner, confirmation_id)
