"""WhatsApp traffic: a signed webhook alone, and a whole turn up to the reply's arrival at Meta."""

import hmac
import itertools
import random
from collections.abc import Iterable
from dataclasses import dataclass

import psutil

from bench.lab import SECRET, Server
from bench.load import Ask, Case, Link, WrongReplyError
from bench.outside import Outside
from bench.sites import ORDERS, Site, number_of, phone_of
from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.handsets import Handset, Node


def handsets(tenants: Iterable[int], people: Iterable[int]) -> list[Handset]:
    found = []
    for tenant, person in itertools.product(tenants, people):
        phone = phone_of(tenant, person)
        found.append(Handset(number_of(tenant), "Pessoa", phone, f"BR.{phone}"))
    return found


async def post_webhook(link: Link, handset: Handset, **lists: list[Node]) -> None:
    body = webhook_body([handset.change(**lists)])
    signature = f"sha256={hmac.new(SECRET.encode(), body, 'sha256').hexdigest()}"
    reply = await link.post("/meta/webhook", {"X-Hub-Signature-256": signature}, body)
    if reply.status != 200:
        raise WrongReplyError(f"The webhook answered {reply.status} {reply.body[:500]!r}")


def webhook_case(name: str, server: Server, senders: list[Handset], **options: int) -> Case:
    in_turn = itertools.cycle(senders)

    async def ask(link: Link) -> None:
        handset = next(in_turn)
        await post_webhook(link, handset, messages=[handset.compose("text", {"body": "estoque"})])

    return Case(name, server.port, [server.process], ask, **options)


@dataclass(frozen=True)
class Bridge:
    """A site's three runtimes, each a process."""

    outside: Outside
    server: Server
    ingress: Server
    worker: psutil.Process

    @classmethod
    async def start(cls, site: Site, server: Server, outside: Outside) -> "Bridge":
        site = site.with_settings(META_GRAPH_BASE_URL=outside.url, LLM_BASE_URL=f"{outside.url}/v1")
        worker = site.start_worker(server)
        ingress = await site.serve("ingress")
        return cls(outside=outside, server=server, ingress=ingress, worker=worker)

    def case(self, name: str, ask: Ask, **options: float) -> Case:
        processes = [self.server.process, self.ingress.process, self.worker]
        return Case(name, self.ingress.port, processes, ask, **options)

    def asking(
        self, senders: list[Handset], *, statuses: tuple[str, ...] = (), expect: str = "*Pedido*"
    ) -> Ask:
        """Each sender in turn asks about a random order, and waits to hear whose it is."""
        in_turn = itertools.cycle(senders)

        async def ask(link: Link) -> None:
            handset = next(in_turn)
            number = random.randint(1, ORDERS)
            reply = self.outside.next_message_to(handset.wa_id)
            message = handset.compose("text", {"body": f"pedido {number}"})
            await post_webhook(link, handset, messages=[message])
            sent = await reply
            if not all(part in str(sent) for part in (expect, f"Cliente {number}.")):
                raise WrongReplyError(f"Order {number} came back as {sent}")
            reference = {"biz_opaque_callback_data": sent["biz_opaque_callback_data"]}
            for status in statuses:
                report = handset.status(sent["id"], status, **reference)
                await post_webhook(link, handset, statuses=[report])

        return ask
