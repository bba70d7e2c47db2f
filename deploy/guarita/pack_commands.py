"""The commands that packs bring: `COMMANDS` in a pack's `cli.py`."""

import importlib
import pkgutil
from collections.abc import Iterator
from importlib.util import find_spec

import click

import tool_definitions


def pack_commands() -> Iterator[click.Command]:
    for pack in pkgutil.iter_modules(tool_definitions.__path__, "tool_definitions."):
        if find_spec(f"{pack.name}.cli"):
            yield from importlib.import_module(f"{pack.name}.cli").COMMANDS
