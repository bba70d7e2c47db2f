"""The commands that go with the panel. Imports wait until one runs."""

import click

COMMANDS: tuple[click.Command, ...] = ()
