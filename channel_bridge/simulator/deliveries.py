"""Posting webhooks the way Meta writes, signs and retries them."""

import asyncio
import hmac
import json

import httpx2

from channel_bridge.simulator.handsets import Node

_RETRY_DELAYS_SECONDS = (0.5, 1, 2, 4, 8, 16)
# Escapes that JSON does not need. They expose a receiver that signs what it parsed.
_NEEDLESS_ESCAPES = str.maketrans({"/": r"\/", "@": r"\u0040", "%": r"\u0025", "<": r"\u003C"})


def webhook_body(*entries: list[Node], business_account_id: str = "100000000000001") -> bytes:
    """Each of `entries` is a list of changes."""
    document = {
        "object": "whatsapp_business_account",
        "entry": [{"id": business_account_id, "changes": changes} for changes in entries],
    }
    return json.dumps(document, separators=(",", ":")).translate(_NEEDLESS_ESCAPES).encode()


class Deliveries:
    def __init__(self, http: httpx2.AsyncClient, webhook_url: str) -> None:
        self._http = http
        self.url = webhook_url
        self._tasks: set[asyncio.Task[None]] = set()

    async def post(self, body: bytes, app_secret: str) -> httpx2.Response:
        digest = hmac.new(app_secret.encode(), body, "sha256").hexdigest()
        headers = {"Content-Type": "application/json", "X-Hub-Signature-256": f"sha256={digest}"}
        return await self._http.post(self.url, content=body, headers=headers)

    async def deliver(self, body: bytes, app_secret: str) -> bool:
        """Post until the answer is 200, or the retries run out."""
        for delay in (0, *_RETRY_DELAYS_SECONDS):
            await asyncio.sleep(delay)
            try:
                if (await self.post(body, app_secret)).status_code == 200:
                    return True
            except httpx2.HTTPError:
                continue
        return False

    def deliver_later(self, bodies: list[bytes], app_secret: str) -> None:
        async def deliver_each() -> None:
            for body in bodies:
                await self.deliver(body, app_secret)

        task = asyncio.create_task(deliver_each())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
