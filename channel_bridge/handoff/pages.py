"""`/conversations`: reading and answering conversations, and what is waiting or has failed."""

from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from channel_bridge.channels.whatsapp.payloads import split_reply
from channel_bridge.channels.whatsapp.reasons import explain
from channel_bridge.handoff.handoffs import PAGES_PATH, Handoffs, WindowClosedError
from channel_bridge.intake.arrivals import Intake
from channel_bridge.messages import Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store import backlog
from channel_bridge.store.threads import Thread, Threads
from shared.pages.markup import marked
from shared.pages.site import Site
from shared.pages.visits import OperatorVisit, PageError
from shared.web.requests import Routes

_HERE = Path(__file__).parent
_PAGE_SIZE = 50
_TOO_LONG = "O WhatsApp aceita até 4.096 caracteres. Divida a resposta em duas."
_WINDOW_CLOSED = "A resposta não foi enviada: a janela de 24 horas fechou."
_NOT_RETRIED = "Isto já saiu da fila, ou a janela de 24 horas desta conversa fechou."


class ConversationPages:
    def __init__(self, settings: BridgeSettings, intake: Intake) -> None:
        self._intake, self._threads = intake, Threads(intake.store)
        self._handoffs = Handoffs(intake.store, settings)
        self._site = Site(intake.store, settings, prefix=PAGES_PATH, templates=_HERE / "templates")
        self._site.templates.filters.update(explain=explain, marked=marked)

    @property
    def routes(self) -> Routes:
        page = self._site.private
        return [
            self._site.assets,
            Route(f"{PAGES_PATH}/live.js", _script),
            page("", self._list),
            page("/queue", self._queue),
            page("/queue/retry", self._retry, methods=["POST"]),
            page("/{id:uuid}", self._show),
            page("/{id:uuid}/reply", self._reply, methods=["POST"]),
            page("/{id:uuid}/take-over", self._take_over, methods=["POST"]),
            page("/{id:uuid}/hand-back", self._hand_back, methods=["POST"]),
        ]

    async def _list(self, visit: OperatorVisit) -> Response:
        tenant_ids = await _chosen_tenants(visit)
        handed_over = await self._threads.handed_over(tenant_ids)
        recent = await self._threads.recent(tenant_ids, **_slice(visit))
        return await _render(visit, "list.html", recent, handed_over=handed_over)

    async def _queue(self, visit: OperatorVisit) -> Response:
        tenant_ids, is_platform = await _chosen_tenants(visit), visit.operator.is_platform
        items = await backlog.list_backlog(
            visit.store, tenant_ids, is_platform=is_platform, **_slice(visit)
        )
        return await _render(visit, "queue.html", items)

    async def _retry(self, visit: OperatorVisit) -> Response:
        tenant_id = (await visit.tenant(visit.field("tenant"))).tenant_id
        kind, id_, is_platform = visit.field("kind"), visit.field("id"), visit.operator.is_platform
        if not await backlog.retry(visit.store, tenant_id, kind, id_, is_platform=is_platform):
            raise PageError(409, _NOT_RETRIED)
        await visit.audit("Tentou de novo um item da fila", tenant_id, f"{kind} {id_}")
        return visit.redirect(f"{PAGES_PATH}/queue", "De volta à fila.")

    async def _show(self, visit: OperatorVisit, error: str = "") -> Response:
        thread = await self._thread(visit)
        lines = await self._threads.lines(thread, **_slice(visit))
        form = {"draft": visit.field("text"), "error": error, "reference": uuid4()}
        status = 400 if error else 200
        return await _render(visit, "thread.html", lines, thread=thread, status=status, **form)

    async def _reply(self, visit: OperatorVisit) -> Response:
        thread, text = await self._thread(visit), visit.field("text")
        if not text or len(split_reply(Reply(text=text))) > 1:
            return await self._show(visit, _TOO_LONG if text else "Escreva a resposta.")
        try:
            await self._attend(visit, thread, text)
        except WindowClosedError:
            return await self._show(visit, _WINDOW_CLOSED)
        return await self._done(visit, thread, "Respondeu a uma conversa")

    async def _take_over(self, visit: OperatorVisit) -> Response:
        thread = await self._thread(visit)
        await self._attend(visit, thread, None)
        return await self._done(visit, thread, "Assumiu uma conversa")

    async def _hand_back(self, visit: OperatorVisit) -> Response:
        thread = await self._thread(visit)
        await self._handoffs.hand_back(thread.id)
        return await self._done(visit, thread, "Devolveu uma conversa ao assistente")

    async def _attend(self, visit: OperatorVisit, thread: Thread, text: str | None) -> None:
        # Each form carries its own reference, so a double click sends one message.
        try:
            reference = UUID(visit.field("reference"))
        except ValueError:
            reference = uuid4()
        tenant, attendant = await visit.tenant(thread.tenant_id), visit.operator.username
        await self._handoffs.attend(tenant, thread.id, attendant, text, reference=reference)

    async def _done(self, visit: OperatorVisit, thread: Thread, action: str) -> Response:
        self._intake.wake(thread.id, thread.tenant_id)
        await visit.audit(action, thread.tenant_id, thread.id)
        return visit.redirect(f"{PAGES_PATH}/{thread.id}")

    async def _thread(self, visit: OperatorVisit) -> Thread:
        tenant_ids = [tenant.tenant_id for tenant in await visit.tenants()]
        if thread := await self._threads.get(tenant_ids, visit.request.path_params["id"]):
            return thread
        raise PageError


async def _chosen_tenants(visit: OperatorVisit) -> list[str]:
    named = visit.query("tenant")
    return [t.tenant_id for t in ([await visit.tenant(named)] if named else await visit.tenants())]


def _page_number(visit: OperatorVisit) -> int:
    text = visit.query("page")
    return max(int(text), 1) if text.isdecimal() and len(text) < 7 else 1


def _slice(visit: OperatorVisit) -> dict[str, int]:
    """One row over a page, which tells whether another follows."""
    return {"limit": _PAGE_SIZE + 1, "offset": (_page_number(visit) - 1) * _PAGE_SIZE}


async def _render(visit: OperatorVisit, template: str, rows: list[Any], **context: Any) -> Response:
    response = visit.render(
        template,
        rows=rows[:_PAGE_SIZE],
        page=_page_number(visit),
        has_more=len(rows) > _PAGE_SIZE,
        tenants={tenant.tenant_id: tenant for tenant in await visit.tenants()},
        **context,
    )
    # The script fetches the page again.
    response.headers["Content-Security-Policy"] += "; connect-src 'self'"
    return response


async def _script(_: Request) -> Response:
    return FileResponse(_HERE / "live.js", headers={"Cache-Control": "no-cache"})
