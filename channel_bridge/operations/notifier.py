"""Posting stored notices, signed as Meta signs its own webhooks."""

import asyncio
import hmac
import json
from datetime import timedelta

import httpx2
import structlog

from channel_bridge.settings import BridgeSettings
from channel_bridge.store.notices import Notice, Notices
from shared.db.store import Store

log = structlog.get_logger()

SIGNATURE_HEADER = "X-Guarita-Signature-256"

_TIMEOUT_SECONDS = 5
_MAX_ATTEMPTS = 12
_BATCH = 50


class Notifier:
    def __init__(self, store: Store, http: httpx2.AsyncClient, settings: BridgeSettings) -> None:
        self._notices, self._tenants = Notices(store), store.tenants
        self._http, self._settings = http, settings

    async def send_due(self) -> None:
        hold = timedelta(seconds=3 * _TIMEOUT_SECONDS)
        await asyncio.gather(*map(self._send, await self._notices.claim(hold=hold, limit=_BATCH)))

    async def _send(self, notice: Notice) -> None:
        error, retry_in = await self._post(notice), None
        if error:
            log.warning("notice_not_sent", tenant=notice.tenant_id, reason=error)
        if error and notice.attempts < _MAX_ATTEMPTS:
            retry_in = timedelta(milliseconds=self._settings.retry_delay_ms << notice.attempts - 1)
        await self._notices.settle(notice, error, retry_in)

    async def _post(self, notice: Notice) -> str | None:
        """Why it failed, if it did. With no address set, there is nothing to fail."""
        url, secret = self._settings.operator_webhook_url, self._settings.operator_webhook_secret
        if notice.conversation_id:
            handoff = (await self._tenants.require(notice.tenant_id)).handoff
            url, secret = handoff.webhook_url, handoff.webhook_secret
        if not (url and secret):
            return None
        body = json.dumps(notice.content).encode()
        digest = hmac.digest(secret.get_secret_value().encode(), body, "sha256")
        headers = {"Content-Type": "application/json", SIGNATURE_HEADER: f"sha256={digest.hex()}"}
        try:
            async with (
                asyncio.timeout(_TIMEOUT_SECONDS),
                # Streamed, so that the answer's body is never read.
                self._http.stream("POST", url, content=body, headers=headers) as response,
            ):
                return None if response.is_success else f"http_{response.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            return type(error).__name__
