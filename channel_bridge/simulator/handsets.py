"""A simulated person's phone, in a chat with one business number."""

import asyncio
import base64
import os
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from channel_bridge.simulator.limits import Allowance

Node = dict[str, Any]

DISPLAY_NUMBER = "551130000000"

_WINDOW_SECONDS = 24 * 3600


def new_message_id() -> str:
    return "wamid." + base64.b64encode(os.urandom(30)).decode()


@dataclass
class Bubble:
    """A message in the chat, in the Cloud API's own format."""

    id: str
    from_business: bool
    payload: Node
    at: float = field(default_factory=time.time)
    read: bool = False


@dataclass
class Handset:
    phone_number_id: str
    name: str
    wa_id: str | None
    user_id: str | None
    bubbles: list[Bubble] = field(default_factory=list)
    typing_until: float = 0
    window_opened_at: float = 0
    allowance: Allowance = field(default_factory=lambda: Allowance(burst=45, per_second=1 / 6))
    replies: asyncio.Queue[Node] = field(default_factory=asyncio.Queue)

    def compose(self, kind: str, content: object, *, quoting: str | None = None) -> Node:
        """A message from this phone as a webhook carries it. Opens the 24-hour window."""
        self.window_opened_at = time.time()
        message = {
            **_present({"from": self.wa_id, "from_user_id": self.user_id}),
            "id": new_message_id(),
            "timestamp": str(int(time.time())),
            "type": kind,
            kind: content,
        }
        if quoting:
            is_own = any(each.id == quoting and not each.from_business for each in self.bubbles)
            author = self.wa_id if is_own else DISPLAY_NUMBER
            message["context"] = _present({"from": author, "id": quoting})
        self.bubbles.append(Bubble(str(message["id"]), from_business=False, payload=message))
        return message

    @property
    def is_window_open(self) -> bool:
        return time.time() - self.window_opened_at <= _WINDOW_SECONDS

    def close_window(self) -> None:
        """As if a day had passed since this phone last wrote."""
        self.window_opened_at = 0

    def photo(self, caption: str | None = None) -> Node:
        """An `image` whose file the stand-in does not hold, since Guarita downloads none."""
        media_id = str(10**15 + secrets.randbelow(10**15))
        digest = base64.b64encode(os.urandom(32)).decode()
        return _present(
            {"id": media_id, "mime_type": "image/jpeg", "sha256": digest, "caption": caption}
        )

    def own_card(self, phone: str) -> list[Node]:
        """The `contacts` with which a phone answers a request for its number."""
        phones = [{"phone": f"+{phone}", "wa_id": phone, "type": "MOBILE"}]
        return [
            {"name": {"formatted_name": self.name}, "phones": phones, "origin": "contact_request"}
        ]

    def receive(self, message_id: str, payload: Node) -> None:
        self.typing_until = 0
        self.bubbles.append(Bubble(message_id, from_business=True, payload=payload))
        self.replies.put_nowait(payload)

    def status(self, message_id: str, status: str, **fields: object) -> Node:
        recipient = {"recipient_id": self.wa_id, "recipient_user_id": self.user_id}
        timestamp = str(int(time.time()))
        return _present(
            {"id": message_id, "status": status, "timestamp": timestamp, **recipient, **fields}
        )

    def change(self, **lists: list[Node]) -> Node:
        """The `changes[]` item that carries this phone's `messages` or `statuses`."""
        ids = _present({"wa_id": self.wa_id, "user_id": self.user_id})
        metadata = {"display_phone_number": DISPLAY_NUMBER, "phone_number_id": self.phone_number_id}
        value = {
            "messaging_product": "whatsapp",
            "metadata": metadata,
            "contacts": [{"profile": {"name": self.name}, **ids}],
            **lists,
        }
        return {"field": "messages", "value": value}


def _present(fields: Node) -> Node:
    return {name: value for name, value in fields.items() if value is not None}
