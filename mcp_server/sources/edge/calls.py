"""Asking a tenant's agent to run a query: the replica that has the caller waits on a row.

A command is `offered`, `handed` to a poll, `running` once the next poll lists it, then `done`.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID, uuid4

from mcp_server.sources.edge.signals import CHANNEL, Signals, wait_for
from shared.db.store import Store
from shared.errors import DatabaseUnavailableError
from shared.sql.edge_wire import Outcome
from shared.sql.queries import Query
from shared.wire import CallError, ErrorCode

SILENCE = timedelta(seconds=3)
"""An agent polls again at once, even when busy. One that takes longer than this is gone."""

_FIRST_LOOK_SECONDS = 0.2
# A result wakes its caller. Were every call to a frozen database to keep looking often, they would
# take Guarita's own connections from other tenants.
_LOOK_EVERY_SECONDS = 1.0


def offline() -> CallError:
    message = "The edge agent at the customer's site is offline. Try again, or have it checked."
    return CallError(ErrorCode.AGENT_OFFLINE, message)


def too_slow(seconds: float) -> CallError:
    message = f"The edge agent gave no result in {seconds:g} s. Ask for less, or try again later."
    return CallError(ErrorCode.SOURCE_TIMEOUT, message)


@dataclass(frozen=True)
class _Progress:
    state: Literal["offered", "handed", "running", "done"]
    outcome: bytes | None
    """Sealed, once it is done."""
    holder: str | None
    refused_by: list[str]
    waited: timedelta
    """In this state."""
    alive: list[str]
    """The tenant's agents that are connected."""


class EdgeCalls:
    def __init__(self, store: Store, signals: Signals, *, timeout_seconds: float) -> None:
        self._db = store.db
        self._keyring = store.keyring
        self._signals = signals
        self._timeout_seconds = timeout_seconds

    async def run(self, tenant_id: str, query: Query) -> Outcome:
        command_id = uuid4()
        with self._signals.subscribe(str(command_id)) as changed:
            deadline = time.monotonic() + self._timeout_seconds
            await self._offer(command_id, tenant_id, query)
            try:
                sealed = await self._await_outcome(command_id, changed, deadline)
            finally:
                with suppress(DatabaseUnavailableError):
                    await self._db.execute(
                        "DELETE FROM edge_commands WHERE id = %(id)s", {"id": command_id}
                    )
        return Outcome.model_validate(self._keyring.unseal(sealed, tenant_id=tenant_id))

    async def _await_outcome(
        self, command_id: UUID, changed: asyncio.Event, deadline: float
    ) -> bytes:
        seconds = _FIRST_LOOK_SECONDS
        while True:
            await wait_for(changed, min(seconds, deadline - time.monotonic()))
            seconds = min(2 * seconds, _LOOK_EVERY_SECONDS)
            progress = await self._look(command_id)
            if progress is None:
                raise offline()
            if progress.outcome is not None:
                return progress.outcome
            if time.monotonic() > deadline:
                raise too_slow(self._timeout_seconds) if progress.state == "running" else offline()
            await self._steer(command_id, progress)

    async def _offer(self, command_id: UUID, tenant_id: str, query: Query) -> None:
        offered = await self._db.one(
            """
            INSERT INTO edge_commands (id, tenant_id, query, expires_at)
            SELECT %(id)s, %(tenant)s, %(query)s, now() + %(timeout)s
            WHERE EXISTS (
                SELECT FROM edge_agents WHERE tenant_id = %(tenant)s AND alive_until > now())
            RETURNING pg_notify(%(channel)s, tenant_id)
            """,
            {
                "id": command_id,
                "tenant": tenant_id,
                "query": self._keyring.seal(query.to_wire(), tenant_id=tenant_id),
                "timeout": timedelta(seconds=self._timeout_seconds),
                "channel": CHANNEL,
            },
        )
        if offered is None:
            raise offline()

    async def _look(self, command_id: UUID) -> _Progress | None:
        row = await self._db.one(
            """
            SELECT state, outcome, holder, refused_by, now() - since AS waited,
                   ARRAY(SELECT agent_id FROM edge_agents
                         WHERE tenant_id = command.tenant_id AND alive_until > now()) AS alive
            FROM edge_commands AS command WHERE id = %(id)s
            """,
            {"id": command_id},
        )
        return _Progress(**row) if row else None

    async def _steer(self, command_id: UUID, progress: _Progress) -> None:
        """Give up on a command that nobody can take, or take it back from an agent now gone."""
        alive = set(progress.alive)
        is_overdue = progress.waited > SILENCE
        if not alive or (progress.state == "offered" and is_overdue):
            raise offline()
        if progress.state == "offered":
            if alive <= set(progress.refused_by):
                raise CallError(ErrorCode.AGENT_BUSY, "The edge agent is busy. Try again shortly.")
        elif progress.holder not in alive or (progress.state == "handed" and is_overdue):
            await self._offer_again(command_id, progress.state, progress.holder)

    async def _offer_again(self, command_id: UUID, state: str, holder: str | None) -> None:
        await self._db.execute(
            """
            WITH lost AS (
                SELECT id, tenant_id, since FROM edge_commands
                WHERE id = %(id)s AND state = %(state)s AND holder = %(holder)s FOR UPDATE
            ), silent AS (
                UPDATE edge_agents AS agent SET alive_until = now() FROM lost
                WHERE agent.tenant_id = lost.tenant_id AND agent_id = %(holder)s AND seen_at < since
            )
            UPDATE edge_commands AS command SET state = 'offered', holder = NULL, since = now()
            FROM lost WHERE command.id = lost.id
            RETURNING pg_notify(%(channel)s, command.tenant_id)
            """,
            {"id": command_id, "state": state, "holder": holder, "channel": CHANNEL},
        )
