"""The models that OpenAI has ended or is about to, according to the notes in its SDK (3.76)."""

import re
from datetime import date
from typing import NamedTuple

from guarita.doctor.findings import Finding
from shared.tenants.llm import Endpoint


class _Retirement(NamedTuple):
    models: str
    day: date
    fix: str


_FIX_CHAT = "Set `llm.model` or LLM_MODEL to a current model."
_RETIREMENTS = [
    _Retirement("gpt-5 gpt-5-mini gpt-5-nano", date(2026, 12, 11), _FIX_CHAT),
    _Retirement(
        "tts-1 tts-1-hd gpt-4o-mini-tts",
        date(2027, 1, 6),
        "Unset `llm.audio.ttsModel` and TTS_MODEL, to speak through the Realtime API.",
    ),
    _Retirement("gpt-4o gpt-4o-mini gpt-4.1 gpt-4.1-mini", date(2027, 1, 14), _FIX_CHAT),
    _Retirement(
        "whisper-1 gpt-4o-transcribe gpt-4o-mini-transcribe gpt-4o-transcribe-diarize",
        date(2027, 2, 26),
        "Unset `llm.audio.sttModel`, AUDIO_STT_MODEL and STT_MODEL, to use gpt-transcribe.",
    ),
]
_SNAPSHOT = re.compile(r"-\d{4}-\d\d-\d\d$")


def retirement_of(model: str, endpoint: Endpoint, today: date) -> list[Finding]:
    """Nothing for another server, where the same name may last."""
    family = _SNAPSHOT.sub("", model)
    for each in _RETIREMENTS:
        if endpoint.is_openai and family in each.models.split():
            verb = "ended" if each.day <= today else "ends"
            detail = f"OpenAI {verb} it on {each.day}"
            return [Finding("warning", f"retirement of {model}", detail, each.fix)]
    return []
