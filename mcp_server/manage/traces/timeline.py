"""Everything under one trace id, gathered from the bridge's history and the audit."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from mcp_server.auth.people import People, Person
from shared.db.history.turns import Turn, read_turn
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.wire import WHOAMI


@dataclass(frozen=True)
class AuditedCall:
    tenant_id: str | None
    at: datetime
    credential_id: str | None
    person_id: UUID | None
    tool: str | None
    """`None` for a request that was refused before it named one."""
    branch_id: str | None
    result: str
    """An outcome in lower case, or an error code in upper case."""
    duration_ms: float
    trace_label: str | None
    correlation_id: str | None
    subject: str | None
    consent: str | None
    calls: int
    """Over one if its caller's next refusals for their rate are counted in it."""

    @property
    def has_failed(self) -> bool:
        return self.result.isupper()


@dataclass(frozen=True)
class Timeline:
    trace_id: str
    at: datetime
    tenant: Tenant | None
    person: Person | None
    """Whom the gate recognised then, with their profile as it is now."""
    turn: Turn | None
    """`None` for the calls of an MCP client."""
    calls: list[AuditedCall]

    @property
    def tenant_id(self) -> str | None:
        return self.tenant.tenant_id if self.tenant else None

    @property
    def admission(self) -> AuditedCall | None:
        """The call in which the gate first decided who this was."""
        return next((call for call in self.calls if call.tool in (WHOAMI, None)), None)

    @property
    def duration_ms(self) -> float | None:
        if self.turn and self.turn.message:
            if not self.turn.replies:
                return None
            return (self.turn.replies[0].at - self.at).total_seconds() * 1000
        return sum(call.duration_ms for call in self.calls) if self.calls else None

    @property
    def cost(self) -> float | None:
        return self.turn.cost if self.turn else None


async def read_timeline(store: Store, trace_id: str) -> Timeline | None:
    turn = await read_turn(store, trace_id)
    calls = await _read_calls(store, trace_id)
    if not (turn or calls):
        return None
    tenant_id = turn.conversation.tenant_id if turn else calls[0].tenant_id
    # Calls that share a trace id may be for several tenants, and a timeline is of one.
    calls = [call for call in calls if call.tenant_id == tenant_id]
    person_id = next((call.person_id for call in calls if call.person_id), None)
    return Timeline(
        trace_id=trace_id,
        at=turn.at if turn else calls[0].at,
        tenant=await store.tenants.get(tenant_id) if tenant_id else None,
        person=await People(store).get(person_id) if person_id else None,
        turn=turn,
        calls=calls,
    )


async def _read_calls(store: Store, trace_id: str) -> list[AuditedCall]:
    rows = await store.db.all(
        """
        SELECT tenant_id, at, credential_id, person_id, tool, branch_id, result, duration_ms,
               trace_label, correlation_id, subject, consent, calls
        FROM audit_log WHERE trace_id = %(trace)s ORDER BY id
        """,
        {"trace": trace_id},
    )
    return [AuditedCall(**row) for row in rows]
