"""The search for a turn or a call, and the timeline that says why the reply was what it was."""

import re
from collections.abc import Sequence
from datetime import datetime

from starlette.responses import Response

from mcp_server.manage.timeline import read_timeline
from mcp_server.manage.trace_search import (
    FoundCall,
    FoundTurn,
    TooManyPeopleError,
    find_calls,
    find_turns,
)
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.lookup import by_name, chosen_tenants
from mcp_server.services import Services
from shared.db.history.search import Filter
from shared.pages.visits import OperatorVisit, PageError

_TRACE_ID = re.compile("[0-9a-f]{32}")
_GONE = "Não há rastro com este id. Ele pode ter passado do prazo de retenção."
_TOO_MANY = "Pessoas demais atendem a esta busca. Digite mais do nome ou do telefone."


async def index(services: Services, visit: OperatorVisit) -> Response:
    text = visit.query("q")
    of_calls = visit.query("kind") == "calls"
    if _TRACE_ID.fullmatch(text.lower()) and not of_calls:
        return visit.redirect(f"/admin/traces/{text.lower()}")
    paging = Paging.of(visit)
    errors: dict[str, str] = {}
    wanted = Filter(
        tenants=await chosen_tenants(visit),
        since=_moment(visit, "since", errors),
        until=_moment(visit, "until", errors),
        only_failed=bool(visit.query("failed")),
        **paging.window,
    )
    found: Sequence[FoundTurn | FoundCall] = []
    if not errors:
        find = find_calls if of_calls else find_turns
        try:
            found = await find(services.store, wanted, text)
        except TooManyPeopleError:
            errors["q"] = _TOO_MANY
    return visit.render(
        "traces.html",
        tenants={tenant.tenant_id: tenant for tenant in by_name(await visit.tenants())},
        errors=errors,
        of_calls=of_calls,
        **paging.context(found),
    )


async def show(services: Services, visit: OperatorVisit) -> Response:
    trace_id = visit.request.path_params["trace_id"]
    if not _TRACE_ID.fullmatch(trace_id):
        raise PageError(404, _GONE)
    timeline = await read_timeline(services.store, trace_id)
    if timeline is None or not visit.operator.sees(timeline.tenant_id):
        raise PageError(404, _GONE)
    return visit.render("trace.html", timeline=timeline)


def _moment(visit: OperatorVisit, name: str, errors: dict[str, str]) -> datetime | None:
    text = visit.query(name)
    if not text:
        return None
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        errors[name] = "Use data e hora."
        return None
