"""Every refusal is billed, so a sender with no access gets one a day, under the tenant's cap."""

import asyncio
import time

from channel_bridge.language import phrases
from channel_bridge.store.backlog import list_backlog
from tests.support.panel import sign_in
from tests.support.speech_server import voice_note

PHONE = "5511900001111"


async def test_stranger_is_refused_once_whatever_they_send_and_answered_once_let_in(world, speech):
    company = await world.company(llm=speech.settings(), handoff={"attendants": True})
    chat = company.phone(PHONE)
    late = {**chat.message("oi"), "timestamp": str(int(time.time()) - 2 * 24 * 3600)}
    await chat.post(messages=[late])
    await chat.speak(voice_note())
    await chat.send("image", {"id": "1"})
    texts = ["atendente", "GUA-22222-22222", *["estoque"] * 31]
    await chat.post(messages=[chat.message(text) for text in texts])
    assert await chat.remaining_replies() == [phrases.NO_ACCESS]
    assert speech.uploads == []
    assert not any(bubble.read for bubble in chat.handset.bubbles)

    await world.settle()
    operator = await sign_in(world, company.id)
    assert "Sem resposta: sem acesso" in await operator.read("/conversations")

    await company.person(userId=PHONE)
    await world.settle()
    assert "Em estoque" in await chat.ask("estoque")


async def test_next_day_brings_a_new_refusal_and_a_new_cap(world):
    # These two zones are never on the same date.
    company = await world.company(timezone="Etc/GMT+12", strangerRefusalsPerDay=1)
    chat = company.phone(PHONE)
    assert await chat.ask("oi") == phrases.NO_ACCESS
    await company.update(timezone="Pacific/Kiritimati")
    assert await chat.ask("oi") == phrases.NO_ACCESS


async def test_workers_share_the_cap_and_the_operator_is_told_once(new_world):
    world = await new_world(stranger_refusals_per_day=3)
    company = await world.company()
    strangers = [company.phone(f"55119000011{n:02}") for n in range(12)]
    async with world.worker():
        await asyncio.gather(*(chat.say("oi") for chat in strangers))
        replies = [reply for chat in strangers for reply in await chat.remaining_replies()]
    assert replies == [phrases.NO_ACCESS] * 3
    [notice] = await world.rows("SELECT content FROM notices")
    content = world.store.keyring.unseal(notice["content"], tenant_id=company.id)
    assert (content["event"], content["cap"]) == ("strangers.capped", 3)

    assert "Em estoque" in await (await company.chat()).ask("estoque")
    assert await (await world.company()).phone(PHONE).ask("oi") == phrases.NO_ACCESS


async def test_unanswered_strangers_do_not_bury_a_failure(world):
    company = await world.company(strangerRefusalsPerDay=0)
    person = await company.chat()
    late = {**person.message("oi"), "timestamp": str(int(time.time()) - 2 * 24 * 3600)}
    await person.post(messages=[late])
    stranger = company.phone(PHONE)
    await stranger.say("oi")
    assert await stranger.remaining_replies() == []
    items = await list_backlog(world.store, {}, [company.id], is_platform=False, limit=9, offset=0)
    assert [item.error for item in items] == ["late", "stranger"]
