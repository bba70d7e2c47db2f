"""One run of `guarita protheus setup`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from mcp_server.pack_api import CallError, SetupError
from tool_definitions.protheus.index.files import open_index
from tool_definitions.protheus.warehouse.folder import Change, find_changes
from tool_definitions.protheus.warehouse.options import Options
from tool_definitions.protheus.warehouse.rendering import render_files
from tool_definitions.protheus.warehouse.tables import Table, find_tables

Report = Callable[[str], None]
Replace = Literal["nothing", "unedited", "all"]

_NOTES = "README.txt"


def make_files(options: Options, index: Path | None, report: Report) -> dict[str, str]:
    def warn(text: str) -> None:
        report(f"Warning: {text}")

    try:
        with open_index(index) if index else nullcontext() as dictionary:
            tables = find_tables(options, dictionary, warn)
    except CallError as error:
        raise SetupError(error.message) from error
    files = render_files(options, tables, warn)
    return files | {_NOTES: _notes(options, tables, files)}


def set_up(folder: Path, files: Mapping[str, str], replace: Replace, report: Report) -> None:
    """Where there are files already, it only shows the changes, unless `replace` allows more."""
    try:
        changes = find_changes(folder, files)
        if not changes:
            report(f"{folder} is up to date.")
        elif len(changes) == len(files) and all(each.old is None for each in changes):
            _write(changes, report)
            report(f"Wrote {len(changes)} files in {folder}. Its {_NOTES} lists the tables.")
        else:
            _update(changes, replace, report)
    except OSError as error:
        raise SetupError(f"{error.filename or folder}: {error.strerror}.") from error


def _update(changes: Sequence[Change], replace: Replace, report: Report) -> None:
    for change in changes:
        report(f"{change.path} is new." if change.old is None else "\n".join(change.difference()))
    edited = [change for change in changes if change.is_edited]
    unedited = [change for change in changes if not change.is_edited]
    if replace == "nothing":
        advice = f" With --write, {len(unedited)} of the files would change." if unedited else ""
        report(f"Nothing was written.{advice}")
    else:
        chosen = changes if replace == "all" else unedited
        _write(chosen, report)
        report(f"Wrote {len(chosen)} of the files.")
    for change in edited if replace != "all" else ():
        report(f"{change.path} has edits, and stays. --force replaces it and keeps a copy.")


def _write(changes: Sequence[Change], report: Report) -> None:
    for change in changes:
        copy = change.write()
        if copy:
            report(f"{change.path} had edits, which are kept in {copy.name}.")


def _notes(options: Options, tables: Mapping[str, Table], files: Mapping[str, str]) -> str:
    """For the DBA, and for whoever runs the command next."""
    chosen = {
        "group": options.group,
        "layout": options.layout,
        "engine": options.engine or "any",
        "warehouses": ",".join(options.warehouses) or "all",
        "reserved": ",".join(options.reserved),
        "reorder-point": options.reorder_point,
        "revenue": options.revenue,
        "picking": options.picking,
        "inbound": options.inbound,
        "look-back": options.look_back_days or "no limit",
    }
    lines = ["", "Options", *(f"  {name:<14} {value}" for name, value in chosen.items())]
    lines += ["", "Tables that are read, and their sharing"]
    for table in tables.values():
        if any(str(table) in text for text in files.values()):
            lines.append(f"  {table.name:<14} {table.level}")
    return "\n".join(lines) + "\n"
