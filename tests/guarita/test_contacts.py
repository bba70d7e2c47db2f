from guarita.demo.contacts import list_contacts


async def test_strangers_write_to_the_tenant_that_takes_guests(world):
    await world.company(tenantId="acme")
    lender = await world.company(tenantId="banco", guests={"scopes": ["stock_summary"]})
    await world.settle()
    numbers = {contact.phone_number_id for contact in await list_contacts(world.store)}
    assert numbers == {lender.tenant["phoneNumberId"]}
