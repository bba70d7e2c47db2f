"""What Meta requires of a message, written apart from the code that builds messages."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from shared.models import complaints


class MetaError(Exception):
    """An error as the Graph API reports it."""

    def __init__(
        self, code: int, details: str = "", *, http_status: int = 400, subcode: int | None = None
    ) -> None:
        super().__init__(details)
        self.code = code
        self.details = details
        self.http_status = http_status
        self.subcode = subcode


def _at_most(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        if not 0 < len(text.encode("utf-16-le")) // 2 <= limit:
            raise ValueError(f"must have 1 to {limit} characters")
        return text

    return AfterValidator(check)


class _Text(BaseModel):
    body: Annotated[str, _at_most(4096)]


class _ButtonReply(BaseModel):
    id: Annotated[str, _at_most(256)]
    title: Annotated[str, _at_most(20)]


class _Button(BaseModel):
    type: Literal["reply"]
    reply: _ButtonReply


class _Buttons(BaseModel):
    buttons: list[_Button] = Field(min_length=1, max_length=3)

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        ids = {button.reply.id for button in self.buttons}
        titles = {button.reply.title for button in self.buttons}
        if len(ids) < len(self.buttons) or len(titles) < len(self.buttons):
            raise ValueError("ids and titles must be unique")
        return self


class _Row(BaseModel):
    id: Annotated[str, _at_most(200)]
    title: Annotated[str, _at_most(24)]
    description: Annotated[str, _at_most(72)] | None = None


class _Section(BaseModel):
    title: Annotated[str, _at_most(24)]
    rows: list[_Row] = Field(min_length=1)


class _List(BaseModel):
    button: Annotated[str, _at_most(20)]
    sections: list[_Section] = Field(min_length=1, max_length=10)

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        ids = [row.id for section in self.sections for row in section.rows]
        if len(ids) > 10 or len(set(ids)) < len(ids):
            raise ValueError("a list has at most 10 rows, with unique ids")
        return self


class _ShortBody(BaseModel):
    text: Annotated[str, _at_most(1024)]


class _ButtonMessage(BaseModel):
    type: Literal["button"]
    body: _ShortBody
    action: _Buttons


class _ListMessage(BaseModel):
    type: Literal["list"]
    body: _ShortBody
    action: _List


class _PhoneAction(BaseModel):
    name: Literal["request_contact_info"]


class _PhoneRequest(BaseModel):
    type: Literal["request_contact_info"]
    body: _ShortBody
    action: _PhoneAction


_Interactive = Annotated[_ButtonMessage | _ListMessage | _PhoneRequest, Field(discriminator="type")]


class _Audio(BaseModel):
    id: str
    voice: bool = False


class _Image(BaseModel):
    id: str
    caption: Annotated[str, _at_most(1024)] | None = None


class _Document(_Image):
    filename: Annotated[str, _at_most(240)] | None = None


class _Language(BaseModel):
    code: str


class _Template(BaseModel):
    name: str
    language: _Language


class _Message(BaseModel):
    messaging_product: Literal["whatsapp"]
    to: str | None = None
    recipient: str | None = None
    biz_opaque_callback_data: Annotated[str, _at_most(512)] | None = None
    type: Literal["text", "interactive", "template", "audio", "image", "document"] = "text"
    audio: _Audio | None = None
    image: _Image | None = None
    document: _Document | None = None
    text: _Text | None = None
    interactive: _Interactive | None = None
    template: _Template | None = None

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not (self.to or self.recipient) or getattr(self, self.type) is None:
            raise ValueError(f"to or recipient, and {self.type}, are required")
        return self


def check_message(payload: dict[str, Any]) -> None:
    try:
        _Message.model_validate(payload)
    except ValidationError as error:
        details = complaints(error)[0]
        raise MetaError(131009 if details.startswith("interactive") else 100, details) from error


class Allowance:
    """A bucket that holds `burst` messages and refills at `per_second`."""

    def __init__(self, *, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = float(burst)
        self._at = 0.0

    def take(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
