"""Reports and alerts, inside and outside Meta's 24-hour window."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest

from channel_bridge.messages import Address, Headline, Outbound, Reply
from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.graph_api import Mishap
from channel_bridge.simulator.limits import MetaError
from shared.wire import new_trace_id
from tests.support.commands import guarita
from tests.support.waiting import eventually

REPORT = Headline(
    kind="report",
    id="abc",
    subject="Faturamento de ontem",
    branch="SP01",
    at=datetime.fromisoformat("2027-03-15T08:00-03:00"),
    figure="R$ 48.210,00",
)
SHOWN = """\
O relatório que você pediu para receber neste horário está pronto.

Assunto: Faturamento de ontem
Filial: SP01
Data e hora da consulta: 15/03/2027 às 08:00
Resultado: R$ 48.210,00

Toque em Ver detalhes para a resposta completa, ou em Parar para não receber avisos."""


@pytest.fixture
def templates(company):
    return company.approve_templates()


@pytest.fixture
async def chat(chat):
    await chat.ask("oi")
    return chat


async def queue(chat, *texts, headline=REPORT):
    company = chat.company
    to = Address(user_id=chat.handset.wa_id)
    parts = [Outbound(to=to, reply=Reply(text=text), headline=headline) for text in texts]
    await chat.world.rows(
        """INSERT INTO outbox (tenant_id, conversation_id, trace_id, content)
           SELECT tenant_id, id, %(trace)s, unnest(%(parts)s::bytea[])
           FROM conversations WHERE tenant_id = %(id)s RETURNING id""",
        id=company.id,
        trace=new_trace_id(),
        parts=[chat.world.store.keyring.seal(p.to_wire(), tenant_id=company.id) for p in parts],
    )


async def a_day_passes(chat):
    chat.handset.close_window()
    await chat.world.rows(
        """UPDATE inbox SET received_at = received_at - interval '25 hours'
           WHERE tenant_id = %(id)s RETURNING id""",
        id=chat.company.id,
    )


async def last_row(chat):
    sql = "SELECT * FROM outbox WHERE tenant_id = %(id)s ORDER BY id DESC LIMIT 1"
    [row] = await chat.world.rows(sql, id=chat.company.id)
    return row


async def until_followed_up(chat):
    async def done():
        return (await last_row(chat))["is_followed_up"]

    await eventually(done)
    return await last_row(chat)


async def told(company):
    rows = await company.world.rows(
        "SELECT content FROM notices WHERE tenant_id = %(id)s ORDER BY created_at", id=company.id
    )
    keyring = company.world.store.keyring
    notices = [keyring.unseal(row["content"], tenant_id=company.id) for row in rows]
    return [notice["code"] for notice in notices if notice["event"] == "template.problem"]


async def tell(company, change):
    await company.world.meta.tell_business(company.tenant["businessAccountId"], change)


async def test_inside_the_window_the_reply_itself_goes(chat, templates):
    await queue(chat, "um", "dois")
    assert await chat.remaining_replies() == ["um", "dois"]


async def test_window_known_to_be_closed_gets_one_template_at_the_first_try(chat, templates):
    await a_day_passes(chat)
    await queue(chat, "um", "dois", "três")
    assert await chat.remaining_replies() == [SHOWN]
    assert (await last_row(chat))["attempts"] == 1


async def test_window_that_meta_calls_closed_at_the_send_gets_one_template(chat, templates):
    chat.handset.close_window()
    await queue(chat, "um", "dois")
    assert await chat.remaining_replies() == [SHOWN]


async def test_window_that_meta_calls_closed_in_later_statuses_gets_one_template(chat, templates):
    unreported = Mishap(fail_later=131047, lose_statuses=True)
    chat.world.meta.mishaps[chat.company.number].extend([unreported] * 2)
    await queue(chat, "um", "dois")
    assert await chat.remaining_replies() == []
    sql = "SELECT reference FROM outbox WHERE tenant_id = %(id)s ORDER BY id DESC LIMIT 2"
    parts = [str(row["reference"]) for row in await chat.world.rows(sql, id=chat.company.id)]
    # The later part's comes first, and Meta repeats both.
    for reference in parts * 2:
        about = {"errors": [{"code": 131047}], "biz_opaque_callback_data": reference}
        await chat.post(statuses=[chat.handset.status(f"wamid.{reference}", "failed", **about)])
    assert await chat.remaining_replies() == [SHOWN]


async def test_template_that_also_finds_the_window_closed_is_not_sent_again(chat, templates):
    await a_day_passes(chat)
    chat.world.meta.mishaps[chat.company.number].append(Mishap(fail_later=131047))
    await queue(chat, "um")
    assert (await until_followed_up(chat))["attempts"] == 1


async def test_values_are_made_fit_for_a_template(chat, templates):
    await a_day_passes(chat)
    odd = {
        "kind": "alert",
        "subject": "a\nb\t{{filial}}      c",
        "branch": None,
        "figure": "😀" * 900,
    }
    await queue(chat, "um", headline=REPORT.model_copy(update=odd))
    text = await chat.reply()
    assert chat.last["template"]["name"] == "guarita_alerta"
    assert "Assunto: a b {{filial}} c\nFilial: —\n" in text


async def test_template_is_counted_at_its_own_price(chat, templates):
    await chat.company.update(prices={"whatsappMessage": 0.01, "whatsappTemplate": 0.5})
    chat.handset.close_window()
    await queue(chat, "um")
    await chat.reply()

    async def spent():
        sql = "SELECT sum(cost) AS cost FROM usage_days WHERE tenant_id = %(id)s"
        return (await chat.world.rows(sql, id=chat.company.id))[0]["cost"] == Decimal("0.5")

    await eventually(spent)
    assert (await last_row(chat))["cost"] == Decimal("0.5")


@pytest.mark.parametrize("is_late", [False, True])
@pytest.mark.parametrize(
    "code",
    [131026, 131042, 131048, 131049, 131050, 131064, 132000, 132001, 132007, 132015, 132018],
)
async def test_templates_fault_is_reported_is_not_retried_and_holds_no_reply(
    chat, templates, code, is_late
):
    await a_day_passes(chat)
    mishap = Mishap(fail_later=code) if is_late else Mishap(refuse=MetaError(code))
    chat.world.meta.mishaps[chat.company.number].append(mishap)
    await queue(chat, "um")
    row = await until_followed_up(chat)
    assert (row["state"], row["error"], row["attempts"]) == ("failed", str(code), 1)
    assert await told(chat.company) == [str(code)]
    sql = "SELECT held_for FROM channel_accounts WHERE tenant_id = %(id)s"
    assert await chat.world.rows(sql, id=chat.company.id) == [{"held_for": None}]


async def test_template_waits_with_the_replies_for_a_new_token(world, chat, templates):
    company = chat.company
    await a_day_passes(chat)
    world.accounts[company.number] = replace(world.accounts[company.number], access_token="novo")
    await queue(chat, "um")

    async def held():
        return (await last_row(chat))["error"] == "190"

    await eventually(held)
    await company.update(accessToken="novo")
    assert await chat.remaining_replies() == [SHOWN]


async def test_missing_template_or_business_account_is_named(chat):
    await a_day_passes(chat)
    await chat.company.update(businessAccountId=None)
    await queue(chat, "um")
    assert (await until_followed_up(chat))["error"] == "no_business_account"
    business = chat.world.accounts[chat.company.number].business_account_id
    await chat.company.update(businessAccountId=business)
    await queue(chat, "um")
    assert (await until_followed_up(chat))["error"] == "template_missing"
    assert await told(chat.company) == ["no_business_account", "template_missing"]


async def test_webhooks_stop_and_restart_a_template(chat, templates):
    report = templates["report"]
    await a_day_passes(chat)
    steps = [
        (lambda: report.announce_move("MARKETING"), [SHOWN]),
        (lambda: report.move("MARKETING"), []),
        (lambda: report.move("UTILITY"), [SHOWN]),
        (lambda: report.rate("RED"), [SHOWN]),
        (lambda: report.review("PAUSED"), []),
        (lambda: report.review("APPROVED"), [SHOWN]),
        (lambda: report.change("message_template_status_update", event="NOVIDADE"), [SHOWN]),
        (lambda: templates["alert"].review("DISABLED"), [SHOWN]),
    ]
    for change, expected in steps:
        await tell(chat.company, change())
        await queue(chat, "um")
        assert await chat.remaining_replies() == expected
    assert await told(chat.company) == [
        "template_moving",
        "template_not_utility",
        "template_poorly_rated",
        "template_unapproved",
        "template_unapproved",
    ]


async def test_move_to_marketing_with_no_webhook_is_found_after_meta_holds_one_back(
    chat, templates
):
    await a_day_passes(chat)
    await queue(chat, "um")
    await chat.reply()
    templates["report"].move("MARKETING")
    chat.world.meta.mishaps[chat.company.number].append(Mishap(refuse=MetaError(131049)))
    await queue(chat, "um")
    await until_followed_up(chat)
    await queue(chat, "um")
    assert (await until_followed_up(chat))["error"] == "template_not_utility"


async def test_webhook_reaches_the_accounts_tenants_under_the_app_that_signed_it(
    world, company, templates
):
    shared = {key: company.tenant[key] for key in ("businessAccountId", "appSecret")}
    sibling = await world.company(**shared)
    under_another_app = await world.company(businessAccountId=shared["businessAccountId"])
    in_another_account = await world.company(appSecret=shared["appSecret"])
    change = templates["alert"].move("MARKETING")
    body = webhook_body([change], business_account_id=shared["businessAccountId"])
    assert (await world.meta.deliveries.post(body, shared["appSecret"])).status_code == 200
    everyone = [company, sibling, under_another_app, in_another_account]
    assert [len(await told(each)) for each in everyone] == [1, 1, 0, 0]


async def test_command_creates_the_templates_once_and_shows_their_state(world, company):
    settings = world.settings
    env = {
        "DATABASE_URL": world.database_url,
        "GUARITA_SECRET_KEY": settings.guarita_secret_key.get_secret_value(),
        "META_GRAPH_BASE_URL": settings.meta_graph_base_url,
    }

    async def run(*flags):
        done = await guarita("templates", "--tenant", company.id, *flags, env=env)
        states = [line for line in done.stdout.splitlines() if not line.startswith(" ")]
        return done.returncode, [line.partition(": ")[2] for line in states]

    assert await run() == (1, ["missing", "missing"])
    assert await run("--create") == (0, ["pending, utility", "pending, utility"])
    report, alert = world.meta.libraries[company.tenant["businessAccountId"]].templates
    report.review("APPROVED")
    alert.review("APPROVED")
    assert await run("--create") == (0, ["approved, utility", "approved, utility"])
    report.move("MARKETING")
    alert.review("REJECTED", reason="INVALID_FORMAT")
    assert await run() == (1, ["approved, marketing", "rejected, invalid_format, utility"])
