"""What a number meets on its first day at Meta."""

import pytest

from channel_bridge.simulator.standing import Standing
from tests.support.waiting import eventually


async def errors_of(chat):
    sql = "SELECT state, error FROM outbox WHERE tenant_id = %(id)s AND error IS NOT NULL"
    rows = await chat.world.rows(sql, id=chat.company.id)
    return [(row["state"], row["error"]) for row in rows]


@pytest.mark.parametrize(
    ("standing", "reason"),
    [(Standing(token_has_rights=False), "100.33"), (Standing(is_registered=False), "133010")],
)
async def test_replies_are_held_and_the_operator_told_until_it_is_mended(
    world, company, chat, standing, reason
):
    world.meta.standings[company.number] = standing
    await chat.say("estoque")
    sql = "SELECT id FROM notices WHERE tenant_id = %(id)s"
    await eventually(lambda: world.rows(sql, id=company.id))
    assert [error for state, error in await errors_of(chat) if state != "failed"] == [reason]
    world.meta.standings[company.number] = Standing()
    assert "Em estoque" in await chat.reply()


async def test_barred_country_fails_one_reply_and_holds_no_other(world, company, chat):
    world.meta.standings[company.number].barred_countries = ("62",)
    abroad = await company.chat(userId="6281234567890")
    await abroad.say("estoque")
    assert await eventually(lambda: errors_of(abroad)) == [("failed", "130497")]
    assert "Em estoque" in await chat.ask("estoque")


async def test_phone_abroad_is_not_taken_for_a_brazilian_one(company):
    chat = await company.chat(userId="16505551234")
    assert "Em estoque" in await chat.ask("estoque")


@pytest.mark.parametrize(
    ("wa_id", "listed"),
    [
        ("553188887777", "5531988887777"),
        ("5531988887777", "553188887777"),
        ("5215512345678", "525512345678"),
    ],
)
async def test_test_numbers_list_may_have_the_other_form(world, company, wa_id, listed):
    world.meta.standings[company.number].test_recipients = {listed: wa_id}
    chat = await company.chat(userId=wa_id)
    assert "Em estoque" in await chat.ask("estoque")
    assert await chat.remaining_replies() == []


@pytest.mark.parametrize("wa_id", ["5531988887777", "553133334444"])
async def test_phone_that_is_not_listed_in_any_form_fails(world, company, wa_id):
    world.meta.standings[company.number].test_recipients = {"5511999990000": "5511999990000"}
    chat = await company.chat(userId=wa_id)
    await chat.say("estoque")
    assert await eventually(lambda: errors_of(chat)) == [("failed", "131030")]
