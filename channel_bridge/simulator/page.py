"""`/simulator`: a phone on a web page, talking to Guarita through the Graph stand-in."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from channel_bridge.channels.whatsapp.routes import WEBHOOK_PATH
from channel_bridge.settings import BridgeSettings
from channel_bridge.simulator import GRAPH_PATH, PAGE_PATH
from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import Account, GraphStandIn
from channel_bridge.simulator.handsets import Handset
from channel_bridge.simulator.limits import MetaError
from channel_bridge.simulator.media import MAX_AUDIO_BYTES
from channel_bridge.speech.audio import AudioTooLongError, CorruptAudioError, decode, to_voice_note
from shared.db.tenants import Tenants
from shared.fields import reveal
from shared.identities import PHONE
from shared.web.clients import http_client
from shared.web.requests import Routes, read_body

_STATIC = Path(__file__).with_name("static")
_LONGEST_CONVERSION_SECONDS = 300
_POLICY = "default-src 'self'; frame-ancestors 'none'"


@dataclass(frozen=True)
class Contact:
    """Someone whom the page offers to play."""

    phone_number_id: str
    company: str
    user_id: str
    name: str
    about: str
    hidden_phone: str | None = None
    """Of someone whose `user_id` is business-scoped: the number that they share when asked."""


class _Said(BaseModel):
    text: str = Field(min_length=1, max_length=4096)
    option_id: str | None = None
    in_list: bool = False

    def as_message(self) -> tuple[str, object]:
        if not self.option_id:
            return "text", {"body": self.text}
        tapped = "list_reply" if self.in_list else "button_reply"
        return "interactive", {"type": tapped, tapped: {"id": self.option_id, "title": self.text}}


class _Page:
    def __init__(
        self, stand_in: GraphStandIn, contacts: Callable[[], Awaitable[list[Contact]]]
    ) -> None:
        self._stand_in = stand_in
        self._contacts = contacts

    @property
    def routes(self) -> Routes:
        chat = "/api/chats/{number}/{user_id}"
        return [
            Route("/", _index),
            Route("/api/contacts", self._list_contacts),
            Route(chat, self._show_chat, methods=["GET"]),
            Route(chat, self._say, methods=["POST"]),
            Route(f"{chat}/audio", self._say_aloud, methods=["POST"]),
            Route(f"{chat}/phone", self._share_phone, methods=["POST"]),
            Route("/api/audio/{media_id}", self._play),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ]

    async def _list_contacts(self, _: Request) -> Response:
        return JSONResponse([asdict(contact) for contact in await self._contacts()])

    async def _show_chat(self, request: Request) -> Response:
        handset = self._handset(request)
        bubbles = [asdict(bubble) for bubble in handset.bubbles]
        return JSONResponse({"typing": handset.typing_until > time.time(), "bubbles": bubbles})

    async def _say(self, request: Request) -> Response:
        _require_json(request)
        try:
            said = _Said.model_validate_json(await request.body())
        except ValidationError:
            raise HTTPException(400, "Mande de 1 a 4096 caracteres.") from None
        return await self._deliver(self._handset(request), *said.as_message())

    async def _share_phone(self, request: Request) -> Response:
        _require_json(request)
        handset = self._handset(request)
        hidden = {(c.phone_number_id, c.user_id): c.hidden_phone for c in await self._contacts()}
        phone = handset.wa_id or hidden.get((handset.phone_number_id, handset.user_id or ""))
        if phone is None:
            raise HTTPException(409, "O simulador não sabe o número desta pessoa.")
        return await self._deliver(handset, "contacts", handset.own_card(phone))

    async def _say_aloud(self, request: Request) -> Response:
        if not request.headers.get("content-type", "").startswith("audio/"):
            raise HTTPException(415, "Escolha um arquivo de áudio.")
        data = await read_body(request, max_bytes=MAX_AUDIO_BYTES)
        # A phone would send Ogg/Opus. What cannot be converted goes as it is, to be refused.
        with suppress(CorruptAudioError, AudioTooLongError):
            sound = await asyncio.to_thread(decode, data, max_seconds=_LONGEST_CONVERSION_SECONDS)
            data = await asyncio.to_thread(to_voice_note, sound)
        handset = self._handset(request)
        file = self._stand_in.files.add(handset.phone_number_id, data, "audio/ogg; codecs=opus")
        return await self._deliver(handset, "audio", {**file.describe(), "voice": True})

    async def _play(self, request: Request) -> Response:
        try:
            file = self._stand_in.files.get(request.path_params["media_id"])
        except MetaError:
            raise HTTPException(404) from None
        return Response(file.data, media_type="audio/ogg")

    async def _deliver(self, handset: Handset, kind: str, content: object) -> Response:
        if not await self._stand_in.say(handset, kind, content):
            raise HTTPException(502, "O webhook não aceitou a mensagem.")
        return Response(status_code=204)

    def _handset(self, request: Request) -> Handset:
        number = request.path_params["number"]
        user_id = request.path_params["user_id"]
        if PHONE.fullmatch(user_id):
            return self._stand_in.handset(number, name="Simulador", wa_id=user_id)
        return self._stand_in.handset(number, name="Simulador", user_id=user_id)


def _require_json(request: Request) -> None:
    # Another site's form cannot send this type without the browser asking first.
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise HTTPException(415)


async def _index(_: Request) -> Response:
    return FileResponse(_STATIC / "index.html", headers={"Content-Security-Policy": _POLICY})


@asynccontextmanager
async def open_simulator(
    settings: BridgeSettings,
    tenants: Tenants,
    contacts: Callable[[], Awaitable[list[Contact]]],
    *,
    url: str,
) -> AsyncIterator[Routes]:
    """Whoever reaches these routes can write as anyone, so they are for loopback only."""

    async def find_account(number: str) -> Account | None:
        tenant = (await tenants.by_numbers({number})).get(number)
        if tenant is None:
            return None
        token = reveal(tenant.access_token)
        secret = reveal(tenant.app_secret or settings.meta_app_secret)
        return Account(token, secret) if token and secret else None

    async with http_client(timeout_seconds=10) as http:
        deliveries = Deliveries(http, url + WEBHOOK_PATH)
        stand_in = GraphStandIn(deliveries, find_account)
        local = [Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])]
        try:
            yield [
                Route(PAGE_PATH, _index, middleware=local),
                Mount(GRAPH_PATH, routes=stand_in.routes, middleware=local),
                Mount(PAGE_PATH, routes=_Page(stand_in, contacts).routes, middleware=local),
            ]
        finally:
            await deliveries.close()
