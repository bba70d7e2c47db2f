"""A phone that answers each of our replies is left talking alone. A person is not."""

import itertools
import time

import pytest

from channel_bridge.counters import worker_report
from channel_bridge.handoff import wording
from channel_bridge.language import phrases
from tests.support.loans import SHARED_PHONE, lender
from tests.support.model_server import call, calls, says
from tests.support.panel import sign_in
from tests.support.speech_server import voice_note
from tests.support.warehouse import order

AWAY = "Olá! Estou fora do escritório e responderei assim que possível."
MENU = ["Seja bem-vindo à Padaria Sol!", "Digite a opção desejada.", "Opção inválida."]
LONG_MENU = [*MENU, "Protocolo {n}", "Nosso estoque fecha às 18 horas.", "Até logo!"]


async def answered_rounds(chat, texts):
    """Answer each reply with the next text, until none comes."""
    for count, text in enumerate(itertools.islice(texts, 40)):
        await chat.say(text)
        if not await chat.remaining_replies():
            return count
    pytest.fail("The loop did not end.")


async def let_pass(chat, interval):
    for table, column in (("inbox", "received_at"), ("outbox", "started_at")):
        await chat.world.store.db.execute(
            f"UPDATE {table} SET {column} = {column} - %(by)s::interval WHERE tenant_id = %(id)s",
            {"by": interval, "id": chat.company.id},
        )


def numbered(*templates):
    return (text.format(n=n) for n, text in enumerate(itertools.cycle(templates), 10))


async def test_away_message_is_silenced_visibly_until_something_else_arrives(world, chat):
    assert await answered_rounds(chat, itertools.repeat(AWAY)) == 9
    await chat.say(AWAY)
    assert await chat.remaining_replies() == []
    assert not chat.handset.bubbles[-1].read

    await world.settle()
    operator = await sign_in(world, chat.company.id)
    [row] = await world.rows(
        "SELECT id FROM conversations WHERE tenant_id = %(t)s", t=chat.company.id
    )
    assert "Sem resposta: repetição" in await operator.read("/conversations")
    assert "Sem resposta: repetição" in await operator.read("/conversations/queue")
    assert "resposta automática" in await operator.read(f"/conversations/{row['id']}")
    assert ("guarita_silenced_total", {"tenant": chat.company.id, "reason": "repeating"}, 2) in [
        sample for *_, samples in worker_report() for sample in samples
    ]

    assert "Em estoque" in await chat.ask("estoque")
    assert await chat.ask(AWAY)


@pytest.mark.parametrize(
    "texts",
    [
        itertools.cycle(MENU),
        numbered("Protocolo 1{n}"),
        numbered("Ausente desde 10:{n}"),
        numbered("Recebemos sua mensagem. Protocolo 9900{n}"),
        numbered("Seu pedido 9900{n} foi registrado, aguarde nosso retorno."),
        numbered("Estoque fechado, atendimento encerrado, chamado A{n}-X"),
    ],
    ids=["cycle", "only a protocol", "time", "protocol", "calls a tool", "gets figures"],
)
async def test_program_that_varies_its_text_is_silenced_too(chat, texts):
    assert "Em estoque" in await chat.ask("estoque")
    assert await answered_rounds(chat, texts) <= 9


@pytest.mark.parametrize("length", [4, 5, 6])
async def test_longer_cycle_is_silenced_as_soon_and_whichever_of_its_texts_comes(chat, length):
    assert await answered_rounds(chat, numbered(*LONG_MENU[:length])) == 9
    for text in itertools.islice(numbered(*LONG_MENU[:length]), length):
        await chat.say(text)
        assert await chat.remaining_replies() == []
    assert "Em estoque" in await chat.ask("estoque")


@pytest.mark.parametrize("mode", ["llm-basic", "llm-mcp"])
async def test_silence_asks_no_model(world, model, mode):
    company = await world.company(orchestration={"mode": mode}, llm=model.settings())
    model.script(*[says(f"Resposta {letter}.") for letter in "abcdefghijk"])
    assert await answered_rounds(await company.chat(), itertools.repeat(AWAY)) == 9
    assert len(model.requests) == 9


async def test_model_that_fetches_something_else_each_time_does_not_keep_it_going(world, model):
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    for number in range(11):
        model.script(calls(call("soma", {"numero1": number, "numero2": 1})), says("Certo."))
    assert await answered_rounds(await company.chat(), itertools.repeat(AWAY)) == 9


async def test_guests_open_question_is_not_asked_for_ever(world):
    guest = (await lender(world)).phone(SHARED_PHONE[1:])
    assert "CPF" in await guest.ask("quero um empréstimo")
    assert await answered_rounds(guest, itertools.repeat(AWAY)) <= 9
    assert await guest.ask("cancelar") == phrases.CANCELLED


async def test_recording_is_no_longer_transcribed_but_another_one_is(world, speech):
    company = await world.company(llm=speech.settings(), handoff={"attendants": True})
    chat = await company.chat()
    assert await chat.ask("atendente") == wording.CALLING
    for _ in range(11):
        await chat.speak(voice_note())
    assert await chat.remaining_replies() == []
    assert len(speech.uploads) == 8
    speech.heard = "voltar"
    await chat.speak(voice_note(volume=7000))
    assert "audio" in await chat.receive()


async def test_attachments_are_silenced(chat):
    times = [str(int(time.time()) - ago * 60) for ago in range(12, 0, -1)]
    await chat.post(messages=[{**chat.photo(), "timestamp": at} for at in times])
    assert await chat.remaining_replies() == [phrases.ATTACHMENT] * 9


async def test_apologies_count_as_rounds(chat):
    for _ in range(11):
        late = {**chat.message(AWAY), "timestamp": str(int(time.time()) - 2 * 24 * 3600)}
        await chat.post(messages=[late])
        await chat.remaining_replies()
        await let_pass(chat, "61 seconds")
    assert len(await chat.states("outbox")) == 9


async def test_program_that_reads_like_a_person_is_stopped_later(chat):
    assert await answered_rounds(chat, numbered("Pedido 9900{n}")) == 30
    [*_, last] = await chat.world.rows(
        "SELECT error FROM inbox WHERE tenant_id = %(id)s ORDER BY id", id=chat.company.id
    )
    assert last == {"error": "repeating"}


@pytest.mark.parametrize(
    "template",
    [
        "pedido {n}",
        "cadê o pedido 99{n}?",
        "Prezados, solicito verificar urgentemente o pedido {n}",
    ],
)
async def test_person_who_asks_for_one_order_after_another_is_answered(world, warehouse, template):
    await warehouse.load(orders=[order(n) for n in range(10, 22)])
    chat = await (await world.company(wms=warehouse.source)).chat()
    for text in itertools.islice(numbered(template), 12):
        assert await chat.ask(text)


async def test_person_who_insisted_on_one_order_may_ask_for_another(chat):
    assert await answered_rounds(chat, itertools.repeat("pedido 1")) == 9
    for text in ("pedido 2", "pedido 3", "pedido 1"):
        assert await chat.ask(text)


@pytest.mark.parametrize("visit", [["estoque"], ["oi", "estoque", "obrigado"]])
async def test_person_who_watches_a_figure_is_answered(chat, visit):
    for _ in range(12 // len(visit)):
        for text in visit:
            assert await chat.ask(text)
        await chat.remaining_replies()
        await let_pass(chat, "3 minutes")


async def test_person_who_goes_round_their_questions_is_answered(chat):
    routine = ["estoque", "separação", "faturamento", "recebimento"]
    for text in routine * 3:
        assert await chat.ask(text)


async def test_person_who_goes_through_their_branches_is_answered(company):
    codes = [f"SP{n}" for n in range(10, 16)]
    chat = await company.chat(branchIds=codes)
    for code in codes:
        assert code in await chat.ask(code)
        assert code in await chat.ask("estoque")


async def test_questions_that_the_provider_held_up_are_no_loop(chat):
    hours = [str(int(time.time()) - ago * 3600) for ago in range(11, 0, -1)]
    await chat.post(messages=[{**chat.message("estoque"), "timestamp": at} for at in hours])
    for _ in hours:
        assert "Em estoque" in await chat.reply()


async def test_program_that_waits_on_the_line_is_always_answered(world, company):
    await company.person(channel="http", userId="ana")
    headers = {"Authorization": f"Bearer {await company.integrator()}"}
    for _ in range(11):
        response = await world.http.post(
            f"{world.url}/api/interactions",
            json={"userId": "ana", "text": "estoque"},
            headers=headers,
        )
        assert "Em estoque" in response.json()["text"]
