"""Making and changing reports and alerts, as an MCP client does."""

import asyncio
from datetime import datetime

import mcp_types
import pytest
from mcp import MCPError

from mcp_server.subscriptions.records import Records
from shared.subscriptions.wire import SUBSCRIPTION_TOOLS
from shared.web.sender_tokens import Sender, sign_sender
from shared.wire import new_trace_id
from tests.support.subscriptions import (
    AT_EIGHT,
    BILLING,
    BRANCHES,
    CEMENT,
    LOW_STOCK,
    Subscriber,
    opted_in,
    subscriber,
)
from tests.support.warehouse import Warehouse, local_now, order, stock
from tests.support.world import in_own_task, open_world

ORDER = {"tool": "get_order", "arguments": {"orderId": "12345"}}
IN_SP = "na filial SP01 · São Paulo"


@pytest.fixture(scope="module")
async def world(stores):
    variables = await stores.new_variables(redis_number=0)
    async with in_own_task(open_world(variables, worker=False, max_subscriptions=3)) as opened:
        yield opened


@pytest.fixture(scope="module")
async def depot(stores):
    filled = Warehouse(await stores.new_database_url())
    await filled.load(
        stock_daily_summary=[stock(code="C1", name="Cimento CP II", on_hand=340)],
        orders=[order(12345, customer="Padaria Estrela", billed_at=local_now())],
    )
    return filled


@pytest.fixture
async def company(world, depot):
    return await opted_in(world, depot)


@pytest.fixture
async def ana(company):
    return await subscriber(company)


async def record_of(owner, subscription):
    return await Records(owner.company.world.store).get(owner.company.id, subscription["id"])


def sender_token(company, user_id, **claims):
    sender = Sender(
        tenant_id=company.id,
        channel="whatsapp",
        user_ids=(user_id,),
        conversation_id="c1",
        message_id=1,
        trace_id=new_trace_id(),
        **claims,
    )
    return sign_sender(sender, company.world.store.keyring.sender_token_key)


async def test_report_is_made_only_once_its_terms_are_accepted(ana):
    request = {**BILLING, "schedule": AT_EIGHT}
    offer = await ana.call("create_report", **request)
    assert offer["terms"] == (
        "Vou mandar no seu WhatsApp, todo dia, às 08:00 (horário de Brasília): "
        f"Faturamento, {IN_SP}, de ontem.\n\n"
        "As mensagens vêm de Ferragens Teste. Para não receber mais, mande “parar”."
    )
    assert await ana.listed() == []

    made = await ana.call("create_report", **request, confirmationId=offer["confirmationId"])
    [listed] = await ana.listed()
    assert listed == made["subscription"]
    assert listed["description"] == f"Todo dia, às 08:00: Faturamento, {IN_SP}, de ontem"
    assert f"{datetime.fromisoformat(listed['nextAt']):%H:%M%z}" == "08:00-0300"

    consent = (await record_of(ana, listed)).saved.consent
    assert (consent.terms, consent.via) == (offer["terms"], "repeated_call")
    audited = await ana.company.world.rows(
        "SELECT tool, consent FROM audit_log WHERE trace_id = %(id)s ORDER BY id",
        id=consent.trace_id,
    )
    assert [tuple(row.values()) for row in audited] == [
        ("analyze_billing", None),
        ("create_report", "repeated_call"),
    ]


async def test_confirmation_fits_no_other_request_and_no_other_person(ana, company):
    offer = await ana.call("create_report", **BILLING, schedule=AT_EIGHT)
    accepted = {**BILLING, "confirmationId": offer["confirmationId"]}
    later = await ana.call("create_report", **accepted, schedule={"times": ["09:00"]})
    others = await (await subscriber(company)).call("create_report", **accepted, schedule=AT_EIGHT)
    assert later["outcome"] == others["outcome"] == "needs_confirmation"


async def test_client_that_can_ask_its_user_confirms_out_of_the_models_reach(ana):
    async def accept(_, params):
        assert "de ontem" in params.message
        return mcp_types.ElicitResult(action="accept", content={"aceito": True})

    async with ana.company.world.mcp(ana.token, elicitation_callback=accept) as client:
        result = await client.call_tool("create_report", {**BILLING, "schedule": AT_EIGHT})
    record = await record_of(ana, result.structured_content["subscription"])
    assert record.saved.consent.via == "elicitation"


@pytest.mark.parametrize(
    ("call", "reading"),
    [
        ({"tool": "get_stock_summary"}, f"Estoque, {IN_SP}"),
        ({"tool": "get_billed_orders_count"}, f"Faturamento, {IN_SP}, de hoje"),
        (CEMENT, f"Produto “cimento”, {IN_SP}"),
        (
            {"tool": "soma", "arguments": {"numero1": 1, "numero2": 2}},
            "Soma (Primeira parcela: 1; Segunda parcela: 2)",
        ),
        (
            {
                "tool": "analyze_billing",
                "arguments": {"initialDate": "2026-12-01", "branchId": "*"},
            },
            "Faturamento, em todas as suas filiais, sempre desde 01/12/2026",
        ),
        (
            {
                "tool": "analyze_billing",
                "arguments": {"by": ["cliente"], "limit": 5, "compare": "year"},
                "period": {"unit": "mes", "untilYesterday": True},
                "form": "chart",
            },
            f"Faturamento por cliente, os 5 maiores, {IN_SP}, do mês atual, até ontem, "
            "em comparação com o mesmo período do ano anterior, em gráfico",
        ),
    ],
)
async def test_description_says_what_is_sent(ana, call, reading):
    made = await ana.create("create_report", **call, schedule=AT_EIGHT)
    assert made["description"] == f"Todo dia, às 08:00: {reading}"


async def test_branch_period_and_names_are_settled_so_that_they_cannot_drift(ana):
    arguments = {"filters": [{"field": "cliente", "values": ["estrela"]}], "traceId": "x"}
    made = await ana.create(
        "create_report", tool="analyze_billing", arguments=arguments, schedule=AT_EIGHT
    )
    call = (await record_of(ana, made)).saved.call
    assert call.arguments == {
        "branchId": "SP01",
        "measures": ["faturamento"],
        "filters": [{"field": "cliente", "op": "in", "values": ["Padaria Estrela"]}],
    }
    assert (call.period.unit, call.period.offset) == ("mes", 0)


@pytest.mark.parametrize(
    ("call", "condition", "description"),
    [
        (CEMENT, LOW_STOCK, "Quando “Em estoque” ficar abaixo de 200 un em: Produto “cimento”"),
        (
            {**ORDER, "once": True},
            {"field": "status", "op": "in", "values": ["Expedido"]},
            "Uma vez, quando “Situação” passar a “expedido” em: Pedido 12345",
        ),
        (ORDER, {"field": "status", "op": "changes"}, "Quando “Situação” mudar em: Pedido 12345"),
        (
            {"tool": "analyze_billing"},
            {"field": "ticket", "op": "gte", "value": 1500.5},
            "Quando “Ticket médio” ficar em R$ 1.500,50 ou mais em: Ticket médio",
        ),
        (
            {"tool": "analyze_billing", "arguments": {"compare": "previous"}},
            {"field": "changes.faturamento.percent", "op": "lt", "value": -20},
            "Quando “Faturamento: variação” ficar abaixo de -20,00% em: Faturamento",
        ),
    ],
)
async def test_description_says_what_is_watched(ana, call, condition, description):
    made = await ana.create("create_alert", **call, condition=condition)
    assert made["description"].startswith(f"{description}, {IN_SP}")


async def test_question_of_the_trial_is_passed_on(company):
    ana = await subscriber(company, branchIds=BRANCHES)
    asked = await ana.call("create_report", **BILLING, schedule=AT_EIGHT)
    assert asked["outcome"] == "needs_input"
    assert (asked["next"]["tool"], asked["next"]["argument"]) == (
        "create_report",
        "arguments.branchId",
    )
    assert [choice["value"] for choice in asked["next"]["choices"]] == ["SP01", "RJ02"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"tool": "get_order", "arguments": {"orderId": "9"}}, "Não achei esse pedido."),
        ({"tool": "find_product", "arguments": {"query": "cimenot"}}, "Não achei"),
        (
            {
                "tool": "analyze_billing",
                "arguments": {"filters": [{"field": "cliente", "values": ["Xyz"]}]},
            },
            'Não encontrei cliente "Xyz"',
        ),
    ],
)
async def test_alert_on_what_is_not_there_is_not_made(ana, call, message):
    result = await ana.call("create_alert", **call, condition={"field": "x", "op": "changes"})
    assert result["outcome"] == "not_found"
    assert result["message"].startswith(message)


@pytest.mark.parametrize(
    ("changes", "code", "complaint"),
    [
        ({"schedule": {"times": ["08:00", "08:59"]}}, "TOO_FREQUENT", "60 minutes"),
        ({"schedule": {"times": ["23:45", "00:15"]}}, "TOO_FREQUENT", "60 minutes"),
        ({"schedule": {"times": ["8h"]}}, "INVALID_ARGUMENTS", "schedule.times[0]"),
        ({"tool": "analyze_biling"}, "INVALID_ARGUMENTS", "Did you mean 'analyze_billing'"),
        ({"tool": "create_report"}, "INVALID_ARGUMENTS", "unknown tool"),
        ({"tool": "get_stock_summary"}, "INVALID_PERIOD", "takes no dates"),
        ({"arguments": {"targetDate": "2026-01-01"}}, "INVALID_PERIOD", "not both"),
        ({"period": {"unit": "ano", "count": 5}}, "INVALID_PERIOD", "the limit is 731"),
        ({"arguments": {"branchId": "RJ02"}}, "BRANCH_NOT_ALLOWED", "SP01"),
        ({"arguments": {"by": ["cor"]}}, "INVALID_ARGUMENTS", "by[0]"),
    ],
)
async def test_report_that_cannot_be_kept_is_refused(ana, changes, code, complaint):
    refusal = await ana.call("create_report", **BILLING | {"schedule": AT_EIGHT} | changes)
    assert refusal["code"] == code
    assert complaint in refusal["message"]


@pytest.mark.parametrize(
    ("condition", "complaint"),
    [
        ({"field": "amont", "op": "gt", "value": 1}, "Did you mean 'amount'"),
        ({"field": "status", "op": "gt", "value": 1}, "is no number"),
        ({"field": "status", "op": "in", "values": ["entregue"]}, "shipped (expedido)"),
        ({"field": "asOf", "op": "changes"}, "has no 'asOf'"),
        ({"field": "status", "op": "in"}, "values goes with"),
    ],
)
async def test_condition_that_could_never_hold_is_refused(ana, condition, complaint):
    refusal = await ana.call("create_alert", **ORDER, condition=condition)
    assert complaint in refusal["message"]


async def test_figure_above_the_owners_level_cannot_be_watched(company):
    junior = await subscriber(company, maxInfoLevel=1)
    condition = {"field": "stockValue", "op": "gt", "value": 1}
    refusal = await junior.call("create_alert", **CEMENT, condition=condition)
    assert "has no 'stockValue'" in refusal["message"]


async def test_write_or_journey_cannot_be_saved(world):
    company = await opted_in(world, packs=["crm", "consignado"])
    ana = await subscriber(company, scopes=["*"])
    for tool in ("send_email", "get_loan_offers"):
        refusal = await ana.call("create_report", tool=tool, schedule=AT_EIGHT)
        assert "Choose a query" in refusal["message"]


async def test_equal_request_makes_no_second_one(ana):
    first = await ana.report()
    again = await ana.call("create_report", **BILLING, schedule=AT_EIGHT)
    assert (again["subscription"]["id"], again["message"]) == (
        first["id"],
        "Você já tem esse aviso.",
    )


async def test_limit_holds_when_several_are_confirmed_at_once(ana):
    requests = [{**BILLING, "schedule": {"times": [f"0{hour}:00"]}} for hour in range(5)]
    for request in requests:
        request["confirmationId"] = (await ana.call("create_report", **request))["confirmationId"]
    results = await asyncio.gather(*(ana.call("create_report", **each) for each in requests))
    assert [each.get("code") for each in results].count("TOO_MANY_SUBSCRIPTIONS") == 2
    listed = await ana.listed()
    assert len(listed) == 3
    await ana.change(listed[0], "cancel")
    await ana.report()


async def test_owner_pauses_resumes_stops_and_cancels(ana):
    report = await ana.report()
    await ana.alert()

    async def statuses():
        return [each["status"] for each in await ana.listed()]

    paused = await ana.change(report, "pause")
    assert "nextAt" not in paused["subscription"]
    assert await statuses() == ["paused", "active"]
    await ana.change(report, "resume")
    assert (await ana.call("stop_subscriptions"))["stopped"] == 2
    assert await statuses() == ["paused", "paused"]
    assert (await ana.change(report, "cancel"))["subscription"]["status"] == "cancelled"
    assert await statuses() == ["paused"]

    await ana.alert()
    assert await statuses() == ["active"]


async def test_nobody_reaches_anothers_subscription(ana, company):
    report = await ana.report()
    bia = await subscriber(company)
    assert await bia.listed() == []
    assert (await bia.change(report, "cancel"))["outcome"] == "not_found"
    assert (await bia.call("stop_subscriptions"))["stopped"] == 0
    assert await ana.listed() == [report]


async def test_tools_exist_only_for_people_of_a_tenant_that_opted_in(world, ana, company):
    assert set(SUBSCRIPTION_TOOLS) <= await world.tool_names(ana.token)
    await company.update(guests={"scopes": ["calculadora"]})
    others = [
        await company.integrator(scopes=["*"]),
        sender_token(company, "5511900000000"),
        await (await world.company()).person_token(),
    ]
    for token in others:
        assert set(SUBSCRIPTION_TOOLS).isdisjoint(await world.tool_names(token))
        with pytest.raises(MCPError, match="Unknown tool"):
            await world.call(token, "list_subscriptions")


async def test_person_without_whatsapp_is_told_so(company):
    ana = await subscriber(company, channel="http", userId="ana")
    assert (await ana.call("create_report", **BILLING, schedule=AT_EIGHT))["code"] == "NO_WHATSAPP"


async def test_program_that_speaks_for_a_person_stays_within_its_scopes(world, ana, company):
    report = await ana.report()

    async def through(credential_id, **fields):
        await company.integrator(id=credential_id + company.id, **fields)
        token = sender_token(company, ana.user_id, credential_id=credential_id + company.id)
        return Subscriber(company, ana.user_id, token, ana.chat)

    for reader in (await through("reads"), await through("stock", scopes=["stock_summary"])):
        assert set(SUBSCRIPTION_TOOLS).isdisjoint(await world.tool_names(reader.token))

    narrow = await through("narrow", scopes=["stock_summary", "subscriptions"])
    assert await narrow.listed() == []
    assert (await narrow.change(report, "send_now"))["outcome"] == "not_found"
    refusal = await narrow.call("create_report", **BILLING, schedule=AT_EIGHT)
    assert "unknown tool" in refusal["message"]
    offer = await narrow.call("create_alert", **CEMENT, condition=LOW_STOCK)
    assert offer["outcome"] == "needs_confirmation"
