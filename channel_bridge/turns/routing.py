"""What is settled before the assistant sees a message: a link code, or a call for a person."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import httpx2

from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.subscribing.stopping import stop_if_asked
from channel_bridge.channel import PushChannel
from channel_bridge.handoff import wording
from channel_bridge.handoff.handoffs import Handoffs
from channel_bridge.language import phrases
from channel_bridge.messages import Reply
from channel_bridge.speech.voice_notes import UnheardError
from channel_bridge.store.inbox import Claimed
from channel_bridge.store.leases import Lease
from shared.db.config_cache import MAX_AGE_SECONDS
from shared.text import link_codes
from shared.wire import CallError

LINKED = "Pronto, agora sei quem você é. Mande *ajuda* para ver o que você pode consultar."
BAD_CODE = "Esse código não vale ou já venceu. Confira-o, ou peça outro ao administrador."
HIDDEN_PHONE = (
    "Olá! O {channel} não me mostra o seu número, e sem ele você não tem acesso por aqui. "
    "Peça um código de vínculo ao administrador da sua empresa e mande-o nesta conversa."
)


@dataclass(frozen=True)
class Routing:
    handoffs: Handoffs
    http: httpx2.AsyncClient
    mcp_server_url: str

    async def redeem(self, code: str, token: str) -> str:
        """What to tell the sender: `LINKED`, or why not."""
        response = await self.http.post(
            self.mcp_server_url + link_codes.PATH,
            json={"code": code},
            headers={"Authorization": f"Bearer {token}"},
        )
        if response.status_code == 429:
            return phrases.SLOW_DOWN
        if not response.raise_for_status().json()["linked"]:
            return BAD_CODE
        # By the sender's next message, every replica has heard of it.
        await asyncio.sleep(MAX_AGE_SECONDS)
        return LINKED

    async def call_attendant_if_asked(
        self, lease: Lease, claimed: Claimed, turn: Turn
    ) -> Reply | None:
        """For a sender who has access. `None` leaves the message to the assistant."""
        text = await turn.hear() if turn.message.kind == "audio" else turn.message.text
        if not wording.asks_for_attendant(text):
            return None
        if not turn.has_attendants:
            return Reply(text=wording.no_attendants(turn.tenant.handoff))
        identity = await turn.identify()
        text = turn.masks.hide(text)
        await self.handoffs.request(lease, turn.tenant, claimed, name=identity.name, text=text)
        return Reply(text=wording.CALLING)

    async def while_with_attendant(self, lease: Lease, turn: Turn) -> Reply | None:
        """For a conversation that is with a person. `None` is silence."""
        text = turn.message.text
        if turn.message.kind == "audio":
            # The attendant reads the transcript in the trace.
            with suppress(UnheardError):
                text = await turn.hear()
        with suppress(CallError):
            stopped = await stop_if_asked(turn, text)
            if stopped:
                return Reply(text=stopped)
        leaves = wording.leaves_the_attendant(text)
        if not (leaves or wording.gives_up(text)):
            return None
        has_ended = await self.handoffs.withdraw(lease, even_if_attended=leaves)
        return Reply(text=wording.RESUMED) if has_ended else None


def link_code_in(claimed: Claimed, channel: PushChannel | None) -> str | None:
    if channel is None or not channel.takes_link_codes:
        return None
    return link_codes.find_code(claimed.message.text)


def refusal_for(claimed: Claimed, channel: PushChannel | None) -> str:
    """Someone who is refused with their phone hidden may well be on the list."""
    is_hidden = claimed.user_ids == (claimed.message.sender.scoped_id,)
    if channel and channel.takes_link_codes and is_hidden:
        return HIDDEN_PHONE.format(channel=channel.title)
    return phrases.NO_ACCESS
