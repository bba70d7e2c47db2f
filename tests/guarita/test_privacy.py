import json
from datetime import date, timedelta

from channel_bridge.operations.retention import enforce_retention
from mcp_server.manage.activity import read_activity
from mcp_server.manage.privacy.requests import erase
from mcp_server.manage.privacy.subjects import find_subject
from tests.support.commands import guarita
from tests.support.panel import sign_in
from tests.support.stores import dump, everything_held
from tests.support.waiting import eventually

PHONE = "5511987654321"
SCOPED_ID = "BR.9081726354"
TRACES_OF_HER = ("987654321", "87654321", "9081726354", "zuleica", "quaresma")


async def test_senders_data_is_exported_then_erased_from_both_stores_and_stays_gone(
    stores, new_world
):
    variables = await stores.new_variables()
    world = await new_world(variables)
    company = await world.company(handoff={"attendants": True})
    http = {"channel": "http", "userId": "zuleica"}
    await company.person(
        userId=PHONE, name="Zuleica Quaresma", email="zuleica@example.com", identities=[http]
    )
    her = {"tenantId": company.id, **http}
    account = {"username": "zuleica", "password": "uma-senha-bem-longa", "actsAs": her}
    credential = {"id": "zuleica-claude", "token": "t" * 32, "actsAs": her}
    await world.apply({"mcpClients": [credential], "oauthUsers": [account]})
    await world.call("t" * 32, "get_stock_summary", traceId="pedido-da-zuleica")
    await world.http.post(
        f"{world.url}/api/interactions",
        json={"userId": "zuleica", "text": "ajuda"},
        headers={"Authorization": f"Bearer {await company.integrator()}"},
    )
    # First with the phone hidden, then by phone alone: two conversations until both ids meet.
    chat = company.phone(PHONE, SCOPED_ID)
    for wa_id, user_id in (None, SCOPED_ID), (PHONE, None):
        chat.handset.wa_id = wa_id
        chat.handset.user_id = user_id
        await chat.ask("aqui é a Zuleica Quaresma")
    chat.handset.user_id = SCOPED_ID
    message = chat.message("atendente")
    await chat.post(messages=[message])
    await chat.receive()
    [handoff] = await world.rows("SELECT conversation_id AS id FROM handoffs")
    await (await sign_in(world)).post(f"/conversations/{handoff['id']}/reply", text="Oi, Zuleica")
    assert (await chat.remaining_replies())[-1] == "Oi, Zuleica"
    colleague = await company.chat()
    await colleague.ask("estoque")

    async def people(*arguments, **options):
        return await guarita("people", *arguments, "--tenant", company.id, env=variables, **options)

    data = json.loads((await people("data", "(11) 98765-4321")).stdout)
    assert data["profile"]["name"] == "Zuleica Quaresma"
    assert sorted(len(each["messages"]) for each in data["conversations"]) == [1, 1, 2]
    assert "Oi, Zuleica" in str(data)
    assert colleague.handset.wa_id not in str(data)
    assert (await people("erase", PHONE, stdin="n\n")).returncode == 1
    before = await everything_held(world, company.id)
    assert all(trace in before for trace in TRACES_OF_HER)
    calls = await world.rows("SELECT id, tool, result FROM audit_log ORDER BY id")

    erased = await people("erase", SCOPED_ID, "--yes")
    assert erased.stdout == "Erased. profiles: 1, credentials: 1, conversations: 3, messages: 10\n"
    assert (await chat.post(messages=[message])).status_code == 200
    after = await everything_held(world, company.id)
    assert [trace for trace in (*TRACES_OF_HER, str(handoff["id"])) if trace in after] == []
    assert data["profile"]["id"] not in await dump(world.database_url)
    assert await world.rows("SELECT id, tool, result FROM audit_log ORDER BY id") == calls
    assert await chat.remaining_replies() == []
    assert colleague.handset.wa_id in after


async def test_stranger_is_erased_in_one_tenant_only(world, company):
    other = await world.company()
    for each in (company, other):
        await each.phone("553188880000").ask("oi")
    subject = await find_subject(world.store, company.id, "31 98888-0000")
    assert (await erase(world.store, subject))["messages"] == 2
    assert await find_subject(world.store, company.id, "553188880000") is None
    assert await find_subject(world.store, other.id, "553188880000")


async def test_erasing_a_person_does_not_remove_an_operators_account(world, company):
    phone = await company.person()
    acts_as = {"tenantId": company.id, "channel": "whatsapp", "userId": phone}
    account = {"username": company.id, "password": "uma-senha-bem-longa", "role": "platform_admin"}
    await world.apply({"oauthUsers": [account | {"actsAs": acts_as}]})
    await erase(world.store, await find_subject(world.store, company.id, phone))
    sql = "SELECT role, person_id FROM oauth_users WHERE username = %(name)s"
    assert await world.rows(sql, name=company.id) == [{"role": "platform_admin", "person_id": None}]


async def test_what_is_past_its_tenants_retention_is_deleted_and_not_redelivered(world):
    brief = await world.company(retentionDays=2)
    lasting = await world.company()
    gone = await brief.chat()
    stays = await brief.chat()
    kept = await lasting.chat()
    message = gone.message("estoque")
    await gone.post(messages=[message])
    await gone.receive()
    for chat in (stays, kept):
        await chat.ask("estoque")
    ages = {"inbox": "received_at", "outbox": "created_at", "trace_events": "at"}
    for table, column in ages.items():
        await world.store.db.execute(
            f"UPDATE {table} SET {column} = now() - interval '49 hours' "
            "WHERE tenant_id = ANY(%(ids)s)",
            {"ids": [brief.id, lasting.id]},
        )
    await stays.ask("separação")
    await world.settle()

    async def counts(company):
        sql = "SELECT FROM {} WHERE tenant_id = %(id)s"
        tables = [*ages, "conversations", "user_access"]
        return [len(await world.rows(sql.format(table), id=company.id)) for table in tables]

    async def is_enforced():
        return await counts(brief) == [1, 1, 1, 1, 2]

    async with world.worker():
        await eventually(is_enforced)
    await gone.post(messages=[message])
    await enforce_retention(world.store)
    assert await is_enforced()
    assert await counts(lasting) == [1, 1, 1, 1, 1]


async def test_name_finds_one_person_and_several_are_listed(world, company):
    for name in ("Mariana Sá", "João Reis", "João Luz"):
        await company.person(name=name)
    admin = await sign_in(world)
    path = f"/admin/tenants/{company.id}/privacy"
    assert "Apagar os dados" in await admin.read(path, who="joao reis")
    assert "pelo telefone" in await admin.read(path, who="Zuleica")
    for typed, listed in ("joão", "João Reis"), ("joão", "João Luz"), ("ana", "Mariana Sá"):
        page = await admin.read(path, who=typed)
        assert (listed in page, "Apagar os dados" in page) == (True, False)
    await admin.post(f"{path}?who=joao", confirmation="APAGAR")
    assert "João Luz" in await admin.read(path, who="luz")
    assert (await admin.get(f"{path}/export", who="joao")).status_code == 409


async def test_command_lists_namesakes_and_erases_none(stores, new_world):
    variables = await stores.new_variables()
    company = await (await new_world(variables, worker=False)).company()
    phones = [await company.person(), await company.person()]
    done = await guarita("people", "erase", "Ana", "--yes", "--tenant", company.id, env=variables)
    assert done.returncode == 1
    assert all(f"whatsapp/{phone}" in done.stderr for phone in phones)


async def test_totals_outlive_erasure_and_retention(world):
    company = await world.company(retentionDays=1)
    chats = [await company.chat(), await company.chat()]
    for chat in chats:
        await chat.ask("estoque")
        await chat.remaining_replies()
    for sql in (
        "UPDATE inbox SET received_at = received_at - interval '2 days'",
        "UPDATE outbox SET created_at = created_at - interval '2 days'",
        # No status that is still on its way finds these.
        "UPDATE outbox SET state = 'failed', provider_key = NULL, reference = gen_random_uuid()",
    ):
        await world.store.db.execute(f"{sql} WHERE tenant_id = %(id)s", {"id": company.id})
    tenant = await world.store.tenants.require(company.id)

    async def totals():
        return await read_activity(world.store.db, [tenant], date.today() - timedelta(days=7))

    before = await totals()
    assert (before.turns.total.count, before.failed.by_tenant) == (2, {company.id: 2})
    subject = await find_subject(world.store, company.id, chats[0].handset.wa_id)
    await erase(world.store, subject)
    assert await totals() == before
    await world.settle()
    await enforce_retention(world.store)
    assert (await chats[1].states("inbox"), await totals()) == ([], before)
