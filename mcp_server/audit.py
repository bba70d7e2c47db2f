"""The audit: one row for every call and refusal, committed before the caller hears back."""

import time
from dataclasses import dataclass, field
from typing import Any, Protocol
from uuid import UUID

import structlog
from psycopg.types.json import Jsonb
from pydantic_core import to_json

from shared.db.database import Database
from shared.db.group_commit import GroupCommit
from shared.text.cpfs import without_cpfs
from shared.text.words import clean

log = structlog.get_logger()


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
    started: float = field(default_factory=time.perf_counter)


class Audit(Protocol):
    async def record(self, entry: Entry, result: str) -> None: ...


class LoggedAudit:
    """For a pack that is served alone, with no database."""

    async def record(self, entry: Entry, result: str) -> None:
        log.info("audit", **_row(entry, result))


class StoredAudit:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._commit = GroupCommit(self._write)

    async def record(self, entry: Entry, result: str) -> None:
        await self._commit.submit(_row(entry, result))

    async def _write(self, rows: list[dict[str, Any]]) -> None:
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
