"""Where a journey's state is kept: under its tenant, its caller and its `correlationId`."""

import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, get_args

from mcp_server.call_state.records import Content, Key, Records, update
from mcp_server.kinds.http.journeys import Journey, Stage, State
from mcp_server.tools.call import AdmittedCall
from mcp_server.tools.tool import Tool
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.definitions.http import JOURNEY, PICKED, HttpDefinition, JourneyChannel, Step
from shared.definitions.library import ToolLibrary
from shared.identities import WHATSAPP
from shared.text.cpfs import without_cpfs
from shared.wire import CORRELATION_ID, CallError, ErrorCode

_DEFAULT_CHANNEL: JourneyChannel = "web"
_AFTER_A_WRITE = timedelta(hours=24)
_MOST_LISTED = 200
_SHOWN_CHARACTERS = 4


@dataclass
class OpenJourney:
    current: Journey
    step: Step
    """That of the tool being called."""
    records: Records
    key: Key
    lifetime: timedelta

    @property
    def is_early(self) -> bool:
        return self.current.is_early(self.step)

    def values(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """What the step's templates may name. Refuses an id that the journey did not give out."""
        picked = self.current.check_ids(self.step, arguments)
        return {**arguments, JOURNEY: self.current.facts, PICKED: picked}

    async def change(self, decide: Callable[[Journey], Journey]) -> None:
        """`decide` sees the state as it is now, which another call may have changed."""
        opened = self.current

        def apply(content: Content | None) -> tuple[Content, timedelta]:
            latest = replace(opened, state=State.model_validate(content or opened.state))
            latest.check_channel(opened.state.channel)
            self.current = decide(latest)
            state = self.current.state
            lifetime = max(self.lifetime, _AFTER_A_WRITE) if state.writes else self.lifetime
            return state.to_wire(), lifetime

        await update(self.records, self.key, apply)


@dataclass(frozen=True)
class JourneyRecords:
    records: Records
    keyring: Keyring
    tools: ToolLibrary[Tool]
    lifetime: timedelta

    async def open(self, call: AdmittedCall, step: Step) -> OpenJourney:
        """An id that this caller has no journey under starts one, whoever else may have it."""
        given_id = call.context.correlation_id or call.arguments.get(CORRELATION_ID)
        correlation_id = given_id or str(uuid.uuid4())
        call.entry.correlation_id = correlation_id
        given_channels = (call.context.channel, call.arguments.get("channel"))
        stated = [channel for channel in given_channels if channel is not None]

        key = Key(call.tenant_id, "journey", call.owner, f"{step.name}\n{correlation_id}")
        record = await self.records.get(key)
        if record:
            state = State.model_validate(record.content)
        else:
            state = State(
                name=step.name,
                correlation_id=correlation_id,
                nonce=uuid.uuid4().hex,
                channel=_channel(call, stated),
            )
        journey = Journey(
            state=state,
            stages=self._stages(call.tenant_id, step.name),
            sign=partial(self.keyring.fingerprint, tenant_id=call.tenant_id),
            now=time.time(),
            has_sender=call.caller.sender is not None,
            last_digits=call.view.tenant.cpf_last_digits,
        )
        for channel in stated:
            journey.check_channel(channel)
        return OpenJourney(journey, step, self.records, key, self.lifetime)

    def _stages(self, tenant_id: str, journey_name: str) -> list[Stage]:
        stages = []
        for tool in self.tools.of(tenant_id).values():
            match tool.definition:
                case HttpDefinition(journey=Step() as step) if step.name == journey_name:
                    stages.append(Stage(tool.definition, step))
        return sorted(stages, key=lambda stage: stage.step.step)


def _channel(call: AdmittedCall, stated: list[str]) -> JourneyChannel:
    """Only an integrator is believed about where its customer is."""
    caller = call.caller
    if caller.kind != "integrator" or not stated:
        is_on_whatsapp = caller.sender is not None and caller.sender.channel == WHATSAPP
        return "whatsapp" if is_on_whatsapp else _DEFAULT_CHANNEL
    channels: tuple[JourneyChannel, ...] = get_args(JourneyChannel)
    for channel in channels:
        if channel == stated[0]:
            return channel
    raise CallError(ErrorCode.INVALID_ARGUMENTS, f"channel is one of: {', '.join(channels)}.")


@dataclass(frozen=True, kw_only=True)
class JourneySummary:
    """An open journey, as an operator may see it."""

    correlation_id: str
    name: str
    channel: str
    owner: str
    facts: dict[str, str]
    """Masked: enough to tell one from another, and not to use."""
    expires_at: datetime


async def list_journeys(store: Store, tenant_id: str) -> list[JourneySummary]:
    rows = await store.db.all(
        """
        SELECT owner, content, expires_at FROM call_state
        WHERE tenant_id = %(tenant)s AND kind = 'journey' AND expires_at > now()
        ORDER BY expires_at DESC LIMIT %(most)s
        """,
        {"tenant": tenant_id, "most": _MOST_LISTED},
    )
    summaries = []
    for row in rows:
        state = State.model_validate(store.keyring.unseal(row["content"], tenant_id=tenant_id))
        summary = JourneySummary(
            correlation_id=without_cpfs(state.correlation_id),
            name=state.name,
            channel=state.channel,
            owner=row["owner"],
            facts={name: _masked(fact) for name, fact in state.facts.items()},
            expires_at=row["expires_at"],
        )
        summaries.append(summary)
    return summaries


def _masked(fact: object) -> str:
    if isinstance(fact, list):
        return f"[{len(fact)}]"
    if isinstance(fact, str) and len(fact) >= 3 * _SHOWN_CHARACTERS:
        return f"…{fact[-_SHOWN_CHARACTERS:]}"
    return "…"
