import asyncio
import json

import psycopg
import pytest

from channel_bridge.simulator.deliveries import webhook_body
from channel_bridge.simulator.graph_api import Mishap
from tests.support.stores import dump
from tests.support.waiting import eventually


async def verify(world, token, mode="subscribe"):
    query = {"hub.mode": mode, "hub.verify_token": token, "hub.challenge": "007<b>"}
    return await world.http.get(f"{world.url}/meta/webhook", params=query)


async def post(company, body):
    return await company.world.meta.deliveries.post(body, company.tenant["appSecret"])


async def test_verification_echoes_the_challenge_for_a_known_token(new_world):
    world = await new_world(meta_verify_token="global", worker=False)
    await world.company(verifyToken="do-cliente-ç")
    for token in ("global", "do-cliente-ç"):
        response = await verify(world, token)
        assert (response.status_code, response.text) == (200, "007<b>")
        assert response.headers["content-type"].startswith("text/plain")
    for token, mode in [("errado", "subscribe"), ("", "subscribe"), ("global", "unsubscribe")]:
        assert (await verify(world, token, mode)).status_code == 403


@pytest.mark.parametrize(
    "signature", [None, "", "sha256=" + "0" * 64, "sha256=é".encode("latin-1")]
)
async def test_missing_or_wrong_signature_is_401_and_stores_nothing(world, chat, signature):
    body = webhook_body([chat.handset.change(messages=[chat.message("estoque")])])
    headers = {} if signature is None else {"X-Hub-Signature-256": signature}
    response = await world.http.post(f"{world.url}/meta/webhook", content=body, headers=headers)
    assert response.status_code == 401
    assert await chat.states("inbox") == []


async def test_tenant_without_a_secret_is_refused(world):
    chat = await (await world.company(appSecret="")).chat()
    assert (await chat.post(messages=[chat.message("estoque")])).status_code == 401


async def test_global_secret_serves_only_tenants_without_their_own(new_world):
    world = await new_world(meta_app_secret="do-app", worker=False)
    for own, stored in [("", ["open"]), ("proprio", [])]:
        chat = await (await world.company(appSecret=own)).chat()
        await chat.post(messages=[chat.message("estoque")], secret="do-app")
        assert await chat.states("inbox") == stored


async def test_one_tenants_secret_cannot_speak_for_anothers_number(world, chat):
    victim = await (await world.company()).chat()
    forged = victim.handset.change(messages=[victim.message("estoque")])
    own = chat.handset.change(messages=[chat.message("estoque")])
    assert (await post(chat.company, webhook_body([forged]))).status_code == 401
    assert (await post(chat.company, webhook_body([forged, own]))).status_code == 200
    assert "Estoque" in await chat.reply()
    assert await victim.states("inbox") == []


async def test_signature_covers_the_raw_bytes(chat):
    assert "Lâmpada LED" in await chat.ask("produto lâmpada @%<")


async def test_every_message_of_a_batch_is_answered_by_its_own_tenant(world):
    companies = [await world.company(appSecret="mesmo-app") for _ in range(2)]
    chats = [await company.chat() for company in companies for _ in range(2)]
    changes = [
        c.handset.change(messages=[c.message("estoque"), c.message("separacao")]) for c in chats
    ]
    assert (await post(companies[0], webhook_body(changes[::2], changes[1::2]))).status_code == 200
    for chat in chats:
        titles = [reply.partition("\n")[0] for reply in await chat.remaining_replies()]
        assert titles == ["*Estoque*", "*Separação*"]


async def test_redelivered_message_is_answered_once(chat):
    message = chat.message("estoque")
    responses = await asyncio.gather(*(chat.post(messages=[message, message]) for _ in range(5)))
    assert len(await chat.remaining_replies()) == 1
    responses.append(await chat.post(messages=[message]))
    assert await chat.remaining_replies() == []
    assert {response.status_code for response in responses} == {200}


async def test_statuses_are_recorded_and_are_not_input(world, chat):
    await chat.ask("estoque")

    async def read():
        return await chat.states("outbox") == ["read"]

    await eventually(read)
    reply_id = chat.handset.bubbles[-1].id
    late = [chat.handset.status("wamid.outro", "sent"), chat.handset.status(reply_id, "delivered")]
    assert (await chat.post(statuses=late)).status_code == 200
    assert (await chat.states("outbox"), await chat.states("inbox")) == (["read"], ["done"])
    rows = await world.rows(
        "SELECT status FROM delivery_statuses WHERE tenant_id = %(id)s", id=chat.company.id
    )
    assert sorted(row["status"] for row in rows) == ["delivered", "read", "sent", "sent"]


async def test_huge_webhook_waits_alone_and_is_stored_once_before_its_200(new_world):
    world = await new_world(worker=False)
    companies = [await world.company(appSecret="mesmo-app") for _ in range(2)]
    chats = [await company.chat() for company in companies]
    neighbour = await (await world.company()).chat()
    changes = [c.handset.change(messages=[c.message(str(n))]) for n in range(260) for c in chats]
    statuses = [chats[0].handset.status(f"wamid.{n}", "read") for n in range(250)]
    body = webhook_body([*changes, chats[0].handset.change(statuses=statuses)])
    assert (await world.meta.deliveries.post(body, "errado")).status_code == 401

    async with await psycopg.AsyncConnection.connect(world.database_url) as blocker:
        # Stops the huge webhook in the middle of a write.
        lock = "SELECT pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(%s))"
        await blocker.execute(lock, [companies[0].id])
        posts = asyncio.gather(*(post(companies[0], body) for _ in range(2)))
        blocked = """SELECT pid FROM pg_stat_activity
                     WHERE wait_event = 'advisory' AND datname = current_database()"""
        await eventually(lambda: world.rows(blocked))
        await neighbour.say("estoque")
        assert not posts.done()
    assert [response.status_code for response in await posts] == [200, 200]

    [inbox] = await world.rows("SELECT reltuples FROM pg_class WHERE oid = 'inbox'::regclass")
    assert inbox["reltuples"] >= 100, "the planner still takes the inbox for empty"
    assert len(await world.rows("SELECT status FROM delivery_statuses")) == 250
    for company in companies:
        sql = "SELECT content FROM inbox WHERE tenant_id = %(id)s ORDER BY id"
        rows = await world.rows(sql, id=company.id)
        stored = [world.store.keyring.unseal(row["content"], tenant_id=company.id) for row in rows]
        assert [message["text"] for message in stored] == [str(n) for n in range(260)]


async def test_status_cannot_touch_another_tenants_reply(world, chat):
    other = await (await world.company()).chat()
    world.meta.mishaps[chat.company.number].append(Mishap(lose_statuses=True))
    await chat.say("estoque")
    await chat.remaining_replies()
    reference = chat.handset.bubbles[-1].payload["biz_opaque_callback_data"]
    status = other.handset.status("wamid.x", "read", biz_opaque_callback_data=reference)
    assert (await other.post(statuses=[status])).status_code == 200
    assert await chat.states("outbox") == ["sent"]


def mutations(node):
    """`node` with each of its parts in turn removed, or replaced by something of another shape."""
    yield from (None, 10**30, "\x00\ud800", "9" * 5000, [], {}, [[]], {"a": 1}, True)
    if isinstance(node, dict):
        for key, child in node.items():
            yield {other: value for other, value in node.items() if other != key}
            yield from ({**node, key: changed} for changed in mutations(child))
    elif isinstance(node, list):
        yield from ([changed] for changed in mutations(node[0]))


async def test_no_shape_is_a_server_error(new_world):
    world = await new_world(worker=False)
    chat = await (await world.company()).chat()
    failed = chat.handset.status(
        "wamid.x", "failed", errors=[{"code": 1}], biz_opaque_callback_data="x"
    )
    change = chat.handset.change(messages=[chat.message("estoque")], statuses=[failed])
    bodies = [json.dumps(d).encode() for d in mutations(json.loads(webhook_body([change])))]
    bodies += [b"", b"\xff\xfe", b"{", b"[" * 10_000, b'{"entry": NaN}', b"1" * 10_000]
    assert {(await post(chat.company, body)).status_code for body in bodies} == {200}


async def test_body_over_the_limit_is_413(company):
    assert (await post(company, b" " * (4 * 2**20 + 1))).status_code == 413


async def test_message_that_cannot_be_committed_is_503_and_then_answered_once(new_world, stores):
    world = await new_world()
    chat = await (await world.company()).chat()
    await chat.ask("ajuda")
    message = chat.message("estoque")
    await stores.set_reachable(world.database_url, False)
    assert (await chat.post(messages=[message])).status_code == 503
    await stores.set_reachable(world.database_url, True)

    async def accepted():
        return (await chat.post(messages=[message])).status_code == 200

    await eventually(accepted)
    assert "Em estoque" in await chat.reply()


async def test_stored_messages_show_neither_text_nor_sender(new_world):
    world = await new_world()
    chat = (await world.company()).phone("5521987654321")
    assert "não tem acesso" in await chat.ask("meu segredo")
    stored = await dump(world.database_url)
    for private in ("meu segredo", "5521987654321", "tem acesso", "wamid"):
        assert private not in stored


@pytest.mark.parametrize(
    ("kind", "content", "answer"),
    [
        ("image", {"id": "1", "mime_type": "image/jpeg"}, "imagens nem arquivos"),
        ("sticker", {"id": "1"}, "imagens nem arquivos"),
        ("document", {"id": "1", "filename": "a.pdf"}, "imagens nem arquivos"),
        ("location", {"latitude": 1, "longitude": 2}, "imagens nem arquivos"),
        ("interactive", None, "mandar de novo"),
        ("button", {"text": "Estoque", "payload": "x"}, "Em estoque"),
    ],
)
async def test_other_kinds_get_a_reply(chat, kind, content, answer):
    await chat.send(kind, content)
    assert answer in await chat.reply()


async def test_reactions_echoes_and_groups_get_none(chat):
    await chat.send("reaction", {"message_id": "wamid.x", "emoji": "👍"})
    await chat.post(messages=[{**chat.message("estoque"), "group_id": "g"}])
    echo = {
        **chat.handset.change(messages=[chat.message("estoque")]),
        "field": "smb_message_echoes",
    }
    assert (await post(chat.company, webhook_body([echo]))).status_code == 200
    assert await chat.states("inbox") == []


async def test_placeholder_does_not_use_up_the_real_messages_id(chat):
    real = chat.message("estoque")
    await chat.post(messages=[{**real, "type": "unsupported", "errors": [{"code": 131060}]}])
    assert "mandar de novo" in await chat.reply()
    await chat.post(messages=[real])
    assert "Em estoque" in await chat.reply()


async def test_public_server_refuses_the_demos_secrets(new_world):
    world = await new_world(public_url="https://guarita.example", worker=False)
    chat = await (await world.company(appSecret="exemplo-a", verifyToken="exemplo-b")).chat()
    assert (await chat.post(messages=[chat.message("estoque")])).status_code == 401
    assert (await verify(world, "exemplo-b")).status_code == 403
