"""Speech to text and text to speech, through the vendors' SDKs."""

from __future__ import annotations

import asyncio
import importlib
import io
import json
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

import httpx2

from channel_bridge.clients.openai_sdk import OpenAIClients, without_secrets
from channel_bridge.clients.realtime import SAMPLE_RATE, RealtimeError, read_aloud
from shared.tenants.llm import Endpoint
from shared.tenants.speech import Transcriber, Voice
from shared.web.clients import NO_PROXY, no_cookies

if TYPE_CHECKING:
    import httpx

_HEADERLESS = {"pcm": "s16le", "ulaw": "mulaw", "alaw": "alaw"}
# Room for slow speech in the largest formats, which are uncompressed.
_SPEECH_BASE_BYTES = 2 * 2**20
_SPEECH_BYTES_PER_CHARACTER = 16_000


class SpeechError(Exception):
    """The provider is down, slow or answered nonsense."""

    def __init__(self, reason: str, words: str = "") -> None:
        super().__init__(reason)
        self.words = words
        """The vendor's own, for the operator."""


class SpeechProviders:
    def __init__(self, clients: OpenAIClients, *, timeout_seconds: float) -> None:
        self._clients = clients
        self._timeout_seconds = timeout_seconds
        self._httpx: httpx.AsyncClient | None = None
        self._loading = asyncio.Lock()

    async def transcribe(self, transcriber: Transcriber, ogg: bytes) -> str:
        client = await self._clients.at(transcriber.endpoint)
        import openai

        newer = "gpt-transcribe" in transcriber.model
        language: dict[str, Any] = {"languages": ["pt"]} if newer else {"language": "pt"}
        try:
            async with asyncio.timeout(self._timeout_seconds):
                response = await client.audio.transcriptions.with_raw_response.create(
                    # Providers go by the name, and refuse the same bytes as `.opus`.
                    # A file is sent in pieces, where bytes would be copied whole.
                    file=("audio.ogg", io.BytesIO(ogg), "audio/ogg"),
                    model=transcriber.model,
                    **language,
                )
            text: str = response.http_response.text
            if not response.headers.get("content-type", "").startswith("text/plain"):
                text = json.loads(text)["text"]
            return text.strip()
        except (
            openai.OpenAIError,
            TimeoutError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
        ) as error:
            raise _failure(error, transcriber.endpoint) from error

    async def synthesize(self, voice: Voice, text: str) -> bytes:
        """Audio in the provider's format, unchecked: any 200 counts as audio to the SDKs."""
        if voice.provider == "elevenlabs":
            return await self._elevenlabs(voice, text)
        if voice.is_realtime:
            return await self._realtime(voice, text)
        client = await self._clients.at(voice.endpoint)
        import openai

        try:
            async with (
                asyncio.timeout(self._timeout_seconds),
                client.audio.speech.with_streaming_response.create(
                    model=voice.model, voice=voice.name, input=text, **voice.options
                ) as response,
            ):
                return await _read_speech(response.iter_bytes(), text)
        except (openai.OpenAIError, httpx2.HTTPError, TimeoutError) as error:
            raise _failure(error, voice.endpoint) from error

    async def aclose(self) -> None:
        if self._httpx:
            await self._httpx.aclose()

    async def _realtime(self, voice: Voice, text: str) -> bytes:
        client = await self._clients.at(voice.endpoint)
        await asyncio.to_thread(importlib.import_module, "openai.resources.realtime")
        import openai
        from websockets import WebSocketException

        try:
            async with (
                asyncio.timeout(self._timeout_seconds),
                aclosing(read_aloud(client, voice, text)) as chunks,
            ):
                return await _read_speech(chunks, text)
        except (RealtimeError, WebSocketException) as error:
            words = without_secrets(str(error), voice.endpoint)
            raise SpeechError(type(error).__name__, words) from error
        except (openai.OpenAIError, OSError, ValueError, TypeError, AttributeError) as error:
            raise _failure(error, voice.endpoint) from error

    async def _elevenlabs(self, voice: Voice, text: str) -> bytes:
        async with self._loading:
            # Loaded only once a tenant that uses it is spoken to.
            if self._httpx is None:
                self._httpx = await asyncio.to_thread(_load_elevenlabs)
        import httpx
        from elevenlabs.base_client import AsyncBaseElevenLabs
        from elevenlabs.core.api_error import ApiError

        # Its subclass `AsyncElevenLabs` also loads music, agents and more, which take 43 MB.
        client = AsyncBaseElevenLabs(
            base_url=voice.endpoint.base_url,
            # Given no key, the SDK would send ELEVENLABS_API_KEY to whatever address this is.
            api_key=voice.endpoint.api_key or "none",
            httpx_client=self._httpx,
        )
        try:
            async with asyncio.timeout(self._timeout_seconds):
                chunks = client.text_to_speech.convert(
                    voice.name, text=text, model_id=voice.model, **voice.options
                )
                return await _read_speech(chunks, text)
        except (ApiError, httpx.HTTPError, TimeoutError) as error:
            raise _failure(error, voice.endpoint) from error


def _failure(error: Exception, endpoint: Endpoint) -> SpeechError:
    """Both SDKs give a refusal its `body`."""
    words = without_secrets(getattr(error, "body", None), endpoint)
    return SpeechError(type(error).__name__, words)


def max_speech_bytes(text: str) -> int:
    """The most that `synthesize` returns for this text."""
    return _SPEECH_BASE_BYTES + _SPEECH_BYTES_PER_CHARACTER * len(text)


async def _read_speech(chunks: AsyncIterator[bytes], text: str) -> bytes:
    audio = io.BytesIO()
    async for chunk in chunks:
        audio.write(chunk)
        if audio.tell() > max_speech_bytes(text):
            raise SpeechError("too_large")
    return audio.getvalue()


def headerless_format(voice: Voice) -> tuple[str, int] | None:
    """ElevenLabs' `pcm_16000` and the like are bare samples, which no decoder can recognise."""
    if voice.is_realtime:
        return "s16le", SAMPLE_RATE
    kind, _, rate = str(voice.options.get("output_format", "")).partition("_")
    return (_HEADERLESS[kind], int(rate)) if kind in _HEADERLESS and rate.isdigit() else None


def _load_elevenlabs() -> httpx.AsyncClient:
    import elevenlabs.base_client
    import elevenlabs.text_to_speech.client  # noqa: F401
    import httpx

    return httpx.AsyncClient(timeout=None, cookies=no_cookies(), mounts=dict(NO_PROXY))  # noqa: S113
