"""A chaos run, and a soak."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from redis.asyncio import Redis

from shared.errors import DatabaseUnavailableError
from tests.chaos.faults import FAULTS, inflict, plan_faults, plan_mishaps
from tests.chaos.rig import SERVERS, WORKERS, open_rig
from tests.chaos.sales import ask, enrol_viewers, set_off_alerts
from tests.chaos.slow_faults import SLOW_FAULTS, none_of, some_of
from tests.chaos.traffic import enrol, talk
from tests.chaos.verdict import Judge

_MAX_SILENCE_SECONDS = 90
_ALERTS = {"alert_check_interval_ms": 3000}


async def chaos(
    folder, load, sales, *, seed, rounds, kinds=tuple(FAULTS), sizes=None, say=print, **settings
):
    """Returns the verdict on the kills and, given `sizes`, the checks of each slow fault."""
    chance = Random(seed)
    async with open_rig(folder, load.orders_of, sales, **_ALERTS | settings) as rig:
        plan_mishaps(rig, load.messages, chance)
        plan = plan_faults(kinds, rounds, chance)
        verdict = await _converse(rig, load, sales, chance, inflict(rig, plan, load.seconds, say))
        checks = await _slow_faults(rig, load, chance, sizes, say) if sizes else {}
        return verdict, checks


async def _slow_faults(rig, load, chance, sizes, say):
    # So that what is found is each fault's own doing.
    rig.world.meta.mishaps.clear()
    checks = {}
    for group, (name, fault) in enumerate(SLOW_FAULTS.items(), 1):
        say(f"         {name}")
        checks[name] = await _slow_fault(rig, load.few(group), chance, partial(fault, rig, sizes))
    return checks


async def _slow_fault(rig, load, chance, fault):
    conversations = await enrol(rig, load)
    async with asyncio.TaskGroup() as talking:

        def start_talking(seconds):
            for conversation in conversations:
                talking.create_task(talk(rig, conversation, replace(load, seconds=seconds), chance))

        checks = await fault(start_talking)
    verdict = await _judge(rig, conversations)
    return [
        *checks,
        some_of("messages accepted", verdict.accepted),
        none_of("lost", verdict.lost),
        none_of("reordered, duplicated or leaked", sum(verdict.faults) - verdict.lost),
    ]


async def soak(folder, load, sales, *, seed, samples=20, say=print):
    """Returns the verdict, and each gauge's readings."""
    chance = Random(seed)
    readings = {}

    async def watch():
        for _ in range(samples):
            await asyncio.sleep(load.seconds / samples)
            gauges = await _gauges(rig)
            say("  ".join(f"{name} {value}" for name, value in gauges.items()))
            for name, value in gauges.items():
                readings.setdefault(name, []).append(value)

    async with open_rig(folder, load.orders_of, sales, **_ALERTS) as rig:
        plan_mishaps(rig, load.messages, chance)
        return await _converse(rig, load, sales, chance, watch()), readings


async def _converse(rig, load, sales, chance, meanwhile):
    conversations = await enrol(rig, load)
    viewers = await enrol_viewers(rig, sales, load.seconds, chance)
    await asyncio.gather(
        meanwhile,
        set_off_alerts(rig, after_seconds=load.seconds / 2),
        *(talk(rig, conversation, load, chance) for conversation in conversations),
        *(ask(rig, viewer, load.seconds, chance) for viewer in viewers),
    )
    return await _judge(rig, conversations, viewers)


async def _judge(rig, conversations, viewers=()):
    await _drain(rig.world, [*conversations, *viewers])
    waited = await rig.world.rows(
        "SELECT reference FROM outbox WHERE unconfirmed > 0 AND attempts > 1"
    )
    return Judge(
        rig.world.meta.deliveries.confirmed_at,
        {str(row["reference"]) for row in waited},
        rig.world.settings.send_status_wait_ms / 1000,
    ).judge(conversations, viewers)


async def _drain(world, conversations):
    """For as long as replies keep coming: a slow machine's backlog is late, and not lost."""
    began = time.time()
    while not await _is_idle(world):
        latest = max(began, *(c.handset.bubbles[-1].at for c in conversations))
        if time.time() - latest > _MAX_SILENCE_SECONDS:
            return
        await asyncio.sleep(0.1)


async def _is_idle(world):
    with suppress(DatabaseUnavailableError):
        return not await world.rows(
            """SELECT id FROM inbox WHERE state = 'open'
               UNION ALL SELECT id FROM outbox WHERE state IN ('pending', 'sending')
               UNION ALL SELECT 0 FROM subscriptions WHERE last_sent_at IS NULL LIMIT 1"""
        )
    return False


async def _gauges(rig):
    gauges = {}
    for name in (*SERVERS, *WORKERS, "edge"):
        process = Path("/proc", str(rig.supervisor.pids[name]))
        kibibytes = (process / "status").read_text().partition("VmRSS:")[2].split()[0]
        gauges[f"{name} MiB"] = round(int(kibibytes) / 1024, 1)
        gauges[f"{name} files"] = len(list((process / "fd").iterdir()))
    sql = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'"
    gauges["PostgreSQL connections"] = len(await rig.world.rows(sql))
    async with Redis.from_url(rig.world.settings.require("redis_url")) as redis:
        gauges["Valkey connections"] = (await redis.info("clients"))["connected_clients"]
        gauges["Valkey keys"] = await redis.dbsize()
    return gauges
