import sys

from tests.support.commands import guarita

PROGRAM = """
import asyncio, resource
from shared.process.cli import run

resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000))
run(asyncio.sleep(0))
print(*resource.getrlimit(resource.RLIMIT_NOFILE))
"""


async def test_runtime_may_open_as_many_files_as_the_hard_limit_allows():
    assert (await guarita("-c", PROGRAM, program=sys.executable)).stdout == "1000 1000\n"
