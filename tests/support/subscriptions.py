"""A company that has opted in to reports and alerts, and one of its people."""

from dataclasses import dataclass

BRANCHES = [{"code": "SP01", "description": "São Paulo"}, {"code": "RJ02", "description": "Rio"}]
AT_EIGHT = {"times": ["08:00"]}
YESTERDAY = {"unit": "dia", "offset": -1}
BILLING = {"tool": "analyze_billing", "period": YESTERDAY}
CEMENT = {"tool": "find_product", "arguments": {"query": "cimento"}}
LOW_STOCK = {"field": "onHand", "op": "lt", "value": 200}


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

    async def listed(self):
        return (await self.call("list_subscriptions"))["subscriptions"]
