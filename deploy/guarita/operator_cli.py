"""The operator's commands that span the runtimes. Imports wait until one runs."""

from datetime import datetime
from pathlib import Path

import click

from guarita.people_cli import excel_option, people, with_store
from shared.cli import data_dir_option


@click.command()
@click.option("--tenant", help="For this tenant only.")
@click.option("--from", "first", type=click.DateTime(["%Y-%m-%d"]), help="[default: the 1st]")
@click.option("--to", "last", type=click.DateTime(["%Y-%m-%d"]), help="[default: today]")
@excel_option
@data_dir_option
def cost(
    tenant: str | None,
    first: datetime | None,
    last: datetime | None,
    excel: bool,
    data_dir: Path | None,
) -> None:
    """Print use and cost by tenant and day, as CSV."""
    from guarita.settings import StackSettings
    from shared.store import Store
    from shared.usage import usage_by_day, usage_csv

    if first and last and first > last:
        raise click.UsageError("--from is after --to.")

    async def read(store: Store, _: StackSettings) -> bytes:
        days = []
        for each in [await store.tenants.require(tenant)] if tenant else await store.tenants.all():
            end = (last or datetime.now(each.zone)).date()
            start = first.date() if first else end.replace(day=1)
            days += await usage_by_day(store.db, [each.tenant_id], start, end)
        return usage_csv(days, for_excel=excel)

    click.echo(with_store(data_dir, read), nl=False)


COMMANDS: tuple[click.Command, ...] = (people, cost)
