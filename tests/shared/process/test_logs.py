import json
import sys
from datetime import UTC, datetime

from tests.support.commands import guarita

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
    program = f"{PROGRAM}\nimport sys; sys.stderr.close()\nstructlog.get_logger().info('lost')"
    ran = await guarita("-c", program, program=sys.executable)
    *_, warning, failure = map(json.loads, ran.stderr.splitlines())
    assert (ran.returncode, warning["level"], failure["level"]) == (0, "warning", "error")
    assert "segredo" not in ran.stderr
