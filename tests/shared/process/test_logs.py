import asyncio
import json
import os
import sys
from datetime import UTC, datetime

import pytest

from tests.support.commands import guarita
from tests.support.disks import filled, small_disk

PROGRAM = """
import logging, structlog
from shared.process.logs import configure_logs
from shared.process.settings import Settings, load_settings

configure_logs(load_settings(Settings), process="test")
for _ in range(30):
    structlog.get_logger().info("filler")
logging.getLogger("httpx2").info("GET /meta/webhook?hub.verify_token=segredo")
logging.getLogger("library").warning("redis://:segredo@host for 111.222.333-44\\ninput=segredo")
try:
    raise ValueError("seg" + "redo")
except ValueError:
    structlog.get_logger().exception("failed")
"""


async def test_file_rotates_and_holds_no_secret_from_libraries_or_exceptions(tmp_path):
    env = {
        "LOG_FILE": str(tmp_path / "g.log"),
        "LOG_FILE_MAX_BYTES": "600",
        "LOG_FILE_BACKUPS": "2",
    }
    assert (await guarita("-c", PROGRAM, program=sys.executable, env=env)).stderr == ""
    files = sorted(tmp_path.glob("g.log*"), reverse=True)
    assert [file.name for file in files] == ["g.log.2", "g.log.1", "g.log"]
    text = "".join(file.read_text() for file in files)
    *_, warning, failure = map(json.loads, text.splitlines())
    assert warning["event"] == "redis://***@host for ***"
    assert failure["exception"][0]["type"] == "ValueError"
    assert "segredo" not in text


async def test_any_value_makes_one_line_of_json():
    values = r'name="São\nPaulo", half="\ud83d", raw=b"\xff", secret=SecretStr("segredo")'
    program = f"""{PROGRAM}
from pydantic import SecretStr
for name, value in dict({values}).items():
    structlog.get_logger().info(name, value=value)
"""
    ran = await guarita("-c", program, program=sys.executable)
    lines = [json.loads(line) for line in ran.stderr.splitlines()[-4:]]
    assert {line["event"]: line["value"] for line in lines} == {
        "name": "São\nPaulo",
        "half": "\ud83d",
        "raw": r"b'\xff'",
        "secret": "**********",
    }
    assert {datetime.fromisoformat(line["timestamp"]).tzinfo for line in lines} == {UTC}


async def test_stderr_gets_the_same_lines_and_losing_it_fails_nothing():
    program = f"""{PROGRAM}
import os
from shared.process.log_queue import flush_logs
flush_logs()
os.close(2)
structlog.get_logger().info("lost")
"""
    ran = await guarita("-c", program, program=sys.executable)
    *_, warning, failure = map(json.loads, ran.stderr.splitlines())
    assert (ran.returncode, warning["level"], failure["level"]) == (0, "warning", "error")
    assert "segredo" not in ran.stderr


# Logs as many lines as each line of stdin asks for, then prints how many were dropped so far.
ON_DEMAND = """
import sys, structlog
from shared.process.log_queue import dropped_lines, flush_logs
from shared.process.logs import configure_logs
from shared.process.settings import Settings, load_settings

configure_logs(load_settings(Settings), process="test", shares_file=sys.argv[1] == "shared")
for count in sys.stdin:
    for _ in range(int(count)):
        structlog.get_logger().info("filler", text="segredo" * 100)
    if sys.argv[2:] == ["flush"]:
        flush_logs()
    print(dropped_lines(), flush=True)
"""


async def start_logging(*arguments, **env):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], asyncio.subprocess.PIPE)
    return await asyncio.create_subprocess_exec(
        sys.executable, "-c", ON_DEMAND, *arguments, env={**os.environ, **env}, **pipes
    )


async def log_lines(process, count):
    process.stdin.write(b"%d\n" % count)
    return int(await asyncio.wait_for(process.stdout.readline(), 60))


async def test_lines_that_a_stalled_reader_leaves_are_counted_and_the_rest_arrive_at_exit():
    process = await start_logging("shared")
    dropped = await log_lines(process, 8000)
    process.stdin.close()
    _, stderr = await process.communicate()
    *kept, loss = map(json.loads, stderr.splitlines())
    assert (loss["event"], loss["count"]) == ("log_lines_dropped", dropped)
    assert 0 < len(kept) == 8000 - dropped


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["shared", "own"])
async def test_process_ends_though_nobody_reads_its_log_file(tmp_path, kind):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    try:
        process = await start_logging(kind, LOG_FILE=str(tmp_path / "pipe"))
        assert await log_lines(process, 8000) > 0
        process.stdin.close()
        await asyncio.wait_for(process.communicate(), 30)
        assert process.returncode == 0
    finally:
        os.close(reader)


@pytest.mark.parametrize("kind", ["shared", "own"])
async def test_file_on_a_full_disk_drops_lines_prints_none_and_resumes(tmp_path, kind):
    with small_disk(tmp_path / "disk", mebibytes=1) as disk:
        process = await start_logging(kind, "flush", LOG_FILE=str(disk / "g.log"))
        assert await log_lines(process, 1) == 0
        with filled(disk):
            dropped = await log_lines(process, 50)
        assert await log_lines(process, 1) == dropped > 0
        process.stdin.close()
        _, stderr = await process.communicate()
        last_two = map(json.loads, (disk / "g.log").read_text().splitlines()[-2:])
        counts = {line["event"]: line.get("count") for line in last_two}
    assert counts == {"filler": None, "log_lines_dropped": dropped}
    assert json.loads(stderr)["reason"] == "No space left on device"
    assert b"segredo" not in stderr


async def test_library_line_that_cannot_be_formatted_is_counted_and_not_printed():
    program = f"{PROGRAM}\nlogging.getLogger('library').warning('%d', 'seg' + 'redo')"
    ran = await guarita("-c", program, program=sys.executable)
    assert '"log_lines_dropped"' in ran.stderr
    assert "segredo" not in ran.stderr
