"""A stand-in for the Graph API, with Meta's rules and error codes."""

import asyncio
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from channel_bridge.simulator.deliveries import Deliveries, webhook_body
from channel_bridge.simulator.handsets import DISPLAY_NUMBER, Handset, Node, new_message_id
from channel_bridge.simulator.limits import Allowance, MetaError, check_message
from channel_bridge.simulator.media import File, Files
from channel_bridge.simulator.outages import EdgeFault, Outage
from channel_bridge.simulator.standing import Standing
from channel_bridge.simulator.templates import Library
from shared.web.requests import Endpoint, Routes

_TYPING_SECONDS = 25


@dataclass(frozen=True)
class Account:
    """What Meta knows of a business number."""

    access_token: str
    app_secret: str
    business_account_id: str | None = None


async def _no_accounts() -> list[Account]:
    return []


@dataclass(frozen=True)
class Mishap:
    """Something that goes wrong with a send that broke no rule."""

    refuse: MetaError | None = None
    fail_later: int | None = None
    """Accept the message, then report this code in a `failed` status."""
    lose_request: bool = False
    """The edge answers 503, and Meta never sees the message."""
    lose_response: bool = False
    lose_statuses: bool = False
    until: asyncio.Event | None = None
    """The response waits for this."""


class GraphStandIn:
    def __init__(
        self,
        deliveries: Deliveries,
        find_account: Callable[[str], Awaitable[Account | None]],
        list_accounts: Callable[[], Awaitable[list[Account]]] = _no_accounts,
        *,
        new_library: Callable[[], Library] = Library,
        everyone_has_whatsapp: bool = False,
    ) -> None:
        self.deliveries = deliveries
        self.mishaps: defaultdict[str, deque[Mishap]] = defaultdict(deque)
        """For each business number, what happens to its next sends."""
        self.upload_errors: defaultdict[str, deque[MetaError]] = defaultdict(deque)
        self.refusals: dict[str, str] = {}
        """For each business number whose token was last refused, the error."""
        self.standings = defaultdict[str, Standing](Standing)
        """Of each business number."""
        self.media_redirects: dict[str, str] = {}
        """For a media id, the address that its download is sent on to."""
        self.files = Files()
        self.libraries = defaultdict[str | None, Library](new_library)
        """The templates of each business account."""
        self.failed_at_edge = 0
        """The requests that outages have hit."""
        self._number_in: dict[str, str] = {}
        """For each business account that a number's health has named, that number."""
        self._outages: list[Outage] = []
        self._find_account = find_account
        self._list_accounts = list_accounts
        self._everyone_has_whatsapp = everyone_has_whatsapp
        self._handsets: dict[tuple[str, str], Handset] = {}
        self._throughput = defaultdict[str, Allowance](lambda: Allowance(burst=80, per_second=80))

    @property
    def routes(self) -> Routes:
        return [
            Route(
                "/v{version:float}/{number}/messages", self._api(self._messages), methods=["POST"]
            ),
            Route("/v{version:float}/{number}/media", self._api(self._upload), methods=["POST"]),
            Route(
                "/v{version:float}/{business}/message_templates",
                self._api(self._templates),
                methods=["GET", "POST"],
            ),
            Route("/v{version:float}/{business}/subscribed_apps", self._api(self._apps)),
            Route("/v{version:float}/{object_id}", self._api(self._describe)),
            Route("/attachments/{media_id}", self._api(self._download)),
        ]

    @contextmanager
    def outage(
        self, fault: EdgeFault, *, number: str | None = None, only_sends: bool = False
    ) -> Iterator[None]:
        """Meta's edge fails during the block. Webhooks still come."""
        outage = Outage(fault, number, only_sends)
        self._outages.append(outage)
        try:
            yield
        finally:
            self._outages.remove(outage)
            outage.over.set()

    def handset(
        self, number: str, *, name: str, wa_id: str | None = None, user_id: str | None = None
    ) -> Handset:
        """The phone with these ids, made on first use."""
        keys = [(number, id_) for id_ in (wa_id, user_id) if id_]
        handset = self._handsets.get(keys[0]) or Handset(number, name, wa_id, user_id)
        self._handsets.update(dict.fromkeys(keys, handset))
        return handset

    async def say(self, handset: Handset, kind: str, content: object) -> bool:
        """Send a message from `handset`. True once the webhook has taken it."""
        return await self.deliver(handset, [handset.compose(kind, content)])

    async def deliver(self, handset: Handset, messages: list[Node]) -> bool:
        """All in one webhook, as Meta may do with those that were sent together."""
        account = await self._find_account(handset.phone_number_id)
        body = webhook_body([handset.change(messages=messages)])
        return account is not None and await self.deliveries.deliver(body, account.app_secret)

    async def tell_business(self, business_account_id: str, change: Node) -> None:
        """Send a webhook about a business account to each app that has a number in it."""
        body = webhook_body([change], business_account_id=business_account_id)
        for secret in {each.app_secret for each in await self._accounts_in(business_account_id)}:
            await self.deliveries.deliver(body, secret)

    async def _accounts_in(self, business_account_id: str) -> list[Account]:
        accounts = await self._list_accounts()
        return [each for each in accounts if each.business_account_id == business_account_id]

    def _api(self, endpoint: Endpoint) -> Endpoint:
        async def answer(request: Request) -> Response:
            number = request.path_params.get("number") or request.path_params.get("object_id")
            try:
                return await self._fail_at_edge(number, is_send=False) or await endpoint(request)
            except MetaError as error:
                return _error_response(error)

        return answer

    async def _fail_at_edge(self, number: str | None, *, is_send: bool) -> Response | None:
        for outage in self._outages:
            if outage.hits(number, is_send=is_send):
                self.failed_at_edge += 1
                return await outage.respond()
        return None

    async def _messages(self, request: Request) -> Response:
        number = request.path_params["number"]
        try:
            account = await self._authorize(request, number)
        except MetaError as error:
            self.refusals[number] = f"(#{error.code}) {error.details}"
            raise
        self.refusals.pop(number, None)
        payload = await _payload(request)
        if payload.get("status") == "read":
            return self._mark_read(number, payload)
        failure = await self._fail_at_edge(number, is_send=True)
        return failure or await self._send(number, account, payload)

    async def _upload(self, request: Request) -> Response:
        number = request.path_params["number"]
        await self._authorize(request, number)
        if self.upload_errors[number]:
            raise self.upload_errors[number].popleft()
        async with request.form() as form:
            upload = form.get("file")
            if form.get("messaging_product") != "whatsapp" or not isinstance(upload, UploadFile):
                raise MetaError(100, "The parameters messaging_product and file are required.")
            data = await upload.read()
            file = self.files.upload(number, data, upload.content_type or "", upload.filename or "")
            return JSONResponse({"id": file.id})

    async def _templates(self, request: Request) -> Response:
        business = request.path_params["business"]
        tokens = {f"Bearer {each.access_token}" for each in await self._accounts_in(business)}
        if not tokens:
            raise MetaError(100, f"No business account has the id {business}.")
        if request.headers.get("authorization") not in tokens:
            raise MetaError(190, "The access token is not valid.", http_status=401)
        library = self.libraries[business]
        if request.method == "POST":
            made = library.create(await _json(request)).describe()
            return JSONResponse({key: made[key] for key in ("id", "status", "category")})
        name = request.query_params.get("name", "")
        found = [each.describe() for each in library.templates if name in each.definition.name]
        return JSONResponse({"data": found, "paging": {"cursors": {}}})

    async def _apps(self, request: Request) -> Response:
        number = self._number_in.get(request.path_params["business"], "")
        await self._authorize(request, number)
        apps = self.standings[number].subscribed_apps
        return JSONResponse({"data": [{"whatsapp_business_api_data": {"id": id_}} for id_ in apps]})

    async def _describe(self, request: Request) -> Response:
        object_id = request.path_params["object_id"]
        if await self._find_account(object_id):
            account = await self._authorize(request, object_id)
            if request.query_params.get("fields") == "health_status":
                business = account.business_account_id or f"9{object_id}"
                self._number_in[business] = object_id
                health = self.standings[object_id].health(object_id, business)
                return JSONResponse({"id": object_id, "health_status": health})
            return JSONResponse({"id": object_id, "display_phone_number": DISPLAY_NUMBER})
        file = await self._file(request, object_id)
        # The stand-in may be mounted anywhere: its root is this address without version and id.
        root = str(request.url.replace(query="")).rsplit("/", 2)[0]
        url = f"{root}/attachments/{file.id}"
        return JSONResponse({**file.describe(), "url": url, "file_size": len(file.data)})

    async def _download(self, request: Request) -> Response:
        file = await self._file(request, request.path_params["media_id"])
        if file.id in self.media_redirects:
            return RedirectResponse(self.media_redirects.pop(file.id), 302)
        return Response(file.data, media_type=file.mime_type)

    async def _file(self, request: Request, media_id: str) -> File:
        file = self.files.get(media_id)
        await self._authorize(request, file.phone_number_id)
        return file

    async def _authorize(self, request: Request, number: str) -> Account:
        account = await self._find_account(number)
        if account is None:
            raise MetaError(100, f"No phone number has the id {number}.", subcode=33)
        if request.headers.get("authorization") != f"Bearer {account.access_token}":
            raise MetaError(190, "The access token is not valid.", http_status=401)
        if not self.standings[number].token_has_rights:
            raise MetaError(100, f"Object {number} cannot be loaded by this token.", subcode=33)
        return account

    async def _send(self, number: str, account: Account, payload: Node) -> Response:
        check_message(payload)
        address = payload.get("to") or payload["recipient"]
        if "template" in payload:
            shown = self.libraries[account.business_account_id].render(payload["template"])
            payload = {**payload, "shown": shown}
        reached = self.standings[number].recipient(address) if "to" in payload else address
        handset = self._reachable(number, reached, payload)
        mishap = self.mishaps[number].popleft() if self.mishaps[number] else Mishap()
        if mishap.refuse:
            raise mishap.refuse
        if mishap.lose_request:
            return Response(status_code=503)
        if not self.files.is_deliverable(number, payload):
            mishap = Mishap(fail_later=131053)

        message_id = new_message_id()
        echo = {"biz_opaque_callback_data": payload.get("biz_opaque_callback_data")}
        if mishap.fail_later:
            errors = [{"code": mishap.fail_later, "title": "Message undeliverable"}]
            statuses = [handset.status(message_id, "failed", errors=errors, **echo)]
        else:
            handset.receive(message_id, payload)
            statuses = [
                handset.status(message_id, s, **echo) for s in ("sent", "delivered", "read")
            ]
        if not mishap.lose_statuses:
            bodies = [webhook_body([handset.change(statuses=[status])]) for status in statuses]
            self.deliveries.deliver_later(bodies, account.app_secret)
        if mishap.until:
            await mishap.until.wait()
        if mishap.lose_response:
            return Response(status_code=504)
        accepted = {"contacts": [{"input": address}], "messages": [{"id": message_id}]}
        return JSONResponse({"messaging_product": "whatsapp", **accepted})

    def _reachable(self, number: str, address: str, payload: Node) -> Handset:
        by_phone = "to" in payload
        if self._everyone_has_whatsapp and by_phone:
            self.handset(number, name="Simulador", wa_id=address)
        handset = self._handsets.get((number, address))
        if handset is None or by_phone != address.isdigit():
            raise MetaError(131026, "No WhatsApp user has this phone number or id.")
        if "template" not in payload and not handset.is_window_open:
            raise MetaError(131047, "The user has not written in the last 24 hours.")
        if not self._throughput[number].take(time.time()):
            raise MetaError(130429, "Over 80 messages a second from this number.")
        if not handset.allowance.take(time.time()):
            raise MetaError(131056, "Too many messages to this user.")
        return handset

    def _mark_read(self, number: str, payload: Node) -> Response:
        for handset in self._handsets.values():
            if handset.phone_number_id != number:
                continue
            ids = [bubble.id for bubble in handset.bubbles]
            if payload.get("message_id") in ids:
                for bubble in handset.bubbles[: ids.index(payload["message_id"]) + 1]:
                    bubble.read = True
                if payload.get("typing_indicator") == {"type": "text"}:
                    handset.typing_until = time.time() + _TYPING_SECONDS
                return JSONResponse({"success": True})
        raise MetaError(131009, "No message has this id.")


async def _json(request: Request) -> object:
    try:
        return await request.json()
    except ValueError:
        return None


async def _payload(request: Request) -> Node:
    payload = await _json(request)
    if not isinstance(payload, dict) or payload.get("messaging_product") != "whatsapp":
        raise MetaError(100, "The parameter messaging_product is required.")
    return payload


def _error_response(error: MetaError) -> Response:
    body = {
        "message": f"(#{error.code}) {error.details}",
        "type": "OAuthException",
        "code": error.code,
        "error_data": {"messaging_product": "whatsapp", "details": error.details},
        "fbtrace_id": secrets.token_urlsafe(16),
    }
    if error.subcode:
        body["error_subcode"] = error.subcode
    return JSONResponse({"error": body}, error.http_status)
