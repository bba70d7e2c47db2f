"""The audit of changes, as a page."""

from starlette.responses import Response

from mcp_server.panel.paging import Paging
from mcp_server.panel.people.search import as_uuid
from mcp_server.panel.tenants.pages import by_name
from mcp_server.services import Services
from shared.pages.changes import list_changes
from shared.pages.visits import OperatorVisit


async def index(services: Services, visit: OperatorVisit) -> Response:
    paging, wanted = Paging.of(visit), visit.query("tenant") or visit.operator.tenant_id
    tenant_id = (await visit.tenant(wanted)).tenant_id if wanted else None
    changes = await list_changes(services.store.db, tenant_id, **paging.window)
    rows = await services.store.db.all(
        "SELECT id::text, name FROM user_access WHERE id = ANY(%(ids)s::uuid[])",
        {"ids": [as_uuid(change.target) for change in changes]},
    )
    return visit.render(
        "changes.html",
        tenants={tenant.tenant_id: tenant for tenant in by_name(await visit.tenants())},
        names={row["id"]: row["name"] for row in rows},
        **paging.context(changes),
    )
