"""The path of an HTTP tool's call, once the gate has admitted it.

customer's phone and CPF → earlier answer → journey step allowed → confirmed → request → journey
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.customers import (
    Guesses,
    could_be_cpf,
    tidy_cpf,
    verified_phone,
)
from mcp_server.kinds.http.journey_records import JourneyRecords, OpenJourney
from mcp_server.kinds.http.records import Key, Records
from mcp_server.kinds.http.steps import Answer, advance, ask_api, plain_result, progress
from mcp_server.kinds.http.writes import Write
from mcp_server.rate_limits import RateLimits
from mcp_server.settings import ServerSettings
from mcp_server.tools.call import Admitted, Result
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.results import own_arguments, rate_limited
from shared.db.keyring import Keyring
from shared.definitions.http import CUSTOMER, JOURNEY, PHONE, PICKED
from shared.identities import WHATSAPP
from shared.phones import canonical_phone
from shared.text import cpfs
from shared.wire import ACCEPTANCE, CallError, ErrorCode, Next

_SHARE_PHONE = "Para continuar, preciso do número deste WhatsApp. Pode compartilhá-lo?"


@dataclass(frozen=True)
class Actions:
    settings: ServerSettings
    catalog: Catalog
    apis: Apis
    records: Records
    keyring: Keyring
    rate_limits: RateLimits

    async def run(self, call: Admitted) -> Result:
        definition, journey = call.tool.definition, await self._journey(call)
        arguments = own_arguments(definition, call.arguments, with_defaults=True)
        if name := definition.phone_argument:
            sender = call.caller.sender
            phone = verified_phone(sender) if sender else arguments[name]
            # The local chat has no phone to vouch for either.
            if phone is None or (call.caller.is_local and not phone):
                return _without_phone(call, name, journey)
            # One spelling, so that no other gets round the phone's limits.
            arguments[name] = canonical_phone(phone)
            await self._count_lookup(call, arguments[name])
        if name := definition.cpf_argument:
            arguments[name] = tidy_cpf(arguments[name], last_digits=_last_digits(journey))
        if definition.writes:
            return await self._write(call, arguments, journey)
        if journey is None:
            self._is_worth_asking(call, arguments, None)
            return plain_result(call, await ask_api(self.apis, call, arguments))
        return _too_early(call, journey) or await self._read(call, arguments, journey)

    async def _read(
        self, call: Admitted, arguments: Mapping[str, Any], journey: OpenJourney
    ) -> Result:
        values, guesses = _values(arguments, journey), self._guesses(call, journey)
        if guesses:
            await guesses.check()
        if self._is_worth_asking(call, arguments, journey):
            answer = await ask_api(self.apis, call, values)
        else:
            answer = Answer(dict(journey.step.if_invalid or {}))
        return await advance(call, journey, values, answer, guesses)

    async def _write(
        self, call: Admitted, arguments: Mapping[str, Any], journey: OpenJourney | None
    ) -> Result:
        lifetime = timedelta(milliseconds=self.settings.confirmation_ttl_ms)
        write = Write(call, arguments, journey, self.apis, self.records, lifetime)
        once = write.once()
        # Read after the journey, and written before it: a journey's claim never lacks its attempt.
        earlier = await once.earlier()
        if earlier and earlier.result is not None:
            return write.replayed(earlier.result)
        if journey:
            if refusal := _too_early(call, journey):
                return refusal
            journey.current.check_channel(call.arguments.get(ACCEPTANCE, {}).get("channel"))
            begun = earlier.upstream_key if earlier else None
            journey.current.check_write(call.tool.definition.name, begun)
        self._is_worth_asking(call, arguments, None)
        return await write.run(once, earlier, _values(arguments, journey))

    async def _journey(self, call: Admitted) -> OpenJourney | None:
        if (step := call.tool.definition.journey) is None:
            return None
        lifetime = timedelta(milliseconds=self.settings.journey_ttl_ms)
        tools = self.catalog.of(call.view.tenant.tenant_id).values()
        journey = await JourneyRecords(self.records, self.keyring, lifetime).open(call, step, tools)
        if CUSTOMER in step.carries:
            journey.current.check_customer(call.arguments[CUSTOMER])
        return journey

    def _is_worth_asking(
        self, call: Admitted, arguments: Mapping[str, Any], journey: OpenJourney | None
    ) -> bool:
        """False for an impossible CPF, if the step has a result for it. Sandboxes judge theirs."""
        name = call.tool.definition.cpf_argument
        if not name or could_be_cpf(arguments[name], last_digits=_last_digits(journey)):
            return True
        if (
            self.apis.is_sandbox(call.view.tenant, call.tool.source)
            and len(arguments[name]) == cpfs.LENGTH
        ):
            return True
        if journey and journey.step.if_invalid:
            return False
        raise CallError(ErrorCode.INVALID_ARGUMENTS, f"Argument {name!r} is not a valid CPF.")

    def _guesses(self, call: Admitted, journey: OpenJourney) -> Guesses | None:
        if not call.tool.definition.cpf_argument:
            return None
        state = journey.current.state
        # An integrator speaks for many customers, and one's slips must not lock out the rest.
        guesser = state.nonce if call.caller.kind == "integrator" else call.owner
        key = Key(call.view.tenant.tenant_id, "wrong_cpfs", None, state.facts.get(PHONE, guesser))
        lock = timedelta(milliseconds=self.settings.cpf_lock_ms)
        return Guesses(self.records, key, self.settings.cpf_max_attempts, lock)

    async def _count_lookup(self, call: Admitted, phone: str) -> None:
        limit = self.settings.phone_lookups_per_minute
        hashed = self.keyring.fingerprint(phone, tenant_id=call.view.tenant.tenant_id).hex()
        if wait := await self.rate_limits.seconds_to_wait(f"phone:{hashed}", per_minute=limit):
            raise rate_limited(f"Over {limit} lookups a minute for this phone.", wait)


def _values(arguments: Mapping[str, Any], journey: OpenJourney | None) -> Mapping[str, Any]:
    """What the tool's templates may name."""
    if journey is None:
        return arguments
    picked = journey.current.check_ids(journey.step, arguments)
    return {**arguments, JOURNEY: journey.current.facts, PICKED: picked}


def _last_digits(journey: OpenJourney | None) -> int | None:
    """They tell apart the few customers of one phone, and nobody else."""
    return journey.current.last_digits if journey and PHONE in journey.current.facts else None


def _too_early(call: Admitted, journey: OpenJourney) -> Result | None:
    if not journey.current.is_early(journey.step):
        return None
    if journey.step.if_early:
        return plain_result(call, Answer(dict(journey.step.if_early))) | progress(journey.current)
    return _step_required(journey, f"It is too early for {call.tool.definition.name}.")


def _step_required(journey: OpenJourney, reason: str) -> Result:
    refusal = journey.current.refuse(ErrorCode.STEP_REQUIRED, reason)
    about = {"reasonCode": refusal.code.value, "message": refusal.message}
    return {"outcome": "step_required", **about, **progress(journey.current)}


def _without_phone(call: Admitted, argument: str, journey: OpenJourney | None) -> Result:
    if call.caller.sender and call.caller.sender.channel == WHATSAPP:
        step = Next(tool=call.tool.definition.name, argument=argument, prompt=_SHARE_PHONE)
        return {"outcome": "needs_input", "next": step.to_wire()}
    reason = "This channel vouches for no phone."
    if journey:
        return _step_required(journey, reason)
    raise CallError(ErrorCode.USER_NOT_ALLOWED, reason)
