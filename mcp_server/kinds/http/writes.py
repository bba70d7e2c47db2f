"""A call that changes something: confirmed where the tool asks for it, and made only once."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from mcp_server.auth.owners import person_owner
from mcp_server.call_state.confirmations import Approval, Confirmations, approval_of
from mcp_server.call_state.records import Key, Records
from mcp_server.kinds.http.api.client import Apis, source_name
from mcp_server.kinds.http.api.connection import NothingDoneError
from mcp_server.kinds.http.earlier_writes import EarlierWrites, as_already_done, summarise, terms_of
from mcp_server.kinds.http.history import Made, Pending, StoredHistory, customer_key
from mcp_server.kinds.http.idempotency import Attempt, Once, StoredResult
from mcp_server.kinds.http.journey_records import OpenJourney
from mcp_server.kinds.http.journeys import Earlier, Journey, fill_text
from mcp_server.kinds.http.steps import (
    Answer,
    HttpCall,
    advance,
    ask_api,
    plain_result,
    restrictions_of,
    with_progress,
    with_restrictions,
)
from mcp_server.tools.results import Confirmation, Result, visible_part
from shared.definitions.http import CONSENT, CUSTOMER, PICKED
from shared.wire import (
    ACCEPTANCE,
    ANOTHER,
    CONFIRMATION_ID,
    CORRELATION_ID,
    IDEMPOTENCY_KEY,
    CallError,
    ErrorCode,
    Next,
)

_MARGIN_SECONDS = 2
_HOW_TO_CONFIRM = (
    "Nada foi feito. Mostre os termos à pessoa e, só se ela os aceitar, "
    f"repita a chamada com {CONFIRMATION_ID}."
)


@dataclass(frozen=True, kw_only=True)
class Write:
    call: HttpCall
    arguments: Mapping[str, Any]
    """The tool's own, with their defaults."""
    journey: OpenJourney | None
    apis: Apis
    records: Records
    confirmation_lifetime: timedelta
    history_lifetime: timedelta

    def once(self) -> Once:
        call = self.call
        policy = call.definition.idempotency
        if policy.by:
            # The same for anyone in the tenant, whatever their other arguments.
            values = [str(self.arguments.get(name, "")).strip().casefold() for name in policy.by]
            key = self._key(None, json.dumps(values))
            # A repeat from another branch is refused, and not given this one's answer.
            digest = " ".join(branch.code for branch in call.coverage.branches)
        else:
            key = self._key(call.owner, self._callers_key())
            digest = self._digest()
        only = restrictions_of(call)
        if only:
            # Nor is a repeat under other restrictions given this one's answer.
            digest += hashlib.sha256(json.dumps(only, sort_keys=True).encode()).hexdigest()
        timeout_seconds = self.apis.timeout_seconds(call.view.tenant, source_name(call.tool))
        return Once(
            records=self.records,
            key=key,
            digest=digest,
            lifetime=timedelta(hours=policy.hours),
            patience_seconds=timeout_seconds + _MARGIN_SECONDS,
        )

    async def existing(self, once: Once, journey: OpenJourney) -> Result | None:
        """The answer for a customer who has this write already, and is asked to confirm nothing."""
        definition = self.call.definition
        name = definition.name
        writes = self._earlier_writes(once)
        if not (writes and definition.once_per_customer):
            return None
        if journey.is_early and not journey.current.is_identified_for(definition):
            return None
        if name not in journey.current.state.known:
            _, history = await writes.stored.read()
            known_key = history.latest.summary.upstream_key if history.latest else ""
            await journey.change(lambda latest: latest.knowing(name, known_key))
        made = await writes.settle(beyond=journey.current.wants_beyond(name))
        # The journey's own write is answered under its own key, or refused.
        if made and made.summary.origin != writes.origin:
            return await self._show(made)
        if name in journey.current.state.earlier and made is None:
            await journey.change(lambda latest: latest.led_to(name, None))
        return None

    async def run(self, once: Once, earlier: Attempt | None, values: Mapping[str, Any]) -> Result:
        definition = self.call.definition
        # A repeat of the caller's own attempt has its consent already. Under `by`, that attempt
        # may be another caller's, with other arguments.
        consent = earlier.consent if earlier and once.key.owner else None
        if definition.confirm and not consent:
            terms = fill_text(definition.confirm, values)
            consent = await self._consent(terms, once)
            if consent is None:
                return await self._ask_confirmation(terms)
        self.call.entry.consent = consent["via"] if consent else None
        stored = await once.run(consent, partial(self._make, once, values))
        return stored.restore(definition)

    def _key(self, owner: str | None, name: str) -> Key:
        tool = self.call.definition.name
        return Key(self.call.tenant_id, "idempotency", owner, f"{tool}\n{name}")

    def _callers_key(self) -> str:
        """Without one that the caller gave, a journey or a confirmation allows one write."""
        given: str | None = self.call.arguments.get(IDEMPOTENCY_KEY)
        if given:
            return given
        if self.journey:
            return self.journey.current.state.nonce
        return self._approval.confirmation_id or secrets.token_hex(16)

    def _earlier_writes(self, once: Once) -> EarlierWrites | None:
        """`None` where only the caller's key can tell that a write is asked for again."""
        call = self.call
        definition = call.definition
        state = self.journey.current.state if self.journey else None
        is_integrator = call.caller.kind == "integrator"
        # A person is the same one in every chat and client.
        owner = person_owner(call.caller.person.id) if call.caller.person else call.owner
        lifetime = once.lifetime
        if self._customer is not None:
            key = customer_key(call.tenant_id, definition.name, self._customer)
            lifetime = self.history_lifetime
        elif definition.idempotency.by or (is_integrator and IDEMPOTENCY_KEY in call.arguments):
            return None
        elif state and not is_integrator:
            key = Key(call.tenant_id, "writes", owner, definition.name)
        elif state or definition.confirm:
            name = json.dumps([definition.name, self.arguments], sort_keys=True)
            key = Key(call.tenant_id, "writes", owner, name)
        else:
            return None
        return EarlierWrites(
            stored=StoredHistory(self.records, key, lifetime),
            call=call,
            apis=self.apis,
            origin=state.nonce if state else once.key.name,
            patience_seconds=once.patience_seconds,
        )

    async def _make(self, once: Once, values: Mapping[str, Any], attempt: Attempt) -> StoredResult:
        call = self.call
        journey = self.journey
        given_key = call.arguments.get(IDEMPOTENCY_KEY, attempt.upstream_key)
        values = with_restrictions(values, call)
        values = {**values, CONSENT: attempt.consent, IDEMPOTENCY_KEY: given_key}
        if journey:
            await self._claim(journey, attempt.upstream_key, values[PICKED])
        try:
            answer = await self._send(once, values, attempt)
            if isinstance(answer, Made):
                result = await self._show(answer)
            elif journey:
                result = await advance(call, journey, values, answer)
            else:
                result = plain_result(answer, call)
        except NothingDoneError:
            if journey and not attempt.is_repeat:
                await journey.change(lambda latest: latest.without_write(call.definition.name))
            raise
        # The record is part of its caller's personal data, so it holds only what they may see.
        result = visible_part(result, call.definition, call.view.max_info_level)
        return StoredResult.of(result, call.entry.trace_id)

    async def _send(self, once: Once, values: dict[str, Any], attempt: Attempt) -> Answer | Made:
        """The API's answer, or the earlier write that stands in place of this one."""
        call = self.call
        key = attempt.upstream_key
        writes = self._earlier_writes(once)
        if writes is None:
            return await ask_api(self.apis, call, values, idempotency_key=key)
        summary = summarise(
            call.definition, values, upstream_key=key, origin=writes.origin, owner=call.owner
        )
        write = Pending(summary=summary, values=values, is_lost=attempt.is_repeat)
        beyond = self.journey.current.wants_beyond(call.definition.name) if self.journey else None
        made = await writes.begin(write, beyond=beyond)
        return made or await writes.send(write, is_repeat=attempt.is_repeat)

    async def _show(self, made: Made) -> Result:
        """An earlier write as this call's result. The journey goes on from that one."""
        call = self.call
        result = plain_result(Answer(made.fields), call)
        journey = self.journey
        if journey is None:
            return as_already_done(result, made)
        earlier = Earlier(upstream_key=made.summary.upstream_key, facts=made.facts)
        await journey.change(lambda latest: latest.led_to(call.definition.name, earlier))
        # A program reads no notice, and would take the earlier terms for those that it asked for.
        if call.caller.kind == "integrator" and not journey.is_early:
            terms = terms_of(call.definition, journey.values(self.arguments))
            if terms != made.summary.terms:
                reason = (
                    "This was already done for the customer, on other terms. "
                    f"If they ask for one more, start a journey with `{ANOTHER}: true`."
                )
                refusal = journey.current.refuse(ErrorCode.ALREADY_DONE, reason)
                raise NothingDoneError(refusal.code, refusal.message, refusal.details)
        return as_already_done(with_progress(result, journey.current), made)

    async def _claim(self, journey: OpenJourney, key: str, picked: Any) -> None:
        """Committed before the request, so that not even a crash lets another write follow."""
        name = self.call.definition.name
        step = journey.step

        def claim(latest: Journey) -> Journey:
            latest.check_write(name, key)
            if latest.is_early(step) or latest.check_ids(step, self.arguments) != picked:
                raise latest.refuse(ErrorCode.FOREIGN_ID, "The journey changed during this call.")
            return latest.with_write(name, key)

        try:
            await journey.change(claim)
        except CallError as error:
            raise NothingDoneError(error.code, error.message, error.details) from None

    async def _consent(self, terms: str, once: Once) -> dict[str, Any] | None:
        """The record of consent, as the API is sent it. `None` if there is none yet."""
        approval = self._approval
        now = datetime.now(UTC).isoformat(timespec="seconds")
        consent = {"via": approval.via, "at": now, "terms": terms}
        statement = self._statement
        if statement and statement.get("accepted", True) is True:
            return consent | {"via": ACCEPTANCE, "statement": statement}
        if not approval.confirmation_id:
            return None
        is_confirmed = await self._confirmations.spend(
            approval.confirmation_id, self._digest(terms), once.key.name
        )
        return consent if is_confirmed else None

    async def _ask_confirmation(self, terms: str) -> Result:
        confirmation_id = await self._confirmations.offer(self._digest(terms), self._correlation_id)
        about = {CORRELATION_ID: self._correlation_id} if self._correlation_id else {}
        question = Next(
            tool=self.call.definition.name,
            argument=CONFIRMATION_ID,
            prompt=terms,
            arguments={**self.arguments, **about},
        )
        return Result(
            outcome="needs_confirmation",
            confirmation=Confirmation(confirmation_id, terms),
            message=_HOW_TO_CONFIRM,
            about=about,
            next=question,
        )

    @property
    def _approval(self) -> Approval:
        return approval_of(self.call.caller, self.call.context, self.call.arguments)

    @property
    def _statement(self) -> Any:
        """An integrator's word that its customer accepted. Nobody else's counts."""
        if self.call.caller.kind == "integrator":
            return self.call.arguments.get(ACCEPTANCE)
        return None

    @property
    def _customer(self) -> object:
        if self.journey is None:
            return None
        if CUSTOMER in self.journey.step.carries:
            return self.arguments[CUSTOMER]
        return self.journey.current.state.facts.get(CUSTOMER)

    @property
    def _correlation_id(self) -> str | None:
        return self.journey.current.state.correlation_id if self.journey else None

    @property
    def _confirmations(self) -> Confirmations:
        call = self.call
        return Confirmations(self.records, call.tenant_id, call.owner, self.confirmation_lifetime)

    def _digest(self, terms: str = "") -> str:
        tool = self.call.definition.name
        parts = [tool, self._correlation_id, self.arguments, self._statement, terms]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
