"""Confirming, listing, changing and stopping reports and alerts in the chat."""

import pytest
from starlette.responses import Response

from channel_bridge.assistant.subscribing import wording
from channel_bridge.handoff import wording as handoff
from channel_bridge.language import phrases
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from tests.support.model_server import call, calls, says
from tests.support.speech_server import voice_note
from tests.support.subscriptions import AT_EIGHT, BILLING, BRANCHES, opted_in, passed, subscriber
from tests.support.waiting import eventually
from tests.support.warehouse import local_now, order

DAILY = "todo dia às 8h me manda o faturamento de ontem"
MODES = ["rule-engine", "llm-basic", "rules-first", "llm-mcp"]


async def statuses(person):
    return [each["status"] for each in await person.listed()]


async def use_model(company, model, mode="llm-mcp"):
    await company.update(orchestration={"mode": mode}, llm=model.settings())


@pytest.mark.parametrize("mode", MODES)
async def test_rules_make_list_and_stop_a_report_in_every_mode(ana, model, mode):
    await use_model(ana.company, model, mode)
    chat = ana.chat
    assert (await chat.ask(DAILY)).startswith(
        "Vou mandar no seu WhatsApp, todo dia, às 08:00 (horário de Brasília): "
        "Faturamento, na filial SP01 · São Paulo, de ontem."
    )
    assert await ana.listed() == []
    assert (await chat.tap("Confirmar")).startswith("Combinado.")
    assert "Todo dia, às 08:00: Faturamento" in await chat.ask("meus avisos")
    assert await chat.ask("Parar") == f"Parei o seu aviso. {wording.HOW_TO_RESUME}"
    assert await statuses(ana) == ["paused"]
    await chat.ask("retomar avisos")
    assert await statuses(ana) == ["active"]
    assert model.requests == []


async def test_typed_yes_confirms_and_a_spoken_one_or_a_no_does_not(ana, speech):
    chat = ana.chat
    await ana.company.update(llm=speech.settings())
    await chat.ask(DAILY)
    assert await chat.ask("não") == phrases.CANCELLED
    await chat.ask(DAILY)
    speech.heard = "Sim."
    await chat.speak(voice_note())
    assert phrases.CONFIRM_AGAIN in await chat.reply()
    assert await ana.listed() == []
    await chat.ask("sim")
    assert await statuses(ana) == ["active"]


async def test_changed_request_makes_the_earlier_button_stale(ana):
    await ana.chat.ask(DAILY)
    earlier = ana.chat.last
    await ana.chat.ask("não, às 9")
    assert await ana.chat.tap("Confirmar", on=earlier) == phrases.STALE_OPTION
    assert await ana.listed() == []


@pytest.mark.parametrize("text", [DAILY, "me avisa quando o faturamento passar de 100 mil"])
async def test_branch_is_asked_for(company, text):
    person = await subscriber(company, branchIds=BRANCHES)
    await person.chat.ask(text)
    assert "na filial RJ02 · Rio" in await person.chat.tap("RJ02 · Rio")
    await person.chat.ask("sim")
    [made] = await person.listed()
    assert "RJ02" in made["description"]


async def test_model_reads_what_the_rules_cannot_and_still_only_offers(ana, model):
    await use_model(ana.company, model)
    asked = BILLING | {"schedule": AT_EIGHT, "confirmationId": "inventado"}
    model.script(calls(call("create_report", asked)))
    terms = await ana.chat.ask("todo dia às 8h me manda a féria de ontem")
    assert terms.startswith("Vou mandar no seu WhatsApp")
    assert await ana.listed() == []
    assert (await ana.chat.ask("sim")).startswith("Combinado.")


async def test_name_is_chosen_however_the_model_spelt_its_filter(ana, model, warehouse):
    names = ["Padaria Estrela", "Padaria Lua"]
    await warehouse.load(
        orders=[order(name, "SP01", 1, name, billed_at=local_now()) for name in names]
    )
    await use_model(ana.company, model)
    arguments = {"filters": {"field": "cliente", "values": "Padaria"}}
    asked = BILLING | {"arguments": arguments, "schedule": AT_EIGHT}
    model.script(calls(call("create_report", asked)))
    await ana.chat.ask("todo dia às 8h me manda a féria de ontem da padoca")
    model.script(Response(status_code=400))
    assert "só cliente Padaria Estrela" in await ana.chat.tap("Padaria Estrela")


async def test_models_bare_promise_is_not_passed_on(ana, model):
    await use_model(ana.company, model)
    model.script(says("Combinado, vou mandar todo dia!"))
    reply = await ana.chat.ask("todo dia às 8h me manda a féria de ontem")
    assert reply.endswith(wording.NOTHING_MADE)


async def test_model_can_show_the_list_but_change_nothing(ana, model):
    report = await ana.report()
    await ana.change(report, "pause")
    await use_model(ana.company, model)
    resume = {"subscriptionId": report["id"], "action": "resume"}
    model.script(calls(call("change_subscription", resume)), calls(call("list_subscriptions")))
    assert "_Pausado_" in await ana.chat.ask("estou com saudade daquelas mensagens cedo")
    assert ana.chat.titles == ["Enviar agora", "Retomar", "Cancelar aviso"]
    assert await statuses(ana) == ["paused"]


async def test_each_one_is_managed_by_its_buttons(ana):
    chat = ana.chat
    await ana.report()
    await ana.alert()
    await chat.ask("quais são os meus avisos?")
    await chat.tap("1. Faturamento")
    buttons = chat.last
    await chat.tap("Pausar")
    assert await statuses(ana) == ["paused", "active"]
    replies = [await chat.tap("Enviar agora", on=buttons), await chat.reply()]
    assert "R$ 1.500,00" in "".join(replies)
    await chat.tap("Cancelar aviso", on=buttons)
    assert [each["kind"] for each in await ana.listed()] == ["alert"]
    assert (await chat.tap("Pausar", on=buttons)).startswith(wording.NONE_LIKE_THAT)


async def test_numbers_stay_those_of_the_list_that_was_shown(ana):
    for hour in ("07:00", "08:00", "09:00", "10:00"):
        await ana.report(schedule={"times": [hour]})
    assert (await ana.chat.ask("cancelar aviso 1")).startswith(wording.WHICH_ONE)
    for text in ("cancelar 1", "cancela o 2", "pausa o das 10", "cancelar"):
        await ana.chat.ask(text)
    left = [(each["description"][:18], each["status"]) for each in await ana.listed()]
    assert left == [("Todo dia, às 09:00", "active"), ("Todo dia, às 10:00", "paused")]


async def test_button_of_someone_elses_subscription_does_nothing(ana, company):
    await ana.report()
    await ana.chat.ask("meus avisos")
    other = await subscriber(company)
    assert wording.NONE_YET in await other.chat.tap("Cancelar aviso", on=ana.chat.last)
    assert await statuses(ana) == ["active"]


@pytest.mark.parametrize(
    "text", ["PARE!", "stop", "parar os avisos", "para de me mandar isso", "não quero mais receber"]
)
async def test_stop_in_other_words(ana, text):
    await ana.report()
    await ana.alert()
    assert (await ana.chat.ask(text)).startswith("Parei os seus 2 avisos.")


async def test_stop_that_comes_late_is_obeyed(ana):
    await ana.report()
    message = ana.chat.message("parar")
    message["timestamp"] = str(int(message["timestamp"]) - 20 * 3600)
    await ana.chat.post(messages=[message])
    assert (await ana.chat.reply()).startswith("Parei o seu aviso.")


async def test_stop_passes_the_senders_rate_but_cannot_flood(new_world):
    person = await subscriber(await opted_in(await new_world(sender_messages_per_minute=1)))
    await person.report()
    await person.chat.ask("oi")
    assert await person.chat.ask("estoque") == phrases.SLOW_DOWN
    assert (await person.chat.ask("parar")).startswith("Parei o seu aviso.")
    await person.chat.ask("pare")
    await person.chat.say("stop")
    assert await person.chat.remaining_replies() == []


async def test_stop_still_ends_a_journey_and_cancel_stops_no_report(company):
    await company.update(
        packs=["wms", "analises", "consignado"], sources={"consignado": {"type": "mock"}}
    )
    person = await subscriber(company, userId="5511988887777", scopes=["*"])
    await person.report()
    await person.chat.ask("quero um empréstimo")
    assert await person.chat.ask("cancelar") == phrases.CANCELLED
    await person.chat.ask("quero um empréstimo")
    assert (await person.chat.ask("parar")).startswith(f"{phrases.CANCELLED}\n\nParei o seu aviso.")
    await person.chat.ask("quero um empréstimo")
    assert await person.chat.ask("parar") == phrases.CANCELLED
    assert await person.chat.ask("parar") == phrases.NOTHING_TO_CANCEL


async def test_stop_works_during_a_handoff_and_leaves_it_open(ana):
    await ana.company.update(handoff={"attendants": True})
    await ana.report()
    await ana.chat.ask("atendente")
    assert (await ana.chat.ask("parar")).startswith("Parei o seu aviso.")
    await ana.chat.say("parar")
    assert await ana.chat.ask("voltar") == handoff.RESUMED


async def test_sender_who_cannot_subscribe_is_told_why(ana, company):
    assert "*meus avisos*" in await ana.chat.ask("ajuda")
    await company.update(guests={"scopes": ["calculadora"]})
    assert await company.phone("5511900000001").ask(DAILY) == wording.NOT_FOR_THIS_SENDER
    await company.update(subscriptions={"enabled": False})
    for text in (DAILY, "me avisa quando o estoque ficar abaixo de 5", "meus avisos"):
        assert await ana.chat.ask(text) == wording.NOT_ENABLED
    assert "avisos" not in await ana.chat.ask("ajuda")


async def headline_for(person, **arguments):
    """A report that falls due after the window has closed."""
    person.company.approve_templates()
    report = await person.report(schedule=passed(2), **arguments)
    await person.settled(report)
    person.chat.handset.close_window()
    await person.fall_due(report)
    await person.chat.receive()
    return person.chat.last


async def test_templates_buttons_bring_the_full_answer_and_stop(ana):
    headline = await headline_for(ana, arguments={"by": ["cliente"]})
    assert "R$ 1.500,00" in headline["shown"]["text"]
    assert "Padaria Estrela" in await ana.chat.tap_template("Ver detalhes")
    assert (await ana.chat.tap_template("Parar", on=headline)).startswith("Parei o seu aviso.")
    assert await ana.chat.tap_template("Parar", on=headline) == wording.NONE_ACTIVE


async def test_details_of_a_chart_are_the_chart_even_during_a_handoff(ana):
    await ana.company.update(handoff={"attendants": True})
    await ana.chat.ask("atendente")
    headline = await headline_for(ana, arguments={"by": ["cliente"]}, form="chart")
    await ana.chat.send("button", headline["shown"]["buttons"][0])
    assert (await ana.chat.receive())["type"] == "image"


async def test_details_are_only_for_their_recipient_with_the_rights_of_now(ana, company):
    headline = await headline_for(ana, tool="get_billed_orders_count")
    assert "Resultado: Valor faturado: R$ 1.500,00" in headline["shown"]["text"]
    other = await subscriber(company)
    assert wording.NO_DETAILS in await other.chat.tap_template("Ver detalhes", on=headline)
    await company.update_person(ana.user_id, branchIds=BRANCHES[1:])
    assert "filial não está liberada" in await ana.chat.tap_template("Ver detalhes", on=headline)
    await company.update_person(ana.user_id, scopes=["stock_summary"])
    assert "não está liberada" in await ana.chat.tap_template("Ver detalhes", on=headline)


async def test_person_whom_meta_cannot_reach_is_paused_and_nobody_else(world, company):
    company.approve_templates()
    gone, other = [await subscriber(company) for _ in range(2)]
    await other.report()
    await gone.alert()
    world.meta.mishaps[company.number].append(Mishap(refuse=MetaError(131026)))
    await gone.change(await gone.report(), "send_now")

    async def is_paused():
        return await statuses(gone) == ["paused", "paused"]

    await eventually(is_paused)
    assert await statuses(other) == ["active"]
