"""Keeping a write from being made twice by someone who asks for it anew, under another key."""

import asyncio
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from mcp_server.call_state.records import Records
from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.api.connection import NothingDoneError
from mcp_server.kinds.http.history import Made, Pending, StoredHistory, Summary, customer_key
from mcp_server.kinds.http.journey_records import OpenJourney
from mcp_server.kinds.http.journeys import Earlier, fill_text
from mcp_server.kinds.http.steps import Answer, HttpCall, ask_api, established, with_progress
from mcp_server.tools.results import Result
from shared.definitions.http import CONSENT, CUSTOMER, JOURNEY, PHONE, HttpDefinition
from shared.text.templates import MISSING, fill
from shared.wire import ALREADY_DONE, CallError, ErrorCode

_POLL_SECONDS = 0.05
_NOTICE = "Isso já tinha sido pedido antes, e foi feito uma vez só."


@dataclass(frozen=True, kw_only=True)
class EarlierWrites:
    """The history of the tool being called, as it bears on this call."""

    stored: StoredHistory
    call: HttpCall
    apis: Apis
    origin: str
    patience_seconds: float

    async def settle(self, *, beyond: str | None) -> Made | None:
        """Settles a pending write, and returns the one that stands in place of a new one.

        `beyond` is the key of a write that the customer knows of, and wants another besides.
        """
        return await self._take_turn(None, beyond)

    async def begin(self, write: Pending, *, beyond: str | None) -> Made | None:
        """As `settle`. If nothing stands in its place, `write` is now the pending one."""
        return await self._take_turn(write, beyond)

    async def send(self, write: Pending, *, is_repeat: bool) -> Answer:
        """Sends the pending write, and records what became of it."""
        key = write.summary.upstream_key
        try:
            answer = await ask_api(self.apis, self.call, write.values, idempotency_key=key)
        except CallError as error:
            # An API that had acted on this key would answer with what it did, and not refuse.
            if _is_refusal(error) or (isinstance(error, NothingDoneError) and not is_repeat):
                await self.stored.change(lambda history: history.without_pending(key))
            else:
                await self.stored.change(lambda history: history.with_answer_lost(key))
            raise
        made = self._made(write, answer)
        # With no limit for each customer, only those who wait for a lost answer have a use for it.
        if made and (self.call.definition.once_per_customer or write.is_lost):
            await self.stored.change(lambda history: history.with_made(made))
        else:
            await self.stored.change(lambda history: history.without_pending(key))
        return answer

    async def _take_turn(self, write: Pending | None, beyond: str | None) -> Made | None:
        lost_key = None
        while True:
            seen, history = await self.stored.read()
            pending = history.pending
            if pending and pending.running_until > time.time():
                if pending.is_lost:
                    lost_key = pending.summary.upstream_key
                await asyncio.sleep(_POLL_SECONDS)
            elif pending and pending.summary.origin != self.origin:
                lost_key = pending.summary.upstream_key
                taken = self._running(pending).model_copy(update={"is_lost": True})
                if await self.stored.swap(seen, history.with_pending(taken)):
                    await self._send_again(taken)
            else:
                # What is still pending is this very write, which nothing may keep from its repeat.
                standing = None if pending else self._standing(history.made, lost_key, beyond)
                if standing or write is None:
                    return standing
                if await self.stored.swap(seen, history.with_pending(self._running(write))):
                    return None

    def _standing(
        self, made: tuple[Made, ...], lost_key: str | None, beyond: str | None
    ) -> Made | None:
        for write in made:
            if write.summary.origin == self.origin or write.summary.upstream_key == lost_key:
                return write
        if made and self.call.definition.once_per_customer:
            return made[-1] if made[-1].summary.upstream_key != beyond else None
        return None

    async def _send_again(self, write: Pending) -> None:
        consent = write.values.get(CONSENT)
        self.call.entry.consent = consent["via"] if consent else None
        try:
            await self.send(write, is_repeat=True)
        except CallError as error:
            if not _is_refusal(error):
                # The write that this call asked for has not left.
                raise NothingDoneError(error.code, error.message, error.details) from error

    def _running(self, write: Pending) -> Pending:
        return write.model_copy(update={"running_until": time.time() + self.patience_seconds})

    def _made(self, write: Pending, answer: Answer) -> Made | None:
        step = self.call.definition.journey
        facts = established(step, write.values, answer) if step else {}
        if facts is None or not answer.is_found:
            return None
        return Made(summary=write.summary, fields=answer.fields, facts=facts)


def _is_refusal(error: CallError) -> bool:
    return isinstance(error, NothingDoneError) and error.code is ErrorCode.SOURCE_REFUSED


def summarise(
    definition: HttpDefinition,
    values: Mapping[str, Any],
    *,
    upstream_key: str,
    origin: str,
    owner: str,
) -> Summary:
    limit = definition.once_per_customer
    notice = fill(limit.notice, values) if limit else MISSING
    return Summary(
        upstream_key=upstream_key,
        origin=origin,
        owner=owner,
        customer_ref=values.get(JOURNEY, {}).get(CUSTOMER, values.get(CUSTOMER)),
        phone=values.get(JOURNEY, {}).get(PHONE),
        terms=terms_of(definition, values),
        notice=_NOTICE if notice is MISSING else notice,
    )


def terms_of(definition: HttpDefinition, values: Mapping[str, Any]) -> str:
    if definition.confirm:
        return fill_text(definition.confirm, values)
    return json.dumps([values.get(name) for name in definition.arguments], sort_keys=True)


async def recall(
    call: HttpCall, journey: OpenJourney, result: Result, records: Records, lifetime: timedelta
) -> Result:
    """Once a step has proved who the customer is, lead them to a write that they already have.

    It sends nothing: a pending write becomes the step that is due.
    """
    tool = journey.current.due_for_recall()
    if tool is None:
        return result
    key = customer_key(call.tenant_id, tool.name, journey.current.facts[CUSTOMER])
    _, history = await StoredHistory(records, key, lifetime).read()
    latest = history.latest
    known_key = latest.summary.upstream_key if latest else ""
    earlier = Earlier(upstream_key=known_key, facts=latest.facts) if latest else None
    if history.pending:
        values = history.pending.values
        arguments = {name: values[name] for name in tool.required_arguments if name in values}
        earlier = Earlier(upstream_key=history.pending.summary.upstream_key, arguments=arguments)
    await journey.change(lambda now: now.knowing(tool.name, known_key).led_to(tool.name, earlier))

    result = with_progress(result, journey.current)
    if history.pending:
        return result
    if latest and known_key != journey.current.wants_beyond(tool.name):
        return as_already_done(result, latest)
    return replace(result, about={**result.about, ALREADY_DONE: False})


def as_already_done(result: Result, made: Made) -> Result:
    return replace(result, message=made.summary.notice, about={**result.about, ALREADY_DONE: True})
