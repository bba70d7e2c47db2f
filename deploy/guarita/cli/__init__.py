"""The `guarita` command: the launcher's own commands, those of each runtime and those of the packs.

A command imports what it needs when it runs, so that `--help` is quick.
"""

import importlib
import pkgutil
from collections.abc import Iterator
from importlib.util import find_spec

import click

import channel_bridge.cli.main
import mcp_server.cli.main
import tool_definitions
from guarita.cli import backups, people, reports, stack
from shared import __version__
from shared.process.cli import Commands


def _pack_commands() -> Iterator[click.Command]:
    """A pack brings its commands as `COMMANDS` in its `cli.py`."""
    for pack in pkgutil.iter_modules(tool_definitions.__path__, "tool_definitions."):
        if find_spec(f"{pack.name}.cli"):
            yield from importlib.import_module(f"{pack.name}.cli").COMMANDS


@click.group(
    cls=Commands,
    commands=[
        *mcp_server.cli.main.COMMANDS,
        *channel_bridge.cli.main.COMMANDS,
        *people.COMMANDS,
        *reports.COMMANDS,
        *backups.COMMANDS,
        *_pack_commands(),
        *stack.COMMANDS,
    ],
)
@click.version_option(__version__, prog_name="guarita")
def main() -> None:
    """A company's systems on WhatsApp and in any MCP client, behind one gate."""
