"""A call that changes something: confirmed where the tool asks for it, and made only once."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.api.connection import NothingDoneError
from mcp_server.kinds.http.confirmations import Confirmations
from mcp_server.kinds.http.idempotency import Attempt, Once
from mcp_server.kinds.http.journey_records import OpenJourney
from mcp_server.kinds.http.journeys import Journey, fill_text
from mcp_server.kinds.http.records import Key, Records
from mcp_server.kinds.http.steps import advance, ask_api, plain_result
from mcp_server.tools.call import Admitted, Result
from mcp_server.tools.results import declared_result
from shared.definitions.http import CONSENT, PICKED
from shared.wire import (
    ACCEPTANCE,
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


@dataclass(frozen=True)
class Write:
    call: Admitted
    arguments: Mapping[str, Any]
    """The tool's own, with their defaults."""
    journey: OpenJourney | None
    apis: Apis
    records: Records
    confirmation_lifetime: timedelta

    def once(self) -> Once:
        call, policy = self.call, self.call.tool.definition.idempotency
        tenant, name = call.view.tenant, call.tool.definition.name
        owner: str | None = call.owner
        digest = self._digest()
        if policy.by:
            same = [str(self.arguments.get(field, "")).strip().casefold() for field in policy.by]
            owner, key, digest = None, json.dumps(same), ""
        else:
            in_journey = self.journey and self.journey.current.state.nonce
            given = call.arguments.get(IDEMPOTENCY_KEY) or in_journey or self._approval()[1]
            key = given or secrets.token_hex(16)
        return Once(
            self.records,
            Key(tenant.tenant_id, "idempotency", owner, f"{name}\n{key}"),
            digest,
            timedelta(hours=policy.hours),
            self.apis.timeout_seconds(tenant, call.tool.source) + _MARGIN_SECONDS,
        )

    async def run(self, once: Once, earlier: Attempt | None, values: Mapping[str, Any]) -> Result:
        """A repeat of an attempt that began has its consent already. Under `by`, that attempt may
        be another caller's, with other arguments."""
        consent = earlier.consent if earlier and once.key.owner else None
        template = self.call.tool.definition.confirm
        if template and not consent:
            terms = fill_text(template, values)
            if (consent := await self._consent(terms, once)) is None:
                return await self._ask_confirmation(terms)
        self.call.entry.consent = consent["via"] if consent else None
        return self.replayed(await once.run(consent, lambda attempt: self._make(attempt, values)))

    def replayed(self, result: Result) -> Result:
        """A stored result was cut to its first caller's level, which may be above this one's."""
        definition = self.call.tool.definition
        cut = (*definition.outputs, "labels", "units")
        rest = {k: v for k, v in result.items() if k not in cut}
        own = {k: v for k, v in result.items() if k != "next"}
        return declared_result(definition, own, self.call.view.max_info_level) | rest

    async def _make(self, attempt: Attempt, values: Mapping[str, Any]) -> Result:
        call, journey, name = self.call, self.journey, self.call.tool.definition.name
        given_key = call.arguments.get(IDEMPOTENCY_KEY, attempt.upstream_key)
        values = {**values, CONSENT: attempt.consent, IDEMPOTENCY_KEY: given_key}
        if journey:
            await self._claim(journey, attempt.upstream_key, values[PICKED])
        try:
            answer = await ask_api(self.apis, call, values, idempotency_key=attempt.upstream_key)
        except NothingDoneError:
            if journey and not attempt.is_repeat:
                await journey.change(lambda latest: latest.with_write(name, None))
            raise
        result = (
            await advance(call, journey, values, answer) if journey else plain_result(call, answer)
        )
        return {**result, "traceId": call.entry.trace_id}

    async def _claim(self, journey: OpenJourney, key: str, picked: Any) -> None:
        """Committed before the request, so that not even a crash lets another write follow."""
        name = self.call.tool.definition.name

        def claim(latest: Journey) -> Journey:
            latest.check_write(name, key)
            if (
                latest.is_early(journey.step)
                or latest.check_ids(journey.step, self.arguments) != picked
            ):
                raise latest.refuse(ErrorCode.FOREIGN_ID, "The journey changed during this call.")
            return latest.with_write(name, key)

        try:
            await journey.change(claim)
        except CallError as error:
            raise NothingDoneError(error.code, error.message, error.details) from None

    def _approval(self) -> tuple[str, str | None]:
        """How this caller confirms, and the id that it brings."""
        call = self.call
        if call.caller.sender:
            return "chat", call.caller.sender.confirmed
        if call.envelope.elicits:
            return "elicitation", call.envelope.elicited
        return "repeated_call", call.arguments.get(CONFIRMATION_ID)

    async def _consent(self, terms: str, once: Once) -> dict[str, Any] | None:
        call, (via, confirmation_id) = self.call, self._approval()
        consent = {
            "via": via,
            "at": datetime.now(UTC).isoformat(timespec="seconds"),
            "terms": terms,
        }
        statement = call.arguments.get(ACCEPTANCE)
        if (
            call.caller.kind == "integrator"
            and statement
            and statement.get("accepted", True) is True
        ):
            return consent | {"via": ACCEPTANCE, "statement": statement}
        if confirmation_id and await self._confirmations.spend(
            confirmation_id, self._digest(terms), once.key.name
        ):
            return consent
        return None

    async def _ask_confirmation(self, terms: str) -> Result:
        confirmation_id = await self._confirmations.offer(self._digest(terms))
        where = {CORRELATION_ID: self.journey.current.state.correlation_id} if self.journey else {}
        step = Next(
            tool=self.call.tool.definition.name,
            argument=CONFIRMATION_ID,
            prompt=terms,
            arguments={**self.arguments, **where},
        )
        return {
            "outcome": "needs_confirmation",
            "terms": terms,
            CONFIRMATION_ID: confirmation_id,
            "message": _HOW_TO_CONFIRM,
            **where,
            "next": step.to_wire(),
        }

    @property
    def _confirmations(self) -> Confirmations:
        tenant_id = self.call.view.tenant.tenant_id
        return Confirmations(self.records, tenant_id, self.call.owner, self.confirmation_lifetime)

    def _digest(self, terms: str = "") -> str:
        call, journey = self.call, self.journey
        statement = call.arguments.get(ACCEPTANCE) if call.caller.kind == "integrator" else None
        where = journey and journey.current.state.correlation_id
        parts = [call.tool.definition.name, where, self.arguments, statement, terms]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
