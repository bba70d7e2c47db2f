"""`guarita protheus`. Imports wait until a command runs, so that `--help` is quick."""

import gc
from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def protheus() -> None:
    """Index a Protheus dictionary and wiki."""


@protheus.command()
@click.argument("folder", type=_FOLDER)
@click.option("--tenant", help="The tenant whose index this is.")
@click.option("--wiki", type=_FOLDER, help="A folder of Markdown pages.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, for PROTHEUS_INDEX_FILE, and not the server's.",
)
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The stack's data folder.  [default: GUARITA_DATA_DIR]",
)
def index(
    folder: Path, tenant: str | None, wiki: Path | None, output: Path | None, data_dir: Path | None
) -> None:
    """Build the index from the SX2, SX3, SIX and SX9 exports in FOLDER.

    A running server answers from it at once. If anything is wrong, the old index stays.
    """
    from mcp_server.pack_api import SetupError, find_data_dir
    from tool_definitions.protheus.index.build import Inputs, build_index
    from tool_definitions.protheus.index.files import index_path

    if output is None:
        if tenant is None:
            raise click.UsageError("Give --tenant, or --output for a file of your own.")
        output = index_path(find_data_dir(data_dir, tenant, warn=click.echo), tenant)
    # A workbook is millions of short-lived elements, and collecting them early doubles the parse.
    gc.set_threshold(100_000)
    try:
        build_index(Inputs(folder, wiki, tenant), output, click.echo)
    except SetupError as error:
        kept = "The old index stays." if output.exists() else "No index was written."
        raise SetupError(f"{error}\n{kept}") from error
    click.echo(f"Wrote {output} ({output.stat().st_size / 2**20:.1f} MB).")


COMMANDS = [protheus]
