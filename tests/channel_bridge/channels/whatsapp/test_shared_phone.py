from uuid import uuid4

import pytest
from playwright.async_api import expect

from channel_bridge.channels.whatsapp.graph_api import Graph
from channel_bridge.channels.whatsapp.payloads import split_reply, to_payload
from channel_bridge.messages import Address, Outbound, Reply
from channel_bridge.simulator import GRAPH_PATH, PAGE_PATH
from channel_bridge.simulator.limits import check_message
from channel_bridge.simulator.page import Contact, open_simulator
from shared.web.serving import listen, local_url, serving


def test_request_for_the_phone_fits_metas_format_however_long_the_text():
    parts = split_reply(Reply(text="Preciso do seu número. " * 60, asks_phone=True))
    payloads = [to_payload(Outbound(to=Address(scoped_id="BR.1"), reply=part)) for part in parts]
    for payload in payloads:
        check_message({"messaging_product": "whatsapp", **payload})
    assert [payload["type"] for payload in payloads] == ["text", "interactive"]
    assert payloads[1]["interactive"]["action"] == {"name": "request_contact_info"}


async def share(company, phone, change):
    chat = company.phone(user_id="BR.77")
    message = chat.handset.compose("contacts", chat.handset.own_card(phone))
    change(message, message["contacts"][0])
    await chat.post(messages=[message])
    await chat.receive()
    return chat


@pytest.mark.parametrize(
    "change",
    [
        lambda message, card: None,
        lambda message, card: message.update(origin=card.pop("origin")),
        lambda message, card: card["phones"][0].pop("wa_id"),
    ],
)
async def test_number_shared_on_request_is_the_senders_from_then_on(company, change):
    chat = await share(company, await company.person(), change)
    assert "Em estoque" in await chat.ask("estoque")
    assert chat.last["recipient"] == "BR.77"


@pytest.mark.parametrize(
    "change",
    [
        lambda message, card: card.pop("origin"),
        lambda message, card: card.update(origin="other"),
        lambda message, card: message.update(origin="other"),
        lambda message, card: message.update(context={"forwarded": True}),
        lambda message, card: message["contacts"].append(card),
        lambda message, card: message.update({"from": "5511900002222"}),
    ],
)
async def test_any_other_card_opens_nothing(company, change):
    phone = await company.person()
    # So that the stand-in can deliver to the number that one case shows.
    chat = company.phone("5511900002222", "BR.77")
    chat.handset.wa_id = None
    await share(company, phone, change)
    await chat.say("estoque")
    # The card got the day's one refusal.
    assert await chat.remaining_replies() == []
    audit = "SELECT result FROM audit_log WHERE tenant_id = %(tenant)s"
    assert await company.world.rows(audit, tenant=company.id) == [{"result": "ACCESS_DENIED"}] * 2


async def test_simulator_page_shares_the_hidden_number_when_asked(browser, world):
    company = await world.company()
    contacts = []
    phone = await company.person()
    contacts.append(Contact(company.number, "Loja", "BR.88", "Vera", "", hidden_phone=phone))

    async def list_contacts(text):
        return contacts

    with listen("127.0.0.1", 0) as listener:
        url = local_url(listener)
        await company.update(graphBaseUrl=url + GRAPH_PATH)
        async with (
            open_simulator(
                world.settings, world.store.tenants, list_contacts, url=world.url
            ) as routes,
            serving(routes, listener),
        ):
            page = await browser.new_page()
            await page.goto(url + PAGE_PATH)
            await page.get_by_role("button", name="Vera").click()
            await page.get_by_role("button", name="ajuda").click()
            await expect(page.get_by_role("log")).to_contain_text("não me mostra o seu número")
            asking = Outbound(
                to=Address(scoped_id="BR.88"), reply=Reply(text="Qual?", asks_phone=True)
            )
            tenant = await world.store.tenants.require(company.id)
            await Graph(world.http, world.settings).send(tenant, asking, reference=uuid4())
            await page.get_by_role("button", name="Compartilhar meu número").click()
            await expect(page.get_by_role("log")).to_contain_text(f"Meu número: +{phone}")
            await page.get_by_role("button", name="ajuda").click()
            await expect(page.get_by_role("log")).to_contain_text("Olá, Ana")
