"""The path of an HTTP tool's call, once the gate has admitted it.

customer's phone and CPF → earlier answer → customer's earlier write → journey step allowed →
confirmed → request → journey
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from mcp_server.call_state.records import Key, Records
from mcp_server.kinds.http.api.client import Apis, source_name
from mcp_server.kinds.http.customers import (
    Guesses,
    could_be_cpf,
    tidy_cpf,
    verified_phone,
)
from mcp_server.kinds.http.earlier_writes import recall
from mcp_server.kinds.http.journey_records import JourneyRecords, OpenJourney
from mcp_server.kinds.http.journeys import Journey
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
from mcp_server.kinds.http.writes import Write
from mcp_server.tools.kind import Resources
from mcp_server.tools.results import Result, rate_limited
from shared.definitions.http import CUSTOMER, PHONE
from shared.identities import WHATSAPP
from shared.phones import canonical_phone
from shared.text import cpfs
from shared.wire import ACCEPTANCE, ANOTHER, CallError, ErrorCode, Next

_SHARE_PHONE = "Para continuar, preciso do número deste WhatsApp. Pode compartilhá-lo?"


class HttpRunner:
    def __init__(self, resources: Resources, apis: Apis, records: Records) -> None:
        self._settings = resources.settings
        self._keyring = resources.keyring
        self._rate_limits = resources.rate_limits
        self._apis = apis
        self._records = records
        lifetime = timedelta(milliseconds=self._settings.journey_ttl_ms)
        self._journeys = JourneyRecords(records, resources.keyring, resources.tools, lifetime)
        self._history_lifetime = timedelta(days=self._settings.write_history_days)

    async def run(self, call: HttpCall) -> Result:
        definition = call.definition
        # An empty list leaves no trace in a query, and many an API reads one as "no filter".
        if not all(restrictions_of(call).values()):
            return plain_result(Answer({}, is_found=False), call)
        journey = await self._open_journey(call)
        arguments = call.own_arguments(with_defaults=True)
        if definition.phone_argument:
            phone = _phone_of(call, arguments[definition.phone_argument])
            if phone is None:
                return _without_phone(call, definition.phone_argument, journey)
            arguments[definition.phone_argument] = phone
            await self._count_lookup(call, phone)
        if definition.cpf_argument:
            typed = arguments[definition.cpf_argument]
            arguments[definition.cpf_argument] = tidy_cpf(typed, last_digits=_last_digits(journey))
        if definition.writes:
            return await self._write(call, arguments, journey)
        if journey:
            return await self._read_in_journey(call, arguments, journey)
        self._refuse_impossible_cpf(call, arguments, last_digits=None)
        answer = await ask_api(self._apis, call, with_restrictions(arguments, call))
        return plain_result(answer, call)

    async def _read_in_journey(
        self, call: HttpCall, arguments: Mapping[str, Any], journey: OpenJourney
    ) -> Result:
        if journey.is_early:
            return _too_early(call, journey)
        values = journey.values(arguments)
        guesses = self._guesses(call, journey)
        if guesses:
            await guesses.check()
        last_digits = _last_digits(journey)
        if journey.step.if_invalid and self._has_impossible_cpf(call, arguments, last_digits):
            answer = Answer(dict(journey.step.if_invalid))
        else:
            self._refuse_impossible_cpf(call, arguments, last_digits)
            answer = await ask_api(self._apis, call, with_restrictions(values, call))
        result = await advance(call, journey, values, answer, guesses)
        return await recall(call, journey, result, self._records, self._history_lifetime)

    async def _write(
        self, call: HttpCall, arguments: Mapping[str, Any], journey: OpenJourney | None
    ) -> Result:
        write = Write(
            call=call,
            arguments=arguments,
            journey=journey,
            apis=self._apis,
            records=self._records,
            confirmation_lifetime=timedelta(milliseconds=self._settings.confirmation_ttl_ms),
            history_lifetime=self._history_lifetime,
        )
        once = write.once()
        # Read after the journey, and written before it: a journey's claim never lacks its attempt.
        earlier = await once.earlier()
        if earlier and earlier.result is not None:
            return earlier.result.restore(call.definition)
        if journey:
            if not journey.is_early:
                journey.current.check_channel(call.arguments.get(ACCEPTANCE, {}).get("channel"))
                begun = earlier.upstream_key if earlier else None
                journey.current.check_write(call.definition.name, begun)
            existing = await write.existing(once, journey)
            if existing:
                return existing
            if journey.is_early:
                return _too_early(call, journey)
        self._refuse_impossible_cpf(call, arguments, last_digits=None)
        return await write.run(once, earlier, journey.values(arguments) if journey else arguments)

    async def _open_journey(self, call: HttpCall) -> OpenJourney | None:
        step = call.definition.journey
        if step is None:
            return None
        journey = await self._journeys.open(call, step)
        if CUSTOMER in step.carries:
            journey.current.check_customer(call.arguments[CUSTOMER])
        asks_for_another = ANOTHER not in call.definition.arguments and call.arguments.get(ANOTHER)
        if asks_for_another and not journey.current.state.wants_another:
            await journey.change(Journey.wanting_another)
        return journey

    def _has_impossible_cpf(
        self, call: HttpCall, arguments: Mapping[str, Any], last_digits: int | None
    ) -> bool:
        name = call.definition.cpf_argument
        if not name or could_be_cpf(arguments[name], last_digits=last_digits):
            return False
        # A sandbox's sample CPFs have wrong check digits, so that they are nobody's.
        is_sandbox = self._apis.is_sandbox(call.view.tenant, source_name(call.tool))
        return not (is_sandbox and len(arguments[name]) == cpfs.LENGTH)

    def _refuse_impossible_cpf(
        self, call: HttpCall, arguments: Mapping[str, Any], last_digits: int | None
    ) -> None:
        if self._has_impossible_cpf(call, arguments, last_digits):
            message = f"Argument {call.definition.cpf_argument!r} is not a valid CPF."
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message)

    def _guesses(self, call: HttpCall, journey: OpenJourney) -> Guesses | None:
        if not call.definition.cpf_argument:
            return None
        state = journey.current.state
        # An integrator speaks for many customers, and one's slips must not lock out the rest.
        guesser = state.nonce if call.caller.kind == "integrator" else call.owner
        key = Key(call.tenant_id, "wrong_cpfs", None, state.facts.get(PHONE, guesser))
        lock = timedelta(milliseconds=self._settings.cpf_lock_ms)
        return Guesses(self._records, key, self._settings.cpf_max_attempts, lock)

    async def _count_lookup(self, call: HttpCall, phone: str) -> None:
        limit = self._settings.phone_lookups_per_minute
        hashed = self._keyring.fingerprint(phone, tenant_id=call.tenant_id).hex()
        wait_seconds = await self._rate_limits.seconds_to_wait(f"phone:{hashed}", per_minute=limit)
        if wait_seconds:
            raise rate_limited(f"Over {limit} lookups a minute for this phone.", wait_seconds)


def _phone_of(call: HttpCall, typed: str) -> str | None:
    """A sender's phone is the one that their channel vouches for, whatever the argument says.

    It has one spelling, so that no other gets round the phone's limits.
    """
    if call.caller.sender:
        verified = verified_phone(call.caller.sender)
        return canonical_phone(verified) if verified else None
    # The local chat sends an empty one, having no phone to vouch for.
    if call.caller.is_local and not typed:
        return None
    return canonical_phone(typed)


def _last_digits(journey: OpenJourney | None) -> int | None:
    """They tell apart the few customers of one phone, and nobody else."""
    if journey and PHONE in journey.current.facts:
        return journey.current.last_digits
    return None


def _too_early(call: HttpCall, journey: OpenJourney) -> Result:
    if not journey.step.if_early:
        return _step_required(journey, f"It is too early for {call.definition.name}.")
    result = plain_result(Answer(dict(journey.step.if_early)), call)
    return with_progress(result, journey.current)


def _step_required(journey: OpenJourney, reason: str) -> Result:
    refusal = journey.current.refuse(ErrorCode.STEP_REQUIRED, reason)
    result = Result(outcome="step_required", message=refusal.message)
    result = with_progress(result, journey.current)
    return replace(result, about={"reasonCode": refusal.code.value, **result.about})


def _without_phone(call: HttpCall, argument: str, journey: OpenJourney | None) -> Result:
    if call.caller.sender and call.caller.sender.channel == WHATSAPP:
        question = Next(tool=call.definition.name, argument=argument, prompt=_SHARE_PHONE)
        return Result(outcome="needs_input", next=question)
    reason = "This channel vouches for no phone."
    if journey:
        return _step_required(journey, reason)
    raise CallError(ErrorCode.USER_NOT_ALLOWED, reason)
