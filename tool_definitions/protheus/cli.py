"""`guarita protheus`. Imports wait until a command runs, so that `--help` is quick."""

import gc
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tool_definitions.protheus.warehouse import options as choices

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The stack's data folder.  [default: GUARITA_DATA_DIR]",
)


@click.group()
def protheus() -> None:
    """Set up the tools for a Protheus database, and index its dictionary and wiki."""


@protheus.command()
@click.argument("folder", type=_FOLDER)
@click.option("--tenant", help="The tenant whose index this is.")
@click.option("--wiki", type=_FOLDER, help="A folder of Markdown pages.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, for PROTHEUS_INDEX_FILE, and not the server's.",
)
@_data_dir_option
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


def _checked(text: str, pattern: str, expected: str) -> str:
    """What goes into a statement is only ever of this form."""
    value = text.strip().upper()
    if not re.fullmatch(pattern, value):
        raise click.BadParameter(f"{text!r} is not {expected}.")
    return value


def _one(pattern: str, expected: str) -> Callable[..., str]:
    return lambda _context, _parameter, text: _checked(text, pattern, expected)


def _several(pattern: str, expected: str) -> Callable[..., tuple[str, ...]]:
    """Separated by commas, or with the option repeated."""

    def read(_context: object, _parameter: object, texts: tuple[str, ...]) -> tuple[str, ...]:
        items = (item for text in texts for item in text.split(","))
        return tuple(dict.fromkeys(_checked(item, pattern, expected) for item in items))

    return read


def _choice(name: str, values: tuple[str, ...], summary: str) -> Callable[..., Any]:
    return click.option(
        name, type=click.Choice(values), default=values[0], show_default=True, help=summary
    )


@protheus.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--tenant", required=True, help="The files go in DIR/TENANT.")
@click.option(
    "--group",
    required=True,
    callback=_one(r"[0-9A-Z]{2}", "a company group of two characters, such as 01"),
    help="The company group: 01 for SB2010.",
)
@click.option(
    "--layout",
    required=True,
    callback=_one(r"(?=.{2,12}$)E*U*F+", "a layout such as FF, EEFF or EEUUFF"),
    help="Of a branch's code: FF, EEFF, EEUUFF…",
)
@click.option(
    "--sharing",
    multiple=True,
    metavar="TABLE=LEVEL",
    callback=_several(
        rf"\w{{3}}=({'|'.join(choices.LEVELS).upper()})",
        f"a table and one of {', '.join(choices.LEVELS)}, such as SA1=company",
    ),
    help=f"Who has the same rows of a table: {', '.join(choices.LEVELS)}.",
)
@click.option(
    "--table",
    multiple=True,
    metavar="TABLE=NAME",
    callback=_several(r"\w{3}=.+", "a table and its name, such as SB1=SB1020"),
    help="A table's name in the database.",
)
@click.option("--no-index", is_flag=True, help="Pass over the tenant's indexed dictionary.")
@click.option(
    "--warehouses",
    multiple=True,
    metavar="CODES",
    callback=_several(r"[0-9A-Z]{1,20}", "a warehouse's code, such as 01"),
    help="Those that count as stock.  [default: all]",
)
@click.option(
    "--reserved",
    multiple=True,
    metavar="FIELDS",
    default=choices.USUAL_COMMITMENTS,
    show_default=True,
    callback=_several(r"B2_[0-9A-Z_]+", "a field of SB2, such as B2_RESERVA"),
    help="What comes off B2_QATU to give the available stock.",
)
@_choice("--reorder-point", choices.REORDER_POINTS, "The product's, or each branch's own.")
@_choice("--revenue", choices.REVENUE_COLUMNS, "The goods, or with taxes and freight.")
@_choice("--picking", choices.PICKING, "From SC9, or from CB7.")
@_choice("--inbound", choices.INBOUND, "From SF1, or from SC7.")
@click.option(
    "--look-back",
    "look_back_days",
    type=click.IntRange(1, 9999),
    metavar="DAYS",
    help="Leave older open items out of receiving and picking.  [default: no limit]",
)
@click.option("--engine", type=click.Choice(choices.ENGINES), help="Write only its statements.")
@click.option("--write", is_flag=True, help="Apply the changes to files that have no edits.")
@click.option("--force", is_flag=True, help="Replace edited files too, and keep a copy of each.")
@_data_dir_option
def setup(
    folder: Path,
    tenant: str,
    sharing: tuple[str, ...],
    table: tuple[str, ...],
    no_index: bool,
    write: bool,
    force: bool,
    data_dir: Path | None,
    **chosen: Any,
) -> None:
    """Write the warehouse tools and four datasets for a company's Protheus tables.

    Run again, it shows what would change and writes nothing.
    """
    from mcp_server.pack_api import find_data_dir
    from tool_definitions.protheus.index.files import tenant_index
    from tool_definitions.protheus.warehouse.setup import Replace, make_files, set_up

    levels = {alias: level.lower() for alias, level in _by_table(sharing).items()}
    options = choices.Options(sharing=levels, names=_by_table(table), **chosen)
    data_dir = find_data_dir(data_dir, tenant, warn=click.echo)
    index = None if no_index else tenant_index(data_dir, tenant, wants_sample=False)
    source = f"the index {index}" if index else "a standard installation"
    click.echo(f"Names and sharing are those of {source}, unless an option says otherwise.")
    replace: Replace = "unedited" if write else "nothing"
    files = make_files(options, index, click.echo)
    set_up(folder / tenant, files, "all" if force else replace, click.echo)
    click.echo(
        f"Guarita and the edge agent read them with TOOL_DEFINITIONS_DIR={folder.absolute()}"
    )


def _by_table(pairs: tuple[str, ...]) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in pairs)


COMMANDS = [protheus]
