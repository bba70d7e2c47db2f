"""Microsoft's own T-SQL parser, ScriptDom, which the `maxdop` command holds.

It checks grammar and not meaning: an unknown function passes.
"""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from shared.definitions.dialects import respell, with_binds

OLDEST_VERSION = "2012"

_COMMAND = Path(sys.executable).with_name("maxdop")
_SETTINGS = Path(__file__).with_name("maxdop.json")
_COMPLAINT = re.compile(r"could not be parsed, so it was left unchanged\. (.*)")


@cache
def syntax_error(batch, version=OLDEST_VERSION):
    """What the parser says of T-SQL whose binds are `@name`, or `None`."""
    command = [_COMMAND, "--parser-version", version, "--config", _SETTINGS]
    ran = subprocess.run(command, input=batch.encode(), capture_output=True, timeout=60)
    if ran.returncode == 0:
        return None
    complaint = ran.stderr.decode()
    found = _COMPLAINT.search(complaint)
    # It is also a formatter, which may decline what it has parsed.
    assert found or "refus" in complaint or "failed verification" in complaint, complaint
    return found and found[1]


def statement_error(statement, version=OLDEST_VERSION):
    """The same for a definition file's statement, whose binds are `:name`."""
    text, _ = with_binds(respell(statement, "sqlserver"), "sqlserver", " @{} ".format)
    return syntax_error(text, version)
