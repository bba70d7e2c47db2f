"""What every runtime's commands share. Kept light, so that `--help` is quick."""

import gc
from collections.abc import Coroutine, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from shared.errors import DatabaseUnavailableError, SetupError
from shared.process.log_queue import flush_logs

T = TypeVar("T")

host_option = click.option(
    "--host", help="Address to listen on.  [default: GUARITA_HOST or 127.0.0.1]"
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), help="Port to listen on.  [default: PORT or 3000]"
)
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The stack's data folder.  [default: GUARITA_DATA_DIR]",
)
pack_option = click.option("--pack", help="Serve this pack alone, with no database or token.")
sample_option = click.option("--sample", is_flag=True, help="With --pack: use its sample data.")
branch_option = click.option(
    "--branch", "branches", multiple=True, help="With --pack: a branch to read. Repeatable."
)
table_argument = click.argument("table_or_query", metavar="TABLE|QUERY")
tool_name_option = click.option("--name", help="The tool's name.  [default: from the table's]")
draft_file_option = click.option(
    "--to",
    "file",
    type=click.Path(path_type=Path),
    help="Write this new file.  [default: print it]",
)


def print_or_create(text: str, file: Path | None) -> None:
    """Never overwrites."""
    if file is None:
        click.echo(text, nl=False)
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as created:
            created.write(text)
    except OSError as error:
        raise SetupError(f"Cannot create {file}: {error.strerror}.") from error
    click.echo(f"Created {file}. Read its comments, which say what was guessed.")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _reload(_: click.Context, __: click.Parameter, wanted: bool) -> None:
    if wanted:
        from shared.process.reloading import run_reloading

        try:
            run_reloading()
        except SetupError as error:
            # A group's own options are read before `Commands.invoke`.
            raise click.ClickException(str(error)) from error


reload_option = click.option(
    "--reload",
    is_flag=True,
    expose_value=False,
    callback=_reload,
    help="Start again whenever Guarita's code changes.",
)


class Commands(click.Group):
    """Shows a `SetupError` or an outage as a message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        # At the default of 700, the collector keeps walking requests that are still in flight.
        gc.set_threshold(20_000)
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from error
        except DatabaseUnavailableError as error:
            message = "The database is not answering, or takes no writes. Try again."
            raise click.ClickException(message) from error
        finally:
            # So that the log comes before the last message.
            flush_logs()


def run(main: Coroutine[Any, Any, T]) -> T:
    import uvloop

    from shared.process.system import allow_open_files

    allow_open_files()
    return uvloop.run(main)
