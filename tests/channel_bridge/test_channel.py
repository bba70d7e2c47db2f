"""A channel that only this file knows, run by the real ingress and worker."""

from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

import pytest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from channel_bridge.channel import ChannelError, PushChannel, Remedy
from channel_bridge.channels.lengths import split_text
from channel_bridge.channels.registry import CHANNELS
from channel_bridge.handoff import wording
from channel_bridge.handoff.wording import JOINED
from channel_bridge.ingress import open_ingress
from channel_bridge.language import phrases
from channel_bridge.messages import Address, Inbound, Reply
from channel_bridge.store.inbox import Arrival
from channel_bridge.worker import open_worker
from shared.web.serving import listen, local_url, serving
from tests.support.panel import sign_in, words
from tests.support.waiting import eventually
from tests.support.world import in_own_task, open_world

MAX_LENGTH = 100


class Pager(PushChannel):
    name = "pager"
    title = "Pager"
    max_length = MAX_LENGTH

    def __init__(self, resources, *, url):
        self._http = resources.http
        self._url = url
        self.reasons = {"pager_401": "A conta do pager foi suspensa."}

    def routes(self, ingress):
        async def receive(request):
            body = await request.json()
            message = Inbound(
                provider_id=f"pager:{body['id']}",
                sender=Address(user_id=body["from"]),
                kind="text",
                text=body["text"],
            )
            await ingress.intake.accept(Arrival(body["tenant"], self.name, message))
            return Response()

        return [Route("/pager/webhook", receive, methods=["POST"])]

    def split(self, reply):
        return [Reply(text=text) for text in split_text(reply.text, self.max_length)]

    async def send(self, tenant, outbound, *, reference):
        page = {"to": outbound.to.user_id, "text": outbound.reply.text}
        response = await self._http.post(self._url, json=page)
        if response.is_success:
            return response.json()["id"]
        remedies = {503: Remedy.RETRY, 401: Remedy.FIX_TENANT}
        remedy = remedies.get(response.status_code, Remedy.GIVE_UP)
        raise ChannelError(remedy, f"pager_{response.status_code}")


class PagerProvider:
    """The server that takes the pager's replies."""

    def __init__(self):
        self.pages = []
        self.next_statuses = []
        self.routes = [Route("/", self._take, methods=["POST"])]

    async def _take(self, request):
        page = await request.json()
        if len(page["text"]) > MAX_LENGTH:
            return Response(status_code=413)
        if self.next_statuses:
            return Response(status_code=self.next_statuses.pop(0))
        self.pages.append(page)
        return JSONResponse({"id": str(uuid4())})


@dataclass
class Paging:
    """Ana, who has a pager, and the stack that answers her."""

    company: object
    provider: PagerProvider
    channels: list
    url: str

    def worker(self, **overrides):
        settings = self.company.world.settings.model_copy(update=overrides)
        return open_worker(settings, channels=self.channels)

    async def say(self, text):
        body = {"id": str(uuid4()), "tenant": self.company.id, "from": "ana", "text": text}
        response = await self.company.world.http.post(f"{self.url}/pager/webhook", json=body)
        assert response.status_code == 200

    async def outbox(self):
        return await self.company.world.rows(
            """SELECT conversation_id, state, attempts, error FROM outbox
               WHERE tenant_id = %(id)s ORDER BY id""",
            id=self.company.id,
        )

    async def texts(self):
        """What reached the pager since the last call, once every reply is out."""

        async def all_sent():
            states = {row["state"] for row in await self.outbox()}
            return self.provider.pages and states == {"sent"}

        await eventually(all_sent)
        assert {page["to"] for page in self.provider.pages} == {"ana"}
        texts = [page["text"] for page in self.provider.pages]
        self.provider.pages.clear()
        return texts

    async def until_refused(self):
        async def has_error():
            return any(row["error"] for row in await self.outbox())

        await eventually(has_error)


@asynccontextmanager
async def open_paging(company):
    provider = PagerProvider()
    async with AsyncExitStack() as stack:
        outside = stack.enter_context(listen("127.0.0.1", 0))
        ours = stack.enter_context(listen("127.0.0.1", 0))
        channels = [*CHANNELS, partial(Pager, url=local_url(outside))]
        enter = stack.enter_async_context
        await enter(serving(provider.routes, outside))
        await enter(
            serving(await enter(open_ingress(company.world.settings, channels=channels)), ours)
        )
        yield Paging(company, provider, channels, local_url(ours))


@pytest.fixture
async def paging(stores):
    async with in_own_task(open_world(await stores.new_variables(), worker=False)) as world:
        company = await world.company(handoff={"attendants": True}, prices={"whatsappMessage": 1})
        await company.person(channel="pager", userId="ana")
        async with in_own_task(open_paging(company)) as opened:
            yield opened


async def test_reply_is_split_at_the_channels_limit_and_its_failure_is_retried(paging):
    chat = await paging.company.chat()
    paging.provider.next_statuses = [503, 503]
    async with paging.worker():
        await paging.say("estoque")
        parts = await paging.texts()
        attempts = [row["attempts"] for row in await paging.outbox()]
        whole = await chat.ask("estoque")
    assert len(parts) > 1
    assert " ".join(parts).split() == whole.split()
    assert attempts == [3] + [1] * (len(parts) - 1)
    usage = await chat.world.rows(
        "SELECT sum(messages) AS messages, sum(cost) AS cost FROM usage_days"
    )
    assert usage == [{"messages": len(parts) + 1, "cost": 1}]


async def test_refusal_holds_that_channel_alone_and_is_told_in_its_words(paging):
    world = paging.company.world
    chat = await paging.company.chat()
    paging.provider.next_statuses = [401]
    # No retry comes within the test, so a hold on WhatsApp would never end.
    async with paging.worker(retry_delay_ms=10**6):
        await paging.say("estoque")
        [notice] = await eventually(lambda: world.rows("SELECT content FROM notices"))
        assert "Em estoque" in await chat.ask("estoque")
    content = world.store.keyring.unseal(notice["content"], tenant_id=paging.company.id)
    assert content["text"].endswith("A conta do pager foi suspensa. (pager_401)")
    assert paging.provider.pages == []


async def test_attendant_answers_within_the_channels_limit_and_with_no_window(paging):
    world = paging.company.world
    operator = await sign_in(replace(world, url=paging.url), paging.company.id)
    async with paging.worker():
        await paging.say("atendente")
        assert " ".join(await paging.texts()) == wording.CALLING
        await world.store.db.execute("UPDATE inbox SET received_at = now() - interval '9 days'")
        path = f"/conversations/{(await paging.outbox())[0]['conversation_id']}"
        assert "Ana Teste" in await operator.read(path)
        refused = await operator.post(f"{path}/reply", text="x" * (MAX_LENGTH + 1))
        assert "O Pager aceita até 100 caracteres" in words(refused)
        await operator.post(f"{path}/reply", text="Pois não?")
        assert await paging.texts() == [JOINED, "Pois não?"]


async def test_interactions_cannot_speak_under_the_channels_name(paging):
    response = await paging.company.world.http.post(
        f"{paging.url}/api/interactions",
        json={"channel": "pager", "userId": "ana", "text": "estoque"},
        headers={"Authorization": f"Bearer {await paging.company.integrator()}"},
    )
    assert response.status_code == 400
    assert response.json()["message"] == "channel: pager messages come only from its own webhook."


async def test_replies_of_a_channel_that_was_removed_fail_visibly(paging):
    world = paging.company.world
    paging.provider.next_statuses = [503] * 100
    async with paging.worker():
        await paging.say("estoque")
        await paging.until_refused()

    async def all_failed():
        outcomes = {(row["state"], row["error"]) for row in await paging.outbox()}
        return outcomes == {("failed", "unknown_channel")}

    async with world.worker():
        await eventually(all_failed)


async def test_channel_without_uploads_gets_the_text_in_place_of_a_chart(paging):
    async with paging.worker():
        await paging.say("gráfico da separação")
        text = " ".join(await paging.texts())
    assert "Aguardando" in text
    assert text.endswith(phrases.ONLY_TEXT_HERE)
