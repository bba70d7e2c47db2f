"""What a channel is. The rest of the bridge knows channels only through this module.

Every `Channel` parses what arrives on its routes into `Inbound` messages. A `PushChannel` also
sends the replies, through a provider. On any other channel the sender waits on the line, and
reads the reply from the outbox.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from typing import Protocol, runtime_checkable
from uuid import UUID

import httpx2

from channel_bridge.clients.mcp import ToolClient
from channel_bridge.intake.arrivals import Intake
from channel_bridge.messages import Address, File, Headline, HeadlineKind, Outbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.reasons import REASONS
from channel_bridge.store.templates import TemplateState
from shared.tenants.tenant import Prices, Tenant
from shared.web.requests import Routes


class Remedy(Enum):
    """What the worker does about a send that failed."""

    RETRY = auto()
    """Try again with back-off. The conversation's later replies wait."""
    FIX_TENANT = auto()
    """Hold the tenant's replies on this channel and tell the operator, as for an expired token."""
    GIVE_UP = auto()
    """List the reply as failed, and go on to the next."""
    AWAIT_STATUS = auto()
    """The provider may have taken it. Wait for a status, and without one send it once more.

    If the provider turns out to be down, the attempt does not count, and the tenant's replies on
    this channel are held until it is back.
    """


class ChannelError(Exception):
    """A request to the provider failed."""

    def __init__(self, remedy: Remedy, reason: str, words: str = "") -> None:
        super().__init__(reason)
        self.remedy = remedy
        self.reason = reason
        """A short code. It is stored, logged and used as a metric's label."""
        self.words = words
        """The provider's own, for an operator who is waiting at a command."""


class MediaTooLargeError(Exception):
    """The file is over MAX_AUDIO_BYTES."""


class Receipts(Protocol):
    async def mark_read(self, tenant: Tenant, provider_id: str) -> None:
        """Show the sender that their message was read, and that a reply is being written."""


class Media(Protocol):
    async def download(self, tenant: Tenant, media_id: str) -> bytes:
        """The file of `Inbound.media_id`. Raises `ChannelError` or `MediaTooLargeError`."""

    async def upload_voice(self, tenant: Tenant, ogg: bytes) -> str:
        """Takes mono Opus in Ogg, and returns the id for `Outbound.voice_id`."""


class Uploads(Protocol):
    async def upload_file(self, tenant: Tenant, file: File) -> str:
        """Returns the id for `Outbound.file_id`, or raises `ChannelError`."""


class Templates(Protocol):
    """Forms that the provider has approved, in which a `Headline` goes after the window."""

    window_error: str
    """The reason, or a status's code, by which the provider says that the window is closed."""
    recipient_errors: frozenset[str]
    """Those after which the recipient is to be sent no more."""
    state_errors: frozenset[str]
    """Those which show that a template is not what it was known to be."""

    def name(self, kind: HeadlineKind) -> str: ...

    def price(self, prices: Prices) -> float | None: ...

    async def read(self, tenant: Tenant, kind: HeadlineKind) -> TemplateState:
        """Raises `ChannelError`, with `Remedy.GIVE_UP` if the tenant cannot have templates."""

    async def create(self, tenant: Tenant, kind: HeadlineKind) -> None:
        """Submit it for the provider's review."""

    async def send(
        self, tenant: Tenant, to: Address, headline: Headline, *, reference: UUID
    ) -> str:
        """As `PushChannel.send`. `Remedy.FIX_TENANT` is only for what stops replies too."""


@dataclass(frozen=True, kw_only=True)
class Rates:
    """How fast all workers together may send for one tenant."""

    messages_per_second: float
    recipient_burst: int
    """One recipient gets this many messages at once, and then one each `recipient_interval`."""
    recipient_interval: timedelta


@dataclass(frozen=True)
class Ingress:
    """What a channel's routes work with."""

    intake: Intake
    tools: ToolClient
    channels: "Channels"


class Channel(Protocol):
    @abstractmethod
    def routes(self, ingress: Ingress) -> Routes:
        """Each authenticates a request, parses it, and gives its messages to `ingress.intake`."""


@runtime_checkable
class PushChannel(Channel, Protocol):
    """Inherit from it: what has a default here is optional."""

    name: str
    """As stored with conversations and people. No other channel may bring messages under it."""
    title: str
    """What people call it."""
    max_length: int
    """The characters that one message takes."""

    window: timedelta | None = None
    """How long after a sender's last message the provider takes replies. `None` is for ever."""
    reasons: Mapping[str, str] = {}
    """For each `ChannelError.reason`, the words that the operator reads."""
    has_attendants: bool = True
    """Whether attendants read and answer its conversations."""
    takes_link_codes: bool = False
    """Whether a sender known only by `Address.scoped_id` may say who they are with a code."""
    receipts: Receipts | None = None
    media: Media | None = None
    uploads: Uploads | None = None
    """Without it, a chart or a spreadsheet is never made, and the text goes."""
    templates: Templates | None = None

    @abstractmethod
    def split(self, reply: Reply) -> list[Reply]:
        """The reply as messages that the provider takes, in order."""

    @abstractmethod
    async def send(self, tenant: Tenant, outbound: Outbound, *, reference: UUID) -> str:
        """Returns the provider's id for the message, or raises `ChannelError`.

        `reference` is the same on each automatic attempt, and a `Status` may name the reply by it.
        Any other exception leaves the outcome unknown, as `Remedy.AWAIT_STATUS` does.
        """

    async def is_reachable(self, tenant: Tenant) -> bool:
        """Whether the provider itself answers, if only to refuse. It must send nobody anything.

        Without it, an outage shows only in several replies that go unanswered in a row.
        """
        return True

    def rates(self, tenant: Tenant) -> Rates | None:
        """`None` sends as fast as replies come."""
        return None

    def credentials(self, tenant: Tenant) -> str | None:
        """What the tenant sends with, if it has its own. A hold ends as soon as this changes."""
        return None

    def message_price(self, prices: Prices) -> float | None:
        """In reais. `None` counts the message, at no known cost."""
        return None


@dataclass(frozen=True)
class ChannelResources:
    """What each process makes its channels from."""

    settings: BridgeSettings
    http: httpx2.AsyncClient


ChannelFactory = Callable[[ChannelResources], Channel]


class Channels:
    """The channels of one process."""

    def __init__(self, factories: Sequence[ChannelFactory], resources: ChannelResources) -> None:
        self._all = [make(resources) for make in factories]
        self._pushing = {each.name: each for each in self._all if isinstance(each, PushChannel)}

    def routes(self, intake: Intake, tools: ToolClient) -> Routes:
        ingress = Ingress(intake, tools, self)
        return [route for channel in self._all for route in channel.routes(ingress)]

    def pushing(self, name: str) -> PushChannel | None:
        """`None` for any name under which the sender waits on the line, such as `http` or `cli`."""
        return self._pushing.get(name)

    @property
    def attended(self) -> dict[str, PushChannel]:
        return {name: each for name, each in self._pushing.items() if each.has_attendants}

    @property
    def windows(self) -> dict[str, timedelta]:
        return {name: each.window for name, each in self._pushing.items() if each.window}


def explain(reason: str, channel: PushChannel | None) -> str:
    """Why something did not go out, in the channel's own words if it has some."""
    own = channel.reasons if channel else {}
    words = own.get(reason) or REASONS.get(reason)
    return f"{words} ({reason})" if words else f"Erro {reason}."
