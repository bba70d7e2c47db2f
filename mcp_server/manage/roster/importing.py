"""Importing a sheet of people: all of it in one transaction, or none."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from mcp_server.auth.people import Person, read_people, save_people
from mcp_server.manage.changes import writing
from mcp_server.manage.roster.cells import Cells
from mcp_server.manage.roster.plan import Outcome, Planner
from mcp_server.manage.roster.unread import UnreadCells, tabs_of_leavers
from mcp_server.sheets import Column, Remark, Row, Sheet, SheetError
from mcp_server.tools.catalog import Catalog
from shared.db.store import Store
from shared.tenants.tenant import Tenant

MAX_BYTES = 20 * 2**20
MAX_ROWS = 50_000

_COLUMNS = (
    Column("nome", ("name", "nome completo", "full name"), required=False),
    Column("telefone", ("phone", "celular", "whatsapp", "fone", "phone number", "telephone")),
    Column("filiais", ("branches", "filial", "branch", "branchIds"), required=False),
    Column("escopos", ("scopes", "escopo", "scope"), required=False),
    Column("nivel", ("level", "info level", "maxInfoLevel", "nivel de acesso"), required=False),
    Column("ativo", ("active", "ativa"), required=False),
    Column("restricoes", ("restrictions", "restricao", "restriction", "only"), required=False),
)


async def import_people(
    store: Store,
    catalog: Catalog,
    tenant: Tenant,
    sheet: Path | bytes,
    *,
    sync: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
    accept_warnings: bool = False,
    previewed: str | None = None,
    on_warning: Callable[[Remark], None] = lambda _: None,
    max_bytes: int = MAX_BYTES,
    max_rows: int = MAX_ROWS,
) -> Outcome:
    """`sync` deactivates whoever has a WhatsApp identity and no row. A bad file raises nothing.

    `on_warning` is called before anything is saved. After a serious warning nothing is, unless
    warnings are accepted. With `previewed`, only an outcome with that digest is saved.
    """
    unread = UnreadCells()
    reader = Sheet(sheet, _COLUMNS, max_bytes, max_rows, encoding, on_unread=unread.add)

    def plan(people: list[Person]) -> Outcome:
        planner = Planner(tenant.tenant_id, people, _cells(catalog, tenant, people))
        outcome = planner.plan(rows, unread, sync=sync)
        warnings = [*reader.warnings(), *unread.warnings(), *tabs_of_leavers(rows)]
        outcome.warnings = sorted([*warnings, *outcome.warnings], key=lambda w: not w.is_serious)
        outcome.encoding = reader.encoding
        return outcome

    try:
        rows: list[Row] = await asyncio.to_thread(list, reader.rows())
    except SheetError as error:
        return Outcome(faults=[Remark(None, str(error), error.portuguese)])
    async with writing(store) as connection:
        people = await read_people(connection, [tenant.tenant_id])
        outcome = await asyncio.to_thread(plan, people)
        for warning in outcome.warnings:
            on_warning(warning)
        may_save = not dry_run and (accept_warnings or not outcome.needs_acceptance)
        is_as_previewed = previewed is None or previewed == outcome.digest
        if outcome.changes and may_save and is_as_previewed:
            changed = [change.person for change in outcome.changes]
            await save_people(connection, store.keyring, changed)
            outcome.is_saved = True
    return outcome


def _cells(catalog: Catalog, tenant: Tenant, people: list[Person]) -> Cells:
    tools = [tool.definition for tool in catalog.of(tenant.tenant_id).values()]
    scopes = {tool.scope for tool in tools}
    scopes.update(*(person.scopes for person in people))
    if tenant.branches is not None:
        return Cells(tools, scopes, tenant.branches, are_all_branches=True)
    held = {branch for person in people for branch in person.branches}
    # Where one code comes with and without a description, the later wins.
    in_order = sorted(held, key=lambda branch: (branch.code, branch.description or ""))
    return Cells(tools, scopes, in_order, are_all_branches=False)
