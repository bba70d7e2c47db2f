"""`/api/interactions`: a turn for any program with an MCP credential, which waits for the reply.

The caller names the channel that its user is on: `http`, or any name that no `PushChannel` has.
"""

import secrets
import unicodedata
from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, ValidationError
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from channel_bridge.channel import Channel, ChannelResources, Ingress
from channel_bridge.clients.mcp import ServerUnavailableError
from channel_bridge.messages import Address, Inbound
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.answers import Asked
from channel_bridge.store.inbox import Arrival
from shared.fields import Slug
from shared.models import FileModel, complaints
from shared.text.words import clean
from shared.web.requests import (
    NO_TOKEN,
    Endpoint,
    Routes,
    error_response,
    read_body,
    refusals_as_json,
    token_in,
)
from shared.wire import CallError, ErrorCode, Identity

PATH = "/api/interactions"

_MAX_KEY_LENGTH = 255

Text = Annotated[str, AfterValidator(lambda text: unicodedata.normalize("NFC", clean(text)))]


class Interaction(FileModel):
    tenant_id: Slug | None = None
    channel: Annotated[Slug, StringConstraints(to_lower=True)] = "http"
    user_id: str = Field(max_length=256)
    user_name: Annotated[Text, Field(max_length=200)] | None = None
    text: Annotated[Text, Field(max_length=4096)]


class Http(Channel):
    def __init__(self, resources: ChannelResources) -> None:
        self._settings = resources.settings

    def routes(self, ingress: Ingress) -> Routes:
        interactions = _Interactions(self._settings, ingress)
        return [
            Route(PATH, _guarded(interactions.ask), methods=["POST"]),
            Route(PATH + "/{trace_id}", _guarded(interactions.poll), methods=["GET"]),
        ]


class _Interactions:
    def __init__(self, settings: BridgeSettings, ingress: Ingress) -> None:
        self._settings = settings
        self._intake = ingress.intake
        self._tools = ingress.tools
        self._channels = ingress.channels

    async def ask(self, request: Request, token: str) -> Response:
        asked = _parse(await read_body(request, max_bytes=self._settings.max_body_bytes))
        if self._channels.pushing(asked.channel):
            raise _invalid(f"channel: {asked.channel} messages come only from its own webhook.")
        key = request.headers.get("idempotency-key") or secrets.token_hex(16)
        if len(key) > _MAX_KEY_LENGTH:
            raise _invalid(f"Idempotency-Key is over {_MAX_KEY_LENGTH} characters.")
        identity = await self._authorize(token, asked.tenant_id, asked.channel, asked.user_id)
        message = Inbound(
            provider_id=f"{identity.credential_id}\n{key}",
            sender=Address(user_id=asked.user_id),
            kind="text",
            text=asked.text,
            name=asked.user_name,
            credential_id=identity.credential_id,
        )
        trace_id = await self._intake.submit(
            Arrival(str(identity.tenant_id), asked.channel, message)
        )
        stored = await self._intake.answers.find(trace_id)
        if stored and (stored.message, stored.channel) != (message, asked.channel):
            why = "This Idempotency-Key was used for another message. Send a new key."
            return error_response(409, "IDEMPOTENCY_CONFLICT", why)
        wait_seconds = self._settings.interaction_wait_ms / 1000
        answered = await self._intake.answers.find(trace_id, wait_seconds=wait_seconds)
        return self._respond(request, answered)

    async def poll(self, request: Request, token: str) -> Response:
        async with self._tools.session(lambda _: token) as session:
            identity = await session.whoami()
        asked = await self._intake.answers.find(clean(request.path_params["trace_id"]))
        if asked is None or asked.message.credential_id != identity.credential_id:
            return self._respond(request, None)
        await self._authorize(token, asked.tenant_id, asked.channel, asked.message.sender.user_id)
        return self._respond(request, asked)

    async def _authorize(
        self, token: str, tenant_id: str | None, channel: str, user_id: str | None
    ) -> Identity:
        """The server says whether this credential may speak for this person."""
        names = {"tenantId": tenant_id, "channel": channel, "userId": user_id}
        async with self._tools.session(lambda _: token) as session:
            identity = await session.whoami_as({k: v for k, v in names.items() if v})
        if identity is None:
            raise _invalid("tenantId: this credential has several tenants, so name one.")
        return identity

    def _respond(self, request: Request, asked: Asked | None) -> Response:
        if asked is None:
            return error_response(404, "NOT_FOUND", "This credential has no such interaction.")
        if asked.state == "open":
            origin = str(request.base_url).rstrip("/")
            url = f"{self._settings.public_url or origin}{PATH}/{asked.trace_id}"
            body = {"status": "pending", "url": url, "traceId": asked.trace_id}
            return JSONResponse(body, 202, {"Location": url, "Retry-After": "1"})
        if asked.state == "throttled" or asked.reply is None:
            limit = self._settings.sender_messages_per_minute
            raise CallError(
                ErrorCode.RATE_LIMITED, f"Over {limit} messages a minute from this user."
            )
        choices = [{"value": option.value, "label": option.label} for option in asked.reply.options]
        answer: dict[str, object] = {"text": asked.reply.text, "choices": choices}
        file = asked.reply.file
        if file:
            answer["file"] = {**file.to_wire(), "content": b64encode(file.content).decode()}
        return JSONResponse({**answer, "traceId": asked.trace_id})


def _guarded(endpoint: Callable[[Request, str], Awaitable[Response]]) -> Endpoint:
    async def guarded(request: Request) -> Response:
        token = token_in(request.headers)
        if not (token and token.isascii() and token.isprintable()):
            raise CallError(ErrorCode.UNAUTHENTICATED, NO_TOKEN)
        try:
            return await endpoint(request, token)
        except ServerUnavailableError as error:
            raise CallError(
                ErrorCode.UNAVAILABLE, "The server is not answering. Try again."
            ) from error

    return refusals_as_json(guarded)


def _parse(body: bytes) -> Interaction:
    try:
        document = from_json(body.removeprefix(BOM_UTF8), allow_inf_nan=False)
        return Interaction.model_validate(document)
    except ValidationError as error:
        raise _invalid("; ".join(complaints(error)[:5])) from error
    except ValueError as error:
        raise _invalid(f"The body is not JSON in UTF-8: {error}.") from error


def _invalid(message: str) -> CallError:
    return CallError(ErrorCode.INVALID_ARGUMENTS, message)
