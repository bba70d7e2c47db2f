"""The audit of changes, as a page."""

from starlette.responses import Response

from mcp_server.manage.people import as_uuid, names_by_id
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.lookup import by_name
from mcp_server.services import Services
from shared.db.history.conversations import existing_conversations
from shared.pages.changes import list_changes
from shared.pages.visits import OperatorVisit


async def index(services: Services, visit: OperatorVisit) -> Response:
    paging = Paging.of(visit)
    wanted = visit.query("tenant") or visit.operator.tenant_id
    tenant_id = (await visit.tenant(wanted)).tenant_id if wanted else None
    changes = await list_changes(services.store.db, tenant_id, **paging.window)
    db = services.store.db
    targets = [change.target for change in changes]
    return visit.render(
        "changes.html",
        tenants={tenant.tenant_id: tenant for tenant in by_name(await visit.tenants())},
        names=await names_by_id(db, targets),
        conversations=await existing_conversations(db, filter(None, map(as_uuid, targets))),
        as_uuid=as_uuid,
        **paging.context(changes),
    )
