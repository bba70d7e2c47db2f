"""What a dataset's source is asked: names of members, and values. It holds no SQL."""

from datetime import date
from typing import Annotated, Final, Literal

from pydantic import ConfigDict, Field, FiniteFloat, NonNegativeInt, PositiveInt, StringConstraints

from shared.models import WireModel

BY_TIME: Final = "@time"
"""Stands for the time buckets, in `by` and in an order."""

MOST_WORDS = 12

Operator = Literal["gt", "gte", "lt", "lte"]
Text = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]
_Word = Annotated[str, StringConstraints(max_length=100, pattern=r"^[\w,]+$")]
_Offset = Annotated[NonNegativeInt, Field(le=10**9)]


class _Strict(WireModel):
    """Unlike the rest of the wire: a key passed over here would be a filter not applied."""

    model_config = ConfigDict(extra="forbid")


class Span(_Strict):
    """The days from `start` up to `end`, which is left out. An absent one is no bound."""

    start: date | None = None
    end: date | None = None
    cuts: tuple[date, ...] = ()
    """The first day of each time bucket after the first."""


class KeyFilter(_Strict):
    dimension: str
    keys: tuple[Text, ...]
    exclude: bool = False


class Threshold(_Strict):
    """Keeps the groups whose measure passes, in the first span."""

    measure: str
    op: Operator
    value: int | FiniteFloat


class Order(_Strict):
    field: str
    descending: bool = False
    of_change: bool = False
    """By the measure's difference between the two spans."""


class Selection(_Strict):
    kind: Literal["selection"] = "selection"
    branches: tuple[Text, ...]
    spans: tuple[Span, ...] = Field(min_length=1, max_length=2)
    """The period, and the one that it is compared with."""
    measures: tuple[str, ...] = Field(min_length=1)
    """No ratios: the server divides."""
    by: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    filters: tuple[KeyFilter, ...] = ()
    segments: tuple[str, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    order: tuple[Order, ...] = ()
    limit: PositiveInt = 1
    offset: _Offset = 0
    only_total: bool = False
    """One row, over the facts of the groups that pass."""
    for_spreadsheet: bool = False
    """A spreadsheet's limits on rows and bytes hold, in place of a call's."""

    @property
    def max_rows(self) -> int:
        """The first group comes with every page."""
        return self.limit + 1


class Lookup(_Strict):
    """A dimension's values: those with one of `keys`, those most like `name`, or else all."""

    kind: Literal["lookup"] = "lookup"
    branches: tuple[Text, ...]
    dimension: str
    span: Span = Span()
    at_last_position: bool = False
    keys: tuple[Text, ...] = ()
    name: Text | None = None
    words: tuple[_Word, ...] = Field(default=(), max_length=MOST_WORDS)
    """Those of `name` that count, folded."""
    limit: PositiveInt = 1
    offset: _Offset = 0

    @property
    def max_rows(self) -> int:
        return self.limit


Request = Annotated[Selection | Lookup, Field(discriminator="kind")]
