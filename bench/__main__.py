"""`make bench`. docs/design/performance.md has the method and the current figures."""

import os
import subprocess
import sys

import click
import psutil
import uvloop

from bench import report
from bench.load import WrongReplyError
from bench.parts import PARTS
from bench.results import QUICK, Size
from bench.run import STARTUP, measure
from bench.targets import readings
from shared.process.logs import silence_logs
from shared.process.system import allow_open_files

_OWN_PROGRAMS = ("protheus", "panel", "flood", "voice", "search", "reader", "subscriptions")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, STARTUP, *_OWN_PROGRAMS]))
@click.option("--quick", is_flag=True, help="Few rounds and small data: a check, not a figure.")
@click.option("--publish", is_flag=True, help="Write a full run into docs/design/performance.md.")
def main(parts: tuple[str, ...], quick: bool, publish: bool) -> None:
    """Measure Guarita beside its peers. Exits 1 if a target is missed.

    With no parts named, all but protheus, panel, flood, voice, search and reader run.
    """
    if publish and (parts or quick):
        raise click.UsageError("--publish takes a full run: no parts, and no --quick.")
    chosen = parts or (*PARTS, STARTUP, *([] if quick else ["subscriptions"]))
    failed = [part for part in chosen if part in _OWN_PROGRAMS and not _passes_alone(part)]
    in_one_run = set(chosen) - set(_OWN_PROGRAMS)
    if in_one_run:
        failed += _run(in_one_run, QUICK if quick else Size(), publish=publish)
    if failed:
        raise click.ClickException(f"Missed: {'; '.join(failed)}.")


def _passes_alone(part: str) -> bool:
    return subprocess.call([sys.executable, "-m", f"bench.{part}"]) == 0


def _run(parts: set[str], size: Size, *, publish: bool) -> list[str]:
    """Returns the labels of the targets that were missed."""
    silence_logs()
    allow_open_files()
    load = os.getloadavg()[0]
    # The next call covers the time since this one.
    psutil.cpu_times_percent()
    try:
        results = uvloop.run(measure(parts, size))
    except WrongReplyError as error:
        raise click.ClickException(str(error)) from error
    noise = report.Noise(
        load_before=load, stolen_percent=getattr(psutil.cpu_times_percent(), "steal", 0)
    )
    click.echo("\n\n".join(filter(None, report.sections(results, noise).values())))
    if publish:
        report.publish(results, noise)
    return [
        target.label for target, reading in readings(results) if target.is_missed(reading.value)
    ]


main()
