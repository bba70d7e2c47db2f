"""What comes in and what goes out, in no channel's own format."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from shared.models import WireModel

HeadlineKind = Literal["report", "alert"]
# The ids of a headline's two buttons. The first is followed by the headline's own.
DETAILS_OPTION = "headline:details:"
STOP_OPTION = "headline:stop"


class Address(WireModel):
    """A sender's ids, exactly as the channel gave them. At least one is set."""

    user_id: str | None = None
    scoped_id: str | None = None
    """An id that the provider gives the sender for this business alone."""


class Inbound(WireModel):
    provider_id: str
    """Tells a redelivery from a new message, so it is unique across a tenant's channels."""
    sender: Address
    kind: Literal["text", "audio", "attachment", "unreadable", "phone"]
    sent_at: datetime | None = None
    """By the channel's clock, cut to the second."""
    text: str = ""
    is_caption: bool = False
    """The text came under a photo or another file, which is not read."""
    option_id: str | None = None
    """Set when the sender tapped one of a reply's options; `text` is then its label."""
    quoted_id: str | None = None
    """The provider's id of the earlier message that this one replies to."""
    media_id: str | None = None
    media_digest: str | None = None
    """The same for the same file, so that a repeat is known without downloading it."""
    shared_phone: str | None = None
    """Of a `phone` message: the sender's own number, which the channel vouches for."""
    name: str | None = None
    """What to call a sender whose profile has no name. It opens nothing."""
    credential_id: str | None = None
    """The credential that brought the message, on a channel that has one."""
    thread: str | None = None

    @property
    def headline_id(self) -> str | None:
        """Of the headline whose details it asks for."""
        option_id = self.option_id or ""
        is_tap = option_id.startswith(DETAILS_OPTION)
        return option_id.removeprefix(DETAILS_OPTION) if is_tap else None

    @property
    def has_file(self) -> bool:
        return self.kind == "attachment" or self.is_caption


class Option(WireModel):
    id: str
    value: str
    """What to type instead of tapping."""
    label: str


class File(WireModel):
    """A picture or a document that says what its reply's text does."""

    kind: Literal["chart", "spreadsheet"]
    name: str
    media_type: str
    caption: str
    content: bytes = Field(default=b"", exclude=True, repr=False)
    """Stored beside the reply, so that whoever lists replies does not read it."""


class Reply(WireModel):
    text: str
    """The whole answer, even beside a file, since it goes instead wherever the file cannot."""
    file: File | None = None
    options: tuple[Option, ...] = ()
    asks_phone: bool = False
    """Offer a button that shares the sender's number, in place of any options."""


class Headline(WireModel):
    """The short notice of a report or an alert, which goes once the channel's window has closed."""

    kind: HeadlineKind
    id: str
    """Opaque, and at most 100 characters. It comes back when the person asks for the details."""
    subject: str
    """What it is about, such as "Faturamento de ontem"."""
    branch: str | None = None
    at: datetime
    """When the figure was read, in the tenant's zone."""
    figure: str
    """As people read it, such as "R$ 48.210,00"; or a state, or why there is no figure."""

    @property
    def details_option(self) -> str:
        return DETAILS_OPTION + self.id


class Outbound(WireModel):
    """A reply, or one part of a long one, that fits in a single message."""

    to: Address
    reply: Reply
    voice_id: str | None = None
    """The reply as an uploaded voice note. If that fails, its text goes instead."""
    file_id: str | None = None
    """The reply's file, uploaded for the attempt in hand."""
    headline: Headline | None = None
    """Of a reply that nobody has just asked for. Every part of a long one has the same."""
