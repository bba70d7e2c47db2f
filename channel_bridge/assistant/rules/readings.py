"""What a message was understood to ask of one tool, and what is left in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import Any, NamedTuple

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.rules.tags import Tag
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.words import Word
from shared.calendar_units import Period, Span, as_period
from shared.wire import BRANCH_ARGUMENT, PERIOD_ARGUMENTS, Choice


class Reason(Enum):
    UNKNOWN = auto()
    """No tool knows the words. They may be a name."""
    UNSUPPORTED = auto()
    """The words are known, and this tool cannot do what they ask."""
    BAD_PERIOD = auto()
    NO_PAST = auto()
    ONE_BRANCH = auto()


@dataclass(frozen=True)
class Doubt:
    reason: Reason
    tags: tuple[Tag, ...]
    is_excluded: bool = False
    """It came after "sem" or "tirando"."""

    @property
    def typed(self) -> str:
        return " ".join(tag.typed for tag in self.tags)

    @property
    def words(self) -> list[Word]:
        return [word for tag in self.tags for word in tag.words]


class Fit(NamedTuple):
    """Decides between readings that leave as much in doubt. An earlier field outweighs the rest."""

    has_its_arguments: bool
    is_fixed: bool
    """And so preferred to a dataset, unless it has only totals and a list is asked for."""
    is_sure: bool
    """A fixed tool was asked for by a keyword. A dataset's measure did not have to be guessed."""
    has_its_value: bool
    weight: int
    """How many words ask for it, and how closely."""
    earliness: int = 0
    is_main: bool = False
    """A dataset of money that comes in, which "os melhores clientes" is taken to be about."""


CERTAIN = Fit(has_its_arguments=True, is_fixed=True, is_sure=True, has_its_value=True, weight=0)


@dataclass(frozen=True, kw_only=True)
class Reading:
    tool: RemoteTool
    arguments: Mapping[str, Any]
    fit: Fit
    doubts: tuple[Doubt, ...] = ()
    branches: tuple[Choice, ...] = ()
    """Those named. A single one is selected, and is no argument."""
    subject: str = ""
    """The words that say what is asked, for a follow-up to add to."""
    is_guess: bool = False
    """It stands only if the tool finds something."""
    is_named: bool = True
    """`False` if only words that many datasets have ask for it: "cliente", "pedidos"."""
    compares_names: bool = False
    """Its names stand side by side, and so must be of one dimension."""
    first_row: int | None = 0
    """Past those that earlier replies have shown. `None` if they have shown all."""

    @property
    def call(self) -> Call:
        return Call(tool=self.tool.name, arguments=dict(self.arguments), subject=self.subject)

    @property
    def is_bare_name(self) -> bool:
        """A guess from nothing but a name or a code."""
        return self.is_guess and not self.fit.weight

    @property
    def has_branches(self) -> bool:
        return bool(self.branches) or BRANCH_ARGUMENT in self.arguments

    def doubts_for(self, *reasons: Reason) -> Sequence[Doubt]:
        return [doubt for doubt in self.doubts if doubt.reason in reasons]


def dates(span: Span) -> dict[str, str]:
    return {"initialDate": span.first.isoformat(), "finalDate": span.last.isoformat()}


def period_in(arguments: Mapping[str, Any], today: date) -> Period | None:
    day, first, last = (arguments.get(name) for name in PERIOD_ARGUMENTS)
    if not (day or first):
        return None
    end = date.fromisoformat(str(day or last or today))
    return as_period(Span(date.fromisoformat(str(day or first)), end), today)


def without_period(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name not in PERIOD_ARGUMENTS}
