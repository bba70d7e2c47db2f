"""What goes wrong, and when."""

import asyncio
import os
from contextlib import suppress
from signal import SIGCONT, SIGKILL, SIGSTOP, SIGTERM

from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from tests.chaos.rig import SERVERS, WORKERS

FAULTS = {
    "kill a worker": (WORKERS, SIGKILL),
    "freeze a worker": (WORKERS, SIGSTOP),
    "stop a worker": (WORKERS, SIGTERM),
    "kill a server": (SERVERS, SIGKILL),
    "kill the edge agent": (["edge"], SIGKILL),
    # It keeps nothing on disk, so it comes back empty.
    "kill Valkey": (["valkey"], SIGKILL),
    "kill PostgreSQL": (["postgres"], SIGKILL),
}
_MISHAPS = (
    Mishap(refuse=MetaError(130429)),
    Mishap(refuse=MetaError(131016, http_status=500)),
    Mishap(lose_response=True),
)
_SENDS_PER_MISHAP = 30


def plan_faults(kinds, rounds, chance):
    """Every kind once in each round, as `(kind, process)`."""
    order = [kind for _ in range(rounds) for kind in chance.sample(kinds, len(kinds))]
    return [(kind, chance.choice(FAULTS[kind][0])) for kind in order]


async def inflict(rig, plan, seconds, say):
    gap = seconds / (len(plan) + 1)
    async with asyncio.TaskGroup() as group:
        for count, (kind, name) in enumerate(plan, 1):
            await asyncio.sleep(gap)
            say(f"{count * gap:5.0f} s  {kind}")
            _, number = FAULTS[kind]
            rig.signal(name, number)
            if number == SIGSTOP:
                leases = 1.5 * rig.world.settings.lease_ms / 1000
                group.create_task(_thaw(rig.supervisor.pids[name], after=leases))


async def _thaw(pid, *, after):
    try:
        await asyncio.sleep(after)
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, SIGCONT)


def plan_mishaps(rig, sends, chance):
    """Meta throttles some sends, fails some, and takes some without answering."""
    for company in rig.companies:
        rig.world.meta.mishaps[company.number].extend(
            Mishap() if chance.randrange(_SENDS_PER_MISHAP) else chance.choice(_MISHAPS)
            for _ in range(sends)
        )
