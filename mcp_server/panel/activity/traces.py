"""The search for a turn or a call, and the timeline that says why the reply was what it was."""

import re
from datetime import datetime

from starlette.responses import Response

from mcp_server.manage.timeline import read_timeline
from mcp_server.panel.activity.trace_search import (
    MOST_PEOPLE,
    Search,
    find_calls,
    find_turns,
    matching_people,
)
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.pages import by_name, chosen_tenants
from mcp_server.services import Services
from shared.pages.visits import OperatorVisit, PageError

_TRACE_ID = re.compile("[0-9a-f]{32}")
_GONE = "Não há rastro com este id. Ele pode ter passado do prazo de retenção."


async def index(services: Services, visit: OperatorVisit) -> Response:
    store, text, paging = services.store, visit.query("q"), Paging.of(visit)
    if _TRACE_ID.fullmatch(text.lower()) and visit.query("kind") != "calls":
        return visit.redirect(f"/admin/traces/{text.lower()}")
    tenants, errors = await chosen_tenants(visit), dict[str, str]()
    people = await matching_people(store, tenants, text)
    if len(people) > MOST_PEOPLE:
        errors["q"] = "Pessoas demais atendem a esta busca. Digite mais do nome ou do telefone."
    since, until = (_moment(visit, name, errors) for name in ("since", "until"))
    search = Search(tenants, text, since, until, bool(visit.query("failed")), people)
    find = find_calls if visit.query("kind") == "calls" else find_turns
    return visit.render(
        "traces.html",
        tenants={tenant.tenant_id: tenant for tenant in by_name(await visit.tenants())},
        errors=errors,
        **paging.context([] if errors else await find(store, search, paging.window)),
    )


async def show(services: Services, visit: OperatorVisit) -> Response:
    trace_id = visit.request.path_params["trace_id"]
    timeline = (
        await read_timeline(services.store, trace_id) if _TRACE_ID.fullmatch(trace_id) else None
    )
    if not (timeline and visit.operator.sees(timeline.tenant_id)):
        raise PageError(404, _GONE)
    return visit.render("trace.html", timeline=timeline)


def _moment(visit: OperatorVisit, name: str, errors: dict[str, str]) -> datetime | None:
    try:
        return (
            datetime.fromisoformat(text).replace(tzinfo=None)
            if (text := visit.query(name))
            else None
        )
    except ValueError:
        errors[name] = "Use data e hora."
        return None
