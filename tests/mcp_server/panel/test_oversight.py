"""The overview's problems, a new tenant's first steps, and what traces and changes leave in."""

import re
from uuid import uuid4

from starlette.responses import Response

from shared.pages.changes import record_change
from tests.support.commands import guarita
from tests.support.model_server import says
from tests.support.panel import changes_of, last_trace, person_id, sign_in, words
from tests.support.waiting import eventually
from tests.support.world import digits

NOWHERE = {"type": "postgres", "url": "postgresql://leitor:senha@127.0.0.1:1/erp"}


async def problems(visitor, at):
    page = await visitor.get(at)
    found = re.findall(r'(?s)<p class="notice \w+" role="alert">(.*?)</p>', page.text)
    return [
        " ".join(re.sub(r"<strong>.*</strong>|</?a\b[^>]*>", "", each).split()) for each in found
    ]


async def test_overview_leads_with_a_source_that_is_down_until_it_answers(company, chat, admin, at):
    assert await problems(admin, at) == []
    await company.update(wms=NOWHERE, packs=["wms", "calculadora"])
    await chat.ask("estoque")
    await chat.ask("quanto é 2 mais 2?")
    [problem] = await problems(admin, at)
    assert re.fullmatch(r"A fonte wms não respondeu\. Visto em .*\. Testar conexão", problem)

    await company.update(wms={"type": "mock"})
    assert "Respondeu" in words(await admin.post(f"{at}/setup"))
    assert await problems(admin, at) == []


async def test_failed_model_is_in_the_overview_and_in_the_trace(company, chat, admin, at, model):
    await company.update(llm=model.settings(), orchestration={"mode": "llm-mcp"})
    model.script(Response(status_code=401))
    await chat.ask("estoque")
    [problem] = await problems(admin, at)
    assert problem.startswith("O modelo falhou")
    trace = await admin.read(f"/admin/traces/{await last_trace(company)}")
    assert "O modelo falhou, e quem respondeu foram as regras. http_401" in trace

    model.script(says("Olá!"))
    await chat.ask("bom dia, tudo certo?")
    assert await problems(admin, at) == []


async def test_trace_says_that_the_budget_left_the_turn_to_the_rules(company, chat, admin, model):
    llm = {"llm": model.settings(), "orchestration": {"mode": "llm-mcp"}}
    await company.update(**llm, monthlyBudget=0.01, prices={"millionInputTokens": 1000})
    model.script(says("Olá!"))
    await chat.ask("bom dia, tudo certo?")
    await chat.ask("estoque")
    trace = await admin.read(f"/admin/traces/{await last_trace(company)}")
    assert "O orçamento do mês tinha acabado" in trace


async def test_overview_says_that_no_worker_runs(new_world):
    world = await new_world(worker=False)
    [problem] = await problems(await sign_in(world), "/admin")
    assert problem.startswith("Nenhum worker está no ar")


async def test_overview_says_that_meta_holds_the_replies(company, chat, admin, at):
    await company.update(accessToken="vencido")
    await chat.say("estoque")
    [problem] = await eventually(lambda: problems(admin, at))
    assert "(190)" in problem


async def test_new_tenant_is_told_what_is_missing_and_why_its_source_fails(world, platform):
    id_ = f"t{digits(8)}"
    fields = {"name": "Nova", "tenantId": id_, "wms.type": "postgres", "wms.url": NOWHERE["url"]}
    created = await platform.submit("/admin/new-tenant", fields, phoneNumberId=digits(12))
    path = created.headers["location"]
    page = await platform.read(path)
    assert "Fonte wms Teste a conexão. Falta" in page
    assert "Pessoas Cadastre ou importe alguém, com escopos e filial. Falta" in page
    assert "Informe o token de acesso, o segredo do aplicativo." in page

    tested = words(await platform.post(path))
    assert ("wms Falhou" in tested, "127.0.0.1" in tested, "senha" in tested) == (True, True, False)
    assert "Fonte wms A última consulta falhou" in tested
    as_its_admin = words(await (await sign_in(world, id_)).post(path))
    assert ("wms Falhou" in as_its_admin, "127.0.0.1" in as_its_admin) == (True, False)


async def test_attendants_words_are_in_the_trace_and_changes_show_no_id(world, company, admin, at):
    await company.update(handoff={"attendants": True})
    chat = await company.chat(name="Vera Lins", userId="5511977776666")
    await chat.ask("atendente")
    asked = await last_trace(company)
    sql = "SELECT id FROM conversations WHERE tenant_id = %(id)s"
    [thread] = [f"/conversations/{row['id']}" for row in await world.rows(sql, id=company.id)]
    await admin.post(f"{thread}/take-over")
    await admin.post(f"{thread}/reply", text="Pois não?")
    await chat.say("meu pedido atrasou")
    await admin.post(f"{thread}/reply", text="Vou ver.")
    first = await admin.read(f"/admin/traces/{asked}")
    second = await admin.read(f"/admin/traces/{await last_trace(company)}")
    assert ("Pois não?" in first, "Vou ver." in first) == (True, False)
    assert ("Pois não?" in second, "Vou ver." in second) == (False, True)

    await admin.submit(f"{at}/people/{await person_id(company, '5511977776666')}", name="Vera")
    assert "Abrir a conversa" in await admin.read("/admin/changes")
    await record_change(world.store.db, "cli", "Encerrou", tenant_id=company.id, target=uuid4())
    changes = await admin.read("/admin/changes")
    assert "Já não existe" in changes
    assert not re.search("[0-9a-f]{8}-[0-9a-f]{4}", changes)


async def test_commands_are_among_their_tenants_changes(company, admin, stack_env):
    user = await company.person()
    for line in [
        "tools disable get_picking_status",
        "tools enable get_picking_status",
        f"tools test get_stock_summary --as {user}",
        "people export",
    ]:
        await guarita(*line.split(), "--tenant", company.id, env=stack_env)
    assert await changes_of(company) == [
        ("Desligou uma ferramenta",),
        ("Ligou uma ferramenta",),
        ("Testou uma ferramenta", "get_stock_summary"),
        ("Exportou as pessoas",),
    ]
    assert (await admin.read("/admin/changes")).count("linha de comando") == 4
