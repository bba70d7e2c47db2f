"""The embedded Valkey server. It keeps nothing on disk: PostgreSQL is the record."""

from redis import RedisError
from redis.asyncio import Redis

from guarita.data_dir import DataDir
from guarita.embedded.isolation import (
    LOOPBACK,
    keep_port,
    popen_options,
    server_file,
    server_folder,
)
from guarita.embedded.programs import Programs
from guarita.supervisor import Program, Supervisor


async def start_valkey(data_dir: DataDir, programs: Programs, supervisor: Supervisor) -> str:
    """Returns its address."""
    folder = server_folder(data_dir, "valkey")
    program = await programs.valkey()
    port = keep_port(data_dir, "valkeyPort")
    password = data_dir.secret("valkeyPassword")
    # In a file, because any user can read a command line.
    lines = [f"bind {LOOPBACK}", f"port {port}", f"requirepass {password}", 'save ""']
    config = server_file(folder / "valkey.conf", "\n".join(lines))
    options = {**popen_options(), "cwd": folder}
    supervisor.start(
        Program("valkey", [program, config], data_dir.log_path("valkey"), options=options)
    )
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"
    await supervisor.wait_until("valkey", lambda: redis_answers(url))
    return url


async def redis_answers(url: str) -> bool:
    try:
        async with Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2) as redis:
            return bool(await redis.ping())
    except (RedisError, OSError, ValueError):
        return False
