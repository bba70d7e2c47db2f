"""The operator's commands that span the runtimes. Imports wait until one runs."""

import click

COMMANDS: tuple[click.Command, ...] = ()
