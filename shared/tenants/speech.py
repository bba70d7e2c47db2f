"""Which service transcribes a tenant's voice notes, and which speaks its replies.

Each direction takes the most specific endpoint that is set: the tenant's before the global one,
and one for audio before the chat model's.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from shared.fields import reveal
from shared.process.settings import Settings
from shared.tenants.llm import OPENAI_URL, Endpoint, global_endpoint, override
from shared.tenants.tenant import Tenant

T = TypeVar("T")

ELEVENLABS_URL = "https://api.elevenlabs.io"

_NOTHING_SET = Endpoint(OPENAI_URL, None)


@dataclass(frozen=True)
class Transcriber:
    endpoint: Endpoint
    model: str


@dataclass(frozen=True)
class Voice:
    provider: Literal["openai-compatible", "elevenlabs"]
    endpoint: Endpoint
    model: str
    name: str
    options: Mapping[str, Any]
    """The provider's own parameters, without those that are unset."""

    @property
    def is_realtime(self) -> bool:
        return self.model.startswith("gpt-realtime")


def resolve_transcriber(tenant: Tenant, settings: Settings) -> Transcriber | None:
    audio = tenant.llm.audio
    if _is_transcription_disabled(tenant, settings):
        return None
    endpoint = _openai_endpoint(tenant, settings)
    is_elevenlabs = _provider(tenant, settings) == "elevenlabs"
    has_own_endpoint = not is_elevenlabs and (audio.base_url or audio.api_key)
    if not has_own_endpoint and (settings.audio_stt_base_url or settings.audio_stt_api_key):
        base = _global_audio(settings) or global_endpoint(settings)
        endpoint = override(base, settings.audio_stt_base_url, settings.audio_stt_api_key)
    endpoint = override(endpoint, audio.stt_base_url, audio.stt_api_key)
    model = audio.stt_model or settings.audio_stt_model or settings.stt_model
    model = model or ("gpt-transcribe" if endpoint.is_openai else "whisper-1")
    return None if endpoint == _NOTHING_SET else Transcriber(endpoint, model)


def resolve_voice(tenant: Tenant, settings: Settings) -> Voice | None:
    audio = tenant.llm.audio
    provider = _provider(tenant, settings)
    if provider == "disabled" or not settings.wa_voice_reply_enabled:
        return None
    if provider == "elevenlabs":
        return _elevenlabs_voice(tenant, settings)
    endpoint = _openai_endpoint(tenant, settings)
    if endpoint == _NOTHING_SET:
        return None
    # OpenAI is ending `/audio/speech`, and other servers have nothing else.
    default_model = "gpt-realtime-2.1-mini" if endpoint.is_openai else "tts-1"
    return Voice(
        provider="openai-compatible",
        endpoint=endpoint,
        model=audio.tts_model or settings.tts_model or default_model,
        name=audio.tts_voice or settings.tts_voice,
        options=_present(instructions=audio.tts_instructions or settings.tts_instructions),
    )


def _is_transcription_disabled(tenant: Tenant, settings: Settings) -> bool:
    audio = tenant.llm.audio
    if audio.stt_provider:
        return audio.stt_provider == "disabled"
    if audio.provider == "disabled":
        return True
    return (settings.audio_stt_provider or _provider(tenant, settings)) == "disabled"


def _provider(tenant: Tenant, settings: Settings) -> str:
    return tenant.llm.audio.provider or settings.audio_provider


def _global_audio(settings: Settings) -> Endpoint | None:
    """AUDIO_BASE_URL and AUDIO_API_KEY, unless they are ElevenLabs'."""
    url = settings.audio_base_url
    key = settings.audio_api_key
    if settings.audio_provider == "elevenlabs" or not (url or key):
        return None
    return override(global_endpoint(settings), url, key)


def _openai_endpoint(tenant: Tenant, settings: Settings) -> Endpoint:
    llm = tenant.llm
    base = _global_audio(settings) or override(global_endpoint(settings), llm.base_url, llm.api_key)
    if _provider(tenant, settings) == "elevenlabs":
        return base
    return override(base, llm.audio.base_url, llm.audio.api_key)


def _elevenlabs_voice(tenant: Tenant, settings: Settings) -> Voice | None:
    audio = tenant.llm.audio
    base = Endpoint(ELEVENLABS_URL, reveal(settings.elevenlabs_api_key))
    if settings.audio_provider == "elevenlabs":
        key = settings.audio_api_key or settings.elevenlabs_api_key
        base = override(base, _without_version(settings.audio_base_url), key)
    endpoint = override(base, _without_version(audio.base_url), audio.api_key)
    name = audio.voice_id or settings.elevenlabs_voice_id
    if not name:
        return None
    voice_settings = _present(
        stability=_first(audio.stability, settings.elevenlabs_stability),
        similarity_boost=_first(audio.similarity_boost, settings.elevenlabs_similarity_boost),
        style=_first(audio.style, settings.elevenlabs_style),
        use_speaker_boost=_first(audio.speaker_boost, settings.elevenlabs_speaker_boost),
    )
    options = _present(
        output_format=audio.output_format or settings.elevenlabs_output_format,
        voice_settings=voice_settings or None,
    )
    return Voice(
        provider="elevenlabs",
        endpoint=endpoint,
        model=audio.model_id or settings.elevenlabs_model_id,
        name=name,
        options=options,
    )


def _without_version(url: str | None) -> str | None:
    # The SDK adds `/v1` itself.
    return url.removesuffix("/v1") if url else None


def _first(own: T | None, fallback: T | None) -> T | None:
    return fallback if own is None else own


def _present(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
