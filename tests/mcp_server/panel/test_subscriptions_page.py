"""Operators see and manage a tenant's reports and alerts."""

import pytest

from tests.support.panel import changes_of, errors_in, form_in, sign_in
from tests.support.subscriptions import opted_in, passed, subscriber


@pytest.fixture
async def company(world):
    return await opted_in(world)


@pytest.fixture
async def ana(company):
    person = await subscriber(company, name="Ana <b>Lima</b>")
    await person.chat.ask("oi")
    return person


@pytest.fixture
async def admin(world, company):
    return await sign_in(world, company.id)


@pytest.fixture
def page(company):
    return f"/admin/tenants/{company.id}/subscriptions"


async def test_page_says_whose_each_is_and_what_it_sends(ana, company, admin, page):
    report = await ana.report()
    await (await subscriber(company, name="Bia")).report(schedule={"times": ["18:00"]})
    text = await admin.read(page, q="lima")
    assert f"Ana <b>Lima</b> Relatório Ativo {report['description']}" in text
    assert "Aceito em" in text
    assert "18:00" not in text


async def test_failing_one_shows_with_its_reason_and_on_the_overview(ana, company, admin, page):
    await ana.report(tool="get_stock_summary", period=None, schedule=passed(30))
    report = await ana.report(schedule=passed(2))
    await company.update_person(ana.user_id, scopes=["stock_summary"])
    await ana.fall_due(report)
    await ana.settled(report)
    text = await admin.read(page, state="failing")
    assert "essa consulta não está mais liberada ( UNKNOWN_TOOL )" in text
    assert "Estoque" not in text
    assert "1 aviso está falhando" in await admin.read("/admin")
    [row] = await company.world.rows(
        "SELECT trace_id FROM subscription_runs WHERE tenant_id = %(id)s", id=company.id
    )
    assert "Não consegui mandar" in await admin.read(f"/admin/traces/{row['trace_id']}")


async def test_message_that_was_not_delivered_shows(company, admin, page):
    never_wrote = await subscriber(company)
    report = await never_wrote.report(schedule=passed(30))
    await never_wrote.change(report, "send_now")
    await never_wrote.settled(report)
    assert await never_wrote.chat.remaining_replies() == []
    assert "A última mensagem não foi entregue" in await admin.read(page)


async def test_operator_sends_pauses_resumes_and_cancels(ana, company, admin, page):
    report = await ana.report(schedule=passed(30))
    path = f"{page}/{report['id']}"
    await admin.post(path, action="send_now")
    assert "Relatório agendado" in await ana.chat.reply()

    await admin.post(path, action="pause")
    refused = await ana.change(report, "resume")
    assert refused["subscription"]["status"] == "paused"
    assert "pausado pelo administrador" in refused["message"]
    await admin.post(path, action="resume")
    assert (await ana.listed())[0]["status"] == "active"
    await admin.post(path, action="cancel")
    assert await ana.listed() == []
    assert [action for (action,) in await changes_of(company)] == [
        "Mandou um aviso agora",
        "Pausou um aviso",
        "Retomou um aviso",
        "Cancelou um aviso",
    ]


async def test_operator_cannot_undo_an_opt_out(ana, admin, page):
    report = await ana.report(schedule=passed(30))
    path = f"{page}/{report['id']}"
    await admin.post(path, action="pause")
    await ana.call("stop_subscriptions")
    for action in ("pause", "resume", "send_now"):
        await admin.post(path, action=action)
    row = await ana.row(report)
    assert (row["paused_by"], row["wake_at"]) == ("owner", None)
    assert "Pausado pela pessoa" in await admin.read(page)


async def test_another_tenants_admin_reaches_none(world, ana, page):
    report = await ana.report()
    other = await opted_in(world)
    stranger = await sign_in(world, other.id)
    for path in (page, f"/admin/tenants/{other.id}/subscriptions"):
        response = await stranger.post(f"{path}/{report['id']}", action="cancel")
        assert response.status_code == 404
    assert len(await ana.listed()) == 1


async def test_platform_switches_them_on_and_the_tenant_keeps_its_holidays(world):
    company = await world.company()
    path = f"/admin/tenants/{company.id}/settings?section=subscriptions"
    admin = await sign_in(world, company.id)
    typed = {
        "subscriptions.holidays": "25/01\r\n9/2/2027; 10/02/2027",
        "subscriptions.enabled": "on",
    }

    async def stored():
        await world.settle()
        return (await world.store.tenants.get(company.id)).subscriptions

    await admin.submit(path, typed)
    assert (await stored()).holidays == ("01-25", "2027-02-09", "2027-02-10")
    assert not (await stored()).enabled
    shown = form_in(await admin.get(path))["subscriptions.holidays"]
    assert shown == ["25/01\n09/02/2027\n10/02/2027"]
    refused = await admin.submit(path, {"subscriptions.holidays": "30/02"})
    assert "não existe" in errors_in(refused)["subscriptions.holidays"]

    await (await sign_in(world)).submit(path, {"subscriptions.enabled": "on"})
    assert (await stored()).enabled
