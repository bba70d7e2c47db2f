from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from channel_bridge.language import phrases
from shared.db.history.usage import DayUsage, add_usage, usage_by_day, usage_csv
from tests.support.model_server import says
from tests.support.receiver import SECRET, open_receiver
from tests.support.speech_server import voice_note
from tests.support.waiting import eventually

WITH_MODEL = {"orchestration": {"mode": "llm-mcp"}}
PRICES = {
    "millionInputTokens": 1000,
    "millionOutputTokens": 5000,
    "transcribedMinute": 0.6,
    "millionSpokenCharacters": 10_000,
    "whatsappMessage": 0.04,
}


async def days_of(company, *, messages):
    async def counted():
        days = await usage_by_day(company.world.store.db, [company.id], date.min, date.max)
        return sum(day.messages for day in days) == messages and days

    return await eventually(counted)


async def test_tokens_speech_and_messages_are_priced_on_the_tenants_day(world, model, speech):
    llm = model.settings() | speech.settings()
    zone = "Pacific/Kiritimati"
    company = await world.company(**WITH_MODEL, llm=llm, prices=PRICES, timezone=zone)
    chat = await company.chat()
    speech.heard = "me conte algo"
    model.script(says("Tudo certo."), says("Tudo certo."))
    await chat.ask("me conte algo")
    await chat.speak(voice_note(3))

    [day] = await days_of(company, messages=2)
    assert day.day == datetime.now(ZoneInfo(zone)).date()
    assert (day.input_tokens, day.output_tokens, day.spoken_characters) == (200, 20, 11)
    assert day.audio_seconds == pytest.approx(3, abs=0.05)
    assert float(day.cost) == pytest.approx(0.2 + 0.1 + 0.03 + 0.11 + 0.08, abs=0.001)
    assert [detail["cost"] for detail in await chat.trace("model")] == [0.15]


async def test_what_has_no_price_is_counted_and_its_cost_is_unknown(company, chat):
    await chat.ask("estoque")
    [day] = await days_of(company, messages=1)
    assert usage_csv([day], for_excel=False).decode().endswith(",0,0,0,0,1,\r\n")


async def test_past_the_budget_it_answers_by_rule_and_text_and_tells_the_operator_once(
    new_world, model, speech
):
    async with open_receiver() as receiver:
        hook = {"operator_webhook_url": receiver.url, "operator_webhook_secret": SECRET}
        world = await new_world(prices=PRICES, **hook)
        llm = model.settings() | speech.settings()
        company = await world.company(
            **WITH_MODEL, llm=llm, monthlyBudget=0.15, prices={"whatsappMessage": 0}
        )
        await add_usage(world.store.db, [DayUsage(company.id, date(2020, 1, 1), cost=Decimal(99))])
        chat = await company.chat()
        model.script(says("Pelo modelo."))
        assert await chat.ask("estoque") == "Pelo modelo."
        assert "Em estoque" in await chat.ask("estoque")
        await chat.speak(voice_note())
        assert await chat.reply() == phrases.CANNOT_HEAR
        assert (len(model.requests), speech.uploads) == (1, [])

        await company.update(monthlyBudget=10)
        model.script(says("De novo pelo modelo."))
        assert await chat.ask("estoque") == "De novo pelo modelo."
    [notice] = receiver.notices
    assert (notice["event"], notice["spent"], notice["budget"]) == ("budget.reached", 0.15, 0.15)
