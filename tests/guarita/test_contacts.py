from guarita.demo.contacts import list_contacts


async def test_strangers_write_to_the_tenant_that_takes_guests(world):
    await world.company(tenantId="acme")
    lender = await world.company(tenantId="banco", guests={"scopes": ["stock_summary"]})
    await world.settle()
    numbers = {contact.phone_number_id for contact in await list_contacts(world.store, "")}
    assert numbers == {lender.tenant["phoneNumberId"]}


async def test_search_finds_who_is_past_the_first_fifty(world):
    company = await world.company()
    people = [
        {
            "tenantId": company.id,
            "channel": "whatsapp",
            "userId": f"55119888800{n:02}",
            "name": f"Pessoa {n:02}",
        }
        for n in range(52)
    ]
    await world.apply({"userAccess": people})
    assert "Pessoa 51" not in {contact.name for contact in await list_contacts(world.store, "")}
    for text in ("pessoa 51", "98888-0051"):
        assert [contact.name for contact in await list_contacts(world.store, text)] == ["Pessoa 51"]
