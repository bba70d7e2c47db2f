import re

import pytest
from playwright.async_api import expect

from tests.support.oauth import new_account, new_app
from tests.support.panel import changes_of, errors_in, form_in, person_id, secret_in, words

SHEET = "nome;telefone;filiais;escopos\nJoão Araújo;(11) 98888-1001;0101;stock_summary\n"


def upload(text):
    return {"file": ("pessoas.csv", text.encode("cp1252"))}


async def names(visitor, at, **query):
    page = await visitor.get(f"{at}/people", **query)
    return re.findall(r'/people/[0-9a-f-]{36}">(.*?)</a>', page.text)


async def test_person_made_in_the_form_is_answered_until_switched_off(company, admin, at):
    fields = {"name": "Bia", "phone": "(21) 98888-7777", "scopes": "stock_summary"}
    saved = await admin.submit(f"{at}/people/new", fields, branchIds="0101 = Matriz")
    path, chat = saved.headers["location"], company.phone("5521988887777")
    await admin.get(path)
    assert "Matriz" in await chat.ask("estoque")
    await admin.submit(path)
    await admin.submit(path, active=None)
    await admin.get(path)
    assert "não tem acesso" in await chat.ask("estoque")
    assert await changes_of(company) == [
        ("Cadastrou uma pessoa",),
        ("Alterou uma pessoa", "active"),
    ]


async def test_untouched_form_keeps_an_unusual_person_whole(company, admin, at):
    await company.update(branches=["B", "A"])
    user_id = await company.person(
        userId="1199990001",
        identities=[{"channel": "mcp", "userId": "a/b"}, {"channel": "whatsapp", "userId": "BR.1"}],
        scopes=["antigo", "*"],
        branchIds=[{"code": "B", "description": "Dela"}, "FORA", "A"],
        only={"antiga": [], "cliente": ['Silva, "Irmãos"; Cia', "000001 01", "0101"]},
    )
    response = await admin.submit(f"{at}/people/{await person_id(company, user_id)}")
    assert (response.status_code, await changes_of(company)) == (303, [])


async def test_person_form_names_its_mistakes(company, admin, at):
    await company.person(userId="5511988887777")
    path = f"{at}/people/new"
    response = await admin.submit(path, phone="999", maxInfoLevel="alto", identities="ana")
    assert errors_in(response).keys() == {"phone", "maxInfoLevel", "identities"}
    assert form_in(response)["phone"] == ["999"]
    assert errors_in(await admin.submit(path, name="Só nome")) == {"phone": "Preencha este campo."}
    without_ninth_digit = await admin.submit(path, phone="11 8888-7777")
    assert errors_in(without_ninth_digit) == {"phone": "Este telefone já é de outra pessoa."}


async def test_restriction_typed_in_a_browser_shows_in_who_sees_what(browser, company, admin, at):
    user_id = await company.person()
    page = await admin.browse(browser, f"{at}/people/{await person_id(company, user_id)}")
    field = page.get_by_label("Restrições")
    await field.fill("vendedores: 000005")
    await page.get_by_role("button", name="Salvar").click()
    await expect(page.get_by_text("Nenhuma ferramenta conhece a restrição")).to_be_visible()
    await field.fill("Vendedor = 000005,\n<b>7</b>")
    await page.get_by_role("button", name="Salvar").click()
    await expect(field).to_have_value("vendedor: 000005, <b>7</b>")
    assert await changes_of(company) == [("Alterou uma pessoa", "only")]

    await page.get_by_role("link", name="O que ela vê").click()
    row = page.get_by_role("row", name="Ana Teste")
    await expect(row).to_contain_text("Só vendedor: 000005, <b>7</b>")
    await expect(row.get_by_text("sim", exact=True)).to_have_count(4)
    await page.close()


async def test_preview_shows_restrictions_and_warns_of_one_that_is_lifted(company, admin, at):
    await company.person(userId="5511988881001", only={"vendedor": ["000005"]})
    sheet = "telefone;restrições\n11988881001;\n11988881002;cliente: 12\n"
    preview = words(await admin.post(f"{at}/people/import", upload(sheet)))
    assert "Grave Tira a restrição 'vendedor' desta pessoa" in preview
    assert "Só cliente: 12" in preview
    assert "Só vendedor: 000005" in await admin.read(f"{at}/people")


async def test_search_ignores_accents_and_punctuation_and_pages_miss_nobody(company, admin, at):
    rows = "".join(f"Pessoa {n:03};1197000{n:04};;\n" for n in range(110))
    preview = await admin.post(f"{at}/people/import", upload(SHEET + rows))
    await admin.post(f"{at}/people/import", **form_in(preview))
    for text in ("araujo JOAO", "ÚJO", "8888-1001", "+55 (11) 8888-1001", "011 98888 1001"):
        assert await names(admin, at, q=text) == ["João Araújo"]
    for text in ("%", "_", "\\", "x\x00y", "\u0301x"):
        assert await names(admin, at, q=text) == []
    pages = [await names(admin, at, q="pessoa", page=number) for number in (1, 2, 3, 4)]
    assert [name for page in pages for name in page] == [f"Pessoa {n:03}" for n in range(110)]
    assert "111 pessoas" in await admin.read(f"{at}/people", page="-1")
    assert await names(admin, at, state="inactive") == []


async def test_preview_saves_nothing_and_an_export_imports_back_unchanged(company, admin, at):
    await company.person(name="=Saiu()")
    path = f"{at}/people/import"
    preview = await admin.post(path, upload(SHEET), sync="on")
    assert "Desativadas 1 Novas 1 Alteradas 0" in words(preview)
    assert "Codificação do arquivo: Windows-1252." in words(preview)
    assert await names(admin, at, state="active") == ["=Saiu()"]
    await admin.post(path, **form_in(preview))
    assert await names(admin, at, state="active") == ["João Araújo"]

    sheet = await admin.get(f"{at}/people/export")
    assert "A planilha não muda nada." in words(await admin.post(path, {"file": sheet.content}))
    assert await changes_of(company) == [
        ("Importou pessoas", "1 desativadas, 1 novas, 0 alteradas"),
        ("Exportou as pessoas",),
    ]


async def test_preview_shows_warnings_and_a_stated_encoding_holds_until_it_is_saved(admin, at):
    path = f"{at}/people/import"
    sheet = {"file": "nome;telefone;status\rJOSÉ;11988881001;inativo\r".encode("mac-roman")}
    assert "os acentos parecem errados" in words(await admin.post(path, sheet))
    preview = await admin.post(path, sheet, encoding="mac-roman")
    assert "Grave A coluna 'status' não é importada, e diz 'inativo'" in words(preview)
    assert await names(admin, at) == []
    await admin.post(path, **form_in(preview))
    assert await names(admin, at) == ["JOSÉ"]
    assert (await admin.post(path, sheet, encoding="rot13")).status_code == 400


@pytest.mark.parametrize(
    ("sheet", "said"),
    [(SHEET + "Bia;5,51E+12;;\n", "3 A planilha transformou o telefone"), ("", "vazia")],
)
async def test_bad_sheet_is_named_and_offers_no_confirmation(admin, at, sheet, said):
    response = await admin.post(f"{at}/people/import", upload(sheet))
    assert said in words(response)
    assert "sheet" not in form_in(response)


async def test_link_code_lets_a_hidden_phone_in_and_its_turns_are_found(company, admin, at):
    path = f"{at}/people/{await person_id(company, await company.person(name='Olga'))}"
    hidden = company.phone(user_id="BR.77001")
    await hidden.ask(secret_in(await admin.post(f"{path}/link")))
    assert "Vinculada" in await admin.read(path)
    assert "Em estoque" in await hidden.ask("meu estoque")
    assert "meu estoque" in await admin.read("/admin/traces", q="olga")
    await admin.post(f"{path}/link", undo="1")
    assert "Vinculada" not in await admin.read(path)


async def test_senders_data_is_exported_then_erased_once_confirmed(company, admin, at):
    chat = await company.chat(name="Zuleica", userId="5511977776666")
    await chat.ask("estoque")
    data = await admin.get(f"{at}/privacy/export", who="(11) 97777-6666")
    assert data.json()["profile"]["name"] == "Zuleica"
    path = f"{at}/privacy?who=11977776666"
    assert "confirmation" in errors_in(await admin.submit(path, confirmation="sim"))
    assert "estoque" in await admin.read("/admin/traces")
    await admin.submit(path, confirmation="apagar")
    assert "Nada guardado" in await admin.read(path)
    assert "estoque" not in await admin.read("/admin/traces")
    assert (await changes_of(company))[-1] == ("Apagou os dados de um titular",)


async def test_persons_credential_is_shown_once_rotated_and_revoked(world, company, admin, at):
    bia = await person_id(company, await company.person(name="Bia Luz", scopes=["picking_status"]))

    async def works(token):
        listed = await admin.get(f"{at}/credentials")
        assert token not in listed.text
        return (await world.rpc(token)).status_code == 200

    first = secret_in(await admin.submit(f"{at}/new-credential", name="Claude", person=bia))
    assert await world.tool_names(first) == {"whoami", "get_picking_status"}
    [path] = re.findall(f'"({at}/credentials/.+?)"', (await admin.get(f"{at}/credentials")).text)
    second = secret_in(await admin.post(f"{path}/rotate", overlap="on"))
    await admin.submit(path, name="Claude Code", expires="2099-01-31")
    assert "31/01/2099" in await admin.read(f"{at}/credentials", q="code")
    assert [await works(first), await works(second)] == [True, True]
    await admin.post(f"{path}/revoke")
    assert [await works(first), await works(second)] == [False, False]
    assert len(await changes_of(company)) == 4


async def test_integrator_reaches_only_the_tenants_its_maker_may_give(
    world, company, admin, platform, at
):
    other = await world.company()
    both = sorted([company.id, other.id])
    for visitor, home, reach in [(admin, at, [company.id]), (platform, "/admin", both)]:
        made = await visitor.submit(f"{home}/new-credential", name="ERP", tenants=both)
        await visitor.get(f"{home}/credentials")
        assert (await world.call(secret_in(made), "whoami"))["tenantIds"] == reach
    bad = await admin.submit(f"{at}/new-credential", expires="2020-01-01", person="ninguém")
    assert errors_in(bad).keys() == {"name", "expires", "person"}


async def test_oauth_connection_is_listed_and_ended(world, company, admin, at):
    tokens = await (await new_app(world)).connect(await new_account(company))
    [path] = re.findall(r'action="(.+/grants/.+?)"', (await admin.get(f"{at}/credentials")).text)
    assert "Conexões por OAuth" in await admin.read(f"{at}/credentials")
    await admin.post(path)
    assert "Conexões por OAuth" not in await admin.read(f"{at}/credentials")
    assert (await world.rpc(tokens["access_token"])).status_code == 401
