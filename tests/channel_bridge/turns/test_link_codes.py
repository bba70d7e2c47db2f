from channel_bridge.turns import routing
from mcp_server.auth.link_codes import issue_code, unlink
from mcp_server.auth.people import People

HIDDEN_PHONE = routing.HIDDEN_PHONE.format(channel="WhatsApp")


async def person_and_code(company, **fields):
    phone = await company.person(**fields)
    store = company.world.store
    [person] = await People(store).find(company.id, ["whatsapp"], [phone])
    return phone, person, await issue_code(store, person)


async def test_person_with_a_hidden_phone_links_once_and_stays_linked_through_apply(company):
    phone, person, code = await person_and_code(company)
    chat = company.phone(user_id="BR.1")
    other = company.phone(user_id="BR.2")
    assert await chat.ask("estoque") == HIDDEN_PHONE
    assert await chat.ask(f"meu código é {code.lower().replace('-', ' ')}.") == routing.LINKED
    assert "Em estoque" in await chat.ask("estoque")
    assert await other.ask(code) == routing.BAD_CODE

    await company.update_person(phone, name="Ana Lima")
    assert "Em estoque" in await chat.ask("estoque")
    await unlink(company.world.store, person)
    await company.world.settle()
    assert await chat.ask("estoque") == HIDDEN_PHONE


async def test_link_ends_when_the_persons_phone_changes(company):
    kept = [{"channel": "mcp", "userId": "ana"}]
    phone, _, code = await person_and_code(company, identities=kept)
    chat = company.phone(user_id="BR.1")
    assert await chat.ask(code) == routing.LINKED
    await company.update_person(phone, userId="5511900003333")
    assert await chat.ask("estoque") == HIDDEN_PHONE


async def test_code_that_is_not_good_for_this_sender_links_nobody(world, company):
    _, _, foreign = await person_and_code(await world.company())
    _, _, inactive = await person_and_code(company, active=False)
    _, person, replaced = await person_and_code(company)
    good = await issue_code(world.store, person)
    _, late, expired = await person_and_code(company)
    await world.store.db.execute(
        "UPDATE links SET expires_at = now() WHERE person_id = %(id)s", {"id": late.id}
    )
    colleague = company.phone(await company.person(), "BR.3")
    assert await colleague.ask(good) == routing.BAD_CODE

    chat = company.phone(user_id="BR.1")
    # The good one is a try too many for this minute, and a stranger is refused once.
    for code in (foreign, inactive, replaced, expired, "GUA-22222-22222", good):
        await chat.say(code)
    assert await chat.remaining_replies() == [routing.BAD_CODE]
    assert await company.phone(user_id="BR.2").ask(good) == routing.LINKED


async def test_right_code_works_when_the_tenant_has_no_refusals_left(world):
    company = await world.company(strangerRefusalsPerDay=0)
    _, _, code = await person_and_code(company)
    chat = company.phone(user_id="BR.1")
    await chat.say("GUA-22222-22222")
    assert await chat.ask(code) == routing.LINKED


async def test_only_the_worker_may_bring_a_code(world, company):
    _, _, code = await person_and_code(company)
    headers = {"Authorization": f"Bearer {await company.integrator()}"}
    response = await world.http.post(f"{world.url}/mcp/link", json={"code": code}, headers=headers)
    assert response.status_code == 401
