"""Chat completions through the `openai` SDK, at any compatible endpoint."""

import asyncio
import importlib
from typing import Any

import httpx2

from channel_bridge.settings import BridgeSettings
from shared.orchestration import ChatModel

Message = dict[str, Any]


class ModelError(Exception):
    """The model is down, slow or answered nonsense."""


class ChatModels:
    def __init__(self, http: httpx2.AsyncClient, settings: BridgeSettings) -> None:
        self._http = http
        self._timeout_seconds = settings.llm_timeout_ms / 1000

    async def complete(
        self, model: ChatModel, messages: list[Message], tools: list[dict[str, Any]]
    ) -> Message:
        """The assistant's message as it came, vendor fields included."""
        # Seconds and 55 MB that a worker without a model never spends.
        openai = await asyncio.to_thread(importlib.import_module, "openai")
        client = openai.AsyncOpenAI(
            base_url=model.endpoint.base_url,
            # Given no key, the SDK would send OPENAI_API_KEY to whatever address this is.
            api_key=model.endpoint.api_key or "none",
            http_client=self._http,
            timeout=self._timeout_seconds,
            max_retries=0,
        )
        client.organization = client.project = None
        try:
            completion = await client.chat.completions.create(
                model=model.name, messages=messages, tools=tools or openai.omit
            )
            message: Message = completion.choices[0].message.model_dump(exclude_unset=True)
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError(type(error).__name__) from error
        return message
