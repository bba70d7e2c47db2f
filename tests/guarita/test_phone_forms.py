"""Phones whose WhatsApp id differs from the dialled number."""

import pytest

from channel_bridge.language import phrases
from mcp_server.manage.privacy.subjects import find_subject
from mcp_server.manage.roster.importing import import_people
from shared.identities import other_form
from tests.support.panel import errors_in, person_id, sign_in

DIALLED = "525512345678"
META = "5215512345678"
PAIRS = [
    (DIALLED, META),
    ("541123456789", "5491123456789"),
    ("2250707123456", "22507123456"),
    ("2250555123456", "22555123456"),
    ("2290197123456", "22997123456"),
]


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_each_form_leads_to_the_other(one, other):
    assert (other_form("whatsapp", one), other_form("whatsapp", other)) == (other, one)
    assert other_form("http", one) is None


@pytest.mark.parametrize("phone", ["5511999990001", "15512345678", "52551234567", "2250107123456"])
def test_other_phones_have_one_form(phone):
    assert other_form("whatsapp", phone) is None


@pytest.mark.parametrize(("stored", "arrives"), [(DIALLED, META), (META, DIALLED), PAIRS[1]])
async def test_person_is_found_by_either_form_everywhere(world, company, stored, arrives):
    await company.person(userId=stored, name="Lupe Ruiz")
    chat = company.phone(arrives)
    assert "Em estoque" in await chat.ask("estoque")
    assert chat.last["to"] == f"+{arrives}"
    named = await world.call(await company.integrator(), "get_stock_summary", userId=arrives)
    assert named["outcome"] == "ok"
    for typed in stored, arrives:
        subject = await find_subject(world.store, company.id, f"+{typed}")
        assert (subject.person.name, len(subject.conversation_ids)) == ("Lupe Ruiz", 1)
    admin = await sign_in(world, company.id)
    assert "Lupe Ruiz" in await admin.read("/conversations")
    assert "Lupe Ruiz" in await admin.read(f"/admin/tenants/{company.id}/people", q=f"+{arrives}")
    assert "estoque" in await admin.read("/admin/traces", q="lupe")


async def test_apply_import_and_the_panel_know_the_stored_form(world, company):
    await company.person(userId=DIALLED)
    acts_as = {"tenantId": company.id, "channel": "whatsapp", "userId": META}
    await world.credential(actsAs=acts_as)
    report = await world.apply({"userAccess": [company.people[DIALLED] | {"userId": META}]})
    assert report.changes == []
    tenant = await world.store.tenants.require(company.id)
    sheet = f"nome,telefone\nAna Teste,+{META}".encode()
    assert (await import_people(world.store, world.catalog, tenant, sheet)).unchanged == 1
    admin = await sign_in(world)
    added = await admin.submit(f"/admin/tenants/{company.id}/people/new", phone=f"+{META}")
    assert "phone" in errors_in(added)


async def test_exact_form_wins_and_takes_nothing_of_the_other(world, company):
    await company.person(userId=DIALLED)
    chat = company.phone(META)
    await chat.ask("estoque")
    await company.person(userId=META, name="Bia Luz", active=False)
    await world.settle()
    assert await person_id(company, META) != await person_id(company, DIALLED)
    assert (await find_subject(world.store, company.id, f"+{META}")).conversation_ids == []
    assert await chat.ask("estoque") == phrases.NO_ACCESS
    assert "Em estoque" in await company.phone(DIALLED).ask("estoque")


async def test_two_people_behind_one_sender_open_neither(company):
    await company.person(userId=DIALLED)
    await company.person(userId="MX.1", name="Bia Luz")
    assert await company.phone(META, "MX.1").ask("estoque") == phrases.NO_ACCESS
