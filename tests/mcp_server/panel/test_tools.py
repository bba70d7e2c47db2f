import re

from tests.support.panel import changes_of, errors_in, people_in, person_id, sign_in, words
from tests.support.world import mcp_client

STOCK = "get_stock_summary"


async def table(visitor, at):
    """The tools that each row of "who can see what" has ticked."""
    html = (await visitor.get(f"{at}/access")).text
    tools = re.findall(r'<th class="mark" title="(\w+)"', html)
    rows = re.findall(r'<th scope="row">\s*(?:<a .*?>)?([\w ]*\w)(.*?)</tr>', html, re.S)
    return {
        name: {
            t
            for t, mark in zip(tools, re.findall(">(sim|não)<", row), strict=True)
            if mark == "sim"
        }
        for name, row in rows
    }


async def test_table_agrees_with_what_each_caller_is_listed(world, company, admin, at):
    tokens = {
        "Plena": await company.person_token(name="Plena"),
        "Restrita": await company.person_token(name="Restrita", scopes=["*"], maxInfoLevel=0),
        "ERP": await company.integrator(name="ERP", scopes=["stock_summary"]),
    }
    await company.person(name="Inativa", active=False)
    await admin.post(f"{at}/tools", tool=STOCK, state="off")
    shown = await table(admin, at)
    listed = {name: await world.tool_names(token) - {"whoami"} for name, token in tokens.items()}
    assert shown == listed | {"Sem cadastro": set()}
    assert shown["ERP"] == {"find_product"}
    assert await changes_of(company) == [("Desligou uma ferramenta",)]


async def test_table_shows_what_is_public_and_hides_shared_integrators(
    world, company, admin, platform, at
):
    await company.update(packs=["protheus"], publicPacks=["protheus"])
    await world.credential(name="Comum", allowedTenantIds=[company.id, (await world.company()).id])
    async with mcp_client(f"{world.url}/public/{company.id}/mcp", {}) as client:
        public = {tool.name for tool in (await client.list_tools()).tools} - {"whoami"}
    assert public
    assert await table(admin, at) == {"Sem cadastro": set(), "Qualquer cliente MCP": public}
    assert "Comum" in await table(platform, at)


async def test_tenant_cannot_switch_on_what_the_platform_switched_off(new_world):
    world = await new_world(worker=False)
    company = await world.company()
    platform, admin = await sign_in(world), await sign_in(world, company.id)
    token, path = await company.integrator(), f"/admin/tenants/{company.id}/tools"
    await platform.post("/admin/tools", tool=STOCK, state="off")
    await admin.post(path, tool=STOCK, state="on")
    assert "Desligada para todas" in await admin.read(path)
    assert STOCK not in await world.tool_names(token)
    assert (await admin.post(path, tool="soma", state="off")).status_code == 404


async def test_trial_has_the_persons_rights_and_is_audited(world, company, admin, at):
    await company.person(name="Nível Um", maxInfoLevel=1, scopes=["stock_summary"])
    await company.person(name="Nível Dois")
    await company.person(name="Saiu", active=False)

    path = f"{at}/tools/{STOCK}"

    async def run(tool, who, **arguments):
        fields = {f"argument-{name}": value for name, value in arguments.items()}
        [found] = people_in(await admin.post(path, search="", **{"as-person-search": who})).values()
        return await admin.submit(f"{at}/tools/{tool}", fields | {"as-person": found})

    assert "Valor do estoque R$" in words(await run(STOCK, "nivel dois"))
    lower = words(await run(STOCK, "nivel um"))
    assert "Em estoque" in lower
    assert "stockValue" not in lower
    assert "não tem acesso a essa filial" in words(await run(STOCK, "nivel um", branchId="RJ02"))
    assert "UNKNOWN_TOOL" in words(await run("get_picking_status", "nivel um"))
    assert "ACCESS_DENIED" in words(await run(STOCK, "saiu"))
    unpicked = await admin.submit(path, {"as-person-search": "nivel"})
    assert errors_in(unpicked) == {"as-person": "Marque a pessoa na lista."}
    sql = "SELECT credential_id, result FROM audit_log WHERE tenant_id = %(id)s ORDER BY id"
    assert [tuple(row.values()) for row in await world.rows(sql, id=company.id)] == [
        ("panel:operadora", result) for result in ("ok", "ok", "BRANCH_NOT_ALLOWED", "UNKNOWN_TOOL")
    ]


async def test_trial_reads_numbers_as_typed(company, admin, at):
    await company.update(packs=["calculadora"])
    fields = {
        "as-person": await person_id(company, await company.person()),
        "argument-numero1": "1.000",
        "argument-numero2": "2",
    }
    assert "1000 + 2 = 1002" in words(await admin.submit(f"{at}/tools/soma", fields))


async def test_open_journey_is_listed_masked_and_leads_to_its_calls(world, company, admin, at):
    assert "Jornadas" not in await admin.read(at)
    await company.update(packs=["consignado"], sources={"consignado": {"type": "mock"}})
    token, phone = await company.integrator(scopes=["*"]), "+5511999999999"
    await world.call(token, "lookup_customer_by_phone", phone=phone, correlationId="<b>j-1")
    page = await admin.read(f"{at}/journeys")
    assert re.search("Jornadas .* consignado <b>j-1 .* phone …9999", page)
    assert phone[1:] not in page
    assert "lookup_customer" in await admin.read("/admin/traces", kind="calls", q="<b>j-1")
