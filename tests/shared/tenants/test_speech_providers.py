import pytest

from shared.process.settings import Settings
from shared.tenants.speech import resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant

CHAT = {"llm_base_url": "https://chat.test", "llm_api_key": "chat"}
AUDIO = {"audio_base_url": "https://audio.test", "audio_api_key": "audio"}
OWN = {"baseUrl": "https://own.test"}
# ElevenLabs for the voice and OpenAI for transcription.
MIXED = {
    "audio_provider": "elevenlabs",
    "audio_api_key": "elevenlabs-api-key",
    "elevenlabs_voice_id": "JBFqnCBsd6RMkjVDRZzb",
    "elevenlabs_model_id": "eleven_multilingual_v2",
    "elevenlabs_output_format": "mp3_44100_128",
    "audio_stt_provider": "openai-compatible",
    "audio_stt_base_url": "https://api.openai.com/v1",
    "audio_stt_api_key": "sk-...",
    "audio_stt_model": "whisper-1",
}
OPENAI, ELEVENLABS = (
    "https://api.openai.com/v1 sk-...",
    "https://api.elevenlabs.io elevenlabs-api-key",
)


def resolve(settings, llm):
    tenant = Tenant.model_validate({"tenantId": "a", "name": "A", "llm": llm})
    return resolve_transcriber(tenant, Settings(**settings)), resolve_voice(
        tenant, Settings(**settings)
    )


@pytest.mark.parametrize(
    ("settings", "llm", "hears", "speaks"),
    [
        ({}, {}, None, None),
        (CHAT, {}, "https://chat.test chat", "https://chat.test chat"),
        (CHAT | AUDIO, {}, "https://audio.test audio", "https://audio.test audio"),
        (
            CHAT | {"audio_base_url": "https://a.test"},
            {},
            "https://a.test None",
            "https://a.test None",
        ),
        (CHAT, OWN | {"apiKey": "own"}, "https://own.test own", "https://own.test own"),
        (CHAT, OWN, "https://own.test None", "https://own.test None"),
        (
            CHAT | {"audio_api_key": "audio"},
            OWN,
            "https://chat.test audio",
            "https://chat.test audio",
        ),
        (AUDIO, {"audio": OWN}, "https://own.test None", "https://own.test None"),
        (
            AUDIO,
            {"audio": {"sttBaseUrl": "https://s.test"}},
            "https://s.test None",
            "https://audio.test audio",
        ),
        (MIXED, {}, OPENAI, ELEVENLABS),
        (MIXED, {"audio": {"baseUrl": "https://api.elevenlabs.io/v1"}}, OPENAI, ELEVENLABS),
        (MIXED, {"audio": OWN}, OPENAI, "https://own.test None"),
        (
            MIXED | CHAT,
            {"audio": {"provider": "openai-compatible"}},
            OPENAI,
            "https://chat.test chat",
        ),
        (
            AUDIO,
            {"audio": {"provider": "elevenlabs", "voiceId": "v"}},
            "https://audio.test audio",
            "https://api.elevenlabs.io None",
        ),
        (MIXED, {"audio": {"provider": "disabled"}}, None, None),
        (CHAT | {"audio_stt_provider": "disabled"}, {}, None, "https://chat.test chat"),
    ],
)
def test_each_key_goes_only_to_its_own_address(settings, llm, hears, speaks):
    found = [p and f"{p.endpoint.base_url} {p.endpoint.api_key}" for p in resolve(settings, llm)]
    assert found == [hears, speaks]


def test_global_models_and_voices_are_the_fallback():
    named = {
        "stt_model": "stt",
        "tts_model": "tts",
        "tts_voice": "voz",
        "tts_instructions": "calma",
    }
    hears, speaks = resolve(CHAT | named, {"audio": {"ttsVoice": "própria"}})
    assert (hears.model, speaks.model, speaks.name) == ("stt", "tts", "própria")
    assert speaks.options == {"instructions": "calma"}
    hears, speaks = resolve(MIXED | named | {"elevenlabs_style": 0.9}, {"audio": {"style": 0}})
    assert (hears.model, speaks.options["voice_settings"]) == ("whisper-1", {"style": 0})


@pytest.mark.parametrize(
    ("audio", "models"),
    [
        ({}, ("gpt-transcribe", "gpt-realtime-2.1-mini")),
        ({"baseUrl": "https://eu.api.openai.com/v1"}, ("gpt-transcribe", "gpt-realtime-2.1-mini")),
        ({"baseUrl": "https://api.openai.com.example/v1"}, ("whisper-1", "tts-1")),
        ({"sttModel": "whisper-1", "ttsModel": "tts-1"}, ("whisper-1", "tts-1")),
    ],
)
def test_default_models_depend_on_whose_address_it_is(audio, models):
    hears, speaks = resolve({}, {"audio": {"apiKey": "sk-1", **audio}})
    assert (hears.model, speaks.model) == models
