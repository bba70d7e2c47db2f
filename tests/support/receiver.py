"""A company's server that takes Guarita's webhooks, and refuses any that is not signed."""

import hmac
import json
from contextlib import asynccontextmanager

from starlette.responses import Response
from starlette.routing import Route

from shared.web.serving import listen, local_url, serving

SECRET = "segredo-do-webhook"


class Receiver:
    def __init__(self, url):
        self.url = f"{url}/avisos/"
        self.notices = []
        self.status = 200

    async def take(self, request):
        body = await request.body()
        signature = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
        if request.headers.get("X-Guarita-Signature-256") != signature:
            return Response(status_code=401)
        if self.status == 200:
            self.notices.append(json.loads(body))
        return Response(status_code=self.status)


@asynccontextmanager
async def open_receiver():
    with listen("127.0.0.1", 0) as listener:
        receiver = Receiver(local_url(listener))
        async with serving([Route("/avisos/", receiver.take, methods=["POST"])], listener):
            yield receiver
