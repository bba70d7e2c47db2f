"""OpenAI's Realtime API, as far as speaking a text goes. It refuses what that refuses."""

import base64
import json
from contextlib import asynccontextmanager
from urllib.parse import parse_qs, urlsplit

from websockets.asyncio.server import serve

from tests.support.speech_server import samples

KEY = "sk-realtime"
VOICES = "alloy ash ballad coral echo sage shimmer verse marin cedar".split()


class RealtimeServer:
    def __init__(self):
        self.url = None
        self.requests = []
        self.says = lambda text: text
        self.status = "completed"
        """Of the response. `None` closes the socket before it is done."""

    def admit(self, connection, request):
        if request.headers.get("authorization") != f"Bearer {KEY}":
            return connection.respond(401, "Incorrect API key.")
        if urlsplit(request.path).path != "/v1/realtime":
            return connection.respond(404, "Not found.")
        return None

    async def converse(self, connection):
        async def send(kind, **fields):
            await connection.send(json.dumps({"type": kind, "event_id": "e", **fields}))

        await send("session.created", session={"type": "realtime"})
        event = json.loads(await connection.recv())
        [model] = parse_qs(urlsplit(connection.request.path).query)["model"]
        response = event["response"]
        self.requests.append({"model": model, **response})
        output = response["audio"]["output"]
        is_known = event["type"] == "response.create" and output["voice"] in VOICES
        if not is_known or output["format"] != {"type": "audio/pcm", "rate": 24_000}:
            await send("error", error={"type": "invalid_request_error", "message": "Bad voice."})
            return
        half = base64.b64encode(samples(0.5, rate=24_000)).decode()
        for _ in range(2):
            await send("response.output_audio.delta", delta=half)
        text = response["input"][0]["content"][0]["text"]
        await send("response.output_audio_transcript.done", transcript=self.says(text))
        if self.status:
            await send("response.done", response={"status": self.status})
            await connection.wait_closed()


@asynccontextmanager
async def open_realtime_server():
    realtime = RealtimeServer()
    async with serve(realtime.converse, "127.0.0.1", 0, process_request=realtime.admit) as server:
        realtime.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        yield realtime
