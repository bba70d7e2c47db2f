"""The journey for an integrator, over `/call`."""

import asyncio
import signal
import time
from contextlib import AsyncExitStack
from dataclasses import replace
from types import SimpleNamespace

import httpx2
import pytest
from starlette.responses import JSONResponse, Response

from mcp_server.kinds.http import journey_records
from mcp_server.kinds.http.journey_records import list_journeys
from shared.web.serving import listen, local_url
from tests.support.commands import running
from tests.support.loans import (
    BLOCKED_PHONE,
    CPF,
    CUSTOMER,
    OWN_PHONE,
    SHARED_PHONE,
    Journey,
    lender,
)
from tests.support.waiting import eventually
from tests.support.world import in_own_task, open_world

LOOKUP, RESOLVE, CONTRACT = "lookup_customer_by_phone", "resolve_identity_by_cpf", "create_contract"


def holds(output, **fields):
    return {name: output[name] for name in fields} == fields


async def test_the_seven_documented_calls_work_in_order_on_the_sandbox(world):
    company = await lender(world)
    journey = Journey(world, await company.integrator(scopes=["consignado"]))
    listed = await world.http.get(f"{world.url}/tools", headers={"x-mcp-token": journey.token})
    assert listed.json() == {
        "tools": [
            LOOKUP, RESOLVE, "get_identity_context", "check_eligibility", "get_loan_offers",
            CONTRACT, "get_formalization_link",
        ]
    }  # fmt: skip

    ref = {"customerRef": "cust_tok_302556"}
    assert holds(await journey.call(LOOKUP, phone="+5511999999999"), found=True, needsCpf=True)
    assert holds(await journey.call("get_identity_context"), hasIdentity=False)
    assert holds(await journey.call(RESOLVE, cpf="11122233344"), resolved=True)
    assert holds(await journey.call("get_identity_context"), hasIdentity=True, **ref)
    eligibility = await journey.call("check_eligibility", **ref, channel="whatsapp")
    assert holds(eligibility, eligible=True, reasonCode=None)
    first, second = (await journey.offers(5000))["offers"]
    assert holds(
        first, offerId="offer-1", requestedAmount=5000, approvedAmount=5000, installments=24
    )
    assert holds(
        second, offerId="offer-2", requestedAmount=5000, approvedAmount=4500, installments=36
    )
    contract = await journey.call(CONTRACT, **journey.contract())
    assert contract["status"] == "PENDING_VIDEO"
    link = await journey.call("get_formalization_link", **journey.ids("contractId"))
    assert link["formalizationUrl"] == f"https://video.plataforma.local/{contract['contractId']}"
    assert "next" not in link
    assert await journey.call(CONTRACT, **journey.contract()) == contract


async def test_lookup_names_no_customer_and_an_expected_no_is_a_success(world, token):
    journey = Journey(world, token)
    unknown = await journey.call(LOOKUP, phone="+5511900000000")
    assert holds(unknown, found=False, reasonCode="INVALID_PHONE")
    assert "next" not in unknown
    assert "cust_" not in str(await journey.call(LOOKUP, phone=SHARED_PHONE))

    only = await (journey := Journey(world, token)).call(LOOKUP, phone=BLOCKED_PHONE)
    assert (only["needsCpf"], only["next"]["tool"]) == (False, "get_identity_context")
    assert "cust_" not in str(only)
    await journey.call("get_identity_context")
    refused = await journey.call("check_eligibility", **journey.ids())
    assert holds(refused, outcome="ok", eligible=False, reasonCode="BENEFIT_BLOCKED")


async def test_missing_eligible_field_is_no_yes(world, token, core):
    journey = await Journey(world, token).identify()
    core.script.append(JSONResponse({"eligibilityId": "e-1"}))
    assert (await journey.call("check_eligibility", **journey.ids()))["eligible"] is False
    offers = {**journey.ids("eligibilityId", "cpfToken"), "requestedAmount": 5000}
    assert await journey.refusal("get_loan_offers", offers) == (
        403,
        "STEP_REQUIRED",
        "check_eligibility",
    )


async def test_each_refusal_has_its_code_and_names_the_step_that_is_due(world, token, core):
    fresh, ref = Journey(world, token), {"customerRef": CUSTOMER}
    assert await fresh.refusal(RESOLVE, {"cpf": CPF}) == (403, "STEP_REQUIRED", LOOKUP)
    assert await fresh.refusal("check_eligibility", ref) == (403, "STEP_REQUIRED", LOOKUP)
    assert core.requests == []

    mine, other = [await Journey(world, token).up_to_offers() for _ in range(2)]
    offers = {**mine.ids("eligibilityId", "cpfToken"), "requestedAmount": 5000}
    core.requests.clear()
    for tool, arguments, context, expected in [
        ("get_identity_context", {}, {"channel": "app"}, (409, "CHANNEL_CHANGED")),
        ("check_eligibility", ref | {"channel": "web"}, {}, (409, "CHANNEL_CHANGED")),
        (CONTRACT, mine.contract(acceptance={"channel": "app"}), {}, (409, "CHANNEL_CHANGED")),
        ("check_eligibility", {"customerRef": "cust_tok_302556"}, {}, (409, "CUSTOMER_CHANGED")),
        ("get_loan_offers", offers | other.ids("eligibilityId"), {}, (403, "FOREIGN_ID")),
        ("get_loan_offers", offers | other.ids("cpfToken"), {}, (403, "FOREIGN_ID")),
        ("get_loan_offers", offers | {"cpfToken": "é"}, {}, (403, "FOREIGN_ID")),
        (CONTRACT, mine.contract(offer="offer-3"), {}, (403, "FOREIGN_ID")),
        ("get_formalization_link", ref | {"contractId": "x"}, {}, (403, "STEP_REQUIRED")),
    ]:
        assert await mine.refusal(tool, arguments, **context) == (*expected, CONTRACT)
    assert core.requests == []
    assert await mine.refusal(LOOKUP, {"phone": OWN_PHONE}) == (409, "CUSTOMER_CHANGED", CONTRACT)
    assert (await mine.refusal("get_loan_offers", offers | {"requestedAmount": 0}))[0] == 400
    assert (await fresh.refusal(LOOKUP, {"phone": OWN_PHONE}, channel="fax"))[0] == 400


async def test_guessed_correlation_id_opens_nothing(world, bank, token):
    mine = await Journey(world, token).up_to_offers()
    thief = replace(
        mine, token=await bank.integrator(scopes=["consignado"]), known=dict(mine.known)
    )
    assert await thief.refusal(CONTRACT, mine.contract()) == (403, "STEP_REQUIRED", LOOKUP)
    assert (await thief.call("get_identity_context"))["hasIdentity"] is False
    assert (await world.http.get(f"{world.url}/_debug/session/{mine.id}")).status_code == 404

    [shown] = await list_journeys(world.store, bank.id)
    assert (shown.correlation_id, shown.facts["phone"], shown.facts["offers"]) == (
        mine.id,
        "…9999",
        "[2]",
    )


async def test_other_channels_skip_the_lookup_but_get_no_offer_without_identity(world, token):
    journey = Journey(world, token, channel="app", known={"customerRef": CUSTOMER, "cpfToken": "x"})
    assert (await journey.call("check_eligibility", **journey.ids()))["next"]["tool"] == RESOLVE
    offers = {**journey.ids("eligibilityId", "cpfToken"), "requestedAmount": 5000}
    assert await journey.refusal("get_loan_offers", offers) == (403, "STEP_REQUIRED", RESOLVE)
    assert await journey.refusal(RESOLVE, {"cpf": "12345678909"}) == (
        409,
        "CUSTOMER_CHANGED",
        RESOLVE,
    )
    await journey.identify()
    assert len((await journey.offers())["offers"]) == 2


async def test_only_the_sandbox_takes_a_cpf_with_wrong_check_digits(world, token, core):
    journey = Journey(world, token, channel="app")
    for cpf in ("11122233344", "111.111.111-11", "7735"):
        assert holds(
            await journey.call(RESOLVE, cpf=cpf), resolved=False, reasonCode="CPF_MISMATCH"
        )
    assert core.requests == []


async def test_three_wrong_cpfs_lock_a_phone_across_journeys_even_if_sent_at_once(world, token):
    spellings = [SHARED_PHONE, "(11) 99999-9999", "551199999999", "+55 11 99999 9999"] * 2
    journeys = [Journey(world, token) for _ in spellings]
    for journey, phone in zip(journeys, spellings, strict=True):
        assert (await journey.call(LOOKUP, phone=phone))["needsCpf"]
    guesses = await asyncio.gather(*(j.post(RESOLVE, {"cpf": "12345678909"}) for j in journeys))
    assert sorted(response.status_code for response in guesses) == [200] * 3 + [429] * 5
    right = await journeys[0].post(RESOLVE, {"cpf": CPF})
    assert (right.json()["code"], right.headers["retry-after"]) == ("LOCKED", "1800")
    assert (await Journey(world, token).call(LOOKUP, phone=OWN_PHONE))["found"]


async def test_lookups_are_limited_per_phone(world, token):
    journey = Journey(world, token)
    statuses = [
        (await journey.post(LOOKUP, {"phone": SHARED_PHONE})).status_code for _ in range(21)
    ]
    assert statuses == [200] * 20 + [429]
    assert (await journey.call(LOOKUP, phone=OWN_PHONE))["found"]


async def test_one_key_one_answer_and_one_journey_one_contract(world, token, core):
    journey = await Journey(world, token).up_to_offers()
    made = await journey.call(CONTRACT, **journey.contract())
    link = "get_formalization_link"
    assert await journey.refusal(CONTRACT, journey.contract(offer="offer-2")) == (
        409,
        "IDEMPOTENCY_CONFLICT",
        None,
    )
    await journey.offers(3000)
    assert await journey.refusal(CONTRACT, journey.contract("k2")) == (409, "ALREADY_DONE", link)
    assert await journey.call(CONTRACT, **journey.contract()) == made
    other = await Journey(world, token).up_to_offers()
    assert (await other.refusal(CONTRACT, other.contract()))[:2] == (409, "IDEMPOTENCY_CONFLICT")
    [sent] = [request for request in core.requests if request.target.endswith("/contracts")]
    assert sent.body["consent"]["statement"] == {"channel": "whatsapp"}
    assert "Parcelas: 24 de R$ " in sent.body["consent"]["terms"]


@pytest.fixture(scope="module")
async def replicas(stores):
    variables, options = await stores.new_variables(), {"worker": False, "http_timeout_ms": 1500}
    async with AsyncExitStack() as stack:
        yield [
            await stack.enter_async_context(in_own_task(open_world(variables, **options)))
            for _ in range(2)
        ]


@pytest.mark.parametrize("keys", [["k"] * 20, [f"k{n}" for n in range(20)]], ids=["same", "other"])
async def test_twenty_calls_at_once_over_two_replicas_make_one_contract(replicas, core, keys):
    company = await lender(replicas[0], core.source())
    journey = await Journey(replicas[0], await company.integrator(scopes=["*"])).up_to_offers()
    await replicas[1].settle()
    responses = await asyncio.gather(
        *(
            replace(journey, world=replicas[n % 2]).post(CONTRACT, journey.contract(key))
            for n, key in enumerate(keys)
        )
    )
    made = [response.text for response in responses if response.status_code == 200]
    assert (len(made), len(set(made))) == (keys.count(keys[0]), 1)
    assert {response.status_code for response in responses} <= {200, 409}
    assert len(core.keys("/contracts")) == 1


@pytest.mark.parametrize("another", [False, True])
async def test_journeys_of_one_customer_that_write_at_once_make_one_contract(
    replicas, core, another
):
    company = await lender(replicas[0], core.source())
    token = await company.integrator(scopes=["*"])
    await replicas[1].settle()
    journeys = [await Journey(replicas[n % 2], token).up_to_offers() for n in range(6)]
    results = await asyncio.gather(
        *(one.call(CONTRACT, **one.contract(one.id, another=another)) for one in journeys)
    )
    assert len({result["contractId"] for result in results}) == len(core.keys("/contracts")) == 1
    assert sum("alreadyDone" in result for result in results) == 5


async def test_write_that_may_have_happened_is_repeated_under_the_same_key_and_no_other(
    world, token, core
):
    journey = await Journey(world, token).up_to_offers()
    core.script.append(lambda _: Response(status_code=502))
    assert (await journey.post(CONTRACT, journey.contract())).status_code == 503
    assert (await journey.refusal(CONTRACT, journey.contract("k2")))[:2] == (409, "ALREADY_DONE")
    await journey.offers(3000)
    await journey.call(CONTRACT, **journey.contract())
    first, second = [request for request in core.requests if request.target.endswith("/contracts")]
    assert (first.body, first.headers["idempotency-key"]) == (
        second.body,
        second.headers["idempotency-key"],
    )


@pytest.mark.slow
async def test_contract_survives_a_server_killed_before_it_could_commit(replicas, core, folder):
    world = replicas[0]
    company = await lender(world, core.source())
    journey = await Journey(world, await company.integrator(scopes=["*"])).up_to_offers()
    with listen("127.0.0.1", 0) as free:
        url = local_url(free)
    names = ("database_url", "redis_url", "guarita_secret_key")
    env = {name.upper(): world.settings.require(name) for name in names} | {
        "HTTP_TIMEOUT_MS": "1500"
    }
    async with running(folder, "server", "--port", url.rpartition(":")[2], env=env) as server:

        async def kill(response):
            await server.stop(signal.SIGKILL)
            return response

        async def is_cut_off():
            try:
                await replace(journey, world=replace(world, url=url)).post(
                    CONTRACT, journey.contract()
                )
            except httpx2.TransportError:
                return core.keys("/contracts")

        core.script.append(kill)
        await eventually(is_cut_off, seconds=60)
    assert (await journey.refusal(CONTRACT, journey.contract("k2")))[:2] == (409, "ALREADY_DONE")
    anew = await Journey(world, journey.token).identify()
    made = await anew.follow()
    assert (await journey.call(CONTRACT, **journey.contract()))["contractId"] == made["contractId"]
    first, second = core.keys("/contracts")
    assert first == second


async def test_statement_that_says_no_confirms_nothing(world, token, core):
    journey = await Journey(world, token).up_to_offers()
    for statement in ({}, {"accepted": False}, {"accepted": "não"}):
        asked = await journey.call(CONTRACT, **journey.contract(acceptance=statement))
        assert (asked["outcome"], core.keys("/contracts")) == ("needs_confirmation", [])


async def test_refused_write_leaves_the_journey_free_for_another(world, token, core):
    journey = await Journey(world, token).up_to_offers()
    core.script.append(Response(status_code=422))
    assert (await journey.refusal(CONTRACT, journey.contract()))[:2] == (422, "SOURCE_REFUSED")
    assert (await journey.call(CONTRACT, **journey.contract(offer="offer-2")))["contractId"]


async def test_journey_and_token_expire(world, bank, token, monkeypatch):
    journey = await Journey(world, token).up_to_offers()
    offers = {**journey.ids("eligibilityId", "cpfToken"), "requestedAmount": 5000}
    with monkeypatch.context() as patch:
        later = time.time() + 31 * 60
        patch.setattr(journey_records, "time", SimpleNamespace(time=lambda: later))
        expired = await journey.refusal("get_loan_offers", offers)
    assert expired == (403, "STEP_REQUIRED", "get_identity_context")
    await world.store.db.execute(
        "UPDATE call_state SET expires_at = now() WHERE tenant_id = %(id)s", {"id": bank.id}
    )
    assert await journey.refusal(CONTRACT, journey.contract()) == (403, "STEP_REQUIRED", LOOKUP)


async def test_context_names_the_tenant_and_is_audited_without_cpfs(world, bank):
    second = await lender(world)
    token = await world.credential(allowedTenantIds=[bank.id, second.id], scopes=["consignado"])
    journey, phone = Journey(world, token, id="cliente-111.444.777-35"), {"phone": OWN_PHONE}
    assert (await journey.call(LOOKUP, **phone))["next"]["argument"] == "tenantId"
    assert (await journey.post(LOOKUP, phone, tenantId=bank.id, subject=f"cpf {CPF}")).is_success
    assert (await journey.refusal(LOOKUP, phone, tenantId="outro"))[:2] == (
        403,
        "TENANT_NOT_ALLOWED",
    )
    rows = await world.rows(
        "SELECT subject, correlation_id FROM audit_log WHERE tenant_id = %(id)s", id=bank.id
    )
    assert rows == [{"subject": "cpf [CPF]", "correlation_id": "cliente-[CPF]"}]


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ("{", 400, "Invalid JSON"),
        ('{"tool": "x", "contexto": {}}', 400, "Did you mean 'context'"),
        ('{"tool": "x", "context": {"subject": "a\\u0000"}}', 400, "context.subject"),
        ('{"tool": "get_identity_context", "input": ' + "[" * 5000, 400, "Invalid JSON"),
        ('{"tool": "nenhuma"}', 404, "create_contract"),
    ],
    ids=range(5),
)
async def test_bad_request_says_what_is_wrong(world, token, body, status, named):
    response = await world.http.post(
        f"{world.url}/call", content=body, headers={"x-mcp-token": token}
    )
    assert (response.status_code, named in response.json()["message"]) == (status, True)


async def test_routes_need_a_credential_and_writing_needs_its_scope(world, bank):
    assert (await world.http.get(f"{world.url}/tools")).status_code == 401
    assert (await world.http.post(f"{world.url}/call", json={"tool": LOOKUP})).status_code == 401
    journey = await Journey(world, await bank.integrator()).up_to_offers()
    assert (await journey.refusal(CONTRACT, journey.contract()))[:2] == (404, "UNKNOWN_TOOL")
