"""The audit: one row for every call and refusal, committed before the caller hears back.

A caller past their rate can be refused without end, so those refusals are counted in one row.
"""

import time
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol
from uuid import UUID

import structlog
from psycopg.types.json import Jsonb
from pydantic_core import to_json

from shared.db.database import Database
from shared.db.group_commit import GroupCommit
from shared.text.cpfs import without_cpfs
from shared.text.words import clean
from shared.wire import ErrorCode

log = structlog.get_logger()

_COUNTED_SECONDS = 60


@dataclass(slots=True)
class Entry:
    """Filled in as the call advances, so that a refusal records how far it came."""

    trace_id: str
    credential_id: str | None
    tenant_id: str | None
    person_id: UUID | None
    tool: str | None = None
    trace_label: str | None = None
    branch_id: str | None = None
    correlation_id: str | None = None
    subject: str | None = None
    consent: str | None = None
    is_over_rate: bool = False
    started: float = field(default_factory=time.perf_counter)


class Audit(Protocol):
    async def record(self, entry: Entry, result: str) -> None: ...


class LoggedAudit:
    """For a pack that is served alone, with no database."""

    async def record(self, entry: Entry, result: str) -> None:
        log.info("audit", **_row(entry, result))


class _Item(NamedTuple):
    row: dict[str, Any]
    counted_as: Hashable | None
    """For a refusal past the rate: what it has in common with those that share its row."""


class _CountingRow(NamedTuple):
    trace_id: str
    until: float


class StoredAudit:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._commit = GroupCommit(self._write)
        self._counting: dict[Hashable, _CountingRow] = {}

    async def record(self, entry: Entry, result: str) -> None:
        counted_as = None
        if entry.is_over_rate or result == ErrorCode.RATE_LIMITED:
            counted_as = (entry.credential_id, entry.tenant_id, entry.person_id, result)
        await self._commit.submit(_Item(_row(entry, result), counted_as))

    async def _write(self, items: list[_Item]) -> None:
        now = time.monotonic()
        counting = {key: row for key, row in self._counting.items() if row.until > now}
        new_rows = []
        repeats: Counter[tuple[str, str]] = Counter()
        for row, counted_as in items:
            if counted_as in counting:
                repeats[counting[counted_as].trace_id, row["result"]] += 1
                continue
            new_rows.append(row)
            if counted_as:
                counting[counted_as] = _CountingRow(row["trace_id"], now + _COUNTED_SECONDS)
        if new_rows:
            await self._insert(new_rows)
        # Only now, so that nothing is ever counted in a row that failed to be written.
        self._counting = counting
        if repeats:
            await self._count(repeats)

    async def _count(self, repeats: Counter[tuple[str, str]]) -> None:
        await self._db.execute(
            """
            UPDATE audit_log SET calls = calls + more
            FROM unnest(%(traces)s::text[], %(results)s::text[], %(more)s::integer[])
                AS repeat(trace_id, result, more)
            WHERE id = (SELECT max(id) FROM audit_log AS first
                        WHERE first.trace_id = repeat.trace_id AND first.result = repeat.result)
            """,
            {
                "traces": [trace_id for trace_id, _ in repeats],
                "results": [str(result) for _, result in repeats],
                "more": list(repeats.values()),
            },
        )

    async def _insert(self, rows: list[dict[str, Any]]) -> None:
        await self._db.execute(
            """
            INSERT INTO audit_log (trace_id, trace_label, credential_id, tenant_id, person_id,
                                   tool, branch_id, correlation_id, subject, consent, result,
                                   duration_ms)
            SELECT trace_id, trace_label, credential_id, tenant_id, person_id,
                   tool, branch_id, correlation_id, subject, consent, result, duration_ms
            FROM jsonb_populate_recordset(NULL::audit_log, %(rows)s)
            """,
            {"rows": Jsonb(rows, dumps=to_json)},
        )


def _row(entry: Entry, result: str) -> dict[str, Any]:
    return {
        "trace_id": entry.trace_id,
        "trace_label": _label(entry.trace_label),
        "correlation_id": _label(entry.correlation_id),
        "subject": _label(entry.subject),
        "consent": entry.consent,
        "credential_id": entry.credential_id,
        "tenant_id": entry.tenant_id,
        "person_id": entry.person_id,
        "tool": entry.tool,
        "branch_id": entry.branch_id,
        "result": result,
        "duration_ms": (time.perf_counter() - entry.started) * 1000,
    }


def _label(text: str | None) -> str | None:
    """Callers choose these, and some identify a customer by CPF."""
    return None if text is None else without_cpfs(clean(text))
