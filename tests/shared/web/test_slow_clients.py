import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
from starlette.responses import Response
from starlette.routing import Route

from shared.web.serving import listen, serving

DEADLINE_SECONDS = 0.4
GET = b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n"


def post(path, length):
    return f"POST {path} HTTP/1.1\r\nHost: a\r\nContent-Length: {length}\r\n\r\n".encode()


@asynccontextmanager
async def connected():
    async def upload(request):
        await request.body()
        return Response()

    async def long_poll(request):
        await request.body()
        await asyncio.sleep(2 * DEADLINE_SECONDS)
        return Response()

    routes = [Route(f"/{f.__name__}", f, methods=["POST"]) for f in (upload, long_poll)]
    with listen("127.0.0.1", 0) as listener:
        address = listener.getsockname()
        async with serving(routes, listener, request_seconds=DEADLINE_SECONDS):
            reader, writer = await asyncio.open_connection(*address)
            try:
                async with asyncio.timeout(10):
                    yield reader, writer
            finally:
                writer.close()


@pytest.mark.parametrize(
    ("first", "drop"),
    [
        pytest.param(b"", b"", id="no first byte"),
        pytest.param(b"GET / HTTP/1.1\r\nX: ", b"a", id="slow headers"),
        pytest.param(post("/upload", 10**6), b"a", id="slow body"),
        pytest.param(post("/unknown", 10**6), b"a", id="slow body after a refusal"),
        pytest.param(GET + b"GET / HT", b"", id="unfinished second request"),
        pytest.param(GET, b"\r\n", id="blank lines"),
    ],
)
async def test_socket_of_an_unfinished_request_is_closed(first, drop):
    async with connected() as (reader, writer):
        writer.write(first)
        closed = asyncio.create_task(reader.read())
        while not (await asyncio.wait([closed], timeout=0.05))[0]:
            with suppress(RuntimeError):
                writer.write(drop)
        with suppress(ConnectionError):
            await closed


async def test_long_poll_idle_connection_and_steady_upload_are_left_alone():
    async with connected() as (reader, writer):
        writer.write(post("/long_poll", 0))
        assert b" 200 " in await reader.readuntil(b"\r\n\r\n")
        await asyncio.sleep(2 * DEADLINE_SECONDS)
        writer.write(post("/upload", 8 * 2**20))
        for _ in range(8):
            writer.write(bytes(2**20))
            await asyncio.sleep(DEADLINE_SECONDS / 4)
        assert b" 200 " in await reader.readuntil(b"\r\n\r\n")
