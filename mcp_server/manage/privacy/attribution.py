"""Giving the conversations of release 0.1.0 to those who wrote in them.

That release kept one conversation for an id, whoever had it. The audit knows who took each turn.
"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal
from uuid import UUID

from mcp_server.auth.owners import conversation_owner
from mcp_server.auth.people import People
from shared.db.database import Connection
from shared.db.deadlines import Pace, at_pace
from shared.db.history import owners
from shared.db.history.conversations import erase_conversations
from shared.db.store import Store
from shared.process.periodic import PeriodicJob

_EVERY_SECONDS = 600

Author = UUID | Literal["erased", "stranger"]
"""A person; someone whose erasure missed the message; or a sender who had no profile."""


@dataclass
class _Run:
    """Consecutive messages of one author."""

    author: Author
    trace_ids: list[str]


def attribution_job(store: Store) -> PeriodicJob:
    # The first run is as long as the history. Each of its transactions has a deadline.
    run = partial(attribute_all, store)
    return PeriodicJob("attribution", run, _EVERY_SECONDS, stuck_after_seconds=math.inf)


async def attribute_all(store: Store) -> None:
    for tenant in await store.tenants.all():
        with at_pace(Pace.LONG):
            await attribute_conversations(store, tenant.tenant_id)


async def attribute_conversations(store: Store, tenant_id: str) -> None:
    """Each is looked at once, so soon after an upgrade there is nothing left to do."""
    for id_ in await owners.list_unattributed(store, tenant_id):
        identities = await owners.sender_ids(store, tenant_id, [id_])
        holders = await People(store).holding(tenant_id, identities)
        async with store.db.connection() as connection, connection.transaction():
            await owners.lock_inbox(connection, tenant_id)
            conversation = await owners.claim_unattributed(connection, id_)
            if conversation:
                await _attribute(connection, conversation, {person.id for person in holders})


async def _attribute(
    connection: Connection, conversation: owners.Unattributed, holder_ids: set[UUID]
) -> None:
    runs = _runs(conversation.trace_ids, await _authors(connection, conversation.trace_ids))
    if not runs:
        return
    for run, following in pairwise(runs):
        earlier_id = await owners.split_conversation(
            connection, conversation.id, before_trace=following.trace_ids[0]
        )
        await connection.execute(
            """
            UPDATE audit_log SET credential_id = %(new)s
            WHERE trace_id = ANY(%(traces)s) AND credential_id = %(old)s
            """,
            {
                "traces": run.trace_ids,
                "old": conversation_owner(conversation.id),
                "new": conversation_owner(earlier_id),
            },
        )
        await _leave_with(connection, conversation.tenant_id, earlier_id, run.author)
    last_author = runs[-1].author
    if last_author != "stranger" and last_author not in holder_ids:
        await _leave_with(connection, conversation.tenant_id, conversation.id, last_author)


async def _leave_with(connection: Connection, tenant_id: str, id_: UUID, author: Author) -> None:
    if isinstance(author, UUID):
        await owners.close_conversations(connection, {id_: author})
    else:
        await erase_conversations(connection, tenant_id, [id_])


async def _authors(connection: Connection, trace_ids: list[str]) -> dict[str, Author]:
    """By trace id. A turn that called no tool, as in a handoff, is left out."""
    cursor = await connection.execute(
        """
        SELECT DISTINCT ON (trace_id) trace_id, user_access.id AS person_id, credential_id
        FROM audit_log LEFT JOIN user_access ON user_access.id = person_id
        WHERE trace_id = ANY(%s) ORDER BY trace_id, user_access.id IS NULL, credential_id IS NULL
        """,
        [trace_ids],
    )
    authors: dict[str, Author] = {}
    async for row in cursor:
        # Only an erasure leaves a turn's row without its credential.
        nobody: Author = "stranger" if row["credential_id"] else "erased"
        authors[row["trace_id"]] = row["person_id"] or nobody
    return authors


def _runs(trace_ids: list[str], authors: dict[str, Author]) -> list[_Run]:
    """A stranger's messages go to the next person with the id, so only the last run is theirs."""
    runs: list[_Run] = []
    for trace_id in trace_ids:
        previous = runs[-1].author if runs else "stranger"
        author = authors.get(trace_id, previous)
        if runs and previous == "stranger":
            runs[-1].author = author
        elif not runs or author != previous:
            runs.append(_Run(author, []))
        runs[-1].trace_ids.append(trace_id)
    return runs
