"""`guarita backup` and `guarita restore`."""

import sys
from pathlib import Path

import click

from shared.process.cli import data_dir_option, run

file_argument = click.argument(
    "file", type=click.Path(path_type=Path, dir_okay=False, allow_dash=True)
)


@click.command()
@file_argument
@click.option("--without-key", is_flag=True, help="Leave out the key that `up` generated.")
@data_dir_option
def backup(file: Path, without_key: bool, data_dir: Path | None) -> None:
    """Save the database and the packs' files to FILE, or with - to stdout."""
    from guarita.backups.archive import PIPE
    from guarita.backups.backup import back_up
    from guarita.settings import StackSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    if file == PIPE and sys.stdout.isatty():
        raise click.UsageError("Stdout is a terminal. Redirect it, and give Docker -T.")
    silence_logs()
    settings = load_settings(StackSettings, guarita_data_dir=data_dir)
    manifest = run(back_up(settings, file, with_key=not without_key))
    if manifest.secret_key:
        click.echo("Saved. It holds the secret key, so whoever has it can read it all.", err=True)
    else:
        click.echo("Saved. It cannot be restored without the secret key: keep that too.", err=True)


@click.command()
@file_argument
@click.option("--replace", is_flag=True, help="If the database is not empty, set it aside.")
@data_dir_option
def restore(file: Path, replace: bool, data_dir: Path | None) -> None:
    """Bring back the backup in FILE, or with - on stdin. Stop Guarita first."""
    from guarita.backups.restore import restore
    from guarita.settings import StackSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    silence_logs()
    settings = load_settings(StackSettings, find_stack=False, guarita_data_dir=data_dir)
    click.echo("\n".join(run(restore(settings, file, replace=replace))))


COMMANDS = (backup, restore)
