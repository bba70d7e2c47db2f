"""The commands that manage credentials. Imports wait until one runs."""

import click

COMMANDS: tuple[click.Command, ...] = ()
