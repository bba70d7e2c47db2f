"""OpenAI's and ElevenLabs' audio endpoints. It refuses what they refuse."""

import asyncio
import io
import math
import wave
from array import array
from functools import cache

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from channel_bridge.speech.audio import decode, to_voice_note

FORMATS = ("flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm")


def samples(seconds, *, rate, volume=8000):
    cycle = array("h", (round(volume * math.sin(2 * math.pi * n / 80)) for n in range(80)))
    return cycle.tobytes() * round(seconds * rate / 80)


def sound(seconds=1, **options):
    """A tone, as a stereo WAV file."""
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((2, 2, 16_000, 0, "NONE", ""))
        file.writeframes(samples(2 * seconds, rate=16_000, **options))
    return output.getvalue()


@cache
def voice_note(seconds=1, **options):
    return to_voice_note(decode(sound(seconds, **options), max_seconds=60))


class SpeechServer:
    def __init__(self):
        self.url = None
        self.reset()

    def reset(self):
        self.heard = "estoque"
        self.transcription = self.synthesis = None
        """A `Response` to give instead of the usual one."""
        self.delay = 0
        self.stalled = {}
        """For a key, the event that its transcriptions wait for."""
        self.uploads = []
        self.spoken = []
        self.refusals = []

    @property
    def routes(self):
        return [
            Route("/{base:path}/audio/transcriptions", self._transcribe, methods=["POST"]),
            Route("/{base:path}/audio/speech", self._speak, methods=["POST"]),
            Route("/v1/text-to-speech/{voice}", self._speak, methods=["POST"]),
        ]

    def settings(self, **fields):
        return {"audio": {"baseUrl": f"{self.url}/v1", "apiKey": "sk-audio", **fields}}

    def _refuse(self, why):
        self.refusals.append(why)
        return JSONResponse({"error": {"message": why}}, 400)

    async def _transcribe(self, request):
        async with request.form() as form:
            fields = dict(form)
            file = form["file"]
            data = await file.read()
        self.uploads.append({**_about(request), **fields, "file": data})
        if file.filename.rpartition(".")[2] not in FORMATS or not data.startswith(b"OggS"):
            return self._refuse("an unsupported file")
        if ("language" in fields) == (fields["model"] == "gpt-transcribe"):
            return self._refuse("the wrong way to name the language")
        await asyncio.sleep(self.delay)
        stall = self.stalled.get(_about(request)["key"])
        if stall:
            await stall.wait()
        return self.transcription or JSONResponse({"text": self.heard})

    async def _speak(self, request):
        body = await request.json()
        self.spoken.append({**_about(request), **request.query_params, **body})
        if None in body.values() or len(body.get("input") or body["text"]) > 4096:
            return self._refuse("a null parameter, or too long a text")
        if request.query_params.get("output_format") == "pcm_16000":
            return Response(samples(1, rate=16_000))
        return self.synthesis or Response(sound(), media_type="audio/wav")


def _about(request):
    key = request.headers.get("xi-api-key") or request.headers["authorization"].removeprefix(
        "Bearer "
    )
    return {"path": request.url.path, "key": key}
