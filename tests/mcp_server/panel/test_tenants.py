import re

import pytest

from mcp_server.panel.forms import read_number
from tests.support.panel import changes_of, errors_in, form_in, words
from tests.support.world import digits

EVERYTHING = {
    "timezone": "America/Manaus",
    "packs": ["wms", "crm", "protheus", "consignado"],
    "publicPacks": ["protheus"],
    "cpfLastDigits": 4,
    "branches": [{"code": "D MG,01", "description": "Minas = Sul"}, "0101"],
    "guests": {"scopes": ["calculadora"]},
    "verifyToken": "segredo-verifica",
    "monthlyBudget": 1500.5,
    "prices": {"whatsappMessage": 0.035, "millionInputTokens": 1.125},
    "handoff": {"webhookUrl": "http://127.0.0.1:1/x/", "webhookSecret": "segredo-webhook"},
    "edgeAgent": {"mode": "legacy-server", "url": "http://127.0.0.1:1"},
    "llm": {
        "baseUrl": "http://127.0.0.1:1",
        "apiKey": "segredo-modelo",
        "systemPrompt": "Seja breve.\n\nUse $${MOEDA}.",
        "extraBody": {"temperature": 0},
        "audio": {"stability": 0.5, "sttApiKey": "segredo-voz"},
    },
    "wms": {"type": "postgres", "url": "postgresql://u:segredo-banco@127.0.0.1:1/d"},
    "sources": {
        "protheus": {"type": "oracle"},
        "crm": {"type": "http", "baseUrl": "http://127.0.0.1:1", "headers": {"X-K": "segredo-k"}},
    },
}


async def stored(company):
    await company.world.store.cache.catch_up()
    return await company.world.store.tenants.get(company.id)


async def sections(visitor, at):
    page = await visitor.get(f"{at}/settings")
    return [f"{at}/settings{query}" for query in re.findall(r'"(\?section=[\w-]+)"', page.text)]


async def test_saving_each_section_untouched_changes_nothing_and_shows_no_secret(
    company, platform, at
):
    await company.update(**EVERYTHING)
    before = await stored(company)
    paths = await sections(platform, at)
    assert f"{at}/settings?section=source-crm" in paths
    for path in paths:
        page = (await platform.get(path)).text
        assert not re.search(f"segredo-|{company.tenant['accessToken']}", page)
        assert (await platform.submit(path)).status_code == 303
    assert (await stored(company), await changes_of(company)) == (before, [])

    await platform.submit(f"{at}/settings?section=model", {"llm.model": "novo"})
    llm = before.llm.model_copy(update={"model": "novo"})
    assert await stored(company) == before.model_copy(update={"llm": llm})
    assert await changes_of(company) == [("Alterou a empresa", "Modelo")]


async def test_secret_is_replaced_or_removed_and_never_follows_a_new_address(company, platform, at):
    await company.update(llm={"apiKey": "segredo-modelo"})
    path, moved = f"{at}/settings?section=model", {"llm.baseUrl": "http://127.0.0.1:2"}
    assert "O endereço mudou" in errors_in(await platform.submit(path, moved))["llm.apiKey"]
    await platform.submit(path, moved | {"llm.apiKey": "outra"})
    assert (await stored(company)).llm.api_key.get_secret_value() == "outra"
    await platform.submit(path, remove="llm.apiKey")
    assert (await stored(company)).llm.api_key is None


async def test_mistakes_stand_beside_their_fields_with_the_input_kept(platform, company):
    typed = {"tenantId": "com espaço", "timezone": "Marte", "branches": "A\nA = Alfa"}
    response = await platform.submit("/admin/new-tenant", typed, accessToken="segredo-meta")
    assert errors_in(response) == {
        "name": "Preencha este campo.",
        "tenantId": "Use só letras sem acento, números e hífen, sem espaços.",
        "timezone": "Use um nome como America/Manaus.",
        "branches": "Há uma filial repetida.",
        "accessToken": "Digite de novo: segredos não voltam para a tela.",
    }
    assert {name: form_in(response)[name][0] for name in typed} == typed
    assert "segredo-meta" not in response.text

    same = await platform.submit("/admin/new-tenant", name="B", tenantId=company.id)
    assert errors_in(same) == {"tenantId": "Já existe uma empresa com este identificador."}
    fields = {"name": "B", "tenantId": f"t{digits(8)}", "phoneNumberId": company.number}
    clash = await platform.submit("/admin/new-tenant", fields)
    assert errors_in(clash) == {"phoneNumberId": "Este número já é de outra empresa."}


@pytest.mark.parametrize(
    ("section", "name", "typed", "refused", "said"),
    [
        ("costs", "monthlyBudget", "mil", "monthlyBudget", "Use um número, como 1.500,00."),
        ("costs", "retentionDays", "0", "retentionDays", "Use um número a partir de 1."),
        ("handoff", "handoff.webhookUrl", "x", "handoff.webhookUrl", "Use um endereço"),
        ("handoff", "handoff.webhookUrl", "http://h", "handoff.webhookSecret", "precisa de um"),
        ("model", "orchestration.mode", "outro", "orchestration.mode", "Escolha uma"),
        ("source-wms", "wms.url", "banco", "wms.url", "Use postgresql://"),
    ],
)
async def test_bad_setting_is_named(platform, at, section, name, typed, refused, said):
    response = await platform.submit(f"{at}/settings?section={section}", {name: typed})
    assert said in errors_in(response)[refused]


@pytest.mark.parametrize("type_", ["sqlserver", "mysql"])
async def test_database_takes_an_address_of_its_own_engine(company, platform, at, type_):
    path = f"{at}/settings?section=source-wms"
    wrong = {"wms.type": type_, "wms.url": "postgresql://ana:segredo@127.0.0.1:1/erp"}
    assert "conforme a fonte" in errors_in(await platform.submit(path, wrong))["wms.url"]
    url = f"{type_}://ana:segredo@127.0.0.1:1/erp"
    await platform.submit(path, wrong | {"wms.url": url})
    source = (await stored(company)).source("wms")
    assert (source.type, source.url.get_secret_value()) == (type_, url)


async def test_api_source_needs_its_address_and_can_drop_its_jwt(company, platform, at):
    await company.update(packs=["crm"])
    path, chosen = f"{at}/settings?section=source-crm", {"sources.crm.type": "http"}
    assert errors_in(await platform.submit(path, chosen)).keys() == {"sources.crm.baseUrl"}
    address = {"sources.crm.baseUrl": "http://127.0.0.1:1/", "sources.crm.jwt.audience": "crm"}
    await platform.submit(path, chosen | address)
    assert (await stored(company)).source("crm").jwt.audience == "crm"
    await platform.submit(path, {"sources.crm.jwt.audience": ""})
    source = (await stored(company)).source("crm")
    assert (source.base_url, source.jwt) == ("http://127.0.0.1:1", None)


async def test_oauth_secret_is_typed_again_for_either_new_address(company, platform, at):
    await company.update(packs=["crm"], sources={"crm": {"baseUrl": "http://127.0.0.1:1"}})
    path, oauth = f"{at}/settings?section=source-crm", "sources.crm.oauth"
    client = {f"{oauth}.tokenUrl": "http://127.0.0.1:1/token", f"{oauth}.clientId": "guarita"}
    assert errors_in(await platform.submit(path, client)).keys() == {f"{oauth}.clientSecret"}
    await platform.submit(path, client | {f"{oauth}.clientSecret": "segredo"})
    assert (await stored(company)).source("crm").oauth.client_id == "guarita"
    for address in (f"{oauth}.tokenUrl", "sources.crm.baseUrl"):
        moved = await platform.submit(path, {address: "http://127.0.0.1:2"})
        assert errors_in(moved).keys() == {f"{oauth}.clientSecret"}
    both = await platform.submit(path, {"sources.crm.token": "fixo"})
    assert "Use só um" in errors_in(both)[f"{oauth}.tokenUrl"]


async def test_stored_headers_never_follow_a_new_address(company, platform, at):
    source = {"type": "http", "baseUrl": "http://127.0.0.1:1", "headers": {"X-Key": "segredo"}}
    await company.update(packs=["crm"], sources={"crm": source})
    moved = await platform.submit(
        f"{at}/settings?section=source-crm", {"sources.crm.baseUrl": "http://127.0.0.1:2"}
    )
    assert "cabeçalhos secretos" in words(moved)


async def test_second_tenant_on_the_global_warehouse_is_refused(world, platform, company, at):
    first = await world.company(wms={"type": "oracle"})
    response = await platform.submit(f"{at}/settings?section=source-wms", {"wms.type": "oracle"})
    await first.update(wms={"type": "mock"})
    assert "Outra empresa já lê a conexão global" in words(response)
    assert (await stored(company)).wms.type == "mock"


@pytest.mark.parametrize(
    ("typed", "read"),
    [("R$ 1.500,50", "1500.50"), ("1.500", "1500"), ("0.035", "0.035"), ("2,5", "2.5")],
)
def test_numbers_are_read_as_brazilians_type_them(typed, read):
    assert read_number(typed) == read


async def test_tenant_admin_changes_only_wording_handoff_and_holidays(company, admin, at, chat):
    before = await stored(company)
    assert [path.rpartition("=")[2] for path in await sections(admin, at)] == [
        "assistant",
        "handoff",
        "subscriptions",
    ]
    assert (await admin.post(f"{at}/settings?section=costs", monthlyBudget="1")).status_code == 404
    forbidden = {"name": "Outro", "llm.baseUrl": "http://127.0.0.1:2", "remove": "accessToken"}
    forbidden |= {"handoff.webhookUrl": "http://127.0.0.1:2", "handoff.webhookSecret": "s"}
    for path in await sections(admin, at):
        await admin.submit(path, forbidden)
    assert await stored(company) == before

    await admin.submit(f"{at}/settings", {"llm.assistantName": "Dora"})
    await company.world.settle()
    assert "Dora" in await chat.ask("quem é você?")


async def test_switching_a_tenant_off_closes_its_credentials(world, company, platform, at):
    token = await company.integrator()
    await platform.submit(f"{at}/settings", active=None)
    assert "Desativada" in await platform.read("/admin/tenants", q=company.id)
    assert (await world.rpc(token)).status_code == 403
