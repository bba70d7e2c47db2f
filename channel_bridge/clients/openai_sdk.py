"""The `openai` SDK, pointed at a tenant's endpoint and at nothing else."""

from __future__ import annotations

import asyncio
import importlib
import re
from typing import TYPE_CHECKING

import httpx2

from shared.tenants.llm import Endpoint
from shared.text.cpfs import without_cpfs
from shared.text.words import clean

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_MAX_SCANNED = 10_000
_MAX_CHARACTERS = 400
_LIKE_A_KEY = re.compile(
    r"\bsk[-_][\w*-]+|(?<=Bearer )\S+|(?<=key=)\S+|(?<=://)[^\s/]+(?=@)|[\w-]{48,}"
)


class OpenAIClients:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http
        self._loaded = False

    async def at(self, endpoint: Endpoint) -> AsyncOpenAI:
        """Its calls have no timeout and no retries: each caller has a deadline and a fallback."""
        if not self._loaded:
            # Seconds and 55 MB, which a worker without a model never spends.
            await asyncio.to_thread(_load)
            self._loaded = True
        from openai import AsyncOpenAI

        client = AsyncOpenAI(
            base_url=endpoint.base_url,
            # Given no key, the SDK would send OPENAI_API_KEY to whatever address this is.
            api_key=endpoint.api_key or "none",
            http_client=self._http,
            timeout=httpx2.Timeout(None, connect=5),
            max_retries=0,
        )
        client.organization = None
        client.project = None
        return client


def without_secrets(said: object, endpoint: Endpoint) -> str:
    """A vendor's words, fit for an operator to read. They may quote the request, so log none."""
    text = " ".join(clean(_message_in(said)[:_MAX_SCANNED]).split())
    if endpoint.api_key:
        text = text.replace(endpoint.api_key, "***")
    return without_cpfs(_LIKE_A_KEY.sub("***", text))[:_MAX_CHARACTERS]


def _message_in(body: object) -> str:
    """Gemini's errors are lists, and each vendor nests the message in its own way."""
    match body:
        case {"error": inner} | {"detail": inner} | {"message": inner} | [inner, *_]:
            return _message_in(inner)
        case str(text):
            return text
    return ""


def _load() -> None:
    for module in ("openai.resources.chat", "openai.resources.audio"):
        importlib.import_module(module)
