"""What Meta requires of a template and of its sends, written apart from what builds them."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from channel_bridge.simulator.limits import MetaError
from shared.models import complaints

_PARAMETER = re.compile(r"\{\{([^{}]*)\}\}")
_FORBIDDEN_IN_A_VALUE = re.compile(r"[\n\r\t]| {5}")
_MAX_BODY = 1024
# Meta does not publish its ratio.
_WORDS_FOR_EACH_PARAMETER = 3


class _Example(BaseModel):
    param_name: str = Field(pattern=r"^[a-z_]+$")
    example: str = Field(min_length=1)


class _Examples(BaseModel):
    body_text_named_params: list[_Example] = []


class _Body(BaseModel):
    type: Literal["BODY"]
    text: str = Field(min_length=1)
    example: _Examples = _Examples()


class _Footer(BaseModel):
    type: Literal["FOOTER"]
    text: str = Field(min_length=1, max_length=60)


class _QuickReply(BaseModel):
    type: Literal["QUICK_REPLY"]
    text: str = Field(min_length=1, max_length=25)


class _Buttons(BaseModel):
    type: Literal["BUTTONS"]
    buttons: list[_QuickReply] = Field(min_length=1, max_length=10)


class Definition(BaseModel):
    name: str = Field(pattern=r"^[a-z0-9_]{1,512}$")
    language: str = Field(pattern=r"^[a-z]{2,3}(_[A-Z]{2})?$")
    category: Literal["UTILITY", "MARKETING"]
    parameter_format: Literal["named"]
    message_send_ttl_seconds: int | None = Field(default=None, ge=30, le=43_200)
    components: list[Annotated[_Body | _Footer | _Buttons, Field(discriminator="type")]]

    @property
    def bodies(self) -> list[_Body]:
        return [part for part in self.components if isinstance(part, _Body)]

    @property
    def text(self) -> str:
        return self.bodies[0].text

    @property
    def labels(self) -> list[str]:
        rows = [part for part in self.components if isinstance(part, _Buttons)]
        return [button.text for row in rows for button in row.buttons]

    @property
    def has_adjacent_parameters(self) -> bool:
        """Meta takes such a template, and rejects it in review."""
        return re.search(r"\}\}\s*\{\{", self.text) is not None


def read_definition(document: object) -> Definition:
    try:
        definition = Definition.model_validate(document)
    except ValidationError as error:
        raise MetaError(100, complaints(error)[0]) from error
    if len(definition.bodies) != 1:
        raise MetaError(100, "A template has one body.")
    _check_body(definition.bodies[0])
    return definition


def _check_body(body: _Body) -> None:
    text = body.text.strip()
    names = _PARAMETER.findall(text)
    if len(text) > _MAX_BODY:
        raise MetaError(100, "The body is too long.", subcode=2388040)
    if text.startswith("{{") or text.endswith("}}"):
        raise MetaError(100, "A parameter cannot open or close the body.", subcode=2388299)
    if len(_PARAMETER.sub(" ", text).split()) < _WORDS_FOR_EACH_PARAMETER * len(names):
        raise MetaError(100, "Too many parameters for this text.", subcode=2388293)
    if {each.param_name for each in body.example.body_text_named_params} != set(names):
        raise MetaError(100, "Each parameter needs an example.")


class _Value(BaseModel):
    type: Literal["text"]
    parameter_name: str
    text: str


class _BodyValues(BaseModel):
    type: Literal["body"]
    parameters: list[_Value]


class _Payload(BaseModel):
    type: Literal["payload"]
    payload: str = Field(min_length=1, max_length=128)


class _ButtonValue(BaseModel):
    type: Literal["button"]
    sub_type: Literal["quick_reply"]
    index: int = Field(ge=0)
    parameters: tuple[_Payload]


class _Values(BaseModel):
    components: list[Annotated[_BodyValues | _ButtonValue, Field(discriminator="type")]] = []


def fill_in(definition: Definition, template: dict[str, Any]) -> dict[str, Any]:
    """What the phone shows: the `text`, and `buttons` as a tap on each would send them."""
    try:
        components = _Values.model_validate(template).components
    except ValidationError as error:
        raise MetaError(132012, complaints(error)[0]) from error
    # Without a payload of its own, a button answers with its label.
    buttons = [{"text": label, "payload": label} for label in definition.labels]
    values: list[_Value] = []
    for component in components:
        if isinstance(component, _BodyValues):
            values += component.parameters
        elif component.index < len(buttons):
            buttons[component.index]["payload"] = component.parameters[0].payload
        else:
            raise MetaError(132012, f"The template has no button {component.index}.")
    return {"text": _filled_body(definition.text, values), "buttons": buttons}


def _filled_body(body: str, values: list[_Value]) -> str:
    if sorted(value.parameter_name for value in values) != sorted(set(_PARAMETER.findall(body))):
        raise MetaError(132000, "The parameters are not those of the template.")
    for value in values:
        if not value.text.strip() or _FORBIDDEN_IN_A_VALUE.search(value.text):
            details = "A value cannot be empty, or hold a line break, a tab or five spaces."
            raise MetaError(132018, details)
    texts = {value.parameter_name: value.text for value in values}
    text = _PARAMETER.sub(lambda match: texts[match[1]], body)
    if len(text.encode("utf-16-le")) // 2 > _MAX_BODY:
        raise MetaError(132005, "The text is too long once filled in.")
    return text
