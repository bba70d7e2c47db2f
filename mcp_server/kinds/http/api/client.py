"""Calling a tool's API as the tenant has set it up, or the pack's sandbox in its place."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2

from mcp_server.kinds.http.api.access_tokens import AccessTokens, basic_header
from mcp_server.kinds.http.api.connection import Connection, NothingDoneError, Response, failed
from mcp_server.kinds.http.api.paging import Joined, PagingLimits, read_pages
from mcp_server.kinds.http.api.signing import Signing
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.packs import Pack
from mcp_server.tools.permissions import View
from shared.definitions.http import HttpDefinition, HttpRequest, Paging
from shared.definitions.library import LoadedTool
from shared.process.tracing import span
from shared.tenants.tenant import ApiSource, Tenant
from shared.text.templates import MISSING, fill
from shared.wire import CallError, ErrorCode

_SANDBOX_URL = "http://sandbox.invalid"


class _Opened(NamedTuple):
    source: ApiSource
    connection: Connection
    tokens: AccessTokens | None


def source_name(tool: LoadedTool[HttpDefinition]) -> str:
    return tool.definition.http.source or tool.source


class Apis:
    """Each tenant has its own connections, so that a slow API delays only its owner."""

    def __init__(
        self, packs: Mapping[str, Pack], settings: ServerSettings, signing: Signing
    ) -> None:
        self._packs = packs
        self._settings = settings
        self._signing = signing
        self._open: dict[tuple[str, str], _Opened] = {}

    def is_sandbox(self, tenant: Tenant, name: str) -> bool:
        return source_type(tenant, name, self._settings) == "mock"

    def timeout_seconds(self, tenant: Tenant, name: str) -> float:
        return (tenant.source(name).timeout_ms or self._settings.http_timeout_ms) / 1000

    async def call(
        self,
        view: View,
        name: str,
        request: HttpRequest,
        values: Mapping[str, Any],
        *,
        idempotency_key: str | None,
    ) -> Response | None:
        """A successful response, or `None` for "not found". Only a read comes without a key."""
        opened = await self._opened(view.tenant, name)
        built = _build(opened.connection, request, values)
        if idempotency_key:
            built.headers["Idempotency-Key"] = idempotency_key
        with span("http", source=name, method=request.method):
            response = await self._send(view, opened, built, is_read=idempotency_key is None)
        return _found(response, request)

    async def call_pages(
        self, view: View, name: str, request: HttpRequest, paging: Paging, values: Mapping[str, Any]
    ) -> Joined:
        opened = await self._opened(view.tenant, name)
        connection = opened.connection

        async def fetch(position: Any) -> Response | None:
            built = _build(connection, request, {**values, paging.by: position})
            if paging.by == "link" and position is not MISSING:
                built = _linked(connection, built, str(position))
            with span("http", source=name, method=request.method):
                return _found(await self._send(view, opened, built, is_read=True), request)

        limits = PagingLimits(
            pages=self._settings.http_max_pages,
            bytes=self._settings.http_max_response_bytes,
            seconds=connection.timeout_seconds,
        )
        return await read_pages(paging, fetch, limits)

    async def public_keys(self, tenant: Tenant) -> dict[str, Any]:
        """The JWKS that verifies this tenant's tokens."""
        keys = {}
        for name in tenant.sources:
            source = self._source(tenant, name)
            if source and source.jwt:
                key = await self._signing.public_key(tenant.tenant_id, source.jwt)
                keys[key["kid"]] = key
        return {"keys": list(keys.values())}

    async def aclose(self) -> None:
        for opened in self._open.values():
            await opened.connection.client.aclose()

    def _source(self, tenant: Tenant, name: str) -> ApiSource | None:
        if not self.is_sandbox(tenant, name):
            return tenant.source(name) if tenant.source(name).base_url else None
        sandbox = self._packs[name].sandbox if name in self._packs else None
        return sandbox.model_copy(update={"base_url": _SANDBOX_URL}) if sandbox else None

    async def _opened(self, tenant: Tenant, name: str) -> _Opened:
        source = self._source(tenant, name)
        if source is None:
            message = f"This tenant has no HTTP source {name!r}. Ask the operator to configure it."
            raise NothingDoneError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
        earlier = self._open.get((tenant.tenant_id, name))
        if earlier and earlier.source == source:
            return earlier
        transport = None
        if self.is_sandbox(tenant, name):
            app = self._packs[name].open_sandbox(partial(self.public_keys, tenant))
            transport = httpx2.ASGITransport(app)
        connection = Connection(
            source,
            timeout_seconds=self.timeout_seconds(tenant, name),
            max_bytes=self._settings.http_max_response_bytes,
            transport=transport,
        )
        tokens = AccessTokens(source.oauth, connection) if source.oauth else None
        opened = _Opened(source, connection, tokens)
        self._open[tenant.tenant_id, name] = opened
        if earlier:
            await earlier.connection.client.aclose()
        return opened

    async def _send(
        self, view: View, opened: _Opened, request: httpx2.Request, *, is_read: bool
    ) -> Response:
        async def send_with(authorization: str | None) -> Response:
            if authorization:
                request.headers["Authorization"] = authorization
            return await opened.connection.send(request, is_read=is_read)

        personal = await self._personal_token(view, opened.source)
        if personal:
            return await send_with(f"Bearer {personal}")
        if opened.tokens is None:
            return await send_with(_fixed_authorization(opened.source))
        token = await opened.tokens.current()
        response = await send_with(f"Bearer {token}")
        if response.status != 401:
            return response
        # It was revoked, or expired early. Nothing was done, so a write may go again too.
        return await send_with(f"Bearer {await opened.tokens.current(refused=token)}")

    async def _personal_token(self, view: View, source: ApiSource) -> str | None:
        """Where people are named to the API, a person never goes under the service's sign-in."""
        if source.jwt and view.person and view.person.email:
            return await self._signing.token(view.tenant.tenant_id, source.jwt, view.person.email)
        if source.jwt and (view.person or not (source.token or source.basic or source.oauth)):
            message = (
                "The company's system knows callers by e-mail, and this caller has none. "
                "Ask the administrator to add it to the profile."
            )
            raise NothingDoneError(ErrorCode.USER_NOT_ALLOWED, message)
        return None


def _fixed_authorization(source: ApiSource) -> str | None:
    if source.basic:
        return basic_header(source.basic.user, source.basic.password.get_secret_value())
    return f"Bearer {source.token.get_secret_value()}" if source.token else None


def _build(
    connection: Connection, request: HttpRequest, values: Mapping[str, Any]
) -> httpx2.Request:
    filled = fill(request.query, values)
    query = {key: value for key, value in filled.items() if value is not None}
    body = fill(request.body, values)
    return connection.client.build_request(
        request.method,
        _path(request.path, values),
        params=query or None,
        json=None if body is MISSING else body,
    )


def _linked(connection: Connection, first: httpx2.Request, link: str) -> httpx2.Request:
    with suppress(httpx2.InvalidURL, ValueError):
        url = first.url.join(link)
        if connection.is_own(url):
            return connection.client.build_request("GET", url)
    raise failed("gave a link to its next page that is not under its own address")


def _found(response: Response, request: HttpRequest) -> Response | None:
    return None if response.status in request.not_found_on else _successful(response)


def _path(template: str, values: Mapping[str, Any]) -> str:
    def escape(segment: str) -> str:
        # Escaped or not, these would be read as another path.
        if segment in ("", ".", ".."):
            message = "An argument that names a record cannot be empty or only dots."
            raise NothingDoneError(ErrorCode.INVALID_ARGUMENTS, message)
        return quote(segment, safe="")

    path = fill(template, values, escape)
    if path is MISSING:
        raise NothingDoneError(ErrorCode.INVALID_ARGUMENTS, f"{template} lacks a value.")
    return str(path)


def _successful(response: Response) -> Response:
    status = response.status
    if 200 <= status < 300:
        return response
    if status in (401, 403):
        message = f"The company's system denied access (HTTP {status}). Tell the operator."
        raise NothingDoneError(ErrorCode.SOURCE_FAILED, message)
    busy = f"The company's system is not answering (HTTP {status}). Try again in a few minutes."
    if status in (408, 429):
        raise NothingDoneError(ErrorCode.SOURCE_UNAVAILABLE, busy)
    if status >= 500:
        raise CallError(ErrorCode.SOURCE_UNAVAILABLE, busy)
    # The body stays out: it may quote the request, and with it a CPF.
    refusal = f"The company's system refused the request (HTTP {status}). Check the arguments."
    # A 409 may say that an earlier attempt is still under way.
    if status == 409:
        raise CallError(ErrorCode.SOURCE_REFUSED, refusal)
    if status >= 400:
        raise NothingDoneError(ErrorCode.SOURCE_REFUSED, refusal)
    raise failed(f"answered with HTTP {status}")
