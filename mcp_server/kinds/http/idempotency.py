"""One key, one write and one answer: across replicas, and after a crash."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from mcp_server.kinds.http.api.connection import NothingDoneError
from mcp_server.kinds.http.records import Key, Record, Records
from shared.models import WireModel
from shared.wire import CallError, ErrorCode

Result = dict[str, Any]

_POLL_SECONDS = 0.05


class Attempt(WireModel):
    digest: str
    upstream_key: str
    """The same for every repeat, so that the API can tell that it has acted already."""
    consent: dict[str, Any] | None = None
    is_repeat: bool = False
    running_until: float = 0
    result: Result | None = None


@dataclass(frozen=True)
class Once:
    records: Records
    key: Key
    digest: str
    """Of the arguments that must not differ between calls with this key."""
    lifetime: timedelta
    patience_seconds: float
    """How long an attempt can take. After that, its replica is taken for dead."""

    async def earlier(self) -> Attempt | None:
        return self._attempt(await self.records.get(self.key))

    async def run(
        self, consent: dict[str, Any] | None, write: Callable[[Attempt], Awaitable[Result]]
    ) -> Result:
        """The stored answer, else that of whoever is writing now, else that of `write`."""
        while True:
            seen = await self.records.get(self.key)
            attempt = self._attempt(seen)
            if attempt and attempt.result is not None:
                return attempt.result
            if attempt and attempt.running_until > time.time():
                await asyncio.sleep(_POLL_SECONDS)
                continue
            first = Attempt(digest=self.digest, upstream_key=secrets.token_hex(16), consent=consent)
            until = time.time() + self.patience_seconds
            mine = (attempt or first).model_copy(
                update={"running_until": until, "is_repeat": bool(attempt), "consent": consent}
            )
            if held := await self.records.swap(self.key, seen, mine.to_wire(), self.lifetime):
                return await self._write(held, mine, write)

    async def _write(
        self, held: Record, attempt: Attempt, write: Callable[[Attempt], Awaitable[Result]]
    ) -> Result:
        try:
            result = await write(attempt)
        except CallError as error:
            is_void = isinstance(error, NothingDoneError) and not attempt.is_repeat
            stopped = {**held.content, "runningUntil": 0}
            await self.records.swap(self.key, held, stopped, self.lifetime * (not is_void))
            raise
        await self.records.swap(self.key, held, {**held.content, "result": result}, self.lifetime)
        return result

    def _attempt(self, record: Record | None) -> Attempt | None:
        attempt = Attempt.model_validate(record.content) if record else None
        if attempt and attempt.digest != self.digest:
            message = "This idempotencyKey was used with other arguments. Use a new key."
            raise CallError(ErrorCode.IDEMPOTENCY_CONFLICT, message)
        return attempt
