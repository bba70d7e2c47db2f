"""Questions typed in pieces, captions and albums, and the day and order in which they were sent."""

import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.handoff import wording
from channel_bridge.language import phrases
from channel_bridge.messages import Address, Inbound
from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.store.inbox import Neighbour
from channel_bridge.turns.bursts import Merger
from shared.db.history.turns import read_turn
from shared.wire import Branch
from tests.support.loans import CPF, SHARED_PHONE, lender
from tests.support.model_server import call, calls, says
from tests.support.stores import everything_held

BRANCHES = [Branch(code="SP01", description="São Paulo"), Branch(code="RJ02", description="Rio")]
NOW = datetime(2026, 12, 10, 12, tzinfo=UTC)


def typed(text, *, at=NOW, **fields):
    return Inbound(provider_id=text, sender=Address(), kind="text", text=text, sent_at=at, **fields)


def sent(message, *, seconds_ago):
    return {**message, "timestamp": str(int(time.time()) - seconds_ago)}


async def replies_to(chat, *texts):
    """The messages come in one webhook, so all are queued before the first turn."""
    await chat.post(messages=[chat.message(text) for text in texts])
    return await chat.remaining_replies()


@pytest.fixture(scope="module")
async def merger(world):
    company = await lender(world)
    async with world.mcp(await company.person_token(scopes=["*", "consignado"])) as client:
        tools = [RemoteTool.of(tool) for tool in (await client.list_tools()).tools]
    assert any(tool.hints.journey for tool in tools)
    return Merger(tools, BRANCHES, NOW.date())


def first_turn(merger, first, *others):
    behind = [Neighbour(number, message) for number, message in enumerate(others)]
    return merger.merge(first, behind, Memory()).message.text


@pytest.mark.parametrize(
    "burst",
    [
        "me vê o faturamento | de ontem",
        "bom dia | me vê | o faturamento | ontem | no Rio | por favor",
        "oi | olá",
        "qual o faturamento de ontem? | por cliente",
        "quanto vendemos | de cimento | semana passada",
        "estoque | RJ02",
        "estoque de | cimento",
        "pedido | 10001",
    ],
)
async def test_pieces_of_one_question_are_merged(merger, burst):
    pieces = burst.split(" | ")
    assert first_turn(merger, *map(typed, pieces)) == " ".join(pieces)


@pytest.mark.parametrize(
    "burst",
    [
        "estoque | faturamento",
        "estoque | estoque",
        "estoque | de ontem, o faturamento",
        "estoque | por favor, quem é você?",
        "estoque | 10001",
        "estoque | ajuda",
        "estoque | trocar filial",
        "estoque de | atendente",
        "estoque de | ajuda",
        "estoque | por favor, o horário",
        "estoque | cancelar",
        "estoque SP01 | RJ02",
        "estoque de cimento | de areia",
        "faturamento | e ontem?",
        "faturamento de hoje | de ontem",
        "pedido 1 | pedido 2",
        "pedido 1 | 2",
        "ajuda | com o estoque",
        "oi | ajuda",
        "oi | quero um empréstimo",
        "RJ02 | de ontem",
        "quero um empréstimo | de 5 mil",
        f"quero um empréstimo | {CPF}",
    ],
)
async def test_anything_else_has_a_turn_of_its_own(merger, burst):
    pieces = burst.split(" | ")
    assert first_turn(merger, *map(typed, pieces)) == pieces[0]


@pytest.mark.parametrize(
    "fields",
    [{"option_id": "says:Ontem"}, {"quoted_id": "wamid.1"}, {"at": NOW + timedelta(seconds=31)}],
    ids=["tap", "quote", "pause"],
)
async def test_piece_that_was_not_typed_in_the_same_breath_stays_apart(merger, fields):
    assert first_turn(merger, typed("faturamento"), typed("ontem", **fields)) == "faturamento"


async def test_burst_gets_one_answer_and_a_second_question_its_own(world, chat):
    expected = [await chat.ask(text) for text in ("faturamento de ontem", "separação")]
    replies = await replies_to(chat, "me vê o faturamento", "de ontem", "separação")
    # Up to the time of the query.
    assert [text.split("\n_")[0] for text in replies] == [text.split("\n_")[0] for text in expected]
    assert await chat.states("inbox") == ["done"] * 5
    [*_, first, _, _] = await world.rows(
        "SELECT trace_id FROM inbox WHERE tenant_id = %(id)s ORDER BY id", id=chat.company.id
    )
    turn = await read_turn(world.store, first["trace_id"])
    assert turn.message.content.text == "me vê o faturamento de ontem"


async def test_piece_that_comes_after_the_answer_is_a_follow_up(chat):
    yesterday = datetime.now(ZoneInfo("America/Sao_Paulo")) - timedelta(days=1)
    await chat.ask("me vê o faturamento")
    assert f"{yesterday:%d/%m}" in await chat.ask("de ontem")


async def test_model_is_asked_once_with_the_whole_question(world, model):
    company = await world.company(orchestration={"mode": "llm-mcp"}, llm=model.settings())
    model.script(says("Pronto."))
    assert await replies_to(await company.chat(), "me vê o faturamento", "de ontem") == ["Pronto."]
    assert "me vê o faturamento de ontem" in model.requests[0]["messages"][-1]["content"]


async def test_answer_to_an_open_question_is_not_merged(chat):
    await chat.ask("produto")
    assert len(await replies_to(chat, "estoque", "por favor")) == 2


async def test_journey_in_a_burst_goes_step_by_step(world):
    guest = (await lender(world)).phone(SHARED_PHONE[1:])
    asked_cpf, asked_amount, offers = await replies_to(guest, "quero um empréstimo", CPF, "5 mil")
    assert ("CPF" in asked_cpf, "De quanto" in asked_amount, "24x" in offers) == (True,) * 3


async def test_cpf_in_a_merged_piece_is_not_kept(world):
    chat = await (await lender(world)).chat()
    assert len(await replies_to(chat, "pedido", CPF)) == 1
    assert CPF not in await everything_held(world, chat.company.id)


async def test_call_for_a_person_in_a_burst_is_heard(world):
    chat = await (await world.company(handoff={"attendants": True})).chat()
    assert (await replies_to(chat, "estoque de", "atendente"))[1:] == [wording.CALLING]


async def test_bursts_that_repeat_are_a_loop_and_those_that_differ_are_not(chat):
    counts = [len(await replies_to(chat, "pedido", f"99{number}")) for number in range(10)]
    assert counts == [1] * 10
    counts = [len(await replies_to(chat, "olá", "estoque fechado")) for _ in range(10)]
    assert (counts[0], counts[-1]) == (1, 0)


@pytest.mark.parametrize("kind", ["image", "video", "document"])
async def test_caption_is_the_message(chat, kind):
    await chat.send(kind, {"id": "1", "caption": "estoque"})
    assert "Em estoque" in await chat.reply()


async def test_album_gets_one_notice_however_it_is_delivered(chat):
    await chat.post(messages=[chat.photo(" ")])
    assert await chat.reply() == phrases.ATTACHMENT
    # More than a sender may write in a minute.
    await chat.post(messages=[chat.photo() for _ in range(31)])
    assert await chat.remaining_replies() == []
    assert "Em estoque" in await chat.ask("estoque")
    await chat.post(messages=[chat.photo()])
    assert await chat.reply() == phrases.ATTACHMENT


@pytest.mark.parametrize("place", [0, 1, 2])
async def test_album_with_a_caption_gets_only_its_answer(chat, place):
    await chat.post(messages=[chat.photo("estoque" if n == place else None) for n in range(3)])
    [answer] = await chat.remaining_replies()
    assert "Em estoque" in answer


async def test_messages_of_one_delivery_are_taken_by_their_timestamps(world, chat):
    changes = [
        chat.handset.change(messages=[sent(chat.message(f"pedido 1000{n}"), seconds_ago=9 - n)])
        for n in (3, 1, 2)
    ]
    body = webhook_body(changes[:1], changes[1:])
    await world.meta.deliveries.post(body, chat.company.tenant["appSecret"])
    replies = await chat.remaining_replies()
    assert [f"1000{n}" in reply for n, reply in enumerate(replies, 1)] == [True] * 3


async def just_past_midnight(world, **fields):
    """A person in a zone where it is one o'clock, and the day of three hours ago."""
    offset = (datetime.now(UTC).hour - 1 + 12) % 24 - 12
    zone = ZoneInfo(f"Etc/GMT{offset:+}")
    company = await world.company(timezone=zone.key, **fields)
    return await company.chat(), datetime.now(zone).date() - timedelta(days=1)


async def day_asked_for(chat, text):
    await chat.post(messages=[sent(chat.message(text), seconds_ago=3 * 3600)])
    await chat.reply()
    return (await chat.trace("tool"))[-1]["result"]["period"]["to"]


@pytest.mark.parametrize(
    ("text", "days_before"), [("faturamento de hoje", 0), ("faturamento", 0), ("vendas ontem", 1)]
)
async def test_today_is_the_day_on_which_the_message_was_sent(world, text, days_before):
    chat, sent_on = await just_past_midnight(world)
    assert await day_asked_for(chat, text) == str(sent_on - timedelta(days=days_before))


async def test_model_is_told_that_day_and_its_call_defaults_to_it(world, model):
    chat, sent_on = await just_past_midnight(
        world, orchestration={"mode": "llm-mcp"}, llm=model.settings()
    )
    model.script(calls(call("get_billed_orders_count")), says("Pronto."))
    assert await day_asked_for(chat, "faturamento de hoje") == str(sent_on)
    assert str(sent_on) in str(model.requests[0]["messages"])
