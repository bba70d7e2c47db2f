"""How each source fared in the last call that reached it, as the audit tells."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from mcp_server.manage.tools.trials import is_optional, source_name
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.tool import Tool
from shared.db.database import Database
from shared.tenants.tenant import Tenant
from shared.wire import ErrorCode

LOOKING_BACK = timedelta(hours=24)

_LAST_CALLS = 50
_OF_A_SOURCE = (
    "ok",
    ErrorCode.SOURCE_NOT_CONFIGURED,
    ErrorCode.SOURCE_UNAVAILABLE,
    ErrorCode.SOURCE_TIMEOUT,
    ErrorCode.SOURCE_FAILED,
)


@dataclass(frozen=True)
class SourceCall:
    tenant_id: str
    source: str
    result: str
    at: datetime

    @property
    def has_failed(self) -> bool:
        return self.result != "ok"


async def last_source_calls(
    db: Database, catalog: Catalog, tenants: Sequence[Tenant]
) -> list[SourceCall]:
    """One for each source that was called lately."""
    packs = {tenant.tenant_id: tenant.packs for tenant in tenants}
    rows = await db.all(
        """
        SELECT tenant_id, tool, result, at
        FROM unnest(%(tenants)s::text[]) AS tenant(tenant_id), LATERAL (
            SELECT tool, result, at FROM audit_log
            WHERE tenant_id = tenant.tenant_id AND at > now() - %(within)s AND tool <> 'whoami'
            ORDER BY at DESC LIMIT %(calls)s
        ) AS latest
        ORDER BY at DESC
        """,
        {"tenants": list(packs), "within": LOOKING_BACK, "calls": _LAST_CALLS},
    )
    latest: dict[tuple[str, str], SourceCall] = {}
    for row in rows:
        tenant_id = row["tenant_id"]
        tool = catalog.of(tenant_id).get(row["tool"])
        if tool and tool.pack in packs[tenant_id] and _tells_of_its_source(tool, row["result"]):
            call = SourceCall(tenant_id, source_name(tool), row["result"], row["at"])
            latest.setdefault((tenant_id, call.source), call)
    return list(latest.values())


def _tells_of_its_source(tool: Tool, result: str) -> bool:
    lacks_its_table = is_optional(tool) and result == ErrorCode.SOURCE_NOT_CONFIGURED
    return result in _OF_A_SOURCE and not lacks_its_table
