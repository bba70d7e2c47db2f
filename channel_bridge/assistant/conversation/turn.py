"""What the assistant is given to answer one message."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime

from channel_bridge.assistant.conversation.masks import Masks
from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.assistant.conversation.repeats import Request
from channel_bridge.clients.mcp import ToolSession
from channel_bridge.messages import Inbound
from channel_bridge.store.inbox import Topic
from channel_bridge.trace import Trace
from shared.tenants.tenant import Tenant
from shared.wire import Identity


@dataclass(frozen=True, kw_only=True)
class Turn:
    message: Inbound
    message_id: int
    follows: int | None
    """The message whose reply the sender had last been sent when they wrote this one."""
    tenant: Tenant
    channel: str
    has_attendants: bool = False
    """Whether this sender can call a person, which both the tenant and the channel decide."""
    takes_files: bool = False
    """Whether the channel can bring the sender a chart or a spreadsheet."""
    session: ToolSession
    memory: Memory
    """Updated in place."""
    masks: Masks
    trace: Trace
    now: datetime
    written_at: datetime
    """When the sender wrote, which may be a while before `now`. Both are in the tenant's zone."""
    hear: Callable[[], Awaitable[str]]
    """The words of a voice note. Called only once the sender is known to have access."""
    save_memory: Callable[[], Awaitable[None]]
    background: str = ""
    """For a model: what the message may refer to, and its history does not hold."""
    room_for_spreadsheet: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
    """Entered while a dataset's every row is in memory."""
    details: Topic | None = None
    """The call of the report or alert whose headline was tapped, if it was sent to this sender."""
    answered: list[Request] = field(default_factory=list)
    """The calls so far that found or did something."""

    async def identify(self) -> Identity:
        identity = await self.session.whoami()
        self.memory.takes_cpf = identity.takes_cpf
        return identity
