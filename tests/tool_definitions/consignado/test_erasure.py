from mcp_server.manage.privacy.requests import erase, export_data
from mcp_server.manage.privacy.subjects import find_subject
from tests.support.loans import CUSTOMER, OWN_PHONE, SHARED_PHONE, Journey
from tests.support.stores import everything_held


async def test_customer_who_never_wrote_loses_all_that_an_integrator_started(world, bank, token):
    journey = Journey(world, token)
    await journey.post("lookup_customer_by_phone", {"phone": SHARED_PHONE}, subject="seu-tobias")
    await journey.call("resolve_identity_by_cpf", cpf="52998224725")
    await journey.up_to_offers()
    unconfirmed = journey.contract()
    del unconfirmed["acceptance"]
    assert "confirmationId" in await journey.call("create_contract", **unconfirmed)
    await journey.call("create_contract", **journey.contract())
    on_the_web = await Journey(world, token, channel=None).identify()
    another = Journey(world, token)
    await another.call("lookup_customer_by_phone", phone=OWN_PHONE)

    subject = await find_subject(world.store, bank.id, "(11) 99999-9999")
    data = await export_data(world.store, subject)
    kinds = {record["kind"] for record in data["journeys"]}
    assert kinds >= {"journey", "idempotency", "confirmation", "wrong_cpfs"}
    assert {call["correlation_id"] for call in data["calls"]} == {journey.id, on_the_web.id}
    assert another.id not in str(data)

    await erase(world.store, subject)
    held = await everything_held(world, bank.id)
    marks = (journey.id, on_the_web.id, SHARED_PHONE, CUSTOMER, "seu-tobias")
    assert [mark for mark in marks if mark in held] == []
    sql = "SELECT kind FROM call_state WHERE tenant_id = %(id)s AND kind <> 'signing_key'"
    assert await world.rows(sql, id=bank.id) == [{"kind": "journey"}]
    sql = "SELECT FROM audit_log WHERE correlation_id = %(id)s"
    assert len(await world.rows(sql, id=another.id)) == 1


async def test_customer_with_no_phone_is_found_by_their_reference(world, bank, token):
    await Journey(world, token, channel=None).identify()
    await erase(world.store, await find_subject(world.store, bank.id, CUSTOMER))
    assert await find_subject(world.store, bank.id, CUSTOMER) is None


async def test_next_holder_of_a_phone_does_not_get_the_journey_of_its_chat(world, bank):
    kept = [{"channel": "mcp", "userId": "ana"}]
    phone = await bank.person(userId=OWN_PHONE[1:], scopes=["consignado"], identities=kept)
    chat = bank.phone(phone)
    assert "De quanto você precisa?" in await chat.ask("quero um empréstimo")
    await bank.update_person(phone, userId="5511900003333")
    assert "R$ 3.000,00" not in await chat.ask("3 mil")
    assert (await find_subject(world.store, bank.id, OWN_PHONE)).records == []
    assert (await find_subject(world.store, bank.id, "mcp/ana")).records != []
