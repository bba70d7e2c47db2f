"""`/simulator`: a phone on a web page, talking to Guarita through the Graph stand-in."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError, model_validator
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from channel_bridge.channels.whatsapp.routes import WEBHOOK_PATH
from channel_bridge.channels.whatsapp.templates import TEMPLATES, definition_of
from channel_bridge.settings import BridgeSettings
from channel_bridge.simulator import GRAPH_PATH, PAGE_PATH
from channel_bridge.simulator.deliveries import Deliveries
from channel_bridge.simulator.graph_api import Account, GraphStandIn
from channel_bridge.simulator.handsets import Handset, Node
from channel_bridge.simulator.limits import MetaError
from channel_bridge.simulator.media import MAX_AUDIO_BYTES, File
from channel_bridge.simulator.templates import Library
from channel_bridge.speech.audio import AudioTooLongError, CorruptAudioError, decode, to_voice_note
from shared.db.tenants import Tenants
from shared.fields import reveal
from shared.identities import PHONE
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.web.clients import http_client
from shared.web.requests import Routes, read_body

_STATIC = Path(__file__).with_name("static")
_LONGEST_CONVERSION_SECONDS = 300
_MOST_PHOTOS = 30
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


FindContacts = Callable[[str], Awaitable[list[Contact]]]
"""Takes what to search for, which may be nothing."""


class _Said(BaseModel):
    text: str = Field(default="", max_length=4096)
    option_id: str | None = None
    in_list: bool = False
    in_template: bool = False
    quoted_id: str | None = None
    photos: int = Field(default=0, ge=0, le=_MOST_PHOTOS)
    """With any, the text is the first one's caption."""
    as_burst: bool = False
    """Each line is a message of its own."""

    def compose(self, handset: Handset) -> list[Node]:
        (kind, content), *rest = self._contents(handset)
        first = handset.compose(kind, content, quoting=self.quoted_id)
        return [first, *(handset.compose(kind, content) for kind, content in rest)]

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.photos or self.text.strip()):
            raise ValueError("says nothing")
        return self

    def _contents(self, handset: Handset) -> list[tuple[str, object]]:
        if self.option_id and self.in_template:
            return [("button", {"payload": self.option_id, "text": self.text})]
        if self.option_id:
            tapped = "list_reply" if self.in_list else "button_reply"
            option = {"id": self.option_id, "title": self.text}
            return [("interactive", {"type": tapped, tapped: option})]
        if self.photos:
            captions = [self.text or None] + [None] * (self.photos - 1)
            return [("image", handset.photo(caption)) for caption in captions]
        texts = self.text.splitlines() if self.as_burst else [self.text]
        return [("text", {"body": text}) for text in texts if text.strip()]


class _Page:
    def __init__(self, stand_in: GraphStandIn, contacts: FindContacts) -> None:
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
            Route(f"{chat}/close-window", self._close_window, methods=["POST"]),
            Route("/api/audio/{media_id}", self._play),
            Route("/api/files/{media_id}", self._download),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ]

    async def _list_contacts(self, request: Request) -> Response:
        found = await self._contacts(clean(request.query_params.get("q", "")).strip())
        return JSONResponse([asdict(contact) for contact in found])

    async def _show_chat(self, request: Request) -> Response:
        handset = self._handset(request)
        bubbles = [asdict(bubble) for bubble in handset.bubbles]
        return JSONResponse(
            {
                "typing": handset.typing_until > time.time(),
                "refusal": self._stand_in.refusals.get(handset.phone_number_id),
                "window_open": handset.is_window_open,
                "bubbles": bubbles,
            }
        )

    async def _close_window(self, request: Request) -> Response:
        _require_json(request)
        self._handset(request).close_window()
        return Response(status_code=204)

    async def _say(self, request: Request) -> Response:
        _require_json(request)
        try:
            said = _Said.model_validate_json(await request.body())
        except ValidationError:
            complaint = f"Mande de 1 a 4096 caracteres, ou até {_MOST_PHOTOS} fotos."
            raise HTTPException(400, complaint) from None
        handset = self._handset(request)
        return await self._deliver(handset, *said.compose(handset))

    async def _share_phone(self, request: Request) -> Response:
        _require_json(request)
        handset = self._handset(request)
        hidden = {(c.phone_number_id, c.user_id): c.hidden_phone for c in await self._contacts("")}
        phone = handset.wa_id or hidden.get((handset.phone_number_id, handset.user_id or ""))
        if phone is None:
            raise HTTPException(409, "O simulador não sabe o número desta pessoa.")
        return await self._deliver(handset, handset.compose("contacts", handset.own_card(phone)))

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
        note = {**file.describe(), "voice": True}
        quoted_id = request.query_params.get("quoted_id")
        return await self._deliver(handset, handset.compose("audio", note, quoting=quoted_id))

    async def _play(self, request: Request) -> Response:
        return Response(self._file(request).data, media_type="audio/ogg")

    async def _download(self, request: Request) -> Response:
        file = self._file(request)
        disposition = {"Content-Disposition": f'attachment; filename="{quote(file.name)}"'}
        return Response(file.data, headers=disposition, media_type=file.mime_type)

    def _file(self, request: Request) -> File:
        try:
            return self._stand_in.files.get(request.path_params["media_id"])
        except MetaError:
            raise HTTPException(404) from None

    async def _deliver(self, handset: Handset, *messages: Node) -> Response:
        if not await self._stand_in.deliver(handset, list(messages)):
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


def _approved_library() -> Library:
    library = Library()
    for kind in TEMPLATES:
        library.create(definition_of(kind)).review("APPROVED")
    return library


@asynccontextmanager
async def open_simulator(
    settings: BridgeSettings,
    tenants: Tenants,
    contacts: FindContacts,
    *,
    url: str,
    issued_tokens: Mapping[str, str] | None = None,
) -> AsyncIterator[Routes]:
    """Whoever reaches these routes can write as anyone, so they are for loopback only.

    A number's valid token is that of `issued_tokens`, or else the first one that it is seen with.
    """
    tokens = dict(issued_tokens or {})

    def account_of(tenant: Tenant) -> Account | None:
        token = reveal(tenant.access_token)
        secret = reveal(tenant.app_secret or settings.meta_app_secret)
        if not (token and secret):
            return None
        issued = tokens.setdefault(tenant.phone_number_id or tenant.tenant_id, token)
        return Account(issued, secret, tenant.business_account_id)

    async def find_account(number: str) -> Account | None:
        tenant = (await tenants.by_numbers({number})).get(number)
        return account_of(tenant) if tenant else None

    async def list_accounts() -> list[Account]:
        return list(filter(None, map(account_of, await tenants.all())))

    async with http_client(timeout_seconds=10) as http:
        deliveries = Deliveries(http, url + WEBHOOK_PATH)
        stand_in = GraphStandIn(
            deliveries,
            find_account,
            list_accounts,
            new_library=_approved_library,
            everyone_has_whatsapp=True,
        )
        local = [Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])]
        try:
            yield [
                Route(PAGE_PATH, _index, middleware=local),
                Mount(GRAPH_PATH, routes=stand_in.routes, middleware=local),
                Mount(PAGE_PATH, routes=_Page(stand_in, contacts).routes, middleware=local),
            ]
        finally:
            await deliveries.close()
