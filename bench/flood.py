"""Times one tenant's webhooks and replies while another's 3.9 MB webhook is taken in.

Run `python -m bench.flood`. Server, ingress and worker are processes, on a new database.
"""

import asyncio
import itertools
import statistics
import time
from collections.abc import Callable

import click
import httpx2
import psycopg
import uvloop

from bench.lab import SECRET, open_lab
from bench.messages import Bridge, handsets
from bench.outside import open_outside
from bench.sites import new_site, new_warehouse, number_of, tenant
from channel_bridge.simulator.deliveries import Deliveries, webhook_body
from channel_bridge.simulator.handsets import Handset, Node, new_message_id
from shared.process.logs import silence_logs

BYTES = 3_900_000
TENANTS = 40
PEOPLE = 200
STORED_REPLIES = 20_000

_REPLIES = """
    INSERT INTO outbox (tenant_id, conversation_id, trace_id, content, state, provider_key)
    SELECT 't1', (SELECT id FROM conversations LIMIT 1), '', '', 'sent',
           uuid_send(gen_random_uuid())
    FROM generate_series(1, %s)
"""


def stranger(tenant_index: int, number: int) -> Handset:
    return Handset(number_of(tenant_index), "Pessoa", f"55219{number:08}", None)


def message(sender: Handset) -> Node:
    return sender.compose("text", {"body": "oi"})


def as_many_as_fit(make: Callable[[int], Node]) -> list[Node]:
    size = len(webhook_body([make(0), make(0)])) - len(webhook_body([make(0)]))
    return [make(number) for number in range(BYTES // size)]


def statuses() -> list[Node]:
    to = stranger(1, 0)
    return [to.change(statuses=as_many_as_fit(lambda _: to.status(new_message_id(), "read")))]


def many_senders() -> list[Node]:
    return [stranger(1, 0).change(messages=as_many_as_fit(lambda n: message(stranger(1, n))))]


def one_sender() -> list[Node]:
    sender = stranger(2, 0)
    return [sender.change(messages=as_many_as_fit(lambda _: message(sender)))]


def many_numbers() -> list[Node]:
    def change(number: int) -> Node:
        sender = stranger(3 + number % (TENANTS - 3), number)
        return sender.change(messages=[message(sender)])

    return as_many_as_fit(change)


def empty_parts() -> list[Node]:
    return as_many_as_fit(lambda _: {})


CASES = {
    "wrongly signed": (empty_parts, "wrong"),
    "statuses": (statuses, SECRET),
    "many senders": (many_senders, SECRET),
    "one sender": (one_sender, SECRET),
    "many numbers": (many_numbers, SECRET),
}


class Neighbour:
    """The people of tenant 0, who ask one after another."""

    def __init__(self, bridge: Bridge, deliveries: Deliveries) -> None:
        self._outside = bridge.outside
        self._deliveries = deliveries
        self._people = itertools.cycle(handsets([0], range(PEOPLE)))

    async def ask(self) -> tuple[float, float]:
        """The seconds until the webhook's 200, and until the reply."""
        person = next(self._people)
        reply = self._outside.next_message_to(person.wa_id)
        change = person.change(messages=[person.compose("text", {"body": "pedido 1"})])
        began = time.perf_counter()
        (await self._deliveries.post(webhook_body([change]), SECRET)).raise_for_status()
        accepted = time.perf_counter() - began
        await reply
        return accepted, time.perf_counter() - began

    async def report_until(self, done: asyncio.Future[object]) -> str:
        times = [await self.ask()]
        while not done.done():
            times.append(await self.ask())
        accepted, answered = zip(*times, strict=True)
        return (
            f"neighbour's worst 200 {max(accepted):5.2f} s, "
            f"median reply {statistics.median(answered):5.2f} s, worst {max(answered):5.2f} s"
        )


async def flood(deliveries: Deliveries, body: bytes, secret: str) -> str:
    began = time.perf_counter()
    response = await deliveries.post(body, secret)
    return f"{response.status_code} after {time.perf_counter() - began:6.2f} s"


async def measure(names: tuple[str, ...]) -> None:
    async with (
        open_lab() as lab,
        open_outside() as outside,
        httpx2.AsyncClient(timeout=600, trust_env=False) as http,
    ):
        warehouse = await new_warehouse(lab, "warehouse", orders=100)
        tenants = [tenant(index, warehouse) for index in range(TENANTS)]
        site = await new_site(lab, "floods", tenants, people=PEOPLE, tools=1)
        bridge = await Bridge.start(site, await site.serve("server"), outside)
        deliveries = Deliveries(http, f"{bridge.ingress.url}/meta/webhook")
        neighbour = Neighbour(bridge, deliveries)
        for _ in range(10):
            await neighbour.ask()
        quiet = asyncio.create_task(asyncio.sleep(3))
        click.echo(f"{'no flood':35}{await neighbour.report_until(quiet)}")
        with psycopg.connect(site.database_url, autocommit=True) as database:
            # Plans made for tables that are still small are the worst case.
            database.execute("ANALYZE")
            database.execute(_REPLIES, [STORED_REPLIES])
            for name in names:
                changes, secret = CASES[name]
                posting = asyncio.create_task(flood(deliveries, webhook_body(changes()), secret))
                report = await neighbour.report_until(posting)
                click.echo(f"{name:15}{await posting}  {report}")
                # The next case starts with no backlog.
                database.execute("UPDATE inbox SET state = 'done' WHERE state = 'open'")


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
def main(cases: tuple[str, ...]) -> None:
    silence_logs()
    uvloop.run(measure(cases or tuple(CASES)))


if __name__ == "__main__":
    main()
