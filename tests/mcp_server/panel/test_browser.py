import asyncio
import re
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlencode, urlsplit

from playwright.async_api import expect

from mcp_server.panel.routes import ANY_OPERATOR, ONE_TENANT, PLATFORM, TENANT
from shared.db.config_cache import MAX_AGE_SECONDS
from tests.support.model_server import call, calls, says
from tests.support.oauth import new_account, new_app
from tests.support.panel import last_trace, person_id, sign_in
from tests.support.world import digits

MARKUP = "</title></textarea>\"'><x-marca onclick=alert(1)>{{ 7*7 }}"
ROUTES = [
    *((f"/admin{path}", methods) for path, _, methods in [*PLATFORM, *ANY_OPERATOR]),
    *((f"/admin{TENANT}{path}", methods) for path, _, methods in ONE_TENANT),
    *((f"/conversations{path}", ["GET"]) for path in ("", "/queue", "/{id}")),
    *((f"/conversations/{{id}}/{verb}", ["POST"]) for verb in ("reply", "take-over", "hand-back")),
]
TABLES = "tenants user_access mcp_clients oauth_grants tools_switched_off links handoffs change_log"


@dataclass
class Filled:
    """A tenant with one of everything, and the ids that lead to each."""

    company: object
    ids: dict
    phone: str


async def fill(world, model, text):
    """Every name and message holds `text`."""
    llm = model.settings(assistantName=text, systemPrompt=text, figureCheck="log")
    company = await world.company(
        name=text,
        llm=llm,
        orchestration={"mode": "llm-mcp"},
        branches=[{"code": "SP01", "description": text}],
        handoff={"attendants": True, "contact": text},
        prices={"whatsappMessage": 1},
    )
    also = [{"channel": "mcp", "userId": text}]
    account = await new_account(company, name=text, email=text, identities=also)
    await account.update(name=text)
    await (await new_app(world, name=text)).connect(account)
    credential_id = f"c{digits(8)}"
    await world.call(
        await company.integrator(id=credential_id, name=text), "get_stock_summary", traceId=text
    )
    model.script(calls(call("find_product", {"query": text})), says(text))
    chat = company.phone(account.user_id)
    await chat.say(text)
    await chat.remaining_replies()
    [row] = await world.rows(
        """SELECT c.id, g.id AS grant_id, o.id AS reply_id
           FROM conversations c JOIN outbox o ON o.conversation_id = c.id, oauth_grants g
           WHERE c.tenant_id = %(id)s AND username = %(name)s""",
        id=company.id,
        name=account.username,
    )
    ids = row | {
        "tenant_id": company.id,
        "person_id": await person_id(company, account.user_id),
        "credential_id": credential_id,
        "trace_id": await last_trace(company),
        "username": account.username,
        "tool": "find_product",
    }
    admin = await sign_in(world, company.id)
    await admin.submit(f"/admin/tenants/{company.id}/people/{ids['person_id']}", maxInfoLevel="3")
    return Filled(company, ids, account.user_id)


def address(path, ids):
    return re.sub(r"\{(\w+)(:\w+)?\}", lambda slot: str(ids[slot[1]]), path)


async def test_operator_creates_a_tenant_imports_people_and_finds_their_turn(browser, demo):
    url, page = demo.stack["url"], await browser.new_page()
    await page.goto(f"{url}/admin/tenants")
    await page.get_by_label("Usuário").fill("admin.teste")
    await page.keyboard.press("Tab")
    await page.keyboard.type("admin123\n")
    await page.get_by_role("link", name="Nova empresa").click()
    typed = {
        "Nome": "Tintas Aurora",
        "Identificador": "tintas aurora",
        "Filiais": "0101 = Campinas",
        "ID do número": "4455",
    }
    for label, text in typed.items():
        await page.get_by_label(label, exact=True).fill(text)
    await page.get_by_label("Fonte de dados").select_option(label="Dados de exemplo")
    await page.get_by_role("button", name="Criar empresa").click()
    await expect(page.get_by_label("Identificador")).to_be_focused()
    await page.get_by_label("Identificador").fill("tintas-aurora")
    await page.get_by_label("Token de acesso").fill("exemplo-token")
    await page.get_by_label("Segredo do aplicativo").fill("exemplo-segredo")
    await page.keyboard.press("Enter")

    await page.get_by_role("button", name="Testar conexão").click()
    await expect(page.get_by_label("Teste de wms")).to_contain_text("Respondeu")
    await page.get_by_role("listitem").get_by_role("link", name="Pessoas").click()
    await page.get_by_role("link", name="Importar").click()
    sheet = "Nome;Telefone;Filiais;Escopos\r\nInês Brandão;(19) 98888-1001;0101;stock_summary\r\n"
    file = {"name": "pessoas.csv", "mimeType": "text/csv", "buffer": sheet.encode("cp1252")}
    await page.get_by_label("Planilha", exact=True).set_input_files(file)
    await page.get_by_role("button", name="Ver prévia").click()
    await page.get_by_role("button", name="Confirmar importação").click()
    await expect(page.get_by_role("status")).to_contain_text("1 novas")

    # The demo's other processes cache tenants and people for this long.
    await asyncio.sleep(MAX_AGE_SECONDS)
    await page.goto(f"{url}/simulator")
    await page.get_by_label("Buscar pessoa").fill("ines")
    await expect(page.locator("#contacts button")).to_have_count(1)
    await page.get_by_role("button", name="Inês Brandão").click()
    await page.get_by_label("Mensagem", exact=True).fill("como está o estoque?")
    await page.keyboard.press("Enter")
    await expect(page.locator(".bubble.theirs")).to_contain_text("Campinas")
    figure = re.search(r"[\d.]+ un", await page.locator(".bubble.theirs").inner_text())[0]

    await page.goto(f"{url}/admin")
    await page.get_by_role("link", name="Rastros").click()
    await page.get_by_label("Buscar").fill("ines")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="como está o estoque?").click()
    await expect(page.locator(".timeline h3")).to_have_text(
        ["Mensagem recebida", "Quem era", "Ferramenta get_stock_summary", "Resposta", "Entrega"]
    )
    await expect(page.locator(".figures")).to_contain_text(figure)
    await page.goto(f"{url}/admin/tenants/tintas-aurora/setup")
    await expect(page.get_by_role("listitem").filter(has_text="Falta")).to_contain_text(
        "Atendimento"
    )

    await page.get_by_role("link", name="WhatsApp").click()
    await page.get_by_label("Token de acesso", exact=True).fill("exemplo-errado")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("status")).to_contain_text("salvas")
    await asyncio.sleep(MAX_AGE_SECONDS)
    await page.goto(f"{url}/simulator")
    await page.get_by_role("button", name="Inês Brandão").click()
    await page.get_by_role("button", name="ajuda").click()
    await expect(page.get_by_role("status")).to_contain_text("(#190)", timeout=30_000)
    await page.goto(f"{url}/admin/tenants/tintas-aurora/settings")
    await page.get_by_label("Empresa ativa").uncheck()
    await page.get_by_role("button", name="Salvar").click()
    await expect(page.get_by_role("status")).to_contain_text("salvas")
    await page.close()


async def test_operator_picks_a_person_on_a_phone_and_a_reload_makes_no_second_token(
    browser, world, company
):
    await company.person(name="Mariana Luz")
    await company.person(name="Rui Lopes")
    admin = await sign_in(world, company.id)
    path = f"/admin/tenants/{company.id}/new-credential"
    page = await admin.browse(browser, path, viewport={"width": 360, "height": 700})
    await page.get_by_label("Nome", exact=True).fill("Claude")
    await page.get_by_label("Nome ou telefone").fill("Ana")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Marque a pessoa na lista.")).to_be_visible()
    await expect(page.get_by_label("Rui Lopes")).to_have_count(0)
    await page.get_by_label("Mariana Luz").check()
    await page.get_by_label("Nome", exact=True).press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Token de Mariana Luz")
    await page.reload()
    await expect(page.get_by_text("já foi enviado")).to_be_visible()
    await page.close()


async def test_operator_teaches_a_word_on_a_phone(browser, world, company):
    chat = await company.chat()
    await chat.ask(f"muamba {MARKUP}")
    await chat.ask(f"cadê a muamba? {'a' * 90}")
    admin = await sign_in(world, company.id)
    path = f"/admin/tenants/{company.id}"
    page = await admin.browse(browser, path, viewport={"width": 360, "height": 700})
    faults = """[document.querySelectorAll("x-marca").length,
                 document.documentElement.scrollWidth - innerWidth]"""
    await page.get_by_role("link", name="Palavras").click()
    await expect(page.get_by_role("listitem").first).to_contain_text("2 mensagens")
    assert await page.evaluate(faults) == [0, 0]
    await page.get_by_role("link", name="Ensinar muamba").click()
    await page.get_by_label("O que quer dizer").select_option("get_stock_summary")
    await page.get_by_role("button", name="Ensinar").click()
    await expect(page.get_by_role("status")).to_contain_text("“muamba” já está valendo")
    await world.settle()
    assert "Em estoque" in await chat.ask("muamba")
    await page.get_by_role("button", name="Remover muamba").click()
    await expect(page.get_by_text("Nenhuma palavra ensinada")).to_be_visible()

    await page.get_by_role("link", name="cadê a muamba?").first.click()
    await expect(page.get_by_role("link", name="Ensinar “muamba”")).to_be_visible()
    assert await page.evaluate(faults) == [0, 0]
    async with page.expect_download() as download:
        await page.get_by_role("button", name="Baixar o caso").click()
    assert "question: cadê a muamba?" in (await (await download.value).path()).read_text()
    await page.close()


async def test_markup_stays_text_and_every_page_fits_a_phone(browser, world, model):
    own = await fill(world, model, MARKUP)
    at, only = f"/admin/tenants/{own.company.id}", {"tenant": own.company.id}
    visitor = await sign_in(world)
    page = await visitor.browse(browser, at, viewport={"width": 360, "height": 700})
    complaints, shown = [], 0
    page.on("console", lambda m: "Content Security" in m.text and complaints.append(m.text))
    page.on("pageerror", lambda error: complaints.append(error))

    async def check():
        await page.wait_for_load_state()
        injected, overflow, html = await page.evaluate(
            """[document.querySelectorAll("x-marca, [onclick]").length,
                document.documentElement.scrollWidth - innerWidth, document.body.innerHTML]"""
        )
        assert (page.url, injected, overflow, complaints) == (page.url, 0, 0, [])
        return "{{ 7*7 }}" in html

    paths = [address(path, own.ids) for path, methods in ROUTES if "GET" in methods]
    pages = [path for path in paths if not re.search(r"/export$|/files/", path)]
    paths = [f"{path}?{urlencode(only)}" for path in pages]
    paths += [f"{at}/settings?section={name}" for name in ("assistant", "handoff", "source-wms")]
    paths += [f"{at}/privacy?who={own.phone}", f"{at}/people?{urlencode({'q': MARKUP})}"]
    for path in [*paths, f"/admin/traces?kind=calls&{urlencode({'q': MARKUP})}"]:
        assert (await page.goto(world.url + path)).status == 200, path
        shown += await check()
    assert shown >= 30
    await page.locator("td.main a").first.click()
    assert await check()

    await page.goto(f"{world.url}{at}/tools/get_stock_summary")
    await page.get_by_role("radio").first.check()
    await page.get_by_label("branchId").fill(MARKUP)
    await page.get_by_role("button", name="Executar").click()
    assert await check()
    for row in (f"{MARKUP};11988881001", f"Bia;{MARKUP}"):
        await page.goto(f"{world.url}{at}/people/import")
        file = {"name": "p.csv", "mimeType": "text/csv", "buffer": f"nome;telefone\n{row}".encode()}
        await page.get_by_label("Planilha", exact=True).set_input_files(file)
        await page.get_by_role("button", name="Ver prévia").click()
        await expect(page.get_by_role("table").last).to_contain_text("<x-marca")
        await check()
    await page.close()


async def test_tenant_admin_gets_nothing_of_another_tenant_from_any_route(browser, world, model):
    own, other = await fill(world, model, "Própria"), await fill(world, model, "Alheia")
    shared_id = f"alheia{digits(6)}"
    await world.credential(id=shared_id, allowedTenantIds=[own.company.id, other.company.id])
    admin = await sign_in(world, own.company.id)
    # The pages' own policy lets no script fetch.
    page = await admin.browse(browser, "/admin", bypass_csp=True)
    queries = [
        {},
        {"tenant": other.company.id},
        {"q": other.phone, "who": other.phone},
        {"q": other.ids["person_id"], "who": other.ids["person_id"], "kind": "calls"},
    ]
    form = {"csrf": admin.csrf, "name": "Invasora", "phone": "11988887777", "text": "oi"}
    form |= {"tool": "find_product", "confirmation": "APAGAR", "tenant": other.company.id}
    form |= dict.fromkeys(["person", "as-person"], str(other.ids["person_id"]))
    form |= dict.fromkeys(["person-search", "as-person-search"], other.phone)

    async def snapshot():
        telling = [value for name, value in other.ids.items() if name not in ("tool", "reply_id")]
        wanted = "|".join(map(str, [*telling, shared_id]))
        sql = "SELECT t::text FROM {} t WHERE t::text ~ %(wanted)s ORDER BY 1"
        return [await world.rows(sql.format(name), wanted=wanted) for name in TABLES.split()]

    before = await snapshot()
    under_own = other.ids | {"tenant_id": own.company.id}
    id_sets = [other.ids, under_own, under_own | {"credential_id": shared_id}]
    requests = set()
    for (route, methods), ids in product(ROUTES, id_sets):
        if route != "/admin/logout":
            path = address(route, ids)
            is_foreign = path != address(route, own.ids)
            requests |= {(method, path, is_foreign) for method in methods}
    for method, path, is_foreign in sorted(requests):
        for query in queries[: 1 if is_foreign else None]:
            status, text = await page.evaluate(
                """async ([url, method, form]) => {
                    const body = method == "POST" ? new URLSearchParams(form) : undefined;
                    const response = await fetch(url, {method, body});
                    return [response.status, await response.text()];
                }""",
                [f"{path}?{urlencode(query)}", method, form],
            )
            assert status in ((403, 404) if is_foreign else (200, 403, 404, 422)), (method, path)
            assert "alheia" not in text.lower(), (method, path, query)
            assert other.company.id not in text, (method, path, query)
    assert await snapshot() == before
    assert "Própria" in await admin.read("/admin/traces")
    await page.close()


async def test_no_route_answers_without_a_session_or_takes_a_forged_form(world, company):
    ids = dict.fromkeys(
        ["id", "person_id", "grant_id", "reply_id"], "00000000-0000-0000-0000-000000000000"
    )
    ids |= dict.fromkeys(["tenant_id", "credential_id", "trace_id", "username", "tool"], company.id)
    stranger, forged = await sign_in(world), await sign_in(world)
    stranger.session, forged.csrf = "nenhuma", stranger.csrf
    for path, methods in ((address(path, ids), methods) for path, methods in ROUTES):
        response = await getattr(stranger, methods[0].lower())(path)
        assert urlsplit(response.headers["location"]).path == "/admin/login"
        if "POST" in methods:
            assert (await forged.post(path)).status_code == 403


async def test_one_address_field_serves_the_engines_that_have_a_url(browser, world, company):
    path = f"/admin/tenants/{company.id}/settings?section=source-wms"
    page = await (await sign_in(world)).browse(browser, path)
    shown = {"SQL Server": True, "Oracle": False, "MySQL ou MariaDB": True, "PostgreSQL": True}
    for engine, is_shown in shown.items():
        await page.get_by_label("Fonte de dados").select_option(label=engine)
        await expect(page.get_by_label("Endereço do banco")).to_be_visible(visible=is_shown)
