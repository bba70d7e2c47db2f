"""`make chaos` and `make soak`. Each exits 1 if it misses a target."""

import os
import shutil
from statistics import median

import click
import uvloop

from shared.process.logs import silence_logs
from shared.process.system import allow_open_files
from tests.chaos import runs
from tests.chaos.sales import SalesLoad
from tests.chaos.slow_faults import Sizes
from tests.chaos.traffic import Load
from tests.support.stores import public_folder

_SALES = SalesLoad(questions=20, reports=10)
_RECOVERY_SECONDS = 10
# Memory may grow by this share, and a count by this share and a few, and still be called flat.
_MEMORY_SLACK = 1.05
_COUNT_SLACK = 1.25
_FEW = 5


def load_options(messages, conversations, seconds):
    def decorate(command):
        defaults = {"messages": messages, "conversations": conversations, "seconds": seconds}
        for name, default in {**defaults, "seed": 1}.items():
            command = click.option(f"--{name}", default=default, show_default=True)(command)
        return click.option("--logs", help="Copy each process's log to this folder.")(command)

    return decorate


@click.group()
def main():
    silence_logs()
    allow_open_files()


@main.command()
@load_options(5000, 200, 400)
@click.option("--rounds", default=3, show_default=True, help="How often each kill happens.")
def chaos(seed, rounds, logs, **load):
    verdict, checks = _run(runs.chaos, logs, Load(**load), seed=seed, rounds=rounds, sizes=Sizes())
    is_missed = verdict.worst_recovery_seconds >= _RECOVERY_SECONDS
    for name, of_fault in checks.items():
        click.echo(f"\n{name}")
        for check in of_fault:
            click.echo(check)
            is_missed = is_missed or not check.is_met
    _report(verdict, is_missed=is_missed)


@main.command()
@load_options(15_000, 400, 600)
def soak(seed, logs, **load):
    verdict, readings = _run(runs.soak, logs, Load(**load), seed=seed)
    grown = []
    click.echo(f"\n{'median of':24}  2nd quarter  4th quarter")
    for name, values in readings.items():
        quarter = len(values) // 4
        early = median(values[quarter : 2 * quarter])
        late = median(values[-quarter:])
        limit = early * _MEMORY_SLACK if name.endswith("MiB") else early * _COUNT_SLACK + _FEW
        grown.append(late > limit)
        click.echo(f"{name:24}  {early:11}  {late:11}{'  grew' * grown[-1]}")
    _report(verdict, is_missed=any(grown))


def _run(run, logs, load, **options):
    with public_folder() as folder:
        try:
            return uvloop.run(run(folder, load, _SALES, say=click.echo, **options))
        finally:
            if logs:
                shutil.copytree(folder / "logs", logs, dirs_exist_ok=True)


def _report(verdict, *, is_missed):
    click.echo(
        f"\n{verdict}\nload average              {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores"
    )
    if is_missed or any(verdict.faults):
        raise click.ClickException("A target was missed.")


main()
