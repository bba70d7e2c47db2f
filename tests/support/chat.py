"""One person's WhatsApp chat with a company."""

import asyncio

from channel_bridge.simulator.deliveries import webhook_body
from tests.support.waiting import eventually


def text_of(payload):
    if payload.get("type") in ("image", "document"):
        return payload[payload["type"]]["caption"]
    if "shown" in payload:
        return payload["shown"]["text"]
    return payload["text"]["body"] if "text" in payload else payload["interactive"]["body"]["text"]


def options_of(payload):
    action = payload["interactive"]["action"]
    if "buttons" in action:
        return [button["reply"] for button in action["buttons"]]
    return [row for section in action["sections"] for row in section["rows"]]


class Chat:
    def __init__(self, company, handset):
        self.company = company
        self.world = company.world
        self.handset = handset
        self.last = None

    def message(self, text, *, quoting=None):
        """`quoting` is a message as `message` or `receive` gave it."""
        return self.handset.compose("text", {"body": text}, quoting=self.id_of(quoting))

    def photo(self, caption=None):
        return self.handset.compose("image", self.handset.photo(caption))

    def id_of(self, payload):
        return next((each.id for each in self.handset.bubbles if each.payload is payload), None)

    async def post(self, *, secret=None, **lists):
        """Deliver `messages=` or `statuses=` once, and return the webhook's response."""
        body = webhook_body([self.handset.change(**lists)])
        return await self.world.meta.deliveries.post(
            body, secret or self.company.tenant["appSecret"]
        )

    async def send(self, kind, content, *, quoting=None):
        message = self.handset.compose(kind, content, quoting=self.id_of(quoting))
        response = await self.post(messages=[message])
        assert response.status_code == 200

    async def say(self, text):
        await self.send("text", {"body": text})

    async def speak(self, data):
        file = self.world.meta.files.add(self.company.number, data, "audio/ogg; codecs=opus")
        await self.send("audio", {**file.describe(), "voice": True})

    async def calls(self):
        """The tool calls of the company's latest turn, as `(tool, arguments)`."""
        return [(d["tool"], d["arguments"]) for d in await self.trace("tool")]

    async def trace(self, kind):
        rows = await self.world.rows(
            """SELECT detail FROM trace_events WHERE kind = %(kind)s AND trace_id = (
                   SELECT trace_id FROM inbox WHERE tenant_id = %(id)s ORDER BY id DESC LIMIT 1)
               ORDER BY id""",
            kind=kind,
            id=self.company.id,
        )
        keyring = self.world.store.keyring
        return [keyring.unseal(row["detail"], tenant_id=self.company.id) for row in rows]

    async def receive(self):
        self.last = await asyncio.wait_for(self.handset.replies.get(), 45)
        return self.last

    async def reply(self):
        return text_of(await self.receive())

    async def ask(self, text, *, quoting=None):
        await self.send("text", {"body": text}, quoting=quoting)
        return await self.reply()

    @property
    def file(self):
        """The picture or document of the last reply, as it was uploaded."""
        return self.world.meta.files.get(self.last[self.last["type"]]["id"])

    @property
    def titles(self):
        return [option["title"] for option in options_of(self.last)]

    async def tap(self, title, on=None):
        payload = on or self.last
        [option] = [option for option in options_of(payload) if option["title"] == title]
        kind = f"{payload['interactive']['type']}_reply"
        await self.send("interactive", {"type": kind, kind: option}, quoting=payload)
        return await self.reply()

    async def tap_template(self, label, on=None):
        payload = on or self.last
        [button] = [each for each in payload["shown"]["buttons"] if each["text"] == label]
        await self.send("button", button, quoting=payload)
        return await self.reply()

    async def states(self, table):
        rows = await self.world.rows(
            f"SELECT state FROM {table} WHERE tenant_id = %(id)s ORDER BY id", id=self.company.id
        )
        return [row["state"] for row in rows]

    async def remaining_replies(self):
        """Every reply not yet read, once the company has no work left."""

        async def idle():
            states = [*await self.states("inbox"), *await self.states("outbox")]
            return not {"open", "pending", "sending"} & set(states)

        await eventually(idle)
        queue = self.handset.replies
        return [text_of(queue.get_nowait()) for _ in range(queue.qsize())]
