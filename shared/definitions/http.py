"""The parts of a definition file that belong to HTTP tools: the request, and its journey step."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, PositiveInt, StringConstraints

from shared.fields import Slug
from shared.models import FileModel

Channel = Literal["app", "web", "whatsapp", "agencia"]

CUSTOMER = "customerRef"
"""The fact that a journey can learn but never change."""
PHONE = "phone"
"""The fact by which wrong CPFs are counted."""

JOURNEY, PICKED, CONSENT, RESPONSE = SLOT_ROOTS = ("journey", "picked", "consent", "response")
"""What a template can name, besides the arguments."""


class HttpRequest(FileModel):
    source: Slug | None = None
    """Defaults to the pack's name."""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    path: Annotated[str, StringConstraints(pattern=r"^/[^?#\s]*$")]
    query: dict[str, JsonValue] = Field(default_factory=dict)
    body: JsonValue = None
    result: dict[str, JsonValue] = Field(default_factory=dict)
    """For the output fields that do not stand in the response under their own names."""
    not_found_on: tuple[int, ...] = ()


class Idempotency(FileModel):
    by: tuple[str, ...] = ()
    """The arguments that make two calls the same one, for anyone in the tenant."""
    hours: PositiveInt = 24


class Options(FileModel):
    """The answer picks one item of a list that the journey has kept."""

    among: str
    label: str
    line: str


class Ask(FileModel):
    argument: str
    prompt: str
    last_digits_prompt: str | None = None
    options: Options | None = None


class Step(FileModel):
    """A tool's place in a journey. A journey's state is the facts that its steps have kept."""

    name: Slug
    step: PositiveInt
    gives: str
    """The fact that shows this step to be done."""
    due_on: tuple[Channel, ...] = ()
    """The channels on which the journey leads through it; empty is all."""

    needs: tuple[str, ...] = ()
    needs_on: dict[Channel, tuple[str, ...]] = Field(default_factory=dict)
    carries: tuple[str, ...] = ()
    """Arguments that must equal the fact of the same name."""
    ask: Ask | None = None

    when: dict[str, JsonValue] = Field(default_factory=dict)
    """What the result must say for the step to have succeeded."""
    keeps: dict[str, JsonValue] = Field(default_factory=dict)
    forgets: tuple[str, ...] = ()
    token_minutes: PositiveInt | None = None
    """Makes `gives` a signed token that lasts so long."""
    otherwise: str | None = None
    """What the user is told when the step did not succeed."""

    if_early: dict[str, JsonValue] | None = None
    """The result while `needs` are not met, in place of `step_required`."""
    if_invalid: dict[str, JsonValue] | None = None
    """The result for a CPF whose check digits are wrong."""
