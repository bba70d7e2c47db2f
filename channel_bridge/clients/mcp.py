"""The worker as an ordinary MCP client, calling the server as the sender."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Generator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp_types import CallToolResult, RequestParamsMeta, TextContent, Tool

from channel_bridge.clients.results import Result, markdown_result, parse_result
from channel_bridge.clients.waiting import waiting_outside
from shared.web.clients import http_client
from shared.wire import (
    HINTS_KEY,
    SPREADSHEET_KEY,
    TOOLS_DIGEST_KEY,
    WHOAMI,
    CallError,
    ErrorCode,
    Identity,
    ToolHints,
)

PROTOCOL = "2026-07-28"
_TIMEOUT_SECONDS = 60
_OUTAGE_SECONDS = 5
_RETRY_SECONDS = 0.5
_MAX_KNOWN_LISTS = 128

# The SDK has no headers for one call, and an HTTP client for each turn would cost 60 ms.
_token: ContextVar[Callable[[], str]] = ContextVar("token")

_Kept = TypeVar("_Kept")

Signer = Callable[[str | None], str]
"""From the confirmation id that a request carries, if any, to its token."""


class ServerUnavailableError(Exception):
    """The server did not answer. The same turn may work later."""


# Equal only to itself, so that what is worked out from a list of tools can be cached.
@dataclass(frozen=True, eq=False)
class RemoteTool:
    name: str
    title: str
    description: str
    input_schema: dict[str, Any]
    output_names: tuple[str, ...]
    hints: ToolHints
    is_read_only: bool

    @classmethod
    def of(cls, tool: Tool) -> "RemoteTool":
        outputs = (tool.output_schema or {}).get("properties", {})
        return cls(
            name=tool.name,
            title=tool.title or tool.name,
            description=tool.description or "",
            input_schema=tool.input_schema,
            # All that `whoami` says is the server's.
            output_names=() if tool.name == WHOAMI else tuple(outputs),
            hints=ToolHints.model_validate((tool.meta or {}).get(HINTS_KEY, {})),
            is_read_only=bool(tool.annotations and tool.annotations.read_only_hint),
        )

    @property
    def is_presentable(self) -> bool:
        return self.name != WHOAMI

    @property
    def is_report(self) -> bool:
        """It has totals, and can give them over all of the sender's branches."""
        return "metricas" in self.output_names

    @property
    def is_plain_query(self) -> bool:
        """It changes nothing and is no step of a journey, so it may be made at any time."""
        return self.is_read_only and not self.hints.journey


Tools = dict[str, RemoteTool]


class ToolSession:
    """One sender's view of the server. A refusal is a `CallError`."""

    def __init__(self, client: Client, known: dict[str, Tools], told: dict[str, str]) -> None:
        """`known` and `told` are the lists and instructions that sessions have seen, by digest."""
        self._client = client
        self._known = known
        self._told = told
        self._digest: str | None = None
        self._identity: Identity | None = None
        self.confirmed: str | None = None
        """The confirmation id that goes with the call in hand."""

    async def whoami(self) -> Identity:
        """Asked of the server once a session."""
        if self._identity is None:
            answered = await self._send(WHOAMI, {})
            self._identity = Identity.model_validate(answered.structured_content)
        return self._identity

    async def whoami_as(self, names: Mapping[str, str]) -> Identity | None:
        """For the person that `names` name. `None` if the server has to ask for the tenant."""
        answered = await self._send(WHOAMI, names)
        if answered.structured_content["outcome"] != "ok":
            return None
        return Identity.model_validate(answered.structured_content)

    async def tools(self) -> Tools:
        """Not asked for again if `whoami` has just named a list that some session has seen."""
        if self._digest in self._known:
            return dict(self._known[self._digest])
        with _translated_errors():
            listing = await self._client.list_tools()
        tools = {tool.name: RemoteTool.of(tool) for tool in listing.tools}
        # Under the list's own digest: the sender's rights may have changed since `whoami`.
        digest = (listing.meta or {}).get(TOOLS_DIGEST_KEY)
        if digest:
            _keep(self._known, digest, dict(tools))
        return tools

    async def instructions(self) -> str:
        """What the server says of how to use the sender's tools, their packs' words included."""
        digest = self._digest
        if digest in self._told:
            return self._told[digest]
        with _translated_errors():
            discovered = await self._client.session.send_discover(PROTOCOL)
        instructions = str(discovered.get("instructions", ""))
        if digest:
            _keep(self._told, digest, instructions)
        return instructions

    async def call(
        self,
        tool: RemoteTool,
        arguments: Mapping[str, Any],
        confirmed: str | None = None,
        *,
        for_spreadsheet: bool = False,
    ) -> Result:
        """`for_spreadsheet` gets a dataset's every row. Other tools have no more to give."""
        is_large = for_spreadsheet and tool.hints.dataset is not None
        meta = cast(RequestParamsMeta, {SPREADSHEET_KEY: True}) if is_large else None
        self.confirmed = confirmed
        try:
            if tool.is_plain_query:
                answered = await self._send_through_outage(tool.name, arguments, meta)
            else:
                answered = await self._send(tool.name, arguments)
        finally:
            self.confirmed = None
        wire = answered.structured_content
        if not wire:
            texts = (part.text for part in answered.content if isinstance(part, TextContent))
            if not is_large:
                return markdown_result("\n".join(texts))
            wire = json.loads("".join(texts))
        return parse_result(
            wire,
            listed=tool.output_names,
            in_journey=tool.hints.journey is not None,
        )

    async def _send_through_outage(
        self, name: str, arguments: Mapping[str, Any], meta: RequestParamsMeta | None
    ) -> CallToolResult:
        """Waiting out a failover costs less than running the turn, and its model, again."""
        deadline = time.monotonic() + _OUTAGE_SECONDS
        while time.monotonic() < deadline:
            with suppress(ServerUnavailableError):
                return await self._send(name, arguments, meta)
            with waiting_outside():
                await asyncio.sleep(_RETRY_SECONDS)
        raise ServerUnavailableError

    async def _send(
        self, name: str, arguments: Mapping[str, Any], meta: RequestParamsMeta | None = None
    ) -> CallToolResult:
        with _translated_errors():
            answered = await self._client.call_tool(name, dict(arguments), meta=meta)
        self._digest = (answered.meta or {}).get(TOOLS_DIGEST_KEY)
        if answered.is_error:
            raise _failure(answered.structured_content)
        return answered


class ToolClient:
    def __init__(self, url: str, http: httpx2.AsyncClient) -> None:
        self._url = url
        self._http = http
        self._known: dict[str, Tools] = {}
        self._told: dict[str, str] = {}

    @asynccontextmanager
    async def session(self, token: Signer) -> AsyncIterator[ToolSession]:
        """`token` is asked at each request, so that a long turn outlives none."""
        transport = streamable_http_client(
            self._url, http_client=self._http, keep_open_on_network_error=True
        )
        # No cache: the SDK's does not tell one sender from another.
        client = Client(transport, mode=PROTOCOL, cache=None, validate_tool_results=False)
        session = ToolSession(client, self._known, self._told)
        previous = _token.set(lambda: token(session.confirmed))
        try:
            async with client:
                yield session
        except ExceptionGroup as group:
            # The SDK's task groups wrap whatever the block raised.
            raise _first_leaf(group)  # noqa: B904 - keeps the leaf's own cause
        finally:
            _token.reset(previous)


@asynccontextmanager
async def open_tool_client(url: str) -> AsyncIterator[ToolClient]:
    async with http_client(timeout_seconds=_TIMEOUT_SECONDS, auth=_AsSender()) as http:
        yield ToolClient(url, http)


def _keep(cache: dict[str, _Kept], digest: str, value: _Kept) -> None:
    if len(cache) >= _MAX_KNOWN_LISTS:
        del cache[next(iter(cache))]
    cache[digest] = value


class _AsSender(httpx2.Auth):
    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, Any, None]:
        request.headers["Authorization"] = f"Bearer {_token.get()()}"
        yield request


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except MCPError as error:
        raise _failure(error.data) from error


def _failure(content: object) -> Exception:
    match content:
        case {"code": str(code), "message": str(message)} if code != ErrorCode.UNAVAILABLE:
            return CallError(ErrorCode.__members__.get(code, ErrorCode.INTERNAL), message)
    return ServerUnavailableError()


def _first_leaf(error: Exception) -> Exception:
    return _first_leaf(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
