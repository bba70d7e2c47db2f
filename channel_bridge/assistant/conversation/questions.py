"""The questions that can wait for the sender's answer, and the buttons that answer them."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict

from channel_bridge.language.cuts import cut
from channel_bridge.messages import Option, Reply
from shared.subscriptions.wire import INNER
from shared.wire import CONFIRMATION_ID, Choice

YES = Choice(value="sim", label="Confirmar")
NO = Choice(value="cancelar", label="Cancelar")
TRY_AGAIN = Choice(value="repetir", label="Tentar de novo")

_SHORTCUT_PREFIX = "says:"
_MAX_LABEL = 200


def _cut_labels(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    return tuple(Choice(value=each.value, label=cut(each.label, _MAX_LABEL)) for each in choices)


Choices = Annotated[tuple[Choice, ...], AfterValidator(_cut_labels)]


class Question(BaseModel):
    model_config = ConfigDict(frozen=True)

    prompt: str


class BranchQuestion(Question):
    """Which branch to switch to."""

    kind: Literal["branch"] = "branch"
    choices: Choices
    asked: str | None = None
    """A message to answer once the branch is known."""


class ValueQuestion(Question):
    """A call lacks an argument, which the sender types."""

    kind: Literal["value"] = "value"
    tool: str
    argument: str
    arguments: dict[str, Any]


class ChoiceQuestion(Question):
    """A call lacks an argument, which the sender picks."""

    kind: Literal["choice"] = "choice"
    tool: str
    argument: str
    arguments: dict[str, Any]
    choices: Choices
    is_branch: bool
    asked_of_model: str | None = None
    """The sender's question, when it was the model that needed the answer."""
    field: str | None = None
    replaces: str | None = None
    """Set if the answer takes the place of this value in a dataset's filter on `field`."""

    def answered(self, choice: Choice) -> dict[str, Any]:
        """The call's arguments."""
        if not self.argument.startswith(INNER):
            return self._put(choice, self.argument, self.arguments)
        # The question is about the call that a report or an alert repeats.
        inner = self.arguments.get("arguments", {})
        name = self.argument.removeprefix(INNER)
        return {**self.arguments, "arguments": self._put(choice, name, inner)}

    def _put(self, choice: Choice, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if self.replaces is None:
            return {**arguments, name: choice.value}
        filters = []
        for one in arguments[name]:
            values = one["values"]
            if one["field"] == self.field:
                values = [choice.value if value == self.replaces else value for value in values]
            filters.append({**one, "values": values})
        return {**arguments, name: filters}


class Offer(Question):
    """Calls that come near what was asked. None is made unless the sender picks it."""

    kind: Literal["offer"] = "offer"
    tool: str
    choices: Choices
    arguments: tuple[dict[str, Any], ...]
    """One for each choice."""

    def answered(self, choice: Choice) -> dict[str, Any]:
        return self.arguments[self.choices.index(choice)]


class GuidedQuestion(Question):
    """Part of a journey or of a write. It stays open while the sender talks of other things."""

    tool: str
    topic: str
    """Differs each time, so that an option of an earlier list or of earlier terms is stale."""


class StepQuestion(GuidedQuestion):
    """A journey's step asks for an argument, which is typed unless there are choices."""

    kind: Literal["step"] = "step"
    argument: str
    choices: Choices


class PhoneQuestion(GuidedQuestion):
    kind: Literal["phone"] = "phone"
    argument: str


class CpfQuestion(GuidedQuestion):
    kind: Literal["cpf"] = "cpf"
    argument: str


class Confirmation(GuidedQuestion):
    """A write waits for the sender to accept its terms, which are the prompt."""

    kind: Literal["confirmation"] = "confirmation"
    arguments: dict[str, Any]
    confirmation_id: str
    asked_in: int | None = None
    """The message whose reply last showed the terms."""


class Retry(GuidedQuestion):
    """A call failed for a reason that may pass, and the sender may have it made again."""

    kind: Literal["retry"] = "retry"
    arguments: dict[str, Any]


Pending = (
    BranchQuestion
    | ValueQuestion
    | ChoiceQuestion
    | Offer
    | StepQuestion
    | PhoneQuestion
    | CpfQuestion
    | Confirmation
    | Retry
)


def choices_of(question: Pending) -> tuple[Choice, ...]:
    match question:
        case BranchQuestion() | ChoiceQuestion() | Offer() | StepQuestion():
            return question.choices
        case Confirmation():
            return (YES, NO)
        case Retry():
            return (TRY_AGAIN,)
        case ValueQuestion() | PhoneQuestion() | CpfQuestion():
            return ()


def as_reply(question: Pending, *, preface: str = "") -> Reply:
    topic = _topic_of(question)
    options = tuple(
        Option(id=option_id(choice, topic), value=choice.value, label=choice.label)
        for choice in choices_of(question)
    )
    gap = "\n\n" if isinstance(question, GuidedQuestion) else " "
    text = gap.join(filter(None, [preface, question.prompt]))
    return Reply(text=text, options=options, asks_phone=isinstance(question, PhoneQuestion))


def tapped_choice(tapped_id: str, question: Pending) -> Choice | None:
    topic = _topic_of(question)
    for choice in choices_of(question):
        if option_id(choice, topic) == tapped_id:
            return choice
    return None


def option_id(choice: Choice, topic: str = "") -> str:
    """Short whatever the value, and tied to its topic, so an old button answers nothing else."""
    return hashlib.sha256(f"{topic}\n{choice.value}".encode()).hexdigest()[:24]


def _topic_of(question: Pending) -> str:
    """Buttons that are already on people's phones carry ids made from this."""
    match question:
        case ChoiceQuestion(is_branch=False):
            return f"{question.tool}.{question.argument}"
        case Offer():
            return question.prompt
        case StepQuestion():
            return f"{question.tool}.{question.argument}{question.topic}"
        case Confirmation():
            return f"{question.tool}.{CONFIRMATION_ID}{question.topic}"
        case Retry():
            return f"{question.tool}.{question.topic}"
        case _:
            # A branch's button has no topic, so that it works at any time.
            return ""


def shortcut(label: str) -> Option:
    """A button that only saves typing its label."""
    return Option(id=_SHORTCUT_PREFIX + label, value=label, label=label)


def is_shortcut(tapped_id: str) -> bool:
    return tapped_id.startswith(_SHORTCUT_PREFIX)
