"""`/conversations`: reading and answering conversations, and what is waiting or has failed."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from channel_bridge.channel import Channels, explain
from channel_bridge.handoff.handoffs import PAGES_PATH, Handoffs, WindowClosedError
from channel_bridge.intake.arrivals import Intake
from channel_bridge.messages import Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store import backlog
from channel_bridge.store.reasons import SILENCES
from channel_bridge.store.threads import Thread, Threads
from shared.pages.markup import marked
from shared.pages.site import Site
from shared.pages.visits import OperatorVisit, PageError
from shared.text.formats import format_number
from shared.web.requests import Routes

_HERE = Path(__file__).parent
_PAGE_SIZE = 50
_WINDOW_CLOSED = "A resposta não foi enviada: a janela de resposta fechou."
_NOT_RETRIED = "Isto já saiu da fila, ou a janela de resposta desta conversa fechou."


class ConversationPages:
    def __init__(self, settings: BridgeSettings, intake: Intake, channels: Channels) -> None:
        self._intake = intake
        self._channels = channels
        self._windows = channels.windows
        self._threads = Threads(
            intake.store, channels=list(channels.attended), windows=self._windows
        )
        self._handoffs = Handoffs(intake.store, settings, self._windows)
        self._site = Site(intake.store, settings, prefix=PAGES_PATH, templates=_HERE / "templates")
        self._site.templates.filters.update(
            explain=self._explain, window_hours=self._window_hours, marked=marked
        )
        self._site.templates.globals.update(attended=channels.attended, silences=SILENCES)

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
        tenant_ids = await _chosen_tenants(visit)
        is_platform = visit.operator.is_platform
        items = await backlog.list_backlog(
            visit.store, self._windows, tenant_ids, is_platform=is_platform, **_slice(visit)
        )
        return await _render(visit, "queue.html", items)

    async def _retry(self, visit: OperatorVisit) -> Response:
        tenant_id = (await visit.tenant(visit.field("tenant"))).tenant_id
        kind = visit.field("kind")
        id_ = visit.field("id")
        is_platform = visit.operator.is_platform
        is_queued = await backlog.retry(
            visit.store, self._windows, tenant_id, kind, id_, is_platform=is_platform
        )
        if not is_queued:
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
        thread = await self._thread(visit)
        text = visit.field("text")
        channel = self._channels.attended[thread.channel]
        if not text:
            return await self._show(visit, "Escreva a resposta.")
        if len(channel.split(Reply(text=text))) > 1:
            limit = format_number(channel.max_length)
            error = f"O {channel.title} aceita até {limit} caracteres. Divida a resposta em duas."
            return await self._show(visit, error)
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
        tenant = await visit.tenant(thread.tenant_id)
        attendant = visit.operator.username
        await self._handoffs.attend(tenant, thread.id, attendant, text, reference=reference)

    async def _done(self, visit: OperatorVisit, thread: Thread, action: str) -> Response:
        self._intake.wake(thread.id, thread.tenant_id)
        await visit.audit(action, thread.tenant_id, thread.id)
        return visit.redirect(f"{PAGES_PATH}/{thread.id}")

    async def _thread(self, visit: OperatorVisit) -> Thread:
        tenant_ids = [tenant.tenant_id for tenant in await visit.tenants()]
        thread = await self._threads.get(tenant_ids, visit.request.path_params["id"])
        if thread is None:
            raise PageError
        return thread

    def _explain(self, reason: str, channel: str | None) -> str:
        return explain(reason, self._channels.pushing(channel) if channel else None)

    def _window_hours(self, channel: str) -> str:
        return format_number(self._windows[channel] / timedelta(hours=1))


async def _chosen_tenants(visit: OperatorVisit) -> list[str]:
    named = visit.query("tenant")
    tenants = [await visit.tenant(named)] if named else await visit.tenants()
    return [tenant.tenant_id for tenant in tenants]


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
