"""A message that quotes an earlier answer continues that one."""

from datetime import UTC, datetime, timedelta

import pytest

from channel_bridge.language import phrases
from channel_bridge.operations.retention import enforce_retention
from tests.support.loans import CPF, SHARED_PHONE, lender
from tests.support.model_server import says

BILLING = "get_billed_orders_count"
LINK = "https://video.plataforma.local/"


@pytest.fixture
async def manager(company):
    return await company.chat(branchIds=["SP01", "RJ02"])


async def answer_to(chat, text):
    await chat.ask(text)
    return chat.last


async def tools_called(chat):
    return [tool for tool, _ in await chat.calls()]


async def test_quote_continues_that_answer_in_its_branch_and_so_does_the_next_message(manager):
    billing = await answer_to(manager, "faturamento de hoje no RJ02")
    await manager.ask("pedidos de hoje no SP01")
    for text, quoting in (("e ontem?", billing), ("e anteontem?", None)):
        assert "RJ02" in await manager.ask(text, quoting=quoting)
        assert await tools_called(manager) == [BILLING]


async def test_quote_of_any_piece_of_ones_own_question_does_too(chat):
    pieces = [chat.message("faturamento"), chat.message("de hoje")]
    await chat.post(messages=pieces)
    await chat.reply()
    for piece in pieces:
        await chat.ask("pedidos de hoje")
        await chat.ask("e ontem?", quoting=piece)
        assert await tools_called(chat) == [BILLING]


async def test_quote_works_after_the_conversation_has_forgotten(world, manager):
    billing = await answer_to(manager, "faturamento de hoje no RJ02")
    await manager.remaining_replies()
    tenant_id = manager.company.id
    memory = {"last_turn_at": str(datetime.now(UTC) - timedelta(days=1))}
    await world.store.db.execute(
        "UPDATE conversations SET memory = %(memory)s WHERE tenant_id = %(id)s",
        {"memory": world.store.keyring.seal(memory, tenant_id=tenant_id), "id": tenant_id},
    )
    assert "RJ02" in await manager.ask("e ontem?", quoting=billing)
    assert await tools_called(manager) == [BILLING]


async def test_button_answers_the_question_that_it_is_under(manager):
    question = await answer_to(manager, "faturamento")
    await manager.ask("estoque SP01")
    assert "RJ02" in await manager.tap("RJ02", on=question)
    assert await tools_called(manager) == [BILLING]


@pytest.mark.parametrize("change", [{"maxInfoLevel": 1}, {"branchIds": ["SP01", "MG03"]}])
async def test_after_a_change_of_rights_a_quote_continues_nothing(company, chat, change):
    billing = await answer_to(chat, "faturamento de hoje")
    await company.update_person(chat.handset.wa_id, **change)
    await chat.ask("pedidos de hoje no SP01")
    await chat.ask("e ontem?", quoting=billing)
    assert await tools_called(chat) == []


async def test_answer_to_someone_else_cannot_be_quoted(company, chat):
    colleague = await company.chat()
    theirs = colleague.id_of(await answer_to(colleague, "faturamento de hoje"))
    await chat.ask("pedidos de hoje")
    await chat.post(messages=[chat.handset.compose("text", {"body": "e ontem?"}, quoting=theirs)])
    await chat.reply()
    assert await tools_called(chat) == []


async def test_answer_of_over_a_week_ago_is_no_longer_remembered(world, chat):
    billing = await answer_to(chat, "faturamento de hoje")
    await world.store.db.execute(
        "UPDATE bookmarks SET created_at = now() - interval '8 days' WHERE tenant_id = %(id)s",
        {"id": chat.company.id},
    )
    recent = await answer_to(chat, "pedidos de hoje")
    await enforce_retention(world.store)
    for quoting, count in ((billing, 0), (recent, 1)):
        await chat.ask("e ontem?", quoting=quoting)
        assert len(await tools_called(chat)) == count


@pytest.mark.parametrize("mode", ["llm-basic", "llm-mcp"])
async def test_model_sees_the_talk_up_to_the_quoted_answer_under_the_same_rights(
    world, model, mode
):
    company = await world.company(orchestration={"mode": mode}, llm=model.settings())
    chat = await company.chat()
    model.script(*map(says, ["Sobre abacaxis.", "Sobre laranjas.", "Certo.", "Certo."]))
    first = await answer_to(chat, "conte algo")
    await chat.ask("conte outra coisa")

    async def seen_by_model():
        await chat.ask("explique melhor", quoting=first)
        return [word for word in ("abacaxis", "laranjas") if word in str(model.requests[-1])]

    assert await seen_by_model() == ["abacaxis"]
    await company.update_person(chat.handset.wa_id, maxInfoLevel=1)
    assert await seen_by_model() == []


async def test_quote_never_takes_a_journey_back_and_a_yes_counts_only_on_its_terms(world):
    guest = (await lender(world)).phone(SHARED_PHONE[1:])
    for text in ("quero um empréstimo", CPF):
        await guest.ask(text)
    offers = await answer_to(guest, "5 mil")
    await guest.ask("1")
    assert (await guest.ask("sim", quoting=offers)).startswith(phrases.CONFIRM_AGAIN)
    terms = guest.last
    assert LINK in await guest.ask("sim", quoting=terms)
    await guest.ask("sim", quoting=terms)
    assert await tools_called(guest) == []
