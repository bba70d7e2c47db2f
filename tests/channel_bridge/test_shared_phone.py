import pytest

from channel_bridge.messages import Address, Outbound, Reply
from channel_bridge.simulator.limits import check_message
from channel_bridge.whatsapp.payloads import split_reply, to_payload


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
    chat = company.phone("5511900002222", "BR.77")
    chat.handset.wa_id = None
    await share(company, phone, change)
    assert "não tem acesso" in await chat.ask("estoque")
