"""`--reload`: running a command again whenever its code changes."""

import shlex
import sys
from collections.abc import Set
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

import click

from shared.errors import SetupError
from shared.process.extras import how_to_install

_PACKAGES = ("guarita", "tool_definitions", "mcp_server", "channel_bridge", "edge_agent", "shared")
# As long as a stack takes to finish its turns and stop its servers.
_STOP_SECONDS = 60


def run_reloading() -> NoReturn:
    """This process only watches. A child that crashes waits for the next change."""
    try:
        import watchfiles
    except ImportError as error:
        message = f"--reload needs the `reload` extra. {how_to_install('reload')}"
        raise SetupError(message) from error
    command = [sys.executable, *(word for word in sys.orig_argv[1:] if word != "--reload")]
    watchfiles.run_process(
        *_watched(),
        target=shlex.join(command),
        target_type="command",
        callback=_announce,
        sigint_timeout=_STOP_SECONDS,
    )
    sys.exit()


def _watched() -> list[Path]:
    specs = filter(None, map(find_spec, _PACKAGES))
    return [Path(spec.origin).parent for spec in specs if spec.origin]


def _announce(changes: Set[tuple[object, str]]) -> None:
    click.echo(f"Reloading: {min(path for _, path in changes)} changed.", err=True)
