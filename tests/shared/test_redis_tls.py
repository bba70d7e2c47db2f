import asyncio
import ssl

import pytest
import trustme
from redis import RedisError
from redis.asyncio import Redis

from shared.process.settings import Settings


@pytest.mark.parametrize(
    ("certified", "options", "connects"),
    [
        ("127.0.0.1", "", True),
        ("outro.example", "", False),
        ("outro.example", "&ssl_check_hostname=false", True),
        ("outro.example", "&ssl_cert_reqs=none", True),
    ],
)
async def test_certificate_has_to_be_the_hosts(tmp_path, certified, options, connects):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified).configure_cert(tls)

    async def answer(reader, writer):
        while line := await reader.readline():
            if line.startswith(b"*"):
                writer.write(b"+PONG\r\n")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        port = server.sockets[0].getsockname()[1]
        typed = f"rediss://127.0.0.1:{port}?ssl_ca_certs={tmp_path / 'ca.pem'}{options}"
        async with Redis.from_url(Settings(redis_url=typed).require("redis_url")) as redis:
            if connects:
                assert await redis.ping()
            else:
                with pytest.raises(RedisError, match="mismatch"):
                    await redis.ping()


def test_plain_address_is_left_alone():
    url = "redis://127.0.0.1:1/0"
    assert Settings(redis_url=url).require("redis_url") == url
