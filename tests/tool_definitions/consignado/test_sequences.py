"""Random calls and random faults, against a model of what each journey has established."""

import asyncio
import random

import pytest
from starlette.responses import Response

from tests.support.loans import BLOCKED_PHONE, CPF, OWN_PHONE, SHARED_PHONE, Journey

TOOLS = {
    "lookup_customer_by_phone": ["phone"],
    "resolve_identity_by_cpf": ["cpf"],
    "get_identity_context": [],
    "check_eligibility": ["customerRef"],
    "get_loan_offers": ["customerRef", "eligibilityId", "cpfToken", "requestedAmount"],
    "create_contract": ["customerRef", "offerId", "idempotencyKey", "acceptance"],
    "get_formalization_link": ["customerRef", "contractId"],
}


def draw(rng, name, journey, other):
    """Mostly the right value, else the other journey's or a wrong one."""
    choices = {
        "phone": [SHARED_PHONE] * 4 + [OWN_PHONE, BLOCKED_PHONE, "+551100000000"],
        "cpf": [CPF] * 12 + ["12345678909"],
        "requestedAmount": [5000, 2000, 800, 5],
        "offerId": ["offer-1", "offer-1", "offer-2", "offer-9"],
        "idempotencyKey": ["a", "b", "c", "d"],
        "acceptance": [{"channel": journey.channel}] * 3 + [{}],
    }.get(name) or [(journey if rng.random() < 0.85 else other).known.get(name) or "x"]
    return rng.choice(choices)


@pytest.mark.parametrize("seed", range(4))
async def test_no_contract_without_every_step_and_never_two(world, token, core, seed):
    rng = random.Random(seed)
    journeys = [
        Journey(world, token, channel) for channel in ("whatsapp", rng.choice(["app", "whatsapp"]))
    ]
    established, contracts, due = [{}, {}], [set(), set()], [None, None]
    for _ in range(110):
        index = rng.randrange(2)
        journey, facts = journeys[index], established[index]
        tool = due[index] if due[index] and rng.random() < 0.5 else rng.choice(list(TOOLS))
        arguments = {name: draw(rng, name, journey, journeys[1 - index]) for name in TOOLS[tool]}
        sent_before = len(core.keys("/contracts"))
        response = await journey.post(tool, arguments)
        assert response.status_code in (200, 403, 409, 429), response.text
        output = response.json().get("output", {})
        due[index] = (output or response.json()).get("next", {}).get("tool")
        journey.known |= output

        if len(core.keys("/contracts")) > sent_before:
            assert (facts["identity"], facts["eligible"]) == (True, arguments["customerRef"])
            assert arguments["offerId"] in facts["offers"]
            assert arguments["acceptance"]
            assert not contracts[index]
        if output.get("resolved") or output.get("needsCpf") is False:
            facts["identity"] = True
        if "eligible" in output:
            facts |= {"eligible": output["eligible"] and arguments["customerRef"], "offers": []}
        if "offers" in output:
            facts["offers"] = [offer["offerId"] for offer in output["offers"]]
        if "status" in output and not output.get("alreadyDone"):
            contracts[index].add(output["contractId"])

    assert max(map(len, contracts)) == 1
    assert (
        len(core.keys("/contracts")) == len(contracts[0] | contracts[1]) == sum(map(len, contracts))
    )


class Lender:
    """Fails at random, before or after it acts, and knows which contracts it has made."""

    def __init__(self, rng):
        self.rng = rng
        self.bodies = {}
        self.made = set()

    def answer(self, request, response):
        if not request.target.endswith("/contracts"):
            return response
        key = request.headers["idempotency-key"]
        assert self.bodies.setdefault(key, request.body) == request.body
        fault = self.rng.choice([None, None, "lost", "lost", "down", "busy", "refused"])
        if fault == "refused" and key not in self.made:
            return Response(status_code=422)
        if fault in ("down", "busy"):
            return Response(status_code=503 if fault == "down" else 429)
        self.made.add(key)
        return Response(status_code=502) if fault == "lost" else response


@pytest.mark.parametrize("seed", range(3))
async def test_faults_never_give_two_contracts_without_a_request_for_another(
    world, bank, core, seed
):
    rng = random.Random(seed)
    lender = Lender(rng)
    core.script.extend([lambda response: lender.answer(core.requests[-1], response)] * 1000)
    tokens = [await bank.integrator(scopes=["consignado"]) for _ in range(2)]
    journeys = []
    asked_for_another = set()
    shown = set()

    async def write(journey):
        another = journey.id in asked_for_another
        offer = rng.choice(["offer-1", "offer-1", "offer-2"])
        response = await journey.post(
            "create_contract", journey.contract(journey.id, offer, another=another)
        )
        assert response.status_code in (200, 409, 422, 503), response.text
        if response.is_success:
            shown.add(response.json()["output"]["contractId"])

    for round_ in range(16):
        if not journeys or rng.random() < 0.5:
            journey = Journey(world, rng.choice(tokens), rng.choice(["app", "whatsapp"]))
            journeys.append(await journey.up_to_offers())
            if round_ > 8 and rng.random() < 0.5:
                asked_for_another.add(journey.id)
        await asyncio.gather(*map(write, [journeys[-1], *rng.choices(journeys, k=2)]))
        assert len(shown) <= len(lender.made) <= 1 + len(asked_for_another)
    assert shown
