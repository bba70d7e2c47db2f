"""Messages that come too late, too fast or damaged: each fails alone, visibly."""

import time

from channel_bridge.language import phrases
from channel_bridge.store.backlog import list_backlog, retry

DAY_SECONDS = 24 * 3600
NO_WINDOWS = {}


async def backlog_of(company):
    return await list_backlog(
        company.world.store, NO_WINDOWS, [company.id], is_platform=False, limit=50, offset=0
    )


def written(chat, text, *, seconds_ago):
    return {**chat.message(text), "timestamp": str(int(time.time() - seconds_ago))}


async def test_late_messages_get_one_apology_and_an_answer_only_if_retried(world, chat):
    old = [written(chat, text, seconds_ago=3 * DAY_SECONDS) for text in ("estoque", "separacao")]
    await chat.post(messages=[*old, written(chat, "ajuda", seconds_ago=3600)])
    apology, answer = await chat.remaining_replies()
    assert "só agora vi" in apology
    assert "Você pode me pedir" in answer
    items = {item.text: item for item in await backlog_of(chat.company)}
    assert [(item.state, item.error) for item in items.values()] == [("failed", "late")] * 2

    assert await retry(
        world.store, NO_WINDOWS, chat.company.id, "message", items["estoque"].id, is_platform=False
    )
    assert "Em estoque" in await chat.reply()


async def test_message_over_the_senders_rate_is_listed_and_can_be_retried(new_world):
    world = await new_world(sender_messages_per_minute=1)
    chat = await (await world.company()).chat()
    await chat.post(messages=[chat.message("ajuda"), chat.message("estoque")])
    await chat.remaining_replies()
    [item] = await backlog_of(chat.company)
    assert (item.text, item.state, item.error) == ("estoque", "failed", "throttled")
    assert await retry(
        world.store, NO_WINDOWS, chat.company.id, "message", item.id, is_platform=False
    )
    assert "Em estoque" in await chat.reply()


async def test_poison_fails_alone(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    for text in ("danificada", "derruba o worker", "estoque"):
        await chat.say(text)
    memory = world.store.keyring.seal({"pending": 7}, tenant_id=chat.company.id)
    for sql in (
        "UPDATE inbox SET content = 'lixo' WHERE id = 1",
        # What five workers leave behind if each dies on it.
        "UPDATE inbox SET attempts = 5 WHERE id = 2",
        "UPDATE conversations SET memory = %(memory)s",
        """INSERT INTO outbox (tenant_id, conversation_id, trace_id, content)
           SELECT tenant_id, id, 'x', 'lixo' FROM conversations""",
    ):
        await world.store.db.execute(sql, {"memory": memory})
    async with world.worker():
        apology, answer = await chat.remaining_replies()
    assert apology == phrases.FAILED
    assert "Em estoque" in answer
    assert {(item.kind, item.error) for item in await backlog_of(chat.company)} == {
        ("message", "unreadable"),
        ("message", "interrupted"),
        ("reply", "unreadable"),
    }


async def test_text_that_cannot_be_stored_is_cleaned(chat):
    assert "Em estoque" in await chat.ask("esto\x00que \ud800")
