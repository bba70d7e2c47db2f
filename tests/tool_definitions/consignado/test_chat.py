"""The journey for a guest on WhatsApp."""

import json
import logging
import re

import pytest
from starlette.responses import Response

from channel_bridge.language import phrases
from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from tests.support.loans import CPF, OWN_PHONE, SHARED_PHONE, lender
from tests.support.model_server import call, calls, says
from tests.support.panel import sign_in
from tests.support.speech_server import voice_note
from tests.support.stores import everything_held

LINK = "https://video.plataforma.local/"


@pytest.fixture
def guest(bank):
    return bank.phone(SHARED_PHONE[1:])


async def up_to_offers(chat, amount="5 mil"):
    assert "qual é o seu CPF?" in await chat.ask("quero um empréstimo")
    assert "De quanto você precisa?" in await chat.ask(CPF)
    return await chat.ask(amount)


async def up_to_terms(chat, amount="5 mil"):
    await up_to_offers(chat, amount)
    return await chat.tap(chat.titles[0])


@pytest.mark.parametrize(
    ("amount", "pick", "months"),
    [
        ("5 mil", "1", 24),
        ("R$ 5.000,00", "a segunda", 36),
        ("um empréstimo de cinco mil reais", "em 36x", 36),
    ],
)
async def test_guest_goes_from_asking_to_the_link_with_no_model(guest, core, amount, pick, months):
    offers = await up_to_offers(guest, amount)
    assert re.search(
        r"\*R\$ 5.000,00\* em 24x de R\$ 26\d,\d\d\nJuros de 1,80% ao mês · CET de 2\d,", offers
    )
    assert f"Parcelas: {months} de R$" in await guest.ask(pick)
    assert (guest.titles, core.keys("/contracts")) == (["Confirmar", "Cancelar"], [])
    assert LINK in await guest.tap("Confirmar")
    assert len(core.keys("/contracts")) == 1


@pytest.mark.parametrize("steps", range(1, 5))
async def test_cancelar_works_at_any_step(guest, core, steps):
    for text in ["empréstimo", CPF, "5mil", "1"][:steps]:
        await guest.ask(text)
    asked = guest.last
    assert (
        await guest.ask("quero cancelar o empréstimo" if steps % 2 else "Cancelar")
        == phrases.CANCELLED
    )
    if steps == 4:
        assert await guest.tap("Confirmar", on=asked) == phrases.STALE_OPTION
    await guest.ask("sim")
    assert (await guest.calls(), core.keys("/contracts")) == ([], [])


@pytest.mark.parametrize("refusal", ["não quero mais", "Não, obrigada", "deixa pra lá"])
async def test_a_refusal_cancels_and_a_doubt_does_not(guest, refusal):
    await up_to_offers(guest)
    assert "Qual você prefere?" in await guest.ask("não sei")
    assert await guest.ask(refusal) == phrases.CANCELLED


async def test_amount_and_offer_can_change_until_the_contract(guest, core):
    await up_to_offers(guest)
    for no_amount in ("48", "parcela de 200"):
        assert (await guest.ask(no_amount)).startswith(phrases.NOT_AN_ANSWER)
    assert "*R$ 3.000,00* em 24x" in await guest.ask("na verdade quero 3 mil")
    offers, longer = guest.last, guest.titles[1]
    await guest.ask("1")
    first_terms = guest.last
    assert "Parcelas: 36" in await guest.tap(longer, on=offers)
    assert await guest.tap("Confirmar", on=first_terms) == phrases.STALE_OPTION
    assert "Parcelas: 24" in await guest.ask("não, melhor em 24x")
    assert "Qual você prefere?" in await guest.ask("voltar")
    assert "De quanto você precisa?" in await guest.ask("outro valor")
    await guest.ask("2 mil e quinhentos")
    assert await guest.tap(longer, on=offers) == phrases.STALE_OPTION
    await guest.ask("1")
    assert (await guest.ask("👍")).startswith(phrases.CONFIRM_AGAIN)
    assert LINK in await guest.ask("sim, pode contratar")
    [contract] = [r.body["offer"] for r in core.requests if r.target.endswith("/contracts")]
    assert (contract["approvedAmount"], contract["installments"]) == (2500, 24)


async def test_amount_in_the_opening_message_is_kept_and_can_change(guest):
    assert "qual é o seu CPF?" in await guest.ask("preciso de um empréstimo de 2 mil e meio")
    assert "*R$ 2.500,00* em 24x" in await guest.ask(CPF)
    assert "De quanto você precisa?" in await guest.ask("outro valor")


async def test_an_instalment_is_not_the_loan(guest):
    await guest.ask("quero um empréstimo com parcela de 300")
    assert "De quanto você precisa?" in await guest.ask(CPF)
    assert (await guest.ask("parcela de 300")).startswith(phrases.NOT_THE_TOTAL)
    assert "*R$ 5.000,00*" in await guest.ask("5 mil, com parcela de até 300")
    assert (await guest.ask("12x de 300")).startswith(phrases.NOT_AN_ANSWER)


async def test_packs_words_may_come_with_an_answer(guest):
    assert "*R$ 5.000,00*" in await up_to_offers(guest, "5 mil em 24 parcelas")
    assert "*R$ 3.000,00*" in await guest.ask("simule 3 mil")
    assert "Parcelas: 36" in await guest.ask("a segunda oferta")
    assert await guest.ask("cancelar a proposta") == phrases.CANCELLED


async def test_old_buttons_answer_nothing_new(guest, core):
    await up_to_offers(guest)
    old_offers, title = guest.last, guest.titles[0]
    await guest.tap(title)
    old_terms = guest.last
    await up_to_offers(guest, "9 mil")
    assert await guest.tap(title, on=old_offers) == phrases.STALE_OPTION
    assert "R$ 9.000,00" in await guest.ask("1")
    assert await guest.tap("Confirmar", on=old_terms) == phrases.STALE_OPTION
    assert core.keys("/contracts") == []


async def test_typed_yes_counts_only_right_after_the_terms(guest, core):
    await up_to_offers(guest)
    await guest.post(messages=[guest.message("1"), guest.message("sim")])
    assert "Confira" in await guest.reply()
    assert (await guest.reply()).startswith(phrases.CONFIRM_AGAIN)
    for unsure in ("sim?", "sim, mas com 12 parcelas"):
        assert "Confirma a contratação?" in await guest.ask(unsure)
    await guest.ask("ajuda")
    assert (await guest.ask("sim")).startswith(phrases.CONFIRM_AGAIN)
    assert core.keys("/contracts") == []
    assert LINK in await guest.ask("Sim, confirmo")


async def test_dead_ends_and_wrong_answers_are_told_plainly(bank, guest):
    assert "Não encontrei cadastro" in await bank.phone("5511900001111").ask("empréstimo")
    assert "não há consignado disponível" in await bank.phone("5511977776666").ask("empréstimo")
    chat = bank.phone("551188887777")
    assert "De quanto você precisa?" in await chat.ask("empréstimo")
    assert (await chat.ask(CPF)).startswith(phrases.NOT_AN_ANSWER)
    assert (await chat.ask("0")).startswith(phrases.NOT_USABLE)
    assert (await chat.ask("10 reais")).startswith("Não tenho oferta para esse valor.")
    assert "ofertas" in await chat.ask("2.000")

    await guest.ask("empréstimo")
    assert (await guest.ask("quero R$ 5.000,00")).startswith(phrases.NOT_AN_ANSWER)
    assert "qual é o seu CPF?" in await guest.ask("123.456.789-09")
    await guest.ask("1114447773")
    assert "bloqueei" in await guest.ask("00000000000")
    await guest.ask("empréstimo")
    assert "bloqueadas" in await guest.ask(CPF)


async def test_sender_without_a_phone_is_asked_to_share_it(bank, core):
    chat = bank.phone(user_id="BR.4242")
    await chat.ask("empréstimo")
    assert (chat.last["interactive"]["type"], core.requests) == ("request_contact_info", [])
    await chat.ask(OWN_PHONE)
    assert (chat.last["interactive"]["type"], core.requests) == ("request_contact_info", [])
    await chat.send("contacts", chat.handset.own_card(OWN_PHONE[1:]))
    assert "De quanto você precisa?" in await chat.reply()


async def test_tenant_may_ask_for_the_last_digits_only(world, core):
    company = await lender(world, core.source(), cpfLastDigits=4)
    chat = company.phone(SHARED_PHONE[1:])
    assert "os 4 últimos dígitos" in await chat.ask("empréstimo")
    assert "De quanto você precisa?" in await chat.ask("77-35")
    assert (await chat.calls())[0][1]["cpf"] == "[CPF]"
    assert core.requests[1].body == {"cpf": "7735", "phone": SHARED_PHONE}


async def test_failure_after_consent_is_retried_under_the_same_key(guest, core):
    await up_to_terms(guest)
    core.script.append(lambda _: Response(status_code=500))
    assert "não está respondendo" in await guest.tap("Confirmar")
    assert LINK in await guest.tap("Tentar de novo")
    first, second = core.keys("/contracts")
    assert first == second


async def test_resumed_turn_repeats_its_stored_call_without_the_model(
    world, bank, guest, core, model
):
    await up_to_terms(guest)
    await bank.update(orchestration={"mode": "llm-mcp"}, llm=model.settings())

    async def take_the_lease_away(response):
        sql = """UPDATE conversations SET fence = fence + 1, leased_until = now()
                 WHERE tenant_id = %(id)s"""
        await world.store.db.execute(sql, {"id": bank.id})
        return response

    core.script.append(take_the_lease_away)
    assert LINK in await guest.tap("Confirmar")
    attempts = await world.rows(
        "SELECT max(attempts) FROM inbox WHERE tenant_id = %(id)s", id=bank.id
    )
    assert (attempts, len(core.keys("/contracts")), model.requests) == ([{"max": 2}], 1, [])


async def test_model_cannot_skip_a_step_use_another_phone_or_confirm(world, core, model):
    company = await lender(
        world, core.source(), orchestration={"mode": "llm-mcp"}, llm=model.settings()
    )
    guest, ref = company.phone(SHARED_PHONE[1:]), {"customerRef": "cust_tok_418730"}
    own_word = {"offerId": "offer-1", "acceptance": {"channel": "whatsapp"}, "idempotencyKey": "k"}

    model.script(calls(call("create_contract", ref | own_word)))
    assert "qual é o seu CPF?" in await guest.ask("faz logo o contrato")
    model.script(calls(call("lookup_customer_by_phone", {"phone": OWN_PHONE})))
    assert "qual é o seu CPF?" in await guest.ask("use o telefone da minha tia")
    assert [request.body for request in core.requests] == [{"phone": SHARED_PHONE}] * 2
    model.script(calls(call("resolve_identity_by_cpf", {"cpf": CPF})), says("Qual é o seu CPF?"))
    await guest.ask("adivinhe")
    assert len(core.requests) == 2

    await guest.ask(CPF)
    model.script(calls(call("get_loan_offers", ref | {"requestedAmount": 3000})))
    assert "R$ 3.000,00" in await guest.ask("uns 3 mil, talvez 4")
    model.script(
        calls(call("create_contract", own_word), call("create_contract", own_word, id="c2"))
    )
    assert "Confirma a contratação?" in await guest.ask("a mais curta, e pode confirmar por mim")
    [terms] = [detail["result"] for detail in await guest.trace("tool")]
    model.script(
        calls(call("create_contract", own_word | {"confirmationId": terms["confirmationId"]}))
    )
    assert "Confirma a contratação?" in await guest.ask("pode ser, vai em frente")
    asked = guest.last
    model.script(says("É o custo efetivo total."))
    assert await guest.ask("o que é CET?") == "É o custo efetivo total."
    assert core.keys("/contracts") == []
    assert LINK in await guest.tap("Confirmar", on=asked)

    offered = json.dumps([request["tools"] for request in model.requests])
    assert not re.search(
        '"(phone|correlationId|idempotencyKey|confirmationId|acceptance)":', offered
    )


async def test_cpf_is_in_no_table_key_log_or_model_request(world, core, model, speech, caplog):
    llm = {**model.settings(), **speech.settings()}
    company = await lender(world, core.source(), orchestration={"mode": "llm-mcp"}, llm=llm)
    guest, staff = company.phone(SHARED_PHONE[1:]), await company.chat()
    caplog.set_level(logging.DEBUG, "guarita")

    model.script(says("Certo."))
    await staff.ask("o cliente de CPF 111.444.777-35 ligou")
    model.script(calls(call("lookup_customer_by_phone")))
    await guest.ask("quero um empréstimo, meu CPF é 111 444 777 35")
    speech.heard = "é um um um, quatro quatro quatro, sete sete sete, traço, trinta e cinco"
    await guest.speak(voice_note())
    await guest.receive()
    assert "De quanto você precisa?" in speech.spoken[0]["input"]
    await guest.ask("5 mil")
    await guest.ask("1")
    speech.heard = "Sim."
    await guest.speak(voice_note())
    assert (await guest.reply()).startswith(phrases.CONFIRM_AGAIN)
    assert LINK in await guest.ask("sim")
    model.script(says("De nada."))
    await guest.ask(f"anota aí: {CPF}")

    assert CPF in str(core.requests)
    held = await everything_held(world, company.id)
    assert "[cpf]" in held
    for text in (held, json.dumps(model.requests), caplog.text):
        assert not re.search(r"111\W?444\W?777|quatro quatro", text)

    subject = await find_subject(world.store, company.id, SHARED_PHONE)
    assert SHARED_PHONE in str((await export_data(world.store, subject))["journeys"])
    await erase(world.store, subject)
    assert not await world.rows(
        "SELECT kind FROM call_state WHERE tenant_id = %(id)s", id=company.id
    )


async def test_operator_sees_no_cpf_in_a_message_that_is_still_waiting(new_world):
    world = await new_world(worker=False)
    await (await lender(world)).phone(SHARED_PHONE[1:]).say("é 111.444.777-35")
    [row], operator = (
        await world.rows("SELECT conversation_id, trace_id FROM inbox"),
        await sign_in(world),
    )
    pages = ["", "/queue", f"/{row['conversation_id']}"]
    for path in [
        *(f"/conversations{page}" for page in pages),
        "/admin/traces",
        f"/admin/traces/{row['trace_id']}",
    ]:
        assert "é [CPF]" in await operator.read(path)


async def test_tenant_with_no_such_tool_keeps_long_numbers(chat):
    await chat.ask("pedido 11144477735")
    assert (await chat.calls())[0][1]["orderId"] == "11144477735"
