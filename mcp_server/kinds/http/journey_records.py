"""Where a journey's state is kept: under its tenant, its caller and its `correlationId`."""

import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import get_args

from mcp_server.kinds.http.journeys import Journey, State
from mcp_server.kinds.http.records import Content, Key, Records, update
from mcp_server.tools.call import Admitted
from mcp_server.tools.catalog import Tool
from shared.db.keyring import Keyring
from shared.db.store import Store
from shared.definitions.http import Channel, Step
from shared.identities import WHATSAPP
from shared.text.cpfs import without_cpfs
from shared.wire import CORRELATION_ID, CallError, ErrorCode

_DEFAULT_CHANNEL: Channel = "web"
_AFTER_A_WRITE = timedelta(hours=24)


@dataclass
class OpenJourney:
    current: Journey
    step: Step
    records: Records
    key: Key
    lifetime: timedelta

    async def change(self, decide: Callable[[Journey], Journey]) -> None:
        """`decide` sees the state as it is now, which another call may have changed."""
        opened = self.current

        def apply(content: Content | None) -> tuple[Content, timedelta]:
            latest = replace(opened, state=State.model_validate(content or opened.state))
            latest.check_channel(opened.state.channel)
            self.current = decide(latest)
            state = self.current.state
            return state.to_wire(), max(self.lifetime, _AFTER_A_WRITE * bool(state.writes))

        await update(self.records, self.key, apply)


@dataclass(frozen=True)
class JourneyRecords:
    records: Records
    keyring: Keyring
    lifetime: timedelta

    async def open(self, call: Admitted, step: Step, tools: Iterable[Tool]) -> OpenJourney:
        """An id that this caller has no journey under starts one, whoever else may have it."""
        tenant, arguments, envelope = call.view.tenant, call.arguments, call.envelope
        given = envelope.correlation_id or arguments.get(CORRELATION_ID)
        correlation_id = call.entry.correlation_id = given or str(uuid.uuid4())
        key = Key(tenant.tenant_id, "journey", call.owner, f"{step.name}\n{correlation_id}")
        stated = [c for c in (envelope.channel, arguments.get("channel")) if c is not None]
        if record := await self.records.get(key):
            state = State.model_validate(record.content)
        else:
            state = State(
                name=step.name,
                correlation_id=correlation_id,
                nonce=uuid.uuid4().hex,
                channel=_channel(call, stated),
            )
        steps = [(t.definition, s) for t in tools if (s := t.definition.journey)]
        journey = Journey(
            state,
            sorted((pair for pair in steps if pair[1].name == step.name), key=lambda p: p[1].step),
            sign=partial(self.keyring.fingerprint, tenant_id=tenant.tenant_id),
            now=time.time(),
            has_sender=call.caller.sender is not None,
            last_digits=tenant.cpf_last_digits,
        )
        for channel in stated:
            journey.check_channel(channel)
        return OpenJourney(journey, step, self.records, key, self.lifetime)


def _channel(call: Admitted, stated: list[str]) -> Channel:
    caller = call.caller
    if caller.kind != "integrator" or not stated:
        return (
            "whatsapp" if caller.sender and caller.sender.channel == WHATSAPP else _DEFAULT_CHANNEL
        )
    channels: tuple[Channel, ...] = get_args(Channel)
    for channel in channels:
        if channel == stated[0]:
            return channel
    raise CallError(ErrorCode.INVALID_ARGUMENTS, f"channel is one of: {', '.join(channels)}.")


_MOST = 200
_SHOWN_CHARACTERS = 4


@dataclass(frozen=True)
class JourneySummary:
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
        {"tenant": tenant_id, "most": _MOST},
    )
    return [
        JourneySummary(
            without_cpfs(state.correlation_id),
            state.name,
            state.channel,
            row["owner"],
            {name: _masked(fact) for name, fact in state.facts.items()},
            row["expires_at"],
        )
        for row in rows
        for state in [
            State.model_validate(store.keyring.unseal(row["content"], tenant_id=tenant_id))
        ]
    ]


def _masked(fact: object) -> str:
    if isinstance(fact, list):
        return f"[{len(fact)}]"
    is_long = isinstance(fact, str) and len(fact) >= 3 * _SHOWN_CHARACTERS
    return f"…{str(fact)[-_SHOWN_CHARACTERS:]}" if is_long else "…"
