"""The `openai` SDK, pointed at a tenant's endpoint and at nothing else."""

from __future__ import annotations

import asyncio
import importlib
from typing import TYPE_CHECKING

import httpx2

from shared.tenants.llm import Endpoint

if TYPE_CHECKING:
    from openai import AsyncOpenAI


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


def _load() -> None:
    for module in ("openai.resources.chat", "openai.resources.audio"):
        importlib.import_module(module)
