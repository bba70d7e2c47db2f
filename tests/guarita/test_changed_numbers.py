"""Data follows the person, not the number."""

import json
from dataclasses import replace

import pytest

from channel_bridge.language import phrases
from mcp_server.auth.link_codes import issue_code, unlink
from mcp_server.manage.privacy.attribution import attribute_all, attribution_job
from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from mcp_server.manage.roster.importing import import_people
from shared.db.history.owners import lock_inbox
from shared.process import periodic
from tests.support.panel import person_id, sign_in
from tests.support.stores import everything_held
from tests.support.waiting import eventually

OLD = "5511911110001"
NEW = "5511922220002"
BRANCHES = ["SP01", "RJ02"]


async def data_of(company, who):
    store = company.world.store
    return await export_data(store, await find_subject(store, company.id, who))


async def said_by(company, who):
    conversations = (await data_of(company, who))["conversations"]
    return sorted(m["content"]["text"] for each in conversations for m in each["messages"])


async def erase_now(company, who):
    store = company.world.store
    await erase(store, await find_subject(store, company.id, who))


async def change_phone(company, old, new):
    admin = await sign_in(company.world)
    path = f"/admin/tenants/{company.id}/people/{await person_id(company, old)}"
    assert (await admin.submit(path, phone=f"+{new}")).status_code == 303
    await company.world.settle()


async def by_panel(company):
    await change_phone(company, OLD, NEW)
    await company.person(userId=OLD, name="Bia Luz")


async def apply_phones(company, phones):
    entry = company.people[OLD]
    entries = [entry | {"name": name, "userId": phone} for name, phone in phones.items()]
    await company.world.apply({"userAccess": entries})


async def import_phones(company, phones):
    world = company.world
    rows = [f"{name},+{phone},SP01,stock_summary" for name, phone in phones.items()]
    sheet = "\n".join(["nome,telefone,filiais,escopos", *rows]).encode()
    tenant = await world.store.tenants.require(company.id)
    assert (await import_people(world.store, world.catalog, tenant, sheet)).faults == []


async def by_apply(company):
    await apply_phones(company, {"Bia Luz": OLD, "Ana Reis": NEW})


async def by_sheet(company):
    await import_phones(company, {"Bia Luz": OLD, "Ana Reis": NEW})


@pytest.mark.parametrize("move", [by_panel, by_apply, by_sheet])
async def test_old_number_goes_to_a_colleague_and_each_keeps_their_own(world, company, move):
    old_phone = company.phone(OLD, "BR.1")
    await old_phone.ask("antes do cadastro")
    await company.person(userId=OLD, name="Ana Reis", branchIds=BRANCHES)
    assert await old_phone.ask("estoque da ana") == "De qual filial?"
    await move(company)
    await world.settle()
    assert await said_by(company, OLD) == []
    assert "Em estoque" not in await old_phone.ask("SP01")
    await company.phone(NEW).ask("ajuda")

    assert await said_by(company, NEW) == ["ajuda", "antes do cadastro", "estoque da ana"]
    assert await said_by(company, OLD) == ["SP01"]
    traces = [
        {call["trace_id"] for call in (await data_of(company, p))["calls"]} for p in (OLD, NEW)
    ]
    assert [len(each) for each in traces] == [1, 3]
    admin = await sign_in(world, company.id)
    assert "estoque da ana" in await admin.read("/admin/traces", q="reis")
    assert "estoque da ana" not in await admin.read("/admin/traces", q="luz")

    await erase_now(company, NEW)
    assert "estoque da ana" not in await everything_held(world, company.id)
    assert await said_by(company, OLD) == ["SP01"]


@pytest.mark.parametrize("write", [apply_phones, import_phones])
async def test_two_people_swap_numbers(company, write):
    for name, phone in ("Ana Reis", OLD), ("Bia Luz", NEW):
        await (await company.chat(userId=phone, name=name)).ask(f"sou {name}")
    await write(company, {"Ana Reis": NEW, "Bia Luz": OLD})
    await company.world.settle()
    assert await said_by(company, NEW) == ["sou Ana Reis"]
    await erase_now(company, OLD)
    assert await said_by(company, "Ana Reis") == ["sou Ana Reis"]


async def test_sheet_gives_nobody_a_phone_that_another_still_has(world, company):
    await company.person(userId=OLD, name="Ana Reis")
    await company.person(userId=NEW, name="Caio Paz")
    tenant = await world.store.tenants.require(company.id)

    async def outcome_of(rows):
        sheet = f"nome,telefone\n{rows}".encode()
        return await import_people(world.store, world.catalog, tenant, sheet, dry_run=True)

    [fault] = (await outcome_of(f"Ana Reis,+{NEW}\nBia Luz,+{OLD}")).faults
    assert "still someone else's" in fault.english
    [warning] = (await outcome_of(f"Bia Luz,+{OLD}")).warnings
    assert "renames 'Ana Reis'" in warning.english


async def test_namesake_with_another_phone_is_someone_else(world, company):
    await company.person(userId=OLD)
    await company.person(userId=NEW)
    assert await person_id(company, OLD) != await person_id(company, NEW)
    report = await world.apply({"userAccess": [company.people[OLD] | {"name": "Bia Luz"}]})
    assert "renames 'Ana Teste'" in report.warnings[0]


async def test_stranger_with_the_old_number_gets_neither_the_handoff_nor_its_replies(world):
    company = await world.company(handoff={"attendants": True})
    chat = await company.chat(userId=OLD, name="Ana Reis")
    await chat.ask("atendente")
    sql = "SELECT conversation_id AS id FROM handoffs WHERE tenant_id = %(id)s"
    [handoff] = await world.rows(sql, id=company.id)
    await change_phone(company, OLD, NEW)

    assert await chat.ask("quem é?") == phrases.NO_ACCESS
    admin = await sign_in(world)
    thread = f"/conversations/{handoff['id']}"
    page = await admin.read(thread)
    assert ("Ana Reis" in page, "quem é?" in page, "deixou de ser" in page) == (True, False, True)
    assert (await admin.post(f"{thread}/reply", text="Oi, Ana")).status_code == 400
    assert await said_by(company, OLD) == ["quem é?"]
    [hers] = (await data_of(company, NEW))["conversations"]
    assert (len(hers["handoffs"]), len(hers["notices"])) == (1, 1)


async def test_message_still_waiting_is_not_answered_to_the_next_holder(new_world):
    world = await new_world(worker=False)
    company = await world.company()
    chat = await company.chat(userId=OLD)
    await chat.say("estoque")
    await by_panel(company)
    async with world.worker():
        assert await chat.remaining_replies() == []
    assert await said_by(company, NEW) == ["estoque"]


async def test_hidden_phone_does_not_open_the_next_holders_profile(company):
    await company.person(userId=OLD)
    chat = company.phone(OLD, "BR.1")
    await chat.ask("estoque")
    await by_panel(company)
    await company.world.settle()
    chat.handset.wa_id = None
    assert "Em estoque" not in await chat.ask("estoque")


async def test_linked_id_that_is_linked_to_another_leaves_its_messages_behind(world, company):
    chat = company.phone(user_id="BR.1")
    for phone in OLD, NEW:
        await company.person(userId=phone)
        person = (await find_subject(world.store, company.id, phone)).person
        await chat.ask(await issue_code(world.store, person))
        await chat.ask(f"sou {phone}")
        await unlink(world.store, person)
        await world.settle()
    assert (await said_by(company, OLD))[1:] == [f"sou {OLD}"]
    assert (await said_by(company, NEW))[1:] == [f"sou {NEW}"]


async def test_id_on_the_http_channel_follows_the_same_rule(world, company):
    headers = {"Authorization": f"Bearer {await company.integrator()}"}

    async def ask(text):
        body = {"userId": "balcao", "text": text}
        response = await world.http.post(
            f"{world.url}/api/interactions", json=body, headers=headers
        )
        return response.json()["text"]

    counter = [{"channel": "http", "userId": "balcao"}]
    await company.person(userId=OLD, identities=counter, branchIds=BRANCHES)
    assert await ask("estoque") == "De qual filial?"
    await company.update_person(OLD, identities=[])
    await company.person(userId=NEW, name="Bia Luz", identities=counter, branchIds=BRANCHES)
    await world.settle()
    assert "Em estoque" not in await ask("SP01")
    assert await said_by(company, OLD) == ["estoque"]
    assert await said_by(company, "http/balcao") == ["SP01"]


async def move_as_release_0_1_0_did(company):
    """Only the identity changed, and the conversation stayed under the number."""
    await company.world.store.db.execute(
        """UPDATE user_identities SET user_id = %(new)s, match_key = %(new)s
           WHERE tenant_id = %(id)s AND match_key = %(old)s""",
        {"id": company.id, "old": OLD, "new": NEW},
    )
    await company.person(userId=OLD, name="Bia Luz", branchIds=BRANCHES)
    await company.world.settle()


async def upgrade(company):
    sql = "UPDATE conversations SET is_attributed = false WHERE tenant_id = %(id)s"
    await company.world.store.db.execute(sql, {"id": company.id})


async def test_conversation_of_release_0_1_0_is_divided_by_the_audit(company):
    chat = company.phone(OLD)
    await chat.ask("antes")
    await company.person(userId=OLD)
    await chat.ask("estoque da ana")
    await move_as_release_0_1_0_did(company)
    await chat.ask("ajuda")
    await upgrade(company)

    assert await said_by(company, NEW) == ["antes", "estoque da ana"]
    hers = await data_of(company, OLD)
    [conversation] = hers["conversations"]
    assert [len(conversation[part]) for part in ("messages", "replies")] == [1, 1]
    assert len({call["trace_id"] for call in hers["calls"]}) == 1
    assert "get_stock_summary" not in json.dumps(hers)


async def test_question_left_open_in_release_0_1_0_is_not_the_next_holders(world, company):
    chat = await company.chat(userId=OLD, branchIds=BRANCHES)
    await chat.ask("estoque")
    await move_as_release_0_1_0_did(company)
    await upgrade(company)
    await attribute_all(world.store)
    assert "Em estoque" not in await chat.ask("SP01")
    assert await said_by(company, NEW) == ["estoque"]


async def test_server_stays_ready_while_it_divides_a_long_history(world, company, monkeypatch):
    chat = await company.chat(userId=OLD)
    await chat.ask("estoque")
    await upgrade(company)
    monkeypatch.setattr(periodic, "_STUCK_SECONDS", 0)
    job = replace(attribution_job(world.store), every_seconds=0)
    waiting = """SELECT pid FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event = 'advisory'"""

    async with world.store.db.connection() as connection, connection.transaction():
        await lock_inbox(connection, company.id)
        async with periodic.running_periodically(job):
            await eventually(lambda: world.store.db.all(waiting))
            assert job.name not in periodic.stuck_jobs()


async def test_messages_that_an_erasure_in_release_0_1_0_missed_are_erased(world, company):
    chat = await company.chat(userId=OLD)
    await chat.ask("estoque da ana")
    await move_as_release_0_1_0_did(company)
    await erase_now(company, NEW)
    await chat.ask("ajuda")
    await upgrade(company)
    assert await said_by(company, OLD) == ["ajuda"]
