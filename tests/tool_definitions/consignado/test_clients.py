"""The journey for a person's own MCP client."""

import mcp_types
import pytest

from tests.support.loans import CPF, Journey


@pytest.fixture
async def token(bank):
    return await bank.person_token(scopes=["consignado"])


async def follow(client, **answers):
    """Do what each `next` says, up to the contract. Returns the arguments for that."""
    result = (await client.call_tool("resolve_identity_by_cpf", {"cpf": CPF})).structured_content
    while (step := result["next"])["tool"] != "create_contract":
        answer = {step["argument"]: answers[step["argument"]]} if step["argument"] else {}
        result = (
            await client.call_tool(step["tool"], step["arguments"] | answer)
        ).structured_content
    return step["arguments"] | {step["argument"]: step["choices"][0]["value"]}


async def test_first_step_mints_the_id_and_a_skipped_one_is_an_outcome(world, token):
    early = await world.call(token, "create_contract", customerRef="c", offerId="offer-1")
    assert (early["outcome"], early["next"]["tool"]) == ("step_required", "resolve_identity_by_cpf")
    first, second = [await world.call(token, "resolve_identity_by_cpf", cpf=CPF) for _ in range(2)]
    assert first["correlationId"] != second["correlationId"]


async def test_person_cannot_state_a_channel(world, token):
    refused = await world.call(token, "resolve_identity_by_cpf", cpf=CPF, channel="agencia")
    assert refused["code"] == "CHANNEL_CHANGED"


@pytest.mark.parametrize("mode", ["2026-07-28", "legacy"])
async def test_client_that_cannot_ask_repeats_the_call_with_the_id(world, bank, token, core, mode):
    async with world.mcp(token, mode=mode) as client:

        async def create(**others):
            return (
                await client.call_tool("create_contract", arguments | others)
            ).structured_content

        arguments = await follow(client, requestedAmount=5000)
        # Only an integrator's word counts. As text, since some clients send objects so.
        terms = await create(acceptance='{"channel": "web"}')
        assert (terms["outcome"], "R$ 5.000,00" in terms["terms"]) == ("needs_confirmation", True)
        confirmed = {"confirmationId": terms["confirmationId"]}
        assert (await create(offerId="offer-2", **confirmed))["outcome"] == "needs_confirmation"
        assert (await create(confirmationId="cnf_made_up"))["outcome"] == "needs_confirmation"
        assert core.keys("/contracts") == []
        assert (await create(**confirmed))["status"] == "PENDING_VIDEO"
    sql = "SELECT consent FROM audit_log WHERE tenant_id = %(id)s AND consent IS NOT NULL"
    assert await world.rows(sql, id=bank.id) == [{"consent": "repeated_call"}]


async def test_confirmation_is_bound_to_its_terms_and_its_caller(world, bank, token):
    journey = await Journey(world, token, channel=None).up_to_offers()
    old = {
        "confirmationId": (await journey.call("create_contract", **journey.contract()))[
            "confirmationId"
        ]
    }
    other = Journey(world, await bank.person_token(scopes=["consignado"]), None, journey.id)
    await other.up_to_offers()
    assert (await other.call("create_contract", **other.contract(**old)))[
        "outcome"
    ] == "needs_confirmation"
    await journey.offers(9000)
    again = await journey.call("create_contract", **journey.contract(**old))
    assert (again["outcome"], "R$ 9.000,00" in again["terms"]) == ("needs_confirmation", True)


async def test_client_that_can_ask_is_made_to_and_its_model_cannot_answer(world, token, core):
    shown, answers = (
        [],
        [("cancel", None), ("accept", {"aceito": False}), ("accept", {"aceito": True})],
    )

    async def ask(_, params):
        shown.append(params.message)
        action, content = answers.pop(0)
        return mcp_types.ElicitResult(action=action, content=content)

    async with world.mcp(token, mode="2026-07-28", elicitation_callback=ask) as client:
        arguments = await follow(client, requestedAmount=5000)
        by_other_client = await world.call(token, "create_contract", **arguments)
        arguments["confirmationId"] = by_other_client["confirmationId"]
        for _ in range(2):
            declined = (await client.call_tool("create_contract", arguments)).structured_content
            assert (declined["outcome"], "confirmationId" in declined) == (
                "needs_confirmation",
                False,
            )
        assert core.keys("/contracts") == []
        made = (await client.call_tool("create_contract", arguments)).structured_content
    assert (made["status"], shown) == ("PENDING_VIDEO", [by_other_client["terms"]] * 3)
