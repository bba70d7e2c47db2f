from datetime import UTC, datetime, timedelta

import pytest

from channel_bridge.messages import Address, Inbound, Outbound, Reply
from channel_bridge.store.inbox import Arrival, Closing, Inbox
from channel_bridge.store.leases import LeaseLostError, Leases


async def test_message_follows_a_reply_only_if_it_was_written_after_it(new_world):
    world = await new_world(worker=False)
    company = await world.company()
    inbox = Inbox(world.store)
    ana = Address(user_id="ana")

    async def arrive(name, **fields):
        message = Inbound(provider_id=name, sender=ana, kind="text", text=name, **fields)
        [conversation] = await inbox.accept([Arrival(company.id, "http", message)])
        return conversation

    async def take():
        claimed = await inbox.claim(lease)
        await inbox.close(
            lease,
            claimed,
            Closing("done", [Outbound(to=ana, reply=Reply(text="?"))]),
            must_send=False,
        )
        return claimed

    conversation = await arrive("first")
    await arrive("hasty")
    async with Leases(world.store.db, duration=timedelta(minutes=1)).hold(conversation) as lease:
        first = await take()
        hasty = await take()
        await arrive("considered")
        await inbox.remember(lease, {"step": 1})
        considered = await take()
        await arrive("delayed", sent_at=datetime.now(UTC) - timedelta(minutes=1))
        delayed = await take()
    follows = [each.follows for each in (first, hasty, considered, delayed)]
    assert (follows, considered.memory) == ([None, None, hasty.id, None], {"step": 1})
    with pytest.raises(LeaseLostError):
        await inbox.remember(lease, {})
