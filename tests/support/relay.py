"""A TCP relay on loopback, to cut one client off from a server that other tests share."""

import asyncio
import socket
from contextlib import asynccontextmanager, contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    """Nothing listens at `url` except during `open`."""

    def __init__(self, url):
        self._target = urlsplit(url).port
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.connections = 0
        self._forgotten = 0
        self.url = url.replace(f":{self._target}/", f":{self._port}/")
        self._is_flowing = asyncio.Event()
        self._is_flowing.set()

    @contextmanager
    def frozen(self):
        """Connections stay open and are accepted during the block, and nothing passes."""
        self._is_flowing.clear()
        try:
            yield
        finally:
            self._is_flowing.set()

    @asynccontextmanager
    async def open(self):
        links = []
        server = await asyncio.start_server(
            lambda *ends: links.append(asyncio.create_task(self._link(*ends))),
            "127.0.0.1",
            self._port,
        )
        try:
            yield
        finally:
            server.close()
            await asyncio.sleep(0.01)
            for link in links:
                link.cancel()
            await asyncio.gather(*links, return_exceptions=True)

    def forget(self):
        """Like a firewall: what the present connections send is dropped, and nobody is told."""
        self._forgotten = self.connections

    async def _link(self, reader, writer):
        self.connections += 1
        number = self.connections
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(
                self._copy(number, reader, far_writer), self._copy(number, far_reader, writer)
            )
        finally:
            writer.close()

    async def _copy(self, number, reader, writer):
        try:
            with suppress(OSError):
                while data := await reader.read(65536):
                    await self._is_flowing.wait()
                    if number > self._forgotten:
                        writer.write(data)
        finally:
            writer.close()
