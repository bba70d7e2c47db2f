"""The agent's outbound HTTP link to the server."""

import secrets
from collections.abc import Iterable
from typing import TypeVar
from uuid import UUID

import httpx2

from edge_agent.settings import EdgeSettings
from edge_agent.trust import trusting, why_untrusted
from shared.errors import SetupError
from shared.sql.edge_wire import (
    FILES_PATH,
    POLL_PATH,
    RESULT_PATH,
    FilesRequest,
    Message,
    Outcome,
    Poll,
    PollAnswer,
    Proposal,
    Report,
    Result,
)
from shared.web.clients import NO_PROXY

M = TypeVar("M", PollAnswer, Proposal)

# The server is asked to answer well before our own timeout.
_WAIT_SHARE = 0.75


class LinkError(Exception):
    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Link:
    def __init__(self, settings: EdgeSettings) -> None:
        self._tenant_id = settings.tenant_id
        self._agent_id = secrets.token_hex(8)
        self._wait_ms = round(settings.edge_agent_http_timeout_ms * _WAIT_SHARE)
        proxy = settings.edge_agent_proxy_url
        try:
            self._http = httpx2.AsyncClient(
                base_url=settings.core_url,
                headers={"Authorization": f"Bearer {settings.token}"},
                timeout=httpx2.Timeout(settings.edge_agent_http_timeout_ms / 1000, connect=10),
                verify=trusting(settings.edge_agent_ca_file),
                proxy=proxy.get_secret_value() if proxy else None,
                mounts=None if proxy else NO_PROXY,
            )
        except (ValueError, httpx2.InvalidURL, ImportError):
            raise SetupError(
                "EDGE_AGENT_PROXY_URL or HTTPS_PROXY is not an http:// address."
            ) from None

    async def poll(
        self, holding: Iterable[UUID] = (), *, probe: bool = False, report: Report | None = None
    ) -> PollAnswer:
        poll = Poll(
            version=1,
            tenant_id=self._tenant_id,
            agent_id=self._agent_id,
            holding=tuple(holding),
            wait_ms=self._wait_ms,
            probe=probe,
            report=report,
        )
        return _read(PollAnswer, await self._post(POLL_PATH, poll))

    async def fetch_files(self, report: Report) -> Proposal:
        request = FilesRequest(version=1, tenant_id=self._tenant_id, report=report)
        return _read(Proposal, await self._post(FILES_PATH, request))

    async def send_result(self, command_id: UUID, outcome: Outcome) -> None:
        result = Result(
            version=1,
            tenant_id=self._tenant_id,
            agent_id=self._agent_id,
            id=command_id,
            outcome=outcome,
        )
        await self._post(RESULT_PATH, result)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _post(self, path: str, message: Message) -> bytes:
        try:
            response = await self._http.post(path, json=message.to_wire())
        except httpx2.HTTPError as error:
            raise LinkError(why_untrusted(error) or type(error).__name__) from error
        if not response.is_success:
            raise LinkError(_reason(response), response.status_code)
        return response.content


def _read(kind: type[M], body: bytes) -> M:
    try:
        return kind.model_validate_json(body)
    except ValueError:
        raise LinkError("the answer is not Guarita's; check EDGE_CORE_URL") from None


def _reason(response: httpx2.Response) -> str:
    if response.status_code == 401:
        return "the server refused EDGE_AGENT_TOKEN for EDGE_AGENT_TENANT_ID"
    try:
        return f"HTTP {response.status_code}: {response.json()['message'][:200]}"
    except (ValueError, LookupError, TypeError):
        return f"HTTP {response.status_code}"
