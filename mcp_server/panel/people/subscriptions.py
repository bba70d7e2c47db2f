"""A tenant's reports and alerts, with those that keep failing first."""

from typing import get_args

from starlette.responses import Response

from mcp_server.manage.people import matching_person_ids
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.lookup import tenant_url
from mcp_server.services import Services
from mcp_server.subscriptions.records import Records, change_subscriptions
from shared.db.history.turns import failed_replies
from shared.pages.visits import OperatorVisit, PageError
from shared.subscriptions.wire import Action

_MOST_PEOPLE = 1000
_LOGGED: dict[Action, str] = {
    "pause": "Pausou um aviso",
    "resume": "Retomou um aviso",
    "cancel": "Cancelou um aviso",
    "send_now": "Mandou um aviso agora",
}
_DONE: dict[Action, str] = {
    "pause": "Aviso pausado.",
    "resume": "Aviso retomado.",
    "cancel": "Aviso cancelado.",
    "send_now": "O aviso vai agora para o WhatsApp da pessoa.",
}
_UNCHANGED = "Nada mudou: o aviso já tinha sido pausado, retomado ou cancelado."


async def index(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    store = services.store
    text = visit.query("q")
    person_ids = None
    if text:
        person_ids = await matching_person_ids(
            store.db, [tenant.tenant_id], text, limit=_MOST_PEOPLE
        )
    paging = Paging.of(visit)
    records = await Records(store).page(
        tenant.tenant_id, state=visit.query("state"), person_ids=person_ids, **paging.window
    )
    owner_ids = {record.person_id for record in records}
    trace_ids = [record.last_trace_id for record in records if record.last_trace_id]
    return visit.render(
        "subscriptions.html",
        tenant=tenant,
        owners={id_: await services.people.get(id_) for id_ in owner_ids},
        undelivered=await failed_replies(store, trace_ids),
        **paging.context(records),
    )


async def change(services: Services, visit: OperatorVisit) -> Response:
    tenant_id = (await visit.tenant()).tenant_id
    record = await Records(services.store).get(tenant_id, visit.request.path_params["id"])
    action: Action | None = next(
        (each for each in get_args(Action) if each == visit.field("action")), None
    )
    if record is None or action is None:
        raise PageError
    async with services.store.db.connection() as connection, connection.transaction():
        changed = await change_subscriptions(
            connection, tenant_id, [record.id], action, by="operator"
        )
        if changed:
            await visit.audit(_LOGGED[action], tenant_id, record.person_id, connection=connection)
    notice = _DONE[action] if changed else _UNCHANGED
    return visit.redirect(tenant_url(tenant_id, "subscriptions"), notice)
