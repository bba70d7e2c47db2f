"""A report, from its due time to the phone."""

import asyncio
import json
from datetime import timedelta

import pytest

from channel_bridge.operations.retention import enforce_retention
from channel_bridge.store.subscriptions import Subscriptions
from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from mcp_server.subscriptions.records import Records
from tests.support.commands import running
from tests.support.loans import CPF, SHARED_PHONE, lender
from tests.support.model_server import says
from tests.support.subscriptions import BILLING, BRANCHES, opted_in, passed, subscriber
from tests.support.waiting import eventually
from tests.support.warehouse import local_now

JUST_PASSED = 2


async def due_report(owner, **arguments):
    report = await owner.report(schedule=passed(JUST_PASSED), **arguments)
    await owner.fall_due(report)
    return report


async def said_after_falling_due(owner, report, **options):
    await owner.fall_due(report, **options)
    await owner.settled(report)
    return await owner.chat.remaining_replies()


async def test_report_brings_the_answer_of_its_due_day(ana):
    report = await due_report(ana)
    yesterday = local_now() - timedelta(days=1, minutes=JUST_PASSED)
    text = await ana.chat.reply()
    assert text.startswith(
        "_Relatório agendado_\n\n"
        f"*Faturamento, na filial SP01 · São Paulo, em {yesterday:%d/%m/%Y}*\n\n"
        "Faturamento: R$ 1.500,00"
    )
    row = await ana.settled(report)
    assert row["wake_at"] - row["done_until"] == timedelta(days=1)
    assert "lastSentAt" in (await ana.listed())[0]

    [call] = await ana.company.world.rows(
        """SELECT credential_id, person_id, result FROM audit_log
           JOIN subscription_runs USING (trace_id)
           WHERE subscription_id = %(id)s AND tool = 'analyze_billing'""",
        id=report["id"],
    )
    assert tuple(call.values()) == (f"subscription:{report['id']}", row["person_id"], "ok")


async def test_due_time_is_sent_once_even_if_it_comes_round_again(ana):
    report = await ana.report(schedule=passed(JUST_PASSED))
    assert len(await said_after_falling_due(ana, report)) == 1
    assert await said_after_falling_due(ana, report) == []


async def test_several_workers_send_each_report_once(world, company):
    owners = [await subscriber(company) for _ in range(3)]
    await asyncio.gather(*(owner.chat.ask("oi") for owner in owners))
    for owner in owners:
        # Two apart, so that they differ even if the minute turns between them.
        for minutes in (2, 4, 6):
            await owner.report(schedule=passed(minutes))
    async with world.worker(), world.worker():
        await world.store.db.execute(
            """UPDATE subscriptions SET done_until = now() - interval '1 hour', wake_at = now(),
                   fence = fence + 1 WHERE tenant_id = %(id)s""",
            {"id": company.id},
        )
        for owner in owners:
            for report in await owner.listed():
                await owner.settled(report)
            assert len(await owner.chat.remaining_replies()) == 3


async def test_run_of_a_dead_worker_is_made_by_another_and_the_dead_one_stores_nothing(
    new_world, warehouse
):
    world = await new_world(worker=False)
    ana = await subscriber(await opted_in(world, warehouse))
    await ana.chat.say("oi")
    report = await due_report(ana)
    dead = Subscriptions(world.store, lease=timedelta(milliseconds=200))
    async with dead.claim(report["id"]) as claim, world.worker():
        await ana.settled(report)
        assert not await dead.finish(claim, claim.progress, wake_at=claim.now, spoken=None)
        said = await ana.chat.remaining_replies()
    assert sum("Relatório agendado" in text for text in said) == 1


@pytest.mark.slow
async def test_each_report_is_stored_once_while_workers_are_killed(new_world, warehouse, tmp_path):
    world = await new_world(worker=False, max_subscriptions=100)
    ana = await subscriber(await opted_in(world, warehouse))
    await ana.report(schedule=passed(JUST_PASSED))
    await world.store.db.execute(
        """INSERT INTO subscriptions (tenant_id, person_id, kind, request_key, content, done_until)
           SELECT tenant_id, person_id, kind, int4send(n), content, now() - interval '1 hour'
           FROM subscriptions, generate_series(1, 90) AS n"""
    )
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names} | {
        "MCP_SERVER_URL": world.settings.mcp_server_url,
        "META_GRAPH_BASE_URL": world.settings.meta_graph_base_url,
        "LLM_BASE_URL": world.settings.llm_base_url,
        "LEASE_MS": "1500",
    }

    async def runs_reach(count):
        async def have():
            return len(await world.rows("SELECT FROM subscription_runs")) >= count

        await eventually(have, seconds=100)

    for count in (10, 40, 90):
        async with (
            running(tmp_path, "worker", env=env) as one,
            running(tmp_path, "worker", env=env) as other,
        ):
            await runs_reach(count)
            one.process.kill()
            other.process.kill()
    counts = await world.rows(
        """SELECT count(*) FROM outbox JOIN subscription_runs AS run ON run.id = run_id
           GROUP BY subscription_id"""
    )
    assert counts == [{"count": 1}] * 90


async def test_after_an_outage_only_the_latest_goes(ana):
    report = await ana.report(schedule=passed(2, 62, 122))
    assert len(await said_after_falling_due(ana, report, since=timedelta(days=3))) == 1
    row = await ana.row(report)
    assert row["now"] - row["done_until"] < timedelta(minutes=5)


async def test_report_past_its_grace_time_is_not_sent(ana):
    report = await ana.report(schedule=passed(125))
    assert await said_after_falling_due(ana, report, since=timedelta(days=3)) == []


async def test_holiday_that_the_tenant_adds_is_skipped(ana, company):
    weekdays = "mon tue wed thu fri sat sun".split()
    schedule = {**passed(JUST_PASSED), "weekdays": weekdays, "workingDays": True}
    report = await ana.report(schedule=schedule)
    before = (await ana.settled(report))["wake_at"]
    days = [local_now() + timedelta(days=ahead) for ahead in range(-1, 8)]
    holidays = [f"{day:%d/%m/%Y}" for day in days]
    await company.update(subscriptions={"enabled": True, "holidays": holidays})
    assert (await ana.settled(report))["wake_at"] > before
    assert await said_after_falling_due(ana, report) == []


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"scopes": ["stock_summary"]}, "essa consulta não está mais liberada"),
        ({"branchIds": ["RJ02"]}, "essa filial não está mais liberada"),
        ({"only": {"vendedor": ["1"]}}, "essa consulta não está mais liberada"),
    ],
)
async def test_owner_who_lost_the_right_is_told_once_and_gets_no_figure(ana, company, change, why):
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.update_person(ana.user_id, **change)
    [text] = await said_after_falling_due(ana, report)
    assert text.startswith(f"Não consegui mandar o seu relatório: {why}.")
    assert "R$" not in text
    assert await said_after_falling_due(ana, report) == []
    assert (await ana.listed())[0]["failure"] == why


async def test_lower_level_never_turns_the_report_into_another_figure(ana, company):
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.update_person(ana.user_id, maxInfoLevel=1)
    [text] = await said_after_falling_due(ana, report)
    assert text.startswith("Não consegui mandar o seu relatório")


async def test_someone_who_left_gets_nothing(ana, company):
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.update_person(ana.user_id, active=False)
    assert await said_after_falling_due(ana, report) == []
    assert (await ana.row(report))["last_failure"] == "ACCESS_DENIED"


async def test_tenant_that_opts_out_sends_nothing(ana, company):
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.update(subscriptions={"enabled": False})
    assert await said_after_falling_due(ana, report) == []


async def test_run_stays_within_the_credential_that_made_it(world, ana, company):
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.integrator(id=company.id, scopes=["stock_summary", "subscriptions"])
    await world.store.db.execute(
        "UPDATE subscriptions SET credential_id = %(id)s WHERE tenant_id = %(id)s",
        {"id": company.id},
    )
    [text] = await said_after_falling_due(ana, report)
    assert "não está mais liberada" in text


async def test_report_follows_its_owner_to_a_new_phone(world, ana, company):
    report = await ana.report(schedule=passed(JUST_PASSED))
    new_phone = ana.user_id[:-4] + "0000"
    await world.store.db.execute(
        """UPDATE user_identities SET user_id = %(new)s, match_key = %(new)s
           WHERE tenant_id = %(id)s""",
        {"new": new_phone, "id": company.id},
    )
    await company.person(userId=ana.user_id, name="Quem ficou com o número")
    chat = company.phone(new_phone)
    await chat.ask("oi")
    assert await said_after_falling_due(ana, report) == []
    assert "R$ 1.500,00" in await chat.reply()


async def test_report_that_keeps_failing_tells_once_and_goes_when_it_can(new_world, warehouse):
    world = await new_world(retry_delay_ms=1, subscription_max_failures=2)
    company = await opted_in(world, warehouse)
    ana = await subscriber(company)
    await ana.chat.ask("oi")
    report = await ana.report(schedule=passed(JUST_PASSED))
    await company.update(wms={"type": "edge-agent"}, edgeAgent={"token": "t" * 32})
    await ana.fall_due(report)
    assert "o sistema da empresa não responde" in await ana.chat.reply()

    async def has_failed_again():
        return (await ana.row(report))["failures"] > 3

    await eventually(has_failed_again)
    await company.update(wms=warehouse.source)
    assert "Relatório agendado" in await ana.chat.reply()
    assert "failure" not in (await ana.listed())[0]


async def test_send_now_goes_at_once_and_leaves_the_schedule(ana):
    report = await ana.report(schedule=passed(JUST_PASSED))
    before = (await ana.settled(report))["wake_at"]
    await ana.change(report, "send_now")
    assert "R$ 1.500,00" in await ana.chat.reply()
    assert (await ana.settled(report))["wake_at"] == before

    await ana.change(report, "pause")
    await ana.change(report, "send_now")
    assert "R$ 1.500,00" in await ana.chat.reply()
    assert (await ana.settled(report))["wake_at"] is None


async def test_what_is_still_queued_is_withdrawn_by_a_newer_run_a_stop_or_a_lost_right(world, ana):
    report = await ana.report(schedule=passed(JUST_PASSED))
    hold = "UPDATE conversations SET leased_until = %(until)s WHERE tenant_id = %(id)s"

    async def queue_two_then(action):
        await ana.chat.remaining_replies()
        # With a new fence, which the worker that last had the conversation cannot release.
        await world.store.db.execute(
            hold.replace("SET", "SET fence = fence + 1,"),
            {"until": "infinity", "id": ana.company.id},
        )
        for _ in range(2):
            await ana.change(report, "send_now")
            await ana.settled(report)
        await action()
        await world.store.db.execute(hold, {"until": "epoch", "id": ana.company.id})
        return await ana.chat.remaining_replies()

    assert len(await queue_two_then(ana.listed)) == 1
    assert await queue_two_then(lambda: ana.call("stop_subscriptions")) == []
    assert await queue_two_then(lambda: ana.company.update_person(ana.user_id, active=False)) == []


@pytest.mark.parametrize(("form", "kind"), [("chart", "image"), ("spreadsheet", "document")])
async def test_report_comes_in_the_form_that_was_asked_for(ana, form, kind):
    await due_report(ana, arguments={"by": ["cliente"]}, form=form)
    caption = (await ana.chat.receive())[kind]["caption"]
    assert caption.startswith("_Relatório agendado_\n\n*Faturamento por cliente")
    assert "R$ 1.500,00" in caption


async def test_run_for_someone_who_never_wrote_carries_its_headline(world, company):
    bia = await subscriber(company)
    await bia.settled(await due_report(bia))
    [row] = await world.rows(
        "SELECT content, conversation_id FROM outbox WHERE tenant_id = %(id)s", id=company.id
    )
    outbound = world.store.keyring.unseal(row["content"], tenant_id=company.id)
    headline = outbound["headline"]
    assert outbound["to"] == {"userId": bia.user_id}
    assert (headline["subject"], headline["branch"], headline["figure"]) == (
        "Faturamento de ontem",
        "SP01 · São Paulo",
        "R$ 1.500,00",
    )
    await bia.chat.say("oi")
    assert await world.rows(
        "SELECT conversation_id FROM inbox WHERE tenant_id = %(id)s", id=company.id
    ) == [{"conversation_id": row["conversation_id"]}]


async def test_follow_up_continues_the_report_in_its_branch(company):
    ana = await subscriber(company, branchIds=BRANCHES)
    await ana.chat.ask("estoque em SP01")
    await due_report(ana, arguments={"branchId": "RJ02"})
    await ana.chat.reply()
    text = await ana.chat.ask("por cliente")
    assert "Faturamento por cliente, na filial RJ02" in text
    assert "Quiosque Sol: R$ 70,00" in text


async def test_new_question_after_a_report_keeps_the_senders_own_branch(company):
    ana = await subscriber(company, branchIds=BRANCHES)
    await ana.chat.ask("estoque em SP01")
    await due_report(ana, arguments={"branchId": "RJ02"})
    await ana.chat.reply()
    assert "Filial SP01" in await ana.chat.ask("estoque")


async def test_quoting_an_earlier_report_continues_it(ana):
    await due_report(ana)
    report = await ana.chat.receive()
    await ana.chat.ask("estoque")
    assert "Padaria Estrela: R$ 1.000,00" in await ana.chat.ask("por cliente", quoting=report)


async def test_report_leaves_an_open_question_open(company):
    ana = await subscriber(company, branchIds=BRANCHES)
    assert "De qual filial?" in await ana.chat.ask("estoque")
    await due_report(ana, arguments={"branchId": "RJ02"})
    await ana.chat.reply()
    assert "Em estoque: 340 un" in await ana.chat.ask("SP01")


async def test_report_between_terms_and_a_yes_does_not_get_in_the_way(world):
    company = await lender(world, subscriptions={"enabled": True})
    ana = await subscriber(company, scopes=["*"], userId=SHARED_PHONE[1:])
    report = await ana.report(tool="get_stock_summary", period=None, schedule=passed(30))
    for said in ("empréstimo", CPF, "5 mil", "1"):
        await ana.chat.ask(said)
        await ana.change(report, "send_now")
        assert "Relatório agendado" in await ana.chat.reply()
    assert "https://video.plataforma.local/" in await ana.chat.ask("sim")


async def test_model_is_told_which_call_the_report_made(ana, company, model):
    await due_report(ana)
    await ana.chat.reply()
    model.script(says("Quer ver por cliente?"))
    await company.update(llm=model.settings(), orchestration={"mode": "llm-mcp"})
    await ana.chat.ask("e quem comprou mais?")
    assert "aviso agendado, de analyze_billing" in model.requests[0]["messages"][-1]["content"]


async def test_damaged_subscription_fails_alone(world, ana):
    damaged = await ana.report(schedule=passed(3))
    await world.store.db.execute(
        "UPDATE subscriptions SET content = 'x' WHERE id = %(id)s", {"id": damaged["id"]}
    )
    assert await said_after_falling_due(ana, damaged) == []
    await due_report(ana)
    assert "R$ 1.500,00" in await ana.chat.reply()
    assert (await ana.call("stop_subscriptions"))["stopped"] == 1


async def test_report_counts_towards_cost(world, ana, company):
    await company.update(prices={"whatsappMessage": 0.5})
    await due_report(ana)
    await ana.chat.reply()

    async def is_counted():
        rows = await world.rows(
            "SELECT cost FROM usage_days WHERE tenant_id = %(id)s", id=company.id
        )
        return sum(row["cost"] or 0 for row in rows) >= 0.5

    await eventually(is_counted)


async def test_subscriptions_are_exported_and_erased_with_their_owner(world, ana, company):
    await ana.settled(await due_report(ana))
    await ana.chat.remaining_replies()
    subject = await find_subject(world.store, company.id, ana.user_id)
    exported = await export_data(world.store, subject)
    [report] = exported["subscriptions"]
    assert report["content"]["call"]["tool"] == BILLING["tool"]
    assert "Vou mandar" in report["content"]["consent"]["terms"]
    assert len(report["runs"]) == 1
    assert "R$ 1.500,00" in json.dumps(exported["conversations"])

    await erase(world.store, subject)
    for table in ("subscriptions", "subscription_runs", "outbox", "trace_events"):
        assert (
            await world.rows(f"SELECT FROM {table} WHERE tenant_id = %(id)s", id=company.id) == []
        )
    assert (
        await world.rows(
            "SELECT FROM audit_log WHERE tenant_id = %(id)s AND credential_id LIKE 'subscr%%'",
            id=company.id,
        )
        == []
    )


async def test_retention_deletes_old_runs_and_what_ended_long_ago(world, ana, company):
    kept = await due_report(ana)
    await ana.chat.reply()
    await ana.change(await ana.alert(), "cancel")
    await world.store.db.execute(
        """WITH runs AS (UPDATE subscription_runs SET due_at = 'epoch', expires_at = 'epoch'
                         WHERE tenant_id = %(id)s)
           UPDATE subscriptions SET created_at = 'epoch', ended_at = ended_at - interval '1 year'
           WHERE tenant_id = %(id)s""",
        {"id": company.id},
    )
    await enforce_retention(world.store)
    [left] = await Records(world.store).export(company.id, (await ana.row(kept))["person_id"])
    assert (str(left["id"]), left["runs"]) == (kept["id"], [])
