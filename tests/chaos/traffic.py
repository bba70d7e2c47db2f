"""People asking for their orders, one numbered order to a message.

Every tenant has the same phones and the same order numbers. Only the customer's name differs, so
a reply that crosses tenants cannot pass for a right one.
"""

import asyncio
import time
from dataclasses import dataclass, field

from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.handsets import Handset
from tests.chaos.rig import TENANTS
from tests.support.warehouse import order

_REDELIVERED_SHARE = 0.1
_FEW_PEOPLE = 5
_FEW_MESSAGES = 4


@dataclass(frozen=True)
class Load:
    messages: int
    conversations: int
    seconds: float
    group: int = 0
    """Each has phones of its own."""

    def few(self, group):
        """Other people, who ask for some of the same orders."""
        people = min(len(self.people), _FEW_PEOPLE)
        each = min(len(self.numbers_of(0)), _FEW_MESSAGES)
        return Load(people * each * TENANTS, people * TENANTS, self.seconds, group)

    @property
    def people(self):
        return range(max(self.conversations // TENANTS, 1))

    def numbers_of(self, person):
        each = self.messages // (len(self.people) * TENANTS)
        return range(1_000_000 + person * each, 1_000_000 + (person + 1) * each)

    def orders_of(self, tenant_id):
        return [order(n, customer=tenant_id) for p in self.people for n in self.numbers_of(p)]


@dataclass
class Conversation:
    tenant_id: str
    app_secret: str
    handset: Handset
    numbers: range
    accepted_at: list[float] = field(default_factory=list)

    @property
    def replies(self):
        return [bubble for bubble in self.handset.bubbles if bubble.from_business]


async def enrol(rig, load):
    conversations = []
    people = []
    for company in rig.companies:
        for person in load.people:
            phone = f"551198{load.group}{person:06}"
            people.append({"tenantId": company.id, "channel": "whatsapp", "userId": phone})
            conversation = Conversation(
                tenant_id=company.id,
                app_secret=company.tenant["appSecret"],
                handset=company.phone(phone).handset,
                numbers=load.numbers_of(person),
            )
            conversations.append(conversation)
    rights = {"name": "Ana Teste", "scopes": ["orders_flow"], "branchIds": ["SP01"]}
    await rig.world.apply({"userAccess": [person | rights for person in people]})
    await rig.world.outlast_caches()
    return conversations


def talk(rig, conversation, load, chance):
    """The moments are drawn now, so that a seed gives the same ones however the run goes."""
    moments = sorted(chance.uniform(0, load.seconds) for _ in conversation.numbers)
    repeats = [
        chance.uniform(0, 1) if chance.random() < _REDELIVERED_SHARE else None for _ in moments
    ]
    return _talk(rig.world.meta.deliveries, conversation, moments, repeats)


async def _talk(deliveries, conversation, moments, repeats):
    began = time.monotonic()
    handset = conversation.handset

    async def redeliver(body, delay):
        await asyncio.sleep(delay)
        await deliveries.deliver(body, conversation.app_secret)

    async with asyncio.TaskGroup() as group:
        for number, moment, delay in zip(conversation.numbers, moments, repeats, strict=True):
            await asyncio.sleep(began + moment - time.monotonic())
            message = handset.compose("text", {"body": f"pedido {number}"})
            body = webhook_body([handset.change(messages=[message])])
            if delay:
                # Cubed, so that many race with the original.
                group.create_task(redeliver(body, delay**3))
            await deliveries.deliver(body, conversation.app_secret)
            conversation.accepted_at.append(time.time())
