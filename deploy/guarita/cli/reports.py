"""`guarita cost` and `guarita doctor`, which report on all the runtimes at once."""

from collections import Counter
from datetime import datetime
from pathlib import Path

import click

from guarita.cli.people import excel_option, with_store
from shared.process.cli import data_dir_option, run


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
    from shared.db.history.usage import usage_by_day, usage_csv
    from shared.db.store import Store

    if first and last and first > last:
        raise click.UsageError("--from is after --to.")

    async def read(store: Store, _: StackSettings) -> bytes:
        days = []
        tenants = [await store.tenants.require(tenant)] if tenant else await store.tenants.all()
        for each in tenants:
            end = (last or datetime.now(each.zone)).date()
            start = first.date() if first else end.replace(day=1)
            days += await usage_by_day(store.db, [each.tenant_id], start, end)
        return usage_csv(days, for_excel=excel)

    click.echo(with_store(data_dir, read), nl=False)


@click.command()
@click.option("--tenant", help="Check the platform and this tenant only.")
@data_dir_option
def doctor(tenant: str | None, data_dir: Path | None) -> None:
    """Try everything that an answer depends on, and say how to fix what fails."""
    from guarita.doctor.run import examine
    from guarita.settings import StackSettings
    from shared.process.logs import silence_logs
    from shared.process.settings import load_settings

    async def main() -> Counter[str]:
        verdicts = Counter[str]()
        settings = load_settings(StackSettings, guarita_data_dir=data_dir)
        async for finding in examine(settings, tenant):
            click.echo(finding)
            verdicts[finding.verdict] += 1
        return verdicts

    silence_logs()
    verdicts = run(main())
    click.echo(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    if verdicts["FAILED"]:
        raise SystemExit(1)


COMMANDS = (cost, doctor)
