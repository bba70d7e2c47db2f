import re
from urllib.parse import quote
from uuid import uuid4

import pytest
from playwright.async_api import expect

from channel_bridge.handoff import wording
from channel_bridge.language import phrases
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from tests.support.loans import SHARED_PHONE, lender
from tests.support.panel import sign_in, words
from tests.support.receiver import SECRET, open_receiver
from tests.support.speech_server import voice_note
from tests.support.waiting import eventually

MARKUP = "<img src=x onerror=alert(1)><b>oi"


@pytest.fixture
async def company(world):
    return await world.company(handoff={"attendants": True, "contact": "0800 000 0000"})


async def admin_of(company):
    await company.world.settle()
    return await sign_in(company.world, company.id)


async def page_of(company):
    sql = "SELECT id FROM conversations WHERE tenant_id = %(id)s"
    [row] = await company.world.rows(sql, id=company.id)
    return f"/conversations/{row['id']}"


async def retry_form(operator, company):
    async def offered():
        html = (await operator.get("/conversations/queue", tenant=company.id)).text
        return dict(re.findall(r'type="hidden" name="(tenant|kind|id)" value="(.+?)"', html))

    return await eventually(offered)


@pytest.mark.parametrize(
    "text",
    [
        *("Atendente", "ATENDENTE!!", "atendete", "humano por favor", "atendimento humano"),
        *("quero falar com uma pessoa", "posso falar com alguém?", "chama o suporte"),
        *("me passa pra um atendente", "não entendi nada, quero falar com um humano agora"),
        *("não, quero um atendente", "gostaria de ser atendida por uma pessoa de verdade"),
    ],
)
def test_call_for_a_person_is_recognised(text):
    assert wording.asks_for_attendant(text)


@pytest.mark.parametrize(
    "text",
    [
        *("você é humano?", "suporte", "estoque de suporte de TV", "pedidos do atendente João"),
        *("não quero falar com atendente", "tarefa: falar com alguém da Acme", "ajuda", ""),
        "quero o estoque de recursos humanos",
    ],
)
def test_other_talk_of_people_is_left_to_the_assistant(text):
    assert not wording.asks_for_attendant(text)


async def test_attendant_takes_over_replies_and_hands_back_in_a_browser(browser, world, company):
    chat = await company.chat(name=MARKUP)
    assert await chat.ask("atendente") == wording.CALLING
    page = await (await admin_of(company)).browse(browser, "/conversations")
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    await expect(page).to_have_title("(1) Conversas · Guarita")
    await page.get_by_role("link", name=MARKUP).click()
    await page.wait_for_load_state()
    await page.get_by_label("Resposta").fill(f"Olá! {MARKUP}")
    await page.get_by_role("button", name="Assumir").click()
    await expect(page.get_by_text("Com operadora")).to_be_visible()
    await expect(page.get_by_label("Resposta")).to_have_value(f"Olá! {MARKUP}")
    assert await chat.reply() == wording.JOINED

    await chat.say(f"estoque {MARKUP}")
    await expect(page.get_by_role("log")).to_contain_text(f"estoque {MARKUP}")
    await page.get_by_role("button", name="Enviar").click()
    assert await chat.reply() == f"Olá! {MARKUP}"
    await expect(page.locator(".bubble.ours .text").last).to_have_text(f"Olá! {MARKUP}")
    await expect(page.get_by_label("Resposta")).to_have_value("")
    await expect(page.locator(".bubble strong")).to_have_text(["voltar", "voltar"])
    await expect(page.locator("main img, main b")).to_have_count(0)

    await page.get_by_role("button", name="Devolver ao assistente").click()
    assert await chat.reply() == wording.HANDED_BACK
    assert errors == []
    assert "Em estoque" in await chat.ask("estoque")
    audit = await world.rows("SELECT id FROM change_log WHERE tenant_id = %(id)s", id=company.id)
    assert len(audit) == 3


async def test_sender_is_told_once_that_a_person_has_joined_and_may_return(company, chat):
    await chat.ask("estoque")
    operator = await admin_of(company)
    page = await page_of(company)
    await operator.post(f"{page}/reply", text="Quer cancelar o pedido?")
    await operator.post(f"{page}/take-over")
    await chat.say("cancelar")
    assert await chat.remaining_replies() == [wording.JOINED, "Quer cancelar o pedido?"]
    assert await chat.ask("*Voltar*") == wording.RESUMED
    assert "Em estoque" in await chat.ask("estoque")


async def test_attendant_reads_a_phone_and_no_cpf(world):
    company = await lender(world, handoff={"attendants": True})
    chat = company.phone(SHARED_PHONE.removeprefix("+"))
    assert "CPF" in await chat.ask("quero um empréstimo")
    await chat.ask("atendente")
    await chat.say("me liga no 11987654321, meu CPF é 529.982.247-25")
    assert await chat.remaining_replies() == []
    shown = (await (await admin_of(company)).get(await page_of(company))).text
    assert "me liga no 11987654321, meu CPF é [CPF]" in shown


async def test_queue_says_whose_each_row_is(world, company, chat):
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await chat.say("estoque")
    operator = await admin_of(company)
    await retry_form(operator, company)
    response = await operator.get("/conversations/queue")
    assert f'<a href="{await page_of(company)}">Ana Teste</a>' in response.text
    assert re.search(r"\+55 11 .* · Ferragens Teste Resposta .*Estoque", words(response))


@pytest.mark.slow
async def test_expired_session_asks_to_sign_in_and_returns_to_the_draft(browser, world, company):
    await (await company.chat()).ask("atendente")
    operator = await admin_of(company)
    thread = await page_of(company)
    page = await operator.browse(browser, thread)
    await page.get_by_label("Resposta").fill("Só um instante")
    await page.context.clear_cookies()
    await expect(page.get_by_role("alert")).to_contain_text("Sua sessão expirou")
    await page.get_by_role("button", name="Enviar").click()
    await page.get_by_role("link", name="Entrar de novo").click()
    await expect(page).to_have_url(re.compile(rf"\?next={quote(thread, safe='')}$"))
    cookie = {"name": "guarita_session", "value": operator.session, "url": world.url}
    await page.context.add_cookies([cookie])
    await page.goto(world.url + thread)
    await expect(page.get_by_label("Resposta")).to_have_value("Só um instante")


async def test_tenant_is_told_by_a_signed_webhook_even_if_it_was_down(world, company):
    async with open_receiver() as receiver:
        receiver.status = 503
        hook = {"attendants": True, "webhookUrl": receiver.url, "webhookSecret": SECRET}
        await company.update(handoff=hook)
        chat = await company.chat()
        await chat.ask("Quero falar com um atendente")
        await chat.say("atendente")
        assert (await retry_form(await admin_of(company), company))["kind"] == "notice"
        receiver.status = 200
        await eventually(lambda: receiver.notices)
        assert await chat.remaining_replies() == []
    [notice] = receiver.notices
    assert (notice["event"], notice["name"]) == ("handoff.requested", "Ana Teste")
    assert (notice["userId"], notice["tenantId"]) == (chat.handset.wa_id, company.id)
    assert notice["url"] == world.url + await page_of(company)


async def test_only_that_conversation_is_paused_and_the_sender_may_give_up(company):
    chat = await company.chat()
    other = await company.chat()
    await chat.ask("atendente")
    await chat.say("estoque")
    assert "Em estoque" in await other.ask("estoque")
    assert await chat.remaining_replies() == []
    assert not chat.handset.bubbles[-1].read
    assert await chat.ask("Voltar") == wording.RESUMED
    assert "Em estoque" in await chat.ask("estoque")


async def test_unattended_handoff_times_out_with_the_contact_details(world):
    handoff = {"attendants": True, "contact": "0800 000 0000", "timeoutMinutes": 0.005}
    chat = await (await world.company(handoff=handoff)).chat()
    await chat.ask("atendente")
    assert re.search("nenhum atendente.*0800 000 0000", await chat.reply())
    assert "Em estoque" in await chat.ask("estoque")


async def test_conversation_that_its_attendant_left_goes_back_to_the_assistant(world):
    company = await world.company(handoff={"idleMinutes": 0.005})
    chat = await company.chat()
    await chat.ask("ajuda")
    await (await admin_of(company)).post(f"{await page_of(company)}/take-over")
    assert await chat.reply() == wording.JOINED
    assert await chat.reply() == wording.HANDED_BACK


async def test_tenant_without_attendants_gives_its_contact_and_a_stranger_calls_nobody(
    world, company
):
    chat = await (await world.company(handoff={"contact": "0800 000 0000"})).chat()
    assert (await chat.ask("atendente")).endswith("0800 000 0000")
    assert "Em estoque" in await chat.ask("estoque")
    assert await company.phone("5511900001111").ask("atendente") == phrases.NO_ACCESS
    assert "Ninguém esperando" in await (await admin_of(company)).read("/conversations")


async def test_voice_note_calls_an_attendant_who_reads_the_next_one(world, speech):
    company = await world.company(handoff={"attendants": True}, llm=speech.settings())
    chat = await company.chat()
    speech.heard = "Quero falar com um atendente."
    await chat.speak(voice_note())
    await chat.receive()
    speech.heard = "Meu pedido atrasou."
    await chat.speak(voice_note())
    assert (await chat.remaining_replies(), len(speech.uploads)) == ([], 2)
    assert "Áudio: Meu pedido atrasou." in await (await admin_of(company)).read(
        await page_of(company)
    )


async def test_reply_goes_once_and_a_refused_one_keeps_its_text(world, company, chat):
    await chat.ask("atendente")
    operator = await admin_of(company)
    path = await page_of(company)
    reference = str(uuid4())
    for _ in range(2):
        await operator.post(f"{path}/reply", text="Pois não?", reference=reference)
    assert "O WhatsApp aceita até 4.096 caracteres" in words(
        await operator.post(f"{path}/reply", text="😀" * 2049)
    )
    assert await chat.remaining_replies() == [wording.JOINED, "Pois não?"]

    await world.store.db.execute(
        "UPDATE inbox SET received_at = now() - interval '25 hours' WHERE tenant_id = %(id)s",
        {"id": company.id},
    )
    assert "A janela de 24 horas do WhatsApp fechou" in await operator.read(path)
    refused = await operator.post(f"{path}/reply", text="Ainda está aí?")
    assert (refused.status_code, "Ainda está aí?" in words(refused)) == (400, True)
    await operator.post(f"{path}/hand-back")
    assert await chat.remaining_replies() == []


async def test_failed_reply_and_failed_message_are_listed_and_retried(world, company, chat):
    operator = await admin_of(company)
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await chat.say("estoque")
    form = await retry_form(operator, company)
    assert "não recebe mensagens" in await operator.read("/conversations/queue")
    await operator.post("/conversations/queue/retry", **form)
    assert "Em estoque" in await chat.reply()
    assert await chat.remaining_replies() == []
    assert (await operator.post("/conversations/queue/retry", **form)).status_code == 409

    await world.store.db.execute(
        "UPDATE inbox SET state = 'failed', attempts = 6, error = 'TimeoutError' "
        "WHERE tenant_id = %(id)s",
        {"id": company.id},
    )
    await operator.post("/conversations/queue/retry", **await retry_form(operator, company))
    [again] = await chat.remaining_replies()
    assert "Em estoque" in again
    assert "Tudo em dia" in await operator.read("/conversations/queue")


async def test_failed_reply_is_not_retried_once_the_window_has_closed(world, company, chat):
    operator = await admin_of(company)
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await chat.say("estoque")
    form = await retry_form(operator, company)
    await world.store.db.execute(
        "UPDATE inbox SET received_at = now() - interval '25 hours' WHERE tenant_id = %(id)s",
        {"id": company.id},
    )
    assert "Janela de 24 horas fechada" in await operator.read("/conversations/queue")
    assert (await operator.post("/conversations/queue/retry", **form)).status_code == 409


async def test_tenant_admin_gets_nothing_of_another_tenant(world, company):
    chat = await company.chat(name="Zuleica")
    other = await world.company()
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await chat.say(f"atendente, quero falar com um atendente {MARKUP}")
    owner = await admin_of(company)
    outsider = await sign_in(world, other.id)
    path = await page_of(company)
    form = await retry_form(owner, company)

    for listing in ("/conversations", "/conversations/queue"):
        own = (await owner.get(listing)).text
        assert (path in own, MARKUP in own) == (True, False)
        assert not re.search(f"{path}|Zuleica|{company.id}", (await outsider.get(listing)).text)
        assert (await outsider.get(listing, tenant=company.id)).status_code == 404
    responses = [
        await outsider.get(path),
        *[
            await outsider.post(f"{path}/{a}", text="oi")
            for a in ("reply", "take-over", "hand-back")
        ],
        await outsider.post("/conversations/queue/retry", **form),
        await outsider.post("/conversations/queue/retry", **form | {"tenant": other.id}),
        await owner.post(f"{path}/reply", text="oi", csrf="outro"),
        await world.http.get(world.url + path),
    ]
    assert [response.status_code for response in responses] == [*[404] * 5, 409, 403, 303]
    assert await chat.remaining_replies() == []
    assert "Espera atendente" in await owner.read(path)
