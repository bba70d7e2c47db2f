"""Posting stored notices, each signed with an HMAC of its body."""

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
        self._notices = Notices(store)
        self._tenants = store.tenants
        self._http = http
        self._settings = settings

    async def send_due(self) -> None:
        hold = timedelta(seconds=3 * _TIMEOUT_SECONDS)
        due = await self._notices.claim(hold=hold, limit=_BATCH)
        await asyncio.gather(*(self._send(notice) for notice in due))

    async def _send(self, notice: Notice) -> None:
        error = await self._post(notice)
        retry_in = None
        if error:
            log.warning("notice_not_sent", tenant=notice.tenant_id, reason=error)
        if error and notice.attempts < _MAX_ATTEMPTS:
            factor = 2 ** (notice.attempts - 1)
            retry_in = timedelta(milliseconds=self._settings.retry_delay_ms * factor)
        await self._notices.settle(notice, error, retry_in)

    async def _post(self, notice: Notice) -> str | None:
        """Why it failed, if it did. With no address set, there is nothing to fail."""
        url = self._settings.operator_webhook_url
        secret = self._settings.operator_webhook_secret
        if notice.conversation_id:
            handoff = (await self._tenants.require(notice.tenant_id)).handoff
            url = handoff.webhook_url
            secret = handoff.webhook_secret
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
