"""Giving a history to the writes of release 0.1.0, which only their journeys remember."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidTag

from mcp_server.call_state.records import Key, StoredRecords
from mcp_server.kinds.http.earlier_writes import summarise
from mcp_server.kinds.http.history import History, Made, Pending, StoredHistory, customer_key
from mcp_server.kinds.http.idempotency import Attempt
from mcp_server.kinds.http.journeys import State
from mcp_server.tools.tool import Tool
from shared.db.store import Store
from shared.definitions.http import CONSENT, CUSTOMER, JOURNEY, PICKED, HttpDefinition, Step
from shared.definitions.library import ToolLibrary
from shared.text.templates import fill
from shared.wire import IDEMPOTENCY_KEY


class _Row(NamedTuple):
    tenant_id: str
    owner: str
    content: dict[str, Any]


async def adopt_old_writes(store: Store, tools: ToolLibrary[Tool], lifetime: timedelta) -> None:
    """A customer who already has a history keeps it."""
    journeys = [row for row in await _rows(store, "journey") if _has_old_write(row.content)]
    if not journeys:
        return
    attempts = {}
    for row in await _rows(store, "idempotency"):
        attempt = Attempt.model_validate(row.content)
        attempts[attempt.upstream_key] = attempt

    histories: dict[Key, History] = defaultdict(History)
    for row in journeys:
        state = State.model_validate(row.content)
        for name, upstream_key in state.writes.items():
            tool = tools.of(row.tenant_id).get(name)
            if tool and isinstance(tool.definition, HttpDefinition) and upstream_key in attempts:
                key = customer_key(row.tenant_id, name, state.facts[CUSTOMER])
                attempt = attempts[upstream_key]
                histories[key] = _add(histories[key], tool.definition, state, attempt, row.owner)
    for key, history in histories.items():
        if history.made or history.pending:
            await StoredHistory(StoredRecords(store), key, lifetime).swap(None, history)


async def _rows(store: Store, kind: str) -> list[_Row]:
    """The oldest first."""
    stored = await store.db.all(
        """
        SELECT tenant_id, owner, content FROM call_state
        WHERE kind = %(kind)s AND expires_at > now() ORDER BY expires_at
        """,
        {"kind": kind},
    )
    rows = []
    for row in stored:
        # One damaged value must not keep the server from starting.
        with suppress(InvalidTag, ValueError):
            content = store.keyring.unseal(row["content"], tenant_id=row["tenant_id"])
            rows.append(_Row(row["tenant_id"], row["owner"], content))
    return rows


def _has_old_write(state: Mapping[str, Any]) -> bool:
    return "known" not in state and bool(state["writes"]) and CUSTOMER in state["facts"]


def _add(
    history: History, definition: HttpDefinition, state: State, attempt: Attempt, owner: str
) -> History:
    step = definition.journey
    values = _values_sent(definition, step, state, attempt) if step else None
    if step is None or values is None:
        return history
    summary = summarise(
        definition, values, upstream_key=attempt.upstream_key, origin=state.nonce, owner=owner
    )
    if attempt.result is None:
        return history.with_pending(Pending(summary=summary, values=values, is_lost=True))
    if not definition.once_per_customer or step.gives not in state.facts:
        return history
    facts = {name: state.facts[name] for name in step.keeps if name in state.facts}
    return history.with_made(Made(summary=summary, fields=attempt.result.own_fields, facts=facts))


def _values_sent(
    definition: HttpDefinition, step: Step, state: State, attempt: Attempt
) -> dict[str, Any] | None:
    """The arguments were not stored. The terms that were accepted tell which option was picked."""
    accepted = attempt.consent["terms"] if attempt.consent else None
    choices = list(_possible_arguments(step, state.facts))
    if accepted is None and len(choices) > 1:
        return None
    for arguments in choices:
        values = {
            **arguments,
            JOURNEY: {**state.facts, "channel": state.channel},
            CONSENT: attempt.consent,
            IDEMPOTENCY_KEY: attempt.upstream_key,
        }
        is_whole = definition.arguments.keys() <= values.keys()
        if is_whole and accepted == fill(definition.confirm, values):
            return values
    return None


def _possible_arguments(step: Step, facts: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    carried = {name: facts[name] for name in step.carries if name in facts}
    if not (step.ask and step.ask.options):
        yield carried
        return
    for item in facts.get(step.ask.options.among, []):
        yield {**carried, step.ask.argument: item.get(step.ask.argument), PICKED: item}
