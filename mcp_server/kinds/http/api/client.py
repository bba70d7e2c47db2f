"""Calling a tool's API as the tenant has set it up, or the pack's sandbox in its place."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2

from mcp_server.kinds.http.api.connection import Connection, NothingDoneError, Response, failed
from mcp_server.kinds.http.api.signing import Signing
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.packs import Pack
from mcp_server.tools.permissions import View
from shared.definitions.http import HttpDefinition, HttpRequest
from shared.definitions.library import LoadedTool
from shared.process.tracing import span
from shared.tenants.tenant import ApiSource, Tenant
from shared.text.templates import MISSING, fill
from shared.wire import CallError, ErrorCode

_SANDBOX_URL = "http://sandbox.invalid"


class _Opened(NamedTuple):
    source: ApiSource
    connection: Connection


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
        source = self._source(view.tenant, name)
        if source is None:
            message = f"This tenant has no HTTP source {name!r}. Ask the operator to configure it."
            raise NothingDoneError(ErrorCode.SOURCE_NOT_CONFIGURED, message)
        connection = await self._connection(view.tenant, name, source)
        headers = {"Idempotency-Key": idempotency_key} if idempotency_key else {}
        token = await self._token(view, source)
        if token:
            headers["Authorization"] = f"Bearer {token}"
        filled = fill(request.query, values)
        query = {key: value for key, value in filled.items() if value is not None}
        body = fill(request.body, values)
        built = connection.client.build_request(
            request.method,
            _path(request.path, values),
            params=query or None,
            json=None if body is MISSING else body,
            headers=headers,
        )
        with span("http", source=name, method=request.method):
            response = await connection.send(built, is_read=idempotency_key is None)
        return None if response.status in request.not_found_on else _successful(response)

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

    async def _connection(self, tenant: Tenant, name: str, source: ApiSource) -> Connection:
        opened = self._open.get((tenant.tenant_id, name))
        if opened and opened.source == source:
            return opened.connection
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
        self._open[tenant.tenant_id, name] = _Opened(source, connection)
        if opened:
            await opened.connection.client.aclose()
        return connection

    async def _token(self, view: View, source: ApiSource) -> str | None:
        """Where people are named to the API, a person never goes under the service's token."""
        if source.jwt and view.person and view.person.email:
            return await self._signing.token(view.tenant.tenant_id, source.jwt, view.person.email)
        if source.jwt and (view.person or not source.token):
            message = (
                "The company's system knows callers by e-mail, and this caller has none. "
                "Ask the administrator to add it to the profile."
            )
            raise NothingDoneError(ErrorCode.USER_NOT_ALLOWED, message)
        return source.token.get_secret_value() if source.token else None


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
