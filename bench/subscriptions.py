"""5,000 reports that fall due together beside live questions, and 10,000 that are idle.

Run `python -m bench.subscriptions`. Server, ingress and one worker are processes.
"""

import asyncio
import itertools
import statistics
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import click
import httpx2
import psycopg
import uvloop

from bench.lab import SECRET, Lab, open_lab
from bench.load import cpu_seconds
from bench.messages import Bridge, handsets
from bench.outside import open_outside
from bench.sites import new_site, new_warehouse, phone_of, tenant, token_of
from channel_bridge.simulator.deliveries import Deliveries, webhook_body
from shared.process.logs import silence_logs
from shared.process.system import allow_open_files
from shared.sql.settings import SqlSettings

OWNERS = 50
"""In each tenant. One more person there asks the live questions."""
IDLE = 10_000
MOST_SECONDS = 300
MOST_MEDIAN_SECONDS = 1
MOST_IDLE_SHARE = 0.01
_BETWEEN_QUESTIONS_SECONDS = 0.2

# Each tenant's first report is made through the tool, and copied to its other owners.
_COPY = """
    INSERT INTO subscriptions (tenant_id, person_id, kind, request_key, content, wake_at)
    SELECT tenant_id, owner.person_id, kind, uuid_send(gen_random_uuid()), content, wake_at
    FROM (SELECT DISTINCT ON (tenant_id) * FROM subscriptions) AS first
    JOIN user_identities AS owner USING (tenant_id), generate_series(1, %(copies)s)
    WHERE channel = 'whatsapp' AND right(user_id, 4)::int BETWEEN %(first)s AND %(last)s
"""
_FALL_DUE = """
    UPDATE subscriptions SET done_until = now() - interval '1 hour', wake_at = now(),
        fence = fence + 1
"""
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE usename LIKE 'tenant%' GROUP BY usename"


@dataclass(frozen=True)
class Rig:
    lab: Lab
    bridge: Bridge
    http: httpx2.AsyncClient
    database: psycopg.Connection
    tenants: int

    async def subscribe(self, index: int) -> None:
        due = datetime.now(ZoneInfo("America/Sao_Paulo")) - timedelta(minutes=1)
        request = {
            "tool": "analyze_billing",
            "period": {"unit": "dia", "offset": -1},
            "schedule": {"times": [f"{due:%H:%M}"]},
        }
        offer = await self._create(index, request)
        await self._create(index, {**request, "confirmationId": offer["confirmationId"]})

    async def ask_until(self, done: asyncio.Future[object]) -> list[float]:
        """One tenant after another. The seconds from each webhook to its reply."""
        deliveries = Deliveries(self.http, f"{self.bridge.ingress.url}/meta/webhook")
        seconds = []
        for person in itertools.cycle(handsets(range(self.tenants), [OWNERS])):
            reply = self.bridge.outside.next_message_to(person.wa_id)
            change = person.change(messages=[person.compose("text", {"body": "pedido 1"})])
            began = time.perf_counter()
            (await deliveries.post(webhook_body([change]), SECRET)).raise_for_status()
            if "Cliente 1." not in str(await reply):
                raise click.ClickException("A live question got a wrong reply.")
            seconds.append(time.perf_counter() - began)
            await asyncio.wait([done], timeout=_BETWEEN_QUESTIONS_SECONDS)
            if done.done():
                break
        return seconds

    async def most_connections_until(self, done: asyncio.Future[object]) -> int:
        """A pool keeps an idle connection for minutes, so a look each second misses none."""
        most = 0
        while not done.done():
            await asyncio.wait([done], timeout=1)
            most = max([most, *(count for (count,) in self.lab.monitor.execute(_CONNECTIONS))])
        return most

    def cpu_seconds(self) -> float:
        return cpu_seconds([self.bridge.server.process, self.bridge.worker])

    async def idle_share(self, seconds: float) -> float:
        """Of one core, by server, worker and PostgreSQL together."""
        before = self.cpu_seconds() + self.lab.database_cpu_seconds()
        await asyncio.sleep(seconds)
        return (self.cpu_seconds() + self.lab.database_cpu_seconds() - before) / seconds

    async def _create(self, index: int, request: dict[str, object]) -> dict[str, object]:
        response = await self.http.post(
            f"{self.bridge.server.url}/call",
            json={"tool": "create_report", "input": request},
            headers={"Authorization": f"Bearer {token_of(index, 0)}"},
        )
        return response.raise_for_status().json()["output"]


async def burst(rig: Rig) -> list[str]:
    """Nobody's window is open, so each goes as a template. Returns the targets that were missed."""
    rig.database.execute(_COPY, {"copies": 1, "first": 1, "last": OWNERS - 1})
    rig.database.execute("ANALYZE")
    quiet = await rig.ask_until(asyncio.ensure_future(asyncio.sleep(5)))
    phones = itertools.starmap(phone_of, itertools.product(range(rig.tenants), range(OWNERS)))
    arrivals = asyncio.gather(*map(rig.bridge.outside.next_message_to, phones))
    cpu_before = rig.cpu_seconds()
    began = time.perf_counter()
    rig.database.execute(_FALL_DUE)
    done = asyncio.ensure_future(asyncio.wait_for(arrivals, 4 * MOST_SECONDS))
    busy, connections = await asyncio.gather(rig.ask_until(done), rig.most_connections_until(done))
    reports = await done
    seconds = time.perf_counter() - began
    kinds = Counter("R$ " in str(report) for report in reports)
    [(stored,)] = rig.database.execute("SELECT count(*) FROM outbox WHERE run_id IS NOT NULL")
    if kinds[False] or stored != len(reports):
        raise click.ClickException(f"{kinds[False]} had no figure, and {stored} were stored.")

    median = statistics.median(busy)
    pool = SqlSettings.model_fields["source_pool_size"].default
    cpu_ms = (rig.cpu_seconds() - cpu_before) * 1000 / len(reports)
    click.echo(
        f"{len(reports)} reports over {rig.tenants} tenants: {seconds:.0f} s, "
        f"{cpu_ms:.1f} ms of server and worker CPU each, the live questions' included\n"
        f"live questions: median {median:.2f} s, worst {max(busy):.2f} s; "
        f"before, median {statistics.median(quiet):.2f} s\n"
        f"most connections to one tenant's database: {connections}, of a pool of {pool}"
    )
    targets = {
        "reports": seconds <= MOST_SECONDS,
        "live questions": median < MOST_MEDIAN_SECONDS,
        "connections": 0 < connections <= pool,
    }
    return [name for name, is_met in targets.items() if not is_met]


async def idle(rig: Rig, seconds: float) -> list[str]:
    """Beside the same installation with one subscription a tenant."""
    few = await rig.idle_share(seconds)
    copies = IDLE // (rig.tenants * OWNERS)
    rig.database.execute("CREATE TEMPORARY TABLE kept AS SELECT id FROM subscriptions")
    rig.database.execute(_COPY, {"copies": copies, "first": 0, "last": OWNERS - 1})
    rig.database.execute("VACUUM ANALYZE subscriptions")
    many = await rig.idle_share(seconds)
    rig.database.execute("DELETE FROM subscriptions WHERE id NOT IN (TABLE kept)")
    click.echo(f"idle: {few:.2%} of a core, and {many:.2%} with {IDLE} more subscriptions")
    return [] if many - few < MOST_IDLE_SHARE else ["idle"]


async def measure(tenants: int, idle_seconds: float) -> list[str]:
    async with (
        open_lab() as lab,
        open_outside() as outside,
        httpx2.AsyncClient(timeout=60, trust_env=False) as http,
    ):
        warehouse = await new_warehouse(lab, "warehouse")
        records = [_tenant(lab, index, warehouse) for index in range(tenants)]
        site = await new_site(lab, "subscriptions", records, people=OWNERS + 1, tools=1)
        bridge = await Bridge.start(site, await site.serve("server"), outside)
        with psycopg.connect(site.database_url, autocommit=True) as database:
            rig = Rig(lab, bridge, http, database, tenants)
            for index in range(tenants):
                await rig.subscribe(index)
            while database.execute("SELECT FROM subscriptions WHERE fence < 2").rowcount:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            return await idle(rig, idle_seconds) + await burst(rig)


def _tenant(lab: Lab, index: int, warehouse_url: str) -> dict[str, object]:
    """With a database user of its own, by which its connections are counted."""
    user = f"tenant{index}"
    lab.monitor.execute(f"CREATE ROLE {user} LOGIN PASSWORD '{SECRET}' IN ROLE pg_read_all_data")
    return tenant(
        index,
        f"postgresql://{user}:{SECRET}@{warehouse_url.rpartition('@')[2]}",
        packs=["wms", "analises"],
        businessAccountId="1",
        subscriptions={"enabled": True},
    )


@click.command()
@click.option("--tenants", default=100, help="With fewer, it is a check and not a figure.")
@click.option("--idle-seconds", default=30.0)
def main(tenants: int, idle_seconds: float) -> None:
    silence_logs()
    allow_open_files()
    missed = uvloop.run(measure(tenants, idle_seconds))
    if missed:
        raise click.ClickException(f"Missed: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
