"""One folder of a repository, through GitHub's contents API."""

import asyncio
import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2

from mcp_server.pack_api import CallError, ErrorCode, decode_text, http_client
from tool_definitions.protheus.settings import TENANT_SLOT, ProtheusSettings

MAX_LISTED = 1000
"""GitHub lists no more of a folder."""

_PARALLEL_READS = 8
_MAX_REMEMBERED = 2 * MAX_LISTED
_ADVICE = {
    401: "check GITHUB_TOKEN",
    403: "check that GITHUB_TOKEN may write the repository's contents",
    404: "check EXEMPLOS_REPO, EXEMPLOS_BRANCH and that GITHUB_TOKEN reaches them",
}


class _Answer(NamedTuple):
    etag: str
    content: Any


# The last answer from each address. GitHub does not count a request that finds
# nothing changed, so guests who read do not spend the token's allowance.
_remembered: dict[httpx2.URL, _Answer] = {}


class ConflictError(Exception):
    """The file or the branch moved since it was read."""


@dataclass(frozen=True)
class File:
    text: str
    sha: str


@dataclass(frozen=True)
class Folder:
    http: httpx2.AsyncClient
    repository_url: str
    path: str
    branch: str | None

    async def read(self, name: str, known_sha: str | None = None) -> File | None:
        url = self._url(name, ref=self.branch)
        found = _remembered[url].content if url in _remembered else None
        if not (isinstance(found, dict) and found["sha"] == known_sha):
            found = await self._get(url)
        if found is None:
            return None
        if not isinstance(found, dict) or found.get("encoding") != "base64":
            message = f"{name} in the repository is not a file of up to 1 MB."
            raise CallError(ErrorCode.SOURCE_FAILED, message)
        return File(decode_text(base64.b64decode(found["content"])), found["sha"])

    async def listing(self) -> dict[str, str]:
        """Each file's name and sha."""
        entries = await self._get(self._url("", ref=self.branch))
        # A folder with nothing in it yet answers like a repository that the token cannot see.
        if entries is None and await self._get(httpx2.URL(self.repository_url)) is None:
            raise _refusal(httpx2.Response(404))
        entries = entries if isinstance(entries, list) else []
        return {entry["name"]: entry["sha"] for entry in entries if entry["type"] == "file"}

    async def read_many(self, shas: dict[str, str]) -> dict[str, File]:
        names = list(shas)
        files = {}
        for start in range(0, len(names), _PARALLEL_READS):
            batch = names[start : start + _PARALLEL_READS]
            reads = (self.read(name, shas[name]) for name in batch)
            results = await asyncio.gather(*reads, return_exceptions=True)
            for name, result in zip(batch, results, strict=True):
                if isinstance(result, BaseException):
                    raise result
                if result:
                    files[name] = result
        return files

    async def write(self, name: str, text: str, *, over: File | None, message: str) -> str:
        """Commits, if the file is still as in `over`. Returns the commit's id."""
        body = {"message": message, "content": base64.b64encode(text.encode()).decode()}
        if over:
            body["sha"] = over.sha
        if self.branch:
            body["branch"] = self.branch
        response = await self.http.put(self._url(name), json=body)
        # Creating a file that has just appeared is a 422 that asks for its sha.
        if response.status_code == 409 or (response.status_code == 422 and "sha" in response.text):
            raise ConflictError
        if not response.is_success:
            raise _refusal(response)
        return str(response.json()["commit"]["sha"])

    async def _get(self, url: httpx2.URL) -> Any:
        old = _remembered.get(url)
        headers = {"If-None-Match": old.etag} if old and old.etag else {}
        response = await self.http.get(url, headers=headers)
        if old and response.status_code == 304:
            return old.content
        if response.status_code == 404 and "No commit found" not in response.text:
            return None
        if not response.is_success:
            raise _refusal(response)
        if len(_remembered) >= _MAX_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        content = response.json()
        _remembered[url] = _Answer(response.headers.get("etag", ""), content)
        return content

    def _url(self, name: str, ref: str | None = None) -> httpx2.URL:
        path = f"{quote(self.path)}/{quote(name, safe='')}".strip("/")
        return httpx2.URL(
            f"{self.repository_url}/contents/{path}", params={"ref": ref} if ref else {}
        )


@asynccontextmanager
async def open_folder(settings: ProtheusSettings, tenant_id: str) -> AsyncIterator[Folder]:
    repository = (settings.exemplos_repo or "").replace(TENANT_SLOT, tenant_id)
    url = f"{str(settings.github_api_url).rstrip('/')}/repos/{repository}"
    path = settings.exemplos_pasta.replace(TENANT_SLOT, tenant_id).strip("/")
    try:
        # Loading the trusted certificates would hold up every other call.
        async with await asyncio.to_thread(http_client, timeout_seconds=15) as http:
            http.headers["Accept"] = "application/vnd.github+json"
            http.headers["X-GitHub-Api-Version"] = "2022-11-28"
            if settings.github_token:
                token = settings.github_token.get_secret_value().strip()
                http.headers["Authorization"] = f"Bearer {token}"
            yield Folder(http, repository_url=url, path=path, branch=settings.exemplos_branch)
    except (httpx2.HTTPError, ValueError) as error:
        # Not chained: a complaint about a header would put the token in the log.
        message = f"GitHub did not answer as expected ({type(error).__name__}). Try again."
        raise CallError(ErrorCode.SOURCE_UNAVAILABLE, message) from None


def _refusal(response: httpx2.Response) -> CallError:
    status = response.status_code
    if status >= 500 or status == 429 or "rate limit" in response.text.lower():
        message = f"GitHub is busy or over its rate limit (HTTP {status}). Try again later."
        return CallError(ErrorCode.SOURCE_UNAVAILABLE, message)
    advice = _ADVICE.get(status, "check the repository's settings")
    message = f"GitHub refused (HTTP {status}). Ask the operator to {advice}."
    return CallError(ErrorCode.SOURCE_FAILED, message)
