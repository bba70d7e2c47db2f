"""The search for a turn or a call, and the timeline that says why the reply was what it was."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from starlette.responses import Response

from mcp_server.manage.learning.eval_cases import calls_of, eval_case
from mcp_server.manage.traces.search import (
    FoundCall,
    FoundTurn,
    TooManyPeopleError,
    find_calls,
    find_turns,
)
from mcp_server.manage.traces.timeline import Timeline, read_timeline
from mcp_server.panel.paging import Paging
from mcp_server.panel.tenants.lookup import by_name, chosen_tenants
from mcp_server.panel.tool_choices import tool_named, tools_of
from mcp_server.services import Services
from shared.db.history.said import said_before, said_in
from shared.db.history.search import Filter
from shared.db.history.turns import read_file
from shared.pages.visits import OperatorVisit, PageError

_TRACE_ID = re.compile("[0-9a-f]{32}")
_GONE = "Não há rastro com este id. Ele pode ter passado do prazo de retenção."
_NO_MESSAGE = "Este rastro não tem uma mensagem de texto para virar caso de teste."
_FOLLOW_UP_WINDOW = timedelta(minutes=30)
_EARLIER_MESSAGES = 3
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
    timeline = await _timeline(services, visit)
    turn = timeline.turn
    if turn is None or turn.message is None or timeline.tenant is None:
        return visit.render("trace.html", timeline=timeline, case_tools=[])
    tools = [tool.definition for tool in tools_of(services.catalog, timeline.tenant)]
    calls = calls_of(turn)
    return visit.render(
        "trace.html",
        timeline=timeline,
        case_tools=[("", "Nenhuma"), *((tool.name, tool.title) for tool in tools)],
        called=calls[-1].tool if calls else "",
    )


async def export_case(services: Services, visit: OperatorVisit) -> Response:
    """The turn as a case for `guarita eval`, which expects the tool that the operator chose."""
    store = services.store
    timeline = await _timeline(services, visit)
    trace_id = timeline.trace_id
    tenant = timeline.tenant
    if tenant is None or timeline.turn is None:
        raise PageError(404, _NO_MESSAGE)
    question = (await said_in(store, tenant.tenant_id, [trace_id])).get(trace_id)
    if not question:
        raise PageError(404, _NO_MESSAGE)
    name = visit.query("tool")
    earlier = await said_before(store, trace_id, within=_FOLLOW_UP_WINDOW, limit=_EARLIER_MESSAGES)
    branches = timeline.person.branches if timeline.person else ()
    case = eval_case(
        [*earlier, question],
        tool_named(services.catalog, tenant, name).definition.name if name else None,
        calls_of(timeline.turn),
        branches={branch.code: branch.description or "" for branch in branches},
        today=timeline.at.astimezone(tenant.zone).date(),
    )
    await visit.audit("Exportou um caso de teste", tenant.tenant_id, trace_id)
    return visit.download(case, name=f"caso-{trace_id[:8]}.yaml", media_type="application/yaml")


async def download_file(services: Services, visit: OperatorVisit) -> Response:
    timeline = await _timeline(services, visit)
    replies = timeline.turn.replies if timeline.turn else []
    wanted = visit.request.path_params["reply_id"]
    reply = next((each for each in replies if str(each.id) == wanted), None)
    file = reply.content.file if reply else None
    content = await read_file(services.store, reply) if reply else None
    if file is None or content is None:
        raise PageError(404, _GONE)
    if file.kind == "spreadsheet":
        # It may hold far more than the trace shows.
        await visit.audit("Baixou a planilha de um rastro", timeline.tenant_id, timeline.trace_id)
    return visit.download(content, name=file.name, media_type=file.media_type)


async def _timeline(services: Services, visit: OperatorVisit) -> Timeline:
    trace_id = visit.request.path_params["trace_id"]
    if not _TRACE_ID.fullmatch(trace_id):
        raise PageError(404, _GONE)
    timeline = await read_timeline(services.store, trace_id)
    if timeline is None or not visit.operator.sees(timeline.tenant_id):
        raise PageError(404, _GONE)
    return timeline


def _moment(visit: OperatorVisit, name: str, errors: dict[str, str]) -> datetime | None:
    text = visit.query(name)
    if not text:
        return None
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        errors[name] = "Use data e hora."
        return None
