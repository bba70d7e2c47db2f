"""Handing commands to agents' polls, and taking their results."""

import asyncio
import time
from datetime import timedelta
from uuid import UUID, uuid4

from mcp_server.sources.edge.calls import SILENCE
from mcp_server.sources.edge.signals import CHANNEL, Signals, wait_for
from shared.db.store import Store
from shared.sql.edge_wire import Command, Poll, Result
from shared.sql.queries import Query
from shared.wire import ErrorCode

_COMMANDS_PER_POLL = 16


class EdgePolls:
    def __init__(self, store: Store, signals: Signals, *, wait_seconds: float) -> None:
        self._db = store.db
        self._keyring = store.keyring
        self._signals = signals
        self._wait_seconds = wait_seconds

    async def poll(
        self,
        poll: Poll,
        *,
        has_previous_token: bool,
        hung_up: asyncio.Future[object],
        stopping: asyncio.Future[object],
    ) -> list[Command]:
        """Wait until there are commands, the time is up, the agent hangs up or the server stops."""
        seconds = min(self._wait_seconds, poll.wait_ms / 1000)
        poll_id = uuid4()
        deadline = time.monotonic() + seconds
        commands: list[Command] = []
        with self._signals.subscribe(poll.tenant_id) as changed:
            for ending in (hung_up, stopping):
                ending.add_done_callback(lambda _: changed.set())
            await self._arrive(
                poll, poll_id, timedelta(seconds=seconds), has_previous_token=has_previous_token
            )
            while not (hung_up.done() or stopping.done()):
                commands = await self._take(poll, poll_id)
                left = deadline - time.monotonic()
                if commands or left <= 0:
                    break
                await wait_for(changed, left)
        await self._leave(poll, poll_id, timedelta() if hung_up.done() else SILENCE)
        return commands

    async def accept(self, result: Result) -> bool:
        """False unless it is the first answer to one of that tenant's own open commands."""
        error = result.outcome.error
        if error and error.code == ErrorCode.AGENT_BUSY:
            return await self._pass_on(result)
        sealed = self._keyring.seal(result.outcome.to_wire(), tenant_id=result.tenant_id)
        accepted = await self._db.execute(
            """
            UPDATE edge_commands SET state = 'done', outcome = %(outcome)s
            WHERE id = %(id)s AND tenant_id = %(tenant)s AND state <> 'done' AND expires_at > now()
            RETURNING pg_notify(%(channel)s, id::text)
            """,
            {"id": result.id, "tenant": result.tenant_id, "outcome": sealed, "channel": CHANNEL},
        )
        return accepted > 0

    async def _pass_on(self, result: Result) -> bool:
        """Another of the tenant's agents may have room."""
        passed = await self._db.execute(
            """
            UPDATE edge_commands
            SET state = 'offered', holder = NULL, since = now(), refused_by = refused_by || holder
            WHERE id = %(id)s AND tenant_id = %(tenant)s AND holder = %(agent)s AND state <> 'done'
            RETURNING pg_notify(%(channel)s, tenant_id), pg_notify(%(channel)s, id::text)
            """,
            {
                "id": result.id,
                "tenant": result.tenant_id,
                "agent": result.agent_id,
                "channel": CHANNEL,
            },
        )
        return passed > 0

    async def _arrive(
        self, poll: Poll, poll_id: UUID, wait: timedelta, *, has_previous_token: bool
    ) -> None:
        """What the agent was handed and does not list never reached it, and is offered again."""
        await self._db.execute(
            """
            WITH arrived AS (
                INSERT INTO edge_agents
                    (tenant_id, agent_id, poll_id, seen_at, alive_until, report, has_previous_token)
                VALUES (%(tenant)s, %(agent)s, %(poll)s, now(), now() + %(alive)s, %(report)s,
                        %(previous)s)
                ON CONFLICT (tenant_id, agent_id) DO UPDATE SET poll_id = excluded.poll_id,
                    seen_at = excluded.seen_at, alive_until = excluded.alive_until,
                    report = coalesce(excluded.report, edge_agents.report),
                    has_previous_token = excluded.has_previous_token
            ), forgotten AS (
                DELETE FROM edge_agents
                WHERE tenant_id = %(tenant)s AND agent_id <> %(agent)s
                  AND alive_until < now() - interval '1 hour'
            ), abandoned AS (
                DELETE FROM edge_commands
                WHERE tenant_id = %(tenant)s AND expires_at < now() - interval '1 minute'
            )
            UPDATE edge_commands SET since = now(),
                state = CASE WHEN id = ANY(%(holding)s::uuid[]) THEN 'running' ELSE 'offered' END
            WHERE tenant_id = %(tenant)s AND holder = %(agent)s AND expires_at > now()
              AND (state = 'handed' OR state = 'running' AND id <> ALL(%(holding)s::uuid[]))
            """,
            {
                **_who(poll, poll_id),
                "alive": wait + SILENCE,
                "holding": list(poll.holding),
                "report": poll.report and poll.report.model_dump_json(),
                "previous": has_previous_token,
            },
        )

    async def _take(self, poll: Poll, poll_id: UUID) -> list[Command]:
        rows = await self._db.all(
            """
            UPDATE edge_commands SET state = 'handed', holder = %(agent)s, since = now()
            WHERE id = ANY(ARRAY(
                SELECT id FROM edge_commands
                WHERE tenant_id = %(tenant)s AND state = 'offered' AND expires_at > now()
                  AND %(agent)s <> ALL(refused_by)
                  AND EXISTS (SELECT FROM edge_agents WHERE tenant_id = %(tenant)s
                              AND agent_id = %(agent)s AND poll_id = %(poll)s)
                ORDER BY expires_at LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
            RETURNING id, query, expires_at - now() AS ttl
            """,
            {**_who(poll, poll_id), "limit": _COMMANDS_PER_POLL},
        )
        commands = []
        for row in sorted(rows, key=lambda row: row["ttl"]):
            query = self._keyring.unseal(row["query"], tenant_id=poll.tenant_id)
            ttl_ms = row["ttl"] // timedelta(milliseconds=1)
            commands.append(Command(id=row["id"], ttl_ms=ttl_ms, query=Query.model_validate(query)))
        return commands

    async def _leave(self, poll: Poll, poll_id: UUID, grace: timedelta) -> None:
        await self._db.execute(
            """
            UPDATE edge_agents SET alive_until = now() + %(grace)s
            WHERE tenant_id = %(tenant)s AND agent_id = %(agent)s AND poll_id = %(poll)s
            """,
            {**_who(poll, poll_id), "grace": grace},
        )


def _who(poll: Poll, poll_id: UUID) -> dict[str, object]:
    return {"tenant": poll.tenant_id, "agent": poll.agent_id, "poll": poll_id}
