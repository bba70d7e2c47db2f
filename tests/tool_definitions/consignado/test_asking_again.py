"""A customer who goes through the journey again gets no second contract unless they ask for it."""

import json

import pytest
import yaml
from starlette.responses import Response

from channel_bridge.language import phrases
from mcp_server.call_state.records import StoredRecords
from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from shared.definitions.library import built_in_folder
from tests.support.loans import CPF, CUSTOMER, OWN_PHONE, SHARED_PHONE, Journey, lender
from tests.support.model_server import call, calls
from tests.support.world import in_own_task, open_world

CONTRACT = "create_contract"
HAS_ONE = "Você já tem uma proposta de R$ 1.000,00, em 24x"
HOW_MUCH = "De quanto você precisa?"


def lose_the_answer(_):
    return Response(status_code=502)


def contracts(core):
    sent = [request for request in core.requests if request.target.endswith("/contracts")]
    return [(request.headers["idempotency-key"], request.body) for request in sent]


async def pass_days(world, bank, days):
    for sql in (
        """UPDATE call_state SET expires_at = expires_at - make_interval(days => %(days)s)
           WHERE tenant_id = %(id)s""",
        "UPDATE conversations SET memory = NULL WHERE tenant_id = %(id)s",
    ):
        await world.store.db.execute(sql, {"id": bank.id, "days": days})


async def borrow(chat, core, fault=None, offer="1"):
    """From the question of the amount. Returns the reply's last line, which is the link."""
    await chat.ask("mil reais")
    await chat.ask(offer)
    if fault:
        core.script.append(fault)
    return (await chat.tap("Confirmar")).splitlines()[-1]


@pytest.fixture
async def guest(bank):
    chat = bank.phone(OWN_PHONE[1:])
    await chat.ask("quero um empréstimo")
    return chat


@pytest.mark.parametrize("again", ["quero um empréstimo", "cadê o link", "quero outro empréstimo"])
async def test_lost_contract_is_settled_as_it_was_sent_and_shown(world, bank, guest, core, again):
    await borrow(guest, core, lose_the_answer)
    await pass_days(world, bank, 30)
    reply = await guest.ask(again)
    assert (reply.startswith(HAS_ONE), "https://video" in reply) == (True, True)
    first, second = contracts(core)
    assert first == second


async def test_nothing_new_is_offered_while_the_lender_cannot_settle(guest, core):
    await borrow(guest, core, lose_the_answer)
    core.script.extend([lambda response: response] * 2 + [Response(status_code=429)])
    assert "não está respondendo" in await guest.ask("quero um empréstimo")
    assert HAS_ONE in await guest.tap("Tentar de novo")
    assert len(set(core.keys("/contracts"))) == 1


async def test_lost_contract_that_the_lender_then_refuses_blocks_nothing(guest, core):
    await borrow(guest, core, Response(status_code=503))
    core.script.extend([lambda response: response] * 2 + [Response(status_code=422)])
    assert HOW_MUCH in await guest.ask("quero um empréstimo")
    assert (await borrow(guest, core, offer="2")).startswith("https://")
    assert contracts(core)[-1][1]["offer"]["installments"] == 36


@pytest.mark.parametrize("status", [422, 429])
async def test_contract_that_the_lender_did_not_take_blocks_nothing(guest, core, status):
    await borrow(guest, core, Response(status_code=status))
    assert HOW_MUCH in await guest.ask("quero um empréstimo")
    assert len(contracts(core)) == 1


async def test_whatever_is_no_plain_request_for_another_gives_the_link(guest, core):
    link = await borrow(guest, core)
    for text in [
        "manda o link de novo",
        "Cadê o link?",
        "minha filha apagou o link",
        "manda outro link do empréstimo",
        "quero o empréstimo de novo",
        "não quero outro empréstimo",
        "como está o outro empréstimo",
        "já tenho outro empréstimo",
        "isso vai gerar outro empréstimo?",
    ]:
        assert (await guest.ask(text)).endswith(link), text
    assert len(contracts(core)) == 1


@pytest.mark.parametrize(
    "text", ["quero outro empréstimo", "Preciso fazer mais um empréstimo, para a reforma"]
)
async def test_plain_request_makes_one_more(guest, core, text):
    first = await borrow(guest, core)
    assert HOW_MUCH in await guest.ask(text)
    second = await borrow(guest, core)
    assert (second.startswith("https://"), second != first) == (True, True)
    assert (await guest.ask("empréstimo")).endswith(second)


async def test_link_is_not_found_for_one_who_has_none_and_asking_loses_no_place(guest):
    assert HOW_MUCH in await guest.ask("e o link?")
    await guest.ask("cancelar")
    assert (await guest.ask("cadê o link")).startswith(phrases.NOTHING_EARLIER)


async def test_contract_is_told_only_to_its_customer_and_for_its_lifetime(world, bank, token):
    journey = await Journey(world, token, "app").up_to_offers()
    await journey.call(CONTRACT, **journey.contract())
    await pass_days(world, bank, 179)

    unproved = Journey(world, token, "app", known={"customerRef": CUSTOMER})
    assert "alreadyDone" not in await unproved.call("check_eligibility", **unproved.ids())
    assert (await unproved.refusal(CONTRACT, unproved.contract("k2")))[:2] == (403, "STEP_REQUIRED")
    chat = bank.phone(SHARED_PHONE[1:])
    assert await chat.ask("cadê o link") == "Para saber com quem estou falando, qual é o seu CPF?"
    assert journey.known["contractId"] in await chat.ask(CPF)
    elsewhere = await (await lender(world)).integrator(scopes=["consignado"])
    assert (await Journey(world, elsewhere).identify()).known["alreadyDone"] is False

    await pass_days(world, bank, 2)
    assert (await Journey(world, token).identify()).known["alreadyDone"] is False


async def test_model_cannot_ask_for_another_and_the_sender_can(bank, guest, core, model):
    link = await borrow(guest, core)
    await bank.update(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    model.script(calls(call("lookup_customer_by_phone", {"another": True})))
    assert (await guest.ask("estou sem dinheiro")).endswith(link)
    assert '"another"' not in json.dumps(model.requests[0]["tools"])
    assert (await guest.ask("manda o link de novo")).endswith(link)
    assert HOW_MUCH in await guest.ask("quero outro empréstimo")
    assert await borrow(guest, core) != link
    assert len(set(core.keys("/contracts"))) == 2


async def test_program_that_ignores_next_gets_the_first_contract_or_a_refusal(world, token, core):
    first = await Journey(world, token).up_to_offers()
    core.script.append(lose_the_answer)
    await first.post(CONTRACT, first.contract())

    second = await Journey(world, token, "app").up_to_offers()
    assert len(contracts(core)) == 1
    assert await second.refusal(CONTRACT, second.contract("k2", "offer-2")) == (
        409,
        "ALREADY_DONE",
        "get_formalization_link",
    )
    made = await second.call(CONTRACT, **second.contract("k2"))
    assert (made["alreadyDone"], made["contractId"] in await second.link()) == (True, True)
    assert (await first.call(CONTRACT, **first.contract()))["contractId"] == made["contractId"]
    lost, settled = contracts(core)
    assert lost == settled

    third = await Journey(world, token).up_to_offers()
    await third.follow()
    new = await third.call(CONTRACT, **third.contract("k3", another=True))
    assert new["next"]["arguments"]["contractId"] == new["contractId"] != made["contractId"]


async def test_persons_client_asks_for_another_and_still_confirms(world, bank, token, core):
    first = await Journey(world, token).up_to_offers()
    await first.call(CONTRACT, **first.contract())
    clerk = await Journey(
        world, await bank.person_token(scopes=["consignado"]), None
    ).up_to_offers()
    arguments = {**clerk.ids(), "offerId": "offer-2", "correlationId": clerk.id}
    shown = await world.call(clerk.token, CONTRACT, **arguments)
    assert (shown["contractId"], shown["alreadyDone"]) == (first.known["contractId"], True)
    terms = await world.call(clerk.token, CONTRACT, **arguments, another=True)
    await world.call(clerk.token, CONTRACT, **arguments, confirmationId=terms["confirmationId"])
    assert len(set(core.keys("/contracts"))) == 2


@pytest.mark.parametrize("fault", [None, lose_the_answer], ids=["made", "pending"])
@pytest.mark.parametrize(("channel", "who"), [("whatsapp", SHARED_PHONE), ("app", CUSTOMER)])
async def test_history_is_exported_and_erased_after_its_journey_is_gone(
    world, bank, token, core, fault, channel, who
):
    journey = await Journey(world, token, channel).up_to_offers()
    core.script.extend([fault] if fault else [])
    await journey.post(CONTRACT, journey.contract())
    await pass_days(world, bank, 30)
    await StoredRecords(world.store).purge()

    subject = await find_subject(world.store, bank.id, who)
    assert "R$ 5.000,00" in str(await export_data(world.store, subject))
    await erase(world.store, subject)
    sql = "SELECT kind FROM call_state WHERE tenant_id = %(id)s"
    assert await world.rows(sql, id=bank.id) == []


async def test_copy_can_allow_any_number(new_world, definitions):
    step = yaml.safe_load((built_in_folder() / "consignado/create_contract.yaml").read_text())
    definitions.copy(CONTRACT, journey=step["journey"] | {"oncePerCustomer": False})
    world = await new_world(worker=False, tool_definitions_dir=definitions.folder)
    token = await (await lender(world)).integrator(scopes=["consignado"])
    made = set()
    for key in ("k1", "k2"):
        journey = await Journey(world, token).up_to_offers()
        made.add((await journey.call(CONTRACT, **journey.contract(key)))["contractId"])
    assert len(made) == 2


@pytest.mark.slow
async def test_contract_that_only_a_journey_of_release_0_1_0_remembers_is_shown(stores):
    variables = await stores.new_variables()
    async with in_own_task(open_world(variables, worker=False)) as world:
        bank = await lender(world)
        token = await bank.integrator(scopes=["consignado"])
        old = await Journey(world, token).up_to_offers()
        await old.call(CONTRACT, **old.contract(offer="offer-2"))
        await world.store.db.execute("DELETE FROM call_state WHERE kind = 'writes'")
        [row] = await world.rows("SELECT content FROM call_state WHERE kind = 'journey'")
        state = world.store.keyring.unseal(row["content"], tenant_id=bank.id)
        del state["known"], state["earlier"], state["wantsAnother"]
        await world.store.db.execute(
            "UPDATE call_state SET content = %(content)s WHERE kind = 'journey'",
            {"content": world.store.keyring.seal(state, tenant_id=bank.id)},
        )
    async with in_own_task(open_world(variables, worker=False)) as world:
        anew = await Journey(world, token).identify()
        assert "R$ 4.500,00, em 36x" in anew.known["message"]
        assert old.known["contractId"] in (await anew.follow())["formalizationUrl"]
