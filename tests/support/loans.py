"""A lender, and a program that takes its customers through a loan."""

import uuid
from dataclasses import dataclass, field

SHARED_PHONE = "+5511999999999"
OWN_PHONE = "+5511988887777"
BLOCKED_PHONE = "+5511977776666"
CPF = "11144477735"
CUSTOMER = "cust_tok_302557"
"""Of one of the two who share a phone."""


async def lender(world, source=None, **fields):
    sources = {"consignado": source or {"type": "mock"}}
    return await world.company(
        packs=["wms", "consignado"], sources=sources, guests={"scopes": ["consignado"]}, **fields
    )


@dataclass
class Journey:
    """Over `POST /call`. It sends on each id that it was given."""

    world: object
    token: str
    channel: str | None = "whatsapp"
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    known: dict = field(default_factory=dict)

    async def post(self, tool, arguments, **context):
        context = {"correlationId": self.id, "channel": self.channel, **context}
        return await self.world.http.post(
            f"{self.world.url}/call",
            json={"tool": tool, "input": arguments, "context": context},
            headers={"Authorization": f"Bearer {self.token}"},
        )

    async def call(self, tool, **arguments):
        response = await self.post(tool, arguments)
        assert response.status_code == 200, response.text
        output = response.json()["output"]
        self.known |= output
        return output

    async def refusal(self, tool, arguments, **context):
        response = await self.post(tool, arguments, **context)
        body = response.json()
        return response.status_code, body.get("code"), body.get("next", {}).get("tool")

    def ids(self, *names):
        return {name: self.known[name] for name in ("customerRef", *names)}

    async def identify(self):
        if self.channel == "whatsapp":
            await self.call("lookup_customer_by_phone", phone=SHARED_PHONE)
        await self.call("resolve_identity_by_cpf", cpf=CPF)
        await self.call("get_identity_context")
        return self

    async def offers(self, amount=5000):
        return await self.call(
            "get_loan_offers", **self.ids("eligibilityId", "cpfToken"), requestedAmount=amount
        )

    async def up_to_offers(self):
        await self.identify()
        await self.call("check_eligibility", **self.ids())
        await self.offers()
        return self

    async def link(self):
        output = await self.call("get_formalization_link", **self.ids("contractId"))
        return output["formalizationUrl"]

    async def follow(self):
        """Makes the call that the last result named as due."""
        step = self.known["next"]
        return await self.call(step["tool"], **step["arguments"])

    def contract(self, key="k1", offer="offer-1", **others):
        consent = {"acceptance": {"channel": self.channel or "web"}}
        return {**self.ids(), "offerId": offer, "idempotencyKey": key, **consent, **others}
