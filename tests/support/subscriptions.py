"""A company that has opted in to reports and alerts, and one of its people."""

from dataclasses import dataclass
from datetime import timedelta

from tests.support.waiting import eventually
from tests.support.warehouse import local_now

BRANCHES = [{"code": "SP01", "description": "São Paulo"}, {"code": "RJ02", "description": "Rio"}]
AT_EIGHT = {"times": ["08:00"]}
YESTERDAY = {"unit": "dia", "offset": -1}
BILLING = {"tool": "analyze_billing", "period": YESTERDAY}
CEMENT = {"tool": "find_product", "arguments": {"query": "cimento"}}
LOW_STOCK = {"field": "onHand", "op": "lt", "value": 200}


def passed(*minutes_ago):
    """A schedule whose times were that long ago. The next is hours away."""
    now = local_now()
    return {"times": [f"{now - timedelta(minutes=each):%H:%M}" for each in minutes_ago]}


async def opted_in(world, warehouse=None, **fields):
    source = {"wms": warehouse.source} if warehouse else {}
    defaults = {"packs": ["wms", "analises", "calculadora"], "subscriptions": {"enabled": True}}
    return await world.company(**defaults | source | fields)


async def subscriber(company, **fields):
    user_id = await company.person(**fields)
    return Subscriber(company, user_id, await company.token_of(user_id), company.phone(user_id))


@dataclass
class Subscriber:
    """Uses the tools as from Claude, and receives on the phone."""

    company: object
    user_id: str
    token: str
    chat: object

    async def call(self, name, /, **arguments):
        async with self.company.world.mcp(self.token) as client:
            return (await client.call_tool(name, arguments)).structured_content

    async def create(self, name, /, **arguments):
        offer = await self.call(name, **arguments)
        assert offer.get("outcome") == "needs_confirmation", offer
        made = await self.call(name, **arguments, confirmationId=offer["confirmationId"])
        return made["subscription"]

    async def report(self, **arguments):
        return await self.create("create_report", **BILLING | {"schedule": AT_EIGHT} | arguments)

    async def alert(self, **arguments):
        return await self.create("create_alert", **CEMENT | {"condition": LOW_STOCK} | arguments)

    async def change(self, subscription, action):
        return await self.call(
            "change_subscription", subscriptionId=subscription["id"], action=action
        )

    async def fall_due(self, subscription, *, since=timedelta(minutes=5)):
        """As if no worker had looked at it `since`."""
        await self.company.world.store.db.execute(
            """UPDATE subscriptions SET done_until = now() - %(since)s, wake_at = now(),
                   fence = fence + 1 WHERE id = %(id)s""",
            {"id": subscription["id"], "since": since},
        )

    async def row(self, subscription):
        [row] = await self.company.world.rows(
            "SELECT *, now() FROM subscriptions WHERE id = %(id)s", id=subscription["id"]
        )
        return row

    async def settled(self, subscription):
        """Its row, once a worker has dealt with it and no claim is open."""

        async def idle():
            row = await self.row(subscription)
            is_idle = row["wake_at"] is None or row["wake_at"] > row["now"] + timedelta(seconds=20)
            return row if is_idle else None

        return await eventually(idle)

    async def check(self, alert, times=1):
        """What an alert says in that many more checks."""
        await self.settled(alert)
        for _ in range(times):
            await self.fall_due(alert)
            await self.settled(alert)
        return await self.chat.remaining_replies()

    async def listed(self):
        return (await self.call("list_subscriptions"))["subscriptions"]
