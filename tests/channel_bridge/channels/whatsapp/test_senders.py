import pytest

from channel_bridge.clients.mcp import open_tool_client
from channel_bridge.language import phrases
from shared.web.sender_tokens import Sender, sign_sender
from shared.wire import new_trace_id


@pytest.mark.parametrize(
    ("stored", "arrives"), [("5531988887777", "553188887777"), ("553188887777", "5531988887777")]
)
async def test_ninth_digit_does_not_matter_and_the_reply_goes_to_metas_id(company, stored, arrives):
    await company.person(userId=stored)
    chat = company.phone(arrives)
    assert "Em estoque" in await chat.ask("estoque")
    assert chat.last["to"] == f"+{arrives}"


async def test_landline_is_not_the_mobile_with_a_nine_before_it(company):
    await company.person(userId="5531933334444")
    assert await company.phone("553133334444").ask("estoque") == phrases.NO_ACCESS


async def test_sender_without_a_phone_is_matched_by_business_scoped_id(company):
    await company.person(userId="BR.123")
    chat = company.phone(user_id="BR.123")
    assert "Em estoque" in await chat.ask("estoque")
    assert (chat.last["recipient"], "to" in chat.last) == ("BR.123", False)


async def test_phone_that_meta_starts_hiding_is_still_the_same_person_and_conversation(company):
    phone = await company.person(branchIds=["SP01", "RJ02"])
    chat = company.phone(phone, "BR.456")
    assert await chat.ask("estoque") == "De qual filial?"
    chat.handset.wa_id = None
    assert "Filial RJ02" in await chat.ask("RJ02")
    assert chat.last["recipient"] == "BR.456"


async def test_id_first_seen_alone_joins_the_phones_conversation(company):
    phone = await company.person()
    chat = company.phone(phone, "BR.789")
    for wa_id, user_id, allowed in [
        (None, "BR.789", False),
        (phone, None, True),
        (phone, "BR.789", True),
        (None, "BR.789", True),
    ]:
        chat.handset.wa_id = wa_id
        chat.handset.user_id = user_id
        assert ("Em estoque" in await chat.ask("estoque")) == allowed


async def test_same_phone_has_each_tenants_own_rights(world, company):
    phone = await company.person()
    other = await world.company()
    assert "Em estoque" in await company.phone(phone).ask("estoque")
    assert await other.phone(phone).ask("estoque") == phrases.NO_ACCESS


@pytest.mark.parametrize("text", ["estoque", "ajuda", "minhas filiais"])
async def test_stranger_inactive_person_and_inactive_tenant_get_a_polite_refusal(
    world, company, text
):
    closed = await world.company(active=False)
    for chat in (
        company.phone("5511900001111"),
        await company.chat(active=False),
        await closed.chat(),
    ):
        assert await chat.ask(text) == phrases.NO_ACCESS


async def test_tools_are_listed_once_for_equal_rights_and_anew_when_rights_change(world, company):
    first, second = [await company.person(scopes=["stock_summary"]) for _ in "12"]

    async def tools_of(phone):
        sender = Sender(
            tenant_id=company.id,
            channel="whatsapp",
            user_ids=(phone,),
            conversation_id="c",
            message_id=1,
            trace_id=new_trace_id(),
        )
        token = sign_sender(sender, world.store.keyring.sender_token_key)
        async with client.session(lambda _: token) as session:
            await session.whoami()
            return await session.tools()

    async with open_tool_client(f"{world.url}/mcp") as client:
        ours = await tools_of(first)
        theirs = await tools_of(second)
        assert theirs["get_stock_summary"] is ours["get_stock_summary"]
        await company.update_person(second, scopes=["picking_status"])
        assert (await tools_of(second)).keys() == {"get_picking_status", "whoami"}
        assert await tools_of(first) == ours
