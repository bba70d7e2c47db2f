"""Downloading a voice note from Meta, and uploading one, a picture or a document."""

import asyncio
import base64
import hashlib
import io
from fnmatch import fnmatch
from urllib.parse import quote

import httpx2

from channel_bridge.channel import ChannelError, MediaTooLargeError, Remedy
from channel_bridge.channels.whatsapp.graph_api import Graph, authorization
from channel_bridge.messages import File
from channel_bridge.settings import BridgeSettings
from shared.tenants.tenant import Tenant

_UPLOAD_TIMEOUT_SECONDS = 20
_MAX_REDIRECTS = 3


def may_receive_token(url: httpx2.URL, graph_url: httpx2.URL, media_hosts: str) -> bool:
    """A download carries the access token, so it goes to Meta's hosts and nowhere else."""
    if (url.scheme, url.host, url.port) == (graph_url.scheme, graph_url.host, graph_url.port):
        return True
    listed = any(fnmatch(url.host, pattern.strip()) for pattern in media_hosts.split(","))
    return listed and url.scheme == "https" and url.port is None


class GraphMedia:
    def __init__(self, graph: Graph, http: httpx2.AsyncClient, settings: BridgeSettings) -> None:
        self._graph = graph
        self._http = http
        self._settings = settings

    async def download(self, tenant: Tenant, media_id: str) -> bytes:
        try:
            async with asyncio.timeout(self._settings.audio_timeout_ms / 1000):
                data = await self._fetch(tenant, media_id)
                if not data:
                    # An address lasts five minutes; after a 404, Meta gives a new one.
                    data = await self._fetch(tenant, media_id)
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            raise ChannelError(Remedy.GIVE_UP, type(error).__name__) from error
        if data is None:
            raise ChannelError(Remedy.GIVE_UP, "media_gone")
        return data

    async def upload_voice(self, tenant: Tenant, ogg: bytes) -> str:
        # Meta goes by both name and type, and refuses `audio/opus`.
        return await self._upload(tenant, "voice.ogg", ogg, "audio/ogg")

    async def upload_file(self, tenant: Tenant, file: File) -> str:
        try:
            async with asyncio.timeout(_UPLOAD_TIMEOUT_SECONDS):
                return await self._upload(tenant, file.name, file.content, file.media_type)
        except TimeoutError as error:
            raise ChannelError(Remedy.GIVE_UP, "TimeoutError") from error

    async def _upload(self, tenant: Tenant, name: str, content: bytes, media_type: str) -> str:
        files = {"file": (name, content, media_type)}
        data = {"messaging_product": "whatsapp", "type": media_type}
        path = f"{tenant.phone_number_id}/media"
        match await self._graph.request(tenant, "POST", path, data=data, files=files):
            case {"id": str(media_id)}:
                return media_id
        raise ChannelError(Remedy.GIVE_UP, "no_media_id")

    async def _fetch(self, tenant: Tenant, media_id: str) -> bytes | None:
        """`None` if the address has expired, or the file came damaged."""
        params = {"phone_number_id": tenant.phone_number_id}
        match await self._graph.request(tenant, "GET", quote(media_id, safe=""), params=params):
            case {"url": str(address), **about}:
                url = httpx2.URL(address)
                size = str(about.get("file_size", ""))
            case _:
                raise ChannelError(Remedy.GIVE_UP, "no_media_url")
        if size.isdecimal() and int(size) > self._settings.max_audio_bytes:
            raise MediaTooLargeError
        data = await self._read_file(tenant, url)
        if data is None:
            return None
        # Meta writes the digest in hex in some places and in base64 in others.
        digest = hashlib.sha256(data).digest()
        if about.get("sha256") not in (None, digest.hex(), base64.b64encode(digest).decode()):
            return None
        return data

    async def _read_file(self, tenant: Tenant, url: httpx2.URL) -> bytes | None:
        """Redirects are followed by hand, so that each host is checked before it gets the token."""
        graph_url = httpx2.URL(self._graph.base_url(tenant))
        for _ in range(1 + _MAX_REDIRECTS):
            if not may_receive_token(url, graph_url, self._settings.meta_media_hosts):
                raise ChannelError(Remedy.GIVE_UP, "media_host_not_allowed")
            async with self._http.stream("GET", url, headers=authorization(tenant)) as response:
                if response.status_code == 404:
                    return None
                if not response.has_redirect_location:
                    return await self._read_body(response.raise_for_status())
                url = url.join(response.headers["location"])
        raise ChannelError(Remedy.GIVE_UP, "too_many_redirects")

    async def _read_body(self, response: httpx2.Response) -> bytes:
        file = io.BytesIO()
        async for chunk in response.aiter_bytes():
            file.write(chunk)
            if file.tell() > self._settings.max_audio_bytes:
                raise MediaTooLargeError
        return file.getvalue()
