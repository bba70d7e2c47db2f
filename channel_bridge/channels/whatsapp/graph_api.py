"""Calls to Meta's Graph API."""

import asyncio
from typing import Any
from uuid import UUID

import httpx2

from channel_bridge.channel import ChannelError, Remedy
from channel_bridge.channels.whatsapp.payloads import to_payload
from channel_bridge.messages import Outbound
from channel_bridge.settings import BridgeSettings
from shared.identities import other_spelling
from shared.tenants.tenant import Tenant

# By Meta's code and not by HTTP status: throttling comes as 400, and some final errors as 500.
_TEMPORARY = {1, 2, 4, 80007, 130429, 131000, 131016, 131056, 131057, 133004}
TENANT_FAULTS = {
    *(0, 3, 10, 33, 190, 368, 131005, 131031, 131037, 131042, 131045, 131048, 131064, 133010),
    *range(200, 300),
}
NO_RIGHTS = "100.33"
"""Code 100 with subcode 33: there is no such object, or none that this token may see."""
_NOT_ON_THE_TEST_LIST = "131030"
_SEND_TIMEOUT_SECONDS = 20
_NOT_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


class Graph:
    def __init__(self, http: httpx2.AsyncClient, settings: BridgeSettings) -> None:
        self._http = http
        self._settings = settings

    async def send(self, tenant: Tenant, outbound: Outbound, *, reference: UUID) -> str:
        return await self.send_payload(tenant, to_payload(outbound), reference=reference)

    async def send_payload(
        self, tenant: Tenant, message: dict[str, Any], *, reference: UUID
    ) -> str:
        """Meta has no idempotency key, so a send whose outcome is unknown awaits its status."""
        payload = {**message, "biz_opaque_callback_data": str(reference)}
        try:
            # The client's own timeout is for each read, which a trickle never reaches.
            async with asyncio.timeout(_SEND_TIMEOUT_SECONDS):
                answer = await self._post_in_either_form(tenant, payload)
        except TimeoutError as error:
            raise ChannelError(Remedy.AWAIT_STATUS, "TimeoutError") from error
        match answer:
            case {"messages": [{"id": str(provider_id)}, *_]}:
                return provider_id
        raise ChannelError(Remedy.AWAIT_STATUS, "no_message_id")

    async def mark_read(self, tenant: Tenant, provider_id: str) -> None:
        """Also shows "typing…" until the reply arrives."""
        typing = {"type": "text"}
        payload = {"status": "read", "message_id": provider_id, "typing_indicator": typing}
        await self._post_message(tenant, payload)

    async def is_reachable(self, tenant: Tenant) -> bool:
        """Reads the number's own record. Meta's edge can fail with a page of HTML and a 200."""
        try:
            record = await self.request(tenant, "GET", f"{tenant.phone_number_id}")
        except ChannelError as error:
            is_unconnected = isinstance(error.__cause__, _NOT_CONNECTED)
            return not is_unconnected and error.remedy is not Remedy.AWAIT_STATUS
        return isinstance(record, dict)

    def base_url(self, tenant: Tenant) -> str:
        return tenant.graph_base_url or self._settings.meta_graph_base_url

    async def request(self, tenant: Tenant, method: str, path: str, **content: Any) -> object:
        url = f"{self.base_url(tenant)}/{self._settings.meta_graph_version}/{path}"
        try:
            response = await self._http.request(
                method, url, headers=authorization(tenant), **content
            )
        except httpx2.HTTPError as error:
            remedy = Remedy.RETRY if isinstance(error, _NOT_CONNECTED) else Remedy.AWAIT_STATUS
            raise ChannelError(remedy, type(error).__name__) from error
        return _read(response, is_of_the_number=path.split("/")[0] == tenant.phone_number_id)

    async def _post_in_either_form(self, tenant: Tenant, payload: dict[str, Any]) -> object:
        """A test number's list has a phone as it was typed, and not as WhatsApp reports it."""
        try:
            return await self._post_message(tenant, payload)
        except ChannelError as error:
            other = other_spelling(payload.get("to", "").removeprefix("+"))
            if error.reason != _NOT_ON_THE_TEST_LIST or other is None:
                raise
        return await self._post_message(tenant, {**payload, "to": f"+{other}"})

    async def _post_message(self, tenant: Tenant, payload: dict[str, Any]) -> object:
        body = {"messaging_product": "whatsapp", **payload}
        return await self.request(tenant, "POST", f"{tenant.phone_number_id}/messages", json=body)


def authorization(tenant: Tenant) -> dict[str, str]:
    if not (tenant.access_token and tenant.phone_number_id):
        raise ChannelError(Remedy.FIX_TENANT, "no_access_token")
    return {"Authorization": f"Bearer {tenant.access_token.get_secret_value()}"}


def _read(response: httpx2.Response, *, is_of_the_number: bool) -> object:
    try:
        body = response.json()
    except ValueError:
        body = None
    if response.is_success:
        return body
    match body:
        case {"error": {"code": int(code)}} if code in _TEMPORARY:
            raise ChannelError(Remedy.RETRY, str(code))
        case {"error": {"code": 100, "error_subcode": 33}} if is_of_the_number:
            raise ChannelError(Remedy.FIX_TENANT, NO_RIGHTS)
        case {"error": {"code": int(code), **about}}:
            remedy = Remedy.FIX_TENANT if code in TENANT_FAULTS else Remedy.GIVE_UP
            words = about.get("error_user_msg") or about.get("message") or ""
            raise ChannelError(remedy, str(code), str(words))
    # No code means that something between us and Meta answered.
    remedy = Remedy.AWAIT_STATUS if response.is_server_error else Remedy.RETRY
    raise ChannelError(remedy, f"http_{response.status_code}")
