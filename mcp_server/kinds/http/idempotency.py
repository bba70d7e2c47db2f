"""One key, one write and one answer: across replicas, and after a crash."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from pydantic import model_validator

from mcp_server.call_state.records import Key, Record, Records
from mcp_server.kinds.http.api.connection import NothingDoneError
from mcp_server.tools.results import Result, declared_data, own_fields
from shared.definitions.tool import ToolDefinition
from shared.models import WireModel
from shared.wire import (
    ALREADY_DONE,
    CORRELATION_ID,
    ENVELOPE_ONLY,
    OWN_FIELDS,
    CallError,
    ErrorCode,
    Next,
    Outcome,
)

_POLL_SECONDS = 0.05


class StoredResult(WireModel):
    """A write's result, as every repeat of the call gets it."""

    outcome: Outcome
    own_fields: dict[str, Any]
    next: Next | None = None
    message: str | None = None
    correlation_id: str | None = None
    is_already_done: bool | None = None
    trace_id: str

    @classmethod
    def of(cls, result: Result, trace_id: str) -> Self:
        return cls(
            outcome=result.outcome,
            own_fields=dict(own_fields(result.data)),
            next=result.next,
            message=result.message,
            correlation_id=result.about.get(CORRELATION_ID),
            is_already_done=result.about.get(ALREADY_DONE),
            trace_id=trace_id,
        )

    def restore(self, definition: ToolDefinition) -> Result:
        about = {CORRELATION_ID: self.correlation_id, ALREADY_DONE: self.is_already_done}
        return Result(
            outcome=self.outcome,
            data=declared_data(definition, self.own_fields),
            next=self.next,
            message=self.message,
            about={name: value for name, value in about.items() if value},
            trace_id=self.trace_id,
        )

    @model_validator(mode="before")
    @classmethod
    def _read_flat_form(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Release 0.1.0 stored the tool's fields among the envelope's."""
        if OWN_FIELDS in stored or "own_fields" in stored:
            return stored
        upgraded = {name: stored[name] for name in ENVELOPE_ONLY if name in stored}
        upgraded[OWN_FIELDS] = {name: stored[name] for name in stored.keys() - ENVELOPE_ONLY}
        # Only a journey's result has an id and a message of ours.
        if isinstance(stored.get(CORRELATION_ID), str):
            upgraded[CORRELATION_ID] = stored[CORRELATION_ID]
            if isinstance(stored.get("message"), str):
                upgraded["message"] = stored["message"]
        return upgraded


class Attempt(WireModel):
    digest: str
    upstream_key: str
    """The same for every repeat, so that the API can tell that it has acted already."""
    consent: dict[str, Any] | None = None
    is_repeat: bool = False
    running_until: float = 0
    result: StoredResult | None = None


WriteOnce = Callable[[Attempt], Awaitable[StoredResult]]


@dataclass(frozen=True, kw_only=True)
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

    async def run(self, consent: dict[str, Any] | None, write: WriteOnce) -> StoredResult:
        """The stored answer, else that of whoever is writing now, else that of `write`."""
        while True:
            seen = await self.records.get(self.key)
            earlier = self._attempt(seen)
            if earlier and earlier.result is not None:
                return earlier.result
            if earlier and earlier.running_until > time.time():
                await asyncio.sleep(_POLL_SECONDS)
                continue
            attempt = Attempt(
                digest=self.digest,
                upstream_key=earlier.upstream_key if earlier else secrets.token_hex(16),
                consent=consent,
                is_repeat=earlier is not None,
                running_until=time.time() + self.patience_seconds,
            )
            held = await self.records.swap(self.key, seen, attempt.to_wire(), self.lifetime)
            if held:
                return await self._write(held, attempt, write)

    async def _write(self, held: Record, attempt: Attempt, write: WriteOnce) -> StoredResult:
        try:
            result = await write(attempt)
        except CallError as error:
            # With nothing done, the key is free again, even for other arguments.
            is_void = isinstance(error, NothingDoneError) and not attempt.is_repeat
            lifetime = timedelta(0) if is_void else self.lifetime
            stopped = attempt.model_copy(update={"running_until": 0})
            await self.records.swap(self.key, held, stopped.to_wire(), lifetime)
            raise
        done = attempt.model_copy(update={"result": result})
        await self.records.swap(self.key, held, done.to_wire(), self.lifetime)
        return result

    def _attempt(self, record: Record | None) -> Attempt | None:
        attempt = Attempt.model_validate(record.content) if record else None
        if attempt and attempt.digest != self.digest:
            message = "This idempotencyKey was used with other arguments. Use a new key."
            raise CallError(ErrorCode.IDEMPOTENCY_CONFLICT, message)
        return attempt
