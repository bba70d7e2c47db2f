"""Pages that are sent late or twice, and people who must be picked."""

import re

import pytest

from mcp_server.panel.forms import read_branches
from tests.support.oauth import PASSWORD, new_account, new_app
from tests.support.panel import errors_in, form_in, people_in, person_id, secret_in, words
from tests.support.world import digits


async def credentials_of(company):
    sql = """SELECT c.id, c.active, p.name FROM mcp_clients c
             LEFT JOIN user_access p ON p.id = person_id
             WHERE %(id)s = p.tenant_id OR %(id)s = ANY(allowed_tenant_ids)"""
    return await company.world.rows(sql, id=company.id)


async def test_name_that_finds_one_person_binds_nobody_until_they_are_picked(company, admin, at):
    await company.person(name="Mariana Luz")
    path = f"{at}/new-credential"
    typed = await admin.submit(path, {"name": "Claude", "person-search": "Ana"})
    assert errors_in(typed) == {"person": "Marque a pessoa na lista."}
    searched = await admin.submit(path, {"name": "Claude", "person-search": "Ana", "search": ""})
    assert (searched.status_code, await credentials_of(company)) == (200, [])

    picked = {"person": people_in(searched)["Mariana Luz"]}
    assert "Token de Mariana Luz" in words(await admin.post(path, **form_in(searched) | picked))
    assert [row["name"] for row in await credentials_of(company)] == ["Mariana Luz"]


async def test_account_takes_only_a_picked_person_of_its_tenant(world, company, platform):
    hers = await person_id(company, await company.person(name="Mariana Luz"))
    other = await world.company()
    username = f"ana.{digits(6)}"

    async def create(tenant, **person):
        fields = {"username": username, "password": PASSWORD, "role": "", "tenant": tenant}
        return await platform.submit("/admin/new-account", fields | person)

    typed = await create(company.id, **{"person-search": "Ana"})
    assert errors_in(typed)["person"] == "Marque a pessoa na lista."
    assert "person" in errors_in(await create(other.id, person=hers))
    assert (await create(company.id, person=hers)).status_code == 303
    assert form_in(await platform.get(f"/admin/accounts/{username}"))["person"] == [str(hers)]


async def test_stale_form_is_refused_and_comes_back_with_both_changes(company, admin, at):
    path = f"{at}/people/{await person_id(company, await company.person(name='Rui'))}"
    opened = form_in(await admin.get(path))
    await admin.submit(path, active=None)

    refused = await admin.post(path, **opened | {"name": "Rui Lopes"})
    assert (refused.status_code, "alguém alterou “Pessoa ativa”" in words(refused)) == (422, True)
    assert form_in(await admin.get(path))["name"] == ["Rui"]
    assert (await admin.post(path, **form_in(refused))).status_code == 303
    saved = form_in(await admin.get(path))
    assert (saved["name"], "active" in saved) == (["Rui Lopes"], False)


async def test_every_form_of_a_record_knows_that_it_is_stale(company, platform, at):
    await company.integrator()
    [credential] = await credentials_of(company)
    account = await new_account(company)
    for path in (
        f"{at}/settings",
        f"{at}/credentials/{credential['id']}",
        f"/admin/accounts/{account.username}",
    ):
        opened = form_in(await platform.get(path))
        assert (await platform.submit(path, name="Outro nome")).status_code == 303
        assert "alguém alterou “Nome”" in words(await platform.post(path, **opened))


async def test_reload_makes_no_second_token_or_code(world, company, admin, at):
    person = await person_id(company, await company.person())

    async def sent_twice(path, form):
        first, second = [await admin.post(path, **form) for _ in range(2)]
        assert (second.status_code, "já foi enviado" in words(second)) == (409, True)
        return secret_in(first)

    path = f"{at}/new-credential"
    await sent_twice(path, form_in(await admin.get(path)) | {"name": "ERP"})
    [credential] = await credentials_of(company)
    token = await sent_twice(f"{at}/credentials/{credential['id']}/rotate", {"form-id": "a"})
    await sent_twice(f"{at}/people/{person}/link", {"form-id": "b"})
    await world.settle()
    assert (await world.rpc(token)).status_code == 200


async def test_page_from_before_a_revocation_does_not_undo_it(company, admin, at):
    await company.integrator()
    [credential] = await credentials_of(company)
    path = f"{at}/credentials/{credential['id']}"
    assert 'name="was-active"' in (await admin.get(path)).text
    await admin.post(f"{path}/revoke")
    assert (await admin.post(f"{path}/rotate", **{"was-active": "on"})).status_code == 409
    assert [row["active"] for row in await credentials_of(company)] == [False]


async def test_preview_counts_a_no_and_saves_only_what_it_showed(company, admin, at):
    await company.person(name="Rui", userId="5511988881001")
    path = f"{at}/people/import"
    sheet = {"file": "nome;telefone;ativo\nRui;11988881001;não\nEva;11988881002;sim\n".encode()}
    preview = await admin.post(path, sheet, sync="on")
    assert "Desativadas 1 Novas 1 Alteradas 0" in words(preview)

    await company.person(name="Chegou Depois")
    outdated = await admin.post(path, **form_in(preview))
    assert "as pessoas mudaram depois da prévia" in words(outdated)
    assert "Desativadas 2 Novas 1" in words(outdated)
    assert "Inativa" not in (await admin.read(f"{at}/people")).replace("Inativas", "")
    assert (await admin.post(path, **form_in(outdated))).status_code == 303


async def test_credentials_show_why_they_open_nothing(world, company, platform, at):
    account = await new_account(company, name="Bia Luz")
    await (await new_app(world)).connect(account)
    await company.integrator()
    for text in ("bia", account.user_id[-6:]):
        assert "Conexões por OAuth" in await platform.read(f"{at}/credentials", q=text)
    assert "Conexões por OAuth" not in await platform.read(f"{at}/credentials", q="zeca")

    async def reasons():
        pages = [f"{at}/credentials", f"/admin/accounts?q={account.username}"]
        text = " ".join([await platform.read(page) for page in pages])
        return re.findall(r"A (\w+) está desativada", text)

    assert await reasons() == []
    await platform.submit(f"{at}/people/{await person_id(company, account.user_id)}", active=None)
    assert await reasons() == ["pessoa", "pessoa"]
    await platform.submit(f"{at}/settings", active=None)
    assert await reasons() == ["empresa", "pessoa", "pessoa"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("SP01 = São Paulo, RJ02 = Rio", "SP01=São Paulo|RJ02=Rio"),
        ("SP01=São Paulo;RJ02=Rio; MG03 = BH,", "SP01=São Paulo|RJ02=Rio|MG03=BH"),
        ("SP01 = São Paulo RJ02 = Rio", "SP01=São Paulo|RJ02=Rio"),
        ("SP = São Paulo / RJ = Rio", "SP=São Paulo|RJ=Rio"),
        ("SP01, RJ02 = Rio", "SP01=|RJ02=Rio"),
        ("SP01 = São Paulo, Zona Sul\n0101,0102", "SP01=São Paulo, Zona Sul|0101=|0102="),
        ("D MG,01 = Minas = Sul", "D MG,01=Minas = Sul"),
    ],
)
def test_branches_may_share_a_line(typed, read):
    found = [(one["code"], one.get("description", "")) for one in read_branches(typed)]
    assert "|".join(f"{code.strip()}={name.strip()}" for code, name in found) == read
