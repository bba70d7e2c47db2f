"""`guarita people`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from shared.errors import SetupError
from shared.process.cli import data_dir_option, run
from shared.text.encodings import STATED_ENCODINGS

if TYPE_CHECKING:
    from guarita.settings import StackSettings
    from mcp_server.manage.privacy.subjects import Subject, UnclearSubjectError
    from mcp_server.manage.roster.plan import Outcome
    from mcp_server.sheets import Remark
    from shared.db.store import Store

T = TypeVar("T")

_MAX_FAULTS_SHOWN = 100

tenant_option = click.option("--tenant", required=True)
excel_option = click.option(
    "--excel", is_flag=True, help="With the semicolons and byte-order mark that Excel wants."
)


def with_store(data_dir: Path | None, work: Callable[[Store, StackSettings], Awaitable[T]]) -> T:
    from guarita.settings import StackSettings
    from shared.db.deadlines import Pace, at_pace
    from shared.db.store import open_store
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    async def main() -> T:
        settings = load_settings(StackSettings, guarita_data_dir=data_dir)
        async with open_store(settings) as store:
            with at_pace(Pace.LONG):
                return await work(store, settings)

    silence_logs()
    return run(main())


@click.group()
def people() -> None:
    """Import, export, link and erase a tenant's people.

    WHO is a name, a phone, a business-scoped id or channel/userId.
    """


@people.command("import")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@tenant_option
@click.option("--dry-run", is_flag=True, help="Check the file and show what would change.")
@click.option("--sync", is_flag=True, help="Deactivate the WhatsApp users whom FILE leaves out.")
@click.option(
    "--encoding",
    type=click.Choice(STATED_ENCODINGS, case_sensitive=False),
    help="That of a CSV file, if it is detected wrongly.",
)
@click.option("--accept-warnings", is_flag=True, help="Import in spite of a serious warning.")
@data_dir_option
def import_(
    file: Path,
    tenant: str,
    dry_run: bool,
    sync: bool,
    encoding: str | None,
    accept_warnings: bool,
    data_dir: Path | None,
) -> None:
    """Create or update people from a CSV or XLSX sheet."""
    from mcp_server.kinds.registry import load_catalog
    from mcp_server.manage.roster.importing import MAX_BYTES, import_people

    sheet = sys.stdin.buffer.read(MAX_BYTES + 1) if str(file) == "-" else file

    def warn(warning: Remark) -> None:
        label = "Serious warning" if warning.is_serious else "Warning"
        click.echo(f"{label}: {file}: {warning}", err=True)

    async def work(store: Store, settings: StackSettings) -> Outcome:
        owner = await store.tenants.require(tenant)
        catalog = load_catalog(settings)
        outcome = await import_people(
            store,
            catalog,
            owner,
            sheet,
            sync=sync,
            dry_run=dry_run,
            encoding=encoding,
            accept_warnings=accept_warnings,
            on_warning=warn,
        )
        if outcome.is_saved:
            await _record(store, "Importou pessoas", tenant)
        return outcome

    outcome = with_store(data_dir, work)
    if outcome.changes and not outcome.is_saved and not dry_run:
        advice = "Correct the file, or add --accept-warnings to import it as it was read."
        if outcome.encoding:
            advice += " If its accents are wrong, state its --encoding."
        raise SetupError(f"Nothing was imported, because of a serious warning. {advice}")
    _show(outcome, file)
    if dry_run:
        click.echo("Dry run: nothing was saved.")


@people.command()
@tenant_option
@excel_option
@data_dir_option
def export(tenant: str, excel: bool, data_dir: Path | None) -> None:
    """Print the people who have a WhatsApp identity, as CSV."""
    from mcp_server.manage.roster.exporting import export_people

    async def work(store: Store, _: StackSettings) -> bytes:
        await store.tenants.require(tenant)
        sheet = await export_people(store, tenant, for_excel=excel)
        await _record(store, "Exportou as pessoas", tenant)
        return sheet

    click.echo(with_store(data_dir, work), nl=False)


@people.command()
@click.argument("who")
@tenant_option
@click.option("--remove", is_flag=True, help="Undo the link, and void the code.")
@data_dir_option
def link(who: str, tenant: str, remove: bool, data_dir: Path | None) -> None:
    """Print a one-time code for a person whose phone Meta hides."""
    from mcp_server.auth.link_codes import CODE_HOURS, issue_code, unlink

    async def work(store: Store, _: StackSettings) -> str:
        person = (await _subject(store, tenant, who)).person
        if person is None or not (person.active or remove):
            raise SetupError(f"{who!r} is no active person of {tenant}. Import them first.")
        if remove:
            await _record(store, "Desfez um vínculo", tenant, person.id)
            await unlink(store, person)
            return "Unlinked."
        await _record(store, "Gerou um código de vínculo", tenant, person.id)
        return await issue_code(store, person)

    click.echo(with_store(data_dir, work))
    if not remove:
        click.echo(f"The person sends this on WhatsApp within {CODE_HOURS} hours.", err=True)


@people.command()
@click.argument("who")
@tenant_option
@data_dir_option
def data(who: str, tenant: str, data_dir: Path | None) -> None:
    """Print all that is held about one sender, as JSON."""
    from mcp_server.manage.privacy.requests import export_data

    async def work(store: Store, _: StackSettings) -> dict[str, Any]:
        subject = await _subject(store, tenant, who)
        await _record(store, "Exportou os dados de uma pessoa", tenant, subject.person_id)
        return await export_data(store, subject)

    click.echo(json.dumps(with_store(data_dir, work), ensure_ascii=False, indent=2))


@people.command()
@click.argument("who")
@tenant_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_dir_option
def erase(who: str, tenant: str, yes: bool, data_dir: Path | None) -> None:
    """Remove all that is held about one sender. There is no undoing it."""
    from mcp_server.manage.privacy import requests

    async def work(store: Store, _: StackSettings) -> dict[str, int]:
        counts = await requests.erase(store, await _subject(store, tenant, who))
        await _record(store, "Apagou os dados de uma pessoa", tenant)
        return counts

    if not yes:
        person = with_store(data_dir, lambda store, _: _subject(store, tenant, who)).person
        name = repr(person.name) if person and person.name else who
        click.confirm(f"Erase {name} from {tenant}, for good? (--yes skips this)", abort=True)
    counts = with_store(data_dir, work)
    click.echo("Erased. " + ", ".join(f"{name}: {count}" for name, count in counts.items()))


async def _subject(store: Store, tenant_id: str, who: str) -> Subject:
    from mcp_server.manage.privacy.subjects import UnclearSubjectError, could_be_name, find_subject

    await store.tenants.require(tenant_id)
    try:
        subject = await find_subject(store, tenant_id, who)
    except UnclearSubjectError as unclear:
        raise SetupError(_choices(who, unclear)) from None
    if subject:
        return subject
    if could_be_name(who):
        problem = f"{tenant_id} has no profile named {who!r}, and others are found only by id."
    else:
        problem = f"{tenant_id} holds nothing about {who!r}."
    raise SetupError(f"{problem} Name a phone, a business-scoped id or channel/userId.")


def _choices(who: str, unclear: UnclearSubjectError) -> str:
    lines = [f"{who!r} does not say for certain who is meant. Repeat with one of these ids:"]
    for person in unclear.candidates:
        handle = min(map("/".join, person.identities), default=person.id)
        lines.append(f"  {handle}  {person.name or ''!r}")
    hidden = unclear.total - len(unclear.candidates)
    if hidden:
        lines.append(f"… and {hidden} more.")
    return "\n".join(lines)


async def _record(store: Store, action: str, tenant_id: str, target: object = None) -> None:
    from mcp_server.cli.changes import record_command

    await record_command(store, action, tenant_id, target)


def _show(outcome: Outcome, file: Path) -> None:
    if outcome.faults:
        lines = ["Nothing was imported."]
        lines += [f"{file}: {fault}" for fault in outcome.faults[:_MAX_FAULTS_SHOWN]]
        hidden = len(outcome.faults) - _MAX_FAULTS_SHOWN
        if hidden > 0:
            lines.append(f"… and {hidden} more.")
        raise SetupError("\n".join(lines))
    for change in outcome.changes:
        columns = f": {', '.join(change.columns)}" if change.columns else ""
        name = change.person.name or ""
        click.echo(f"{change.kind} {change.phone} {name!r}{columns}")
    counts = Counter[str](change.kind for change in outcome.changes)
    summary = [f"{count} {kind}" for kind, count in counts.items()] or ["Nothing changed"]
    click.echo(f"{', '.join(summary)}; {outcome.unchanged} already as in the sheet.")


COMMANDS = (people,)
