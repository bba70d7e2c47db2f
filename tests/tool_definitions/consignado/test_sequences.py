"""Random calls over two journeys, against a model of what each has established."""

import random

import pytest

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
        if "status" in output:
            contracts[index].add(output["contractId"])

    assert max(map(len, contracts)) == 1
    assert (
        len(core.keys("/contracts")) == len(contracts[0] | contracts[1]) == sum(map(len, contracts))
    )
