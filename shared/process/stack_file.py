"""`stack.json`, through which commands find the stack that `guarita up` is running."""

import json
import os
from pathlib import Path
from typing import Any

import platformdirs

from shared.errors import SetupError

STACK_FILE = "stack.json"


def default_data_dir() -> Path:
    # PostgreSQL will not run as root, and no other account can enter root's home.
    return Path("/var/lib/guarita") if os.geteuid() == 0 else platformdirs.user_data_path("guarita")


def read_stack(data_dir: Path) -> dict[str, Any] | None:
    path = data_dir / STACK_FILE
    try:
        stack: dict[str, Any] = json.loads(path.read_text())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise SetupError(f"Cannot read {path}. Run this as the user who started it.") from error
    return stack
