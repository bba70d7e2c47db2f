"""One run: prepare the parts side by side, interleave their cases, then run their last steps."""

import asyncio
import time
from collections.abc import Collection

import click

from bench.calls import MODERN, call_case
from bench.lab import SECRET, Lab, open_lab
from bench.load import interleave, resident_mb
from bench.outside import Outside, open_outside
from bench.parts import EDGE, MODEL, PARTS, RULES, SENDERS, Run
from bench.results import Results, Size
from bench.sites import new_site, new_warehouse, tenant, token_of
from bench.startup import time_commands

STARTUP = "startup"


async def measure(parts: Collection[str], size: Size) -> Results:
    """Start-up comes first, while nothing else of ours runs."""
    waits = {}
    if STARTUP in parts:
        waits = await asyncio.to_thread(time_commands, repeats=size.starts)
    results = Results()
    if any(part in PARTS for part in parts):
        results = await _measure_servers(parts, size)
    results.figures |= waits
    return results


async def _measure_servers(parts: Collection[str], size: Size) -> Results:
    _say("prepare")
    # The customers' databases have a server of their own, whose CPU is not Guarita's.
    async with open_outside() as outside, open_lab() as lab, open_lab() as customers:
        run = await _begin(size, lab, customers, outside)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(add(run)) for name, add in PARTS.items() if name in parts]
        # The loading would otherwise reach the disk during the measurements.
        for stores in (lab, customers):
            stores.monitor.execute("CHECKPOINT")
        cases = sorted(run.results.cases.values(), key=lambda case: case.name)
        _say(f"interleave {len(cases)} cases")
        await interleave(
            cases, lab.database_cpu_seconds, rounds=size.rounds, seconds=size.slice_seconds
        )
        run.results.figures["server MB"] = resident_mb(run.server.process)
        for task in tasks:
            last_step = task.result()
            if last_step:
                _say(last_step.func.__name__.replace("_", " ").strip())
                await last_step()
    return run.results


async def _begin(size: Size, lab: Lab, customers: Lab, outside: Outside) -> Run:
    url = await new_warehouse(customers, "warehouse")
    model = {"orchestration": {"mode": "llm-mcp"}, "llm": {"model": "bench"}}
    edge = {"wms": {"type": "edge-agent"}, "edgeAgent": {"token": SECRET}}
    tenants = [tenant(RULES, url), tenant(MODEL, url, **model), tenant(EDGE, url, **edge)]
    site = await new_site(lab, "small", tenants, people=SENDERS.stop)
    run = Run(
        size=size,
        lab=lab,
        customers=customers,
        outside=outside,
        warehouse_url=url,
        site=site,
        server=await site.serve("server"),
    )
    run.results.add(
        await call_case(f"Guarita, {MODERN}", run.server, token=token_of(RULES, 1)),
        await call_case("Guarita, alone", run.server, token=token_of(RULES, 1), connections=1),
    )
    return run


def _say(step: str) -> None:
    click.echo(f"{time.strftime('%X')} {step}", err=True)
