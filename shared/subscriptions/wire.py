"""The subscription tools: their names, their arguments and their results.

They belong to no pack, and are listed only to a person whose tenant has opted in.

Creating one makes its call once, as a trial. The outcome is then one of:

- `needs_confirmation`: `terms` says what will be sent and when. It is accepted as a write's are.
- `needs_input`: the trial's own question. `next.argument` is `INNER` and the argument's name, as
  in `arguments.branchId`, and `next.arguments` are those of the create tool.
- `not_found`: an alert's trial found nothing to watch. `message` says so.
- `ok`: a `Changed`, after the confirmation. An equal one that exists is given, not doubled.

A refusal of the trial is the tool's own error. Every `message` of a result is Portuguese.
"""

from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from shared.models import FileModel, WireModel
from shared.wire import Form

CREATE_REPORT = "create_report"
"""`NewReport` to `Changed`."""
CREATE_ALERT = "create_alert"
"""`NewAlert` to `Changed`."""
LIST_SUBSCRIPTIONS = "list_subscriptions"
"""No arguments to `Listed`, oldest first."""
CHANGE_SUBSCRIPTION = "change_subscription"
"""`Change` to `Changed`. An id that is not the caller's has the outcome `not_found`."""
STOP_SUBSCRIPTIONS = "stop_subscriptions"
"""No arguments to `Stopped`. It pauses them all, and only their owner can resume one."""
SUBSCRIPTION_TOOLS = (
    CREATE_REPORT,
    CREATE_ALERT,
    LIST_SUBSCRIPTIONS,
    CHANGE_SUBSCRIPTION,
    STOP_SUBSCRIPTIONS,
)
INNER = "arguments."
SCOPE = "subscriptions"
"""A program's credential needs it to use them for a person. People themselves need none."""

Kind = Literal["report", "alert"]
Action = Literal["pause", "resume", "cancel", "send_now"]
Status = Literal["active", "paused", "cancelled"]

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
"""In the order of `date.weekday`."""
TIME_OF_DAY = r"^([01][0-9]|2[0-3]):[0-5][0-9]$"
TimeOfDay = Annotated[str, StringConstraints(pattern=TIME_OF_DAY)]
LAST = -1
"""As `dayOfMonth`."""
MOST_WORKING_DAYS = 23

PeriodUnit = Literal[
    "dia", "dia_util", "semana", "quinzena", "mes", "bimestre", "trimestre", "semestre", "ano"
]
MOST_UNITS = 731

Comparison = Literal["lt", "lte", "gt", "gte"]
COMPARISONS: tuple[Comparison, ...] = get_args(Comparison)
Operator = Literal[Comparison, "in", "not_in", "changes"]


class Schedule(FileModel):
    """When a report goes, in the tenant's zone. With `times` alone, every day.

    `workingDays` alone is Monday to Friday without holidays. With `weekdays` it skips the holidays
    among those, and with `dayOfMonth` it counts working days: 5 is the "quinto dia útil".
    """

    times: tuple[TimeOfDay, ...] = Field(min_length=1, max_length=24 * 60)
    weekdays: tuple[Weekday, ...] = ()
    day_of_month: int | None = Field(default=None, ge=LAST, le=31)
    """A month that is too short for it takes its last day."""
    working_days: bool = False

    @model_validator(mode="after")
    def _check_days(self) -> Self:
        day = self.day_of_month
        if day == 0:
            raise ValueError(f"dayOfMonth is from 1 to 31, or {LAST} for the last")
        if day and self.weekdays:
            raise ValueError("give weekdays or dayOfMonth, not both")
        if day and self.working_days and day > MOST_WORKING_DAYS:
            raise ValueError(f"no month has more than {MOST_WORKING_DAYS} working days")
        return self


class RelativePeriod(FileModel):
    """`count` units of the calendar, of which the last is `offset` from the present one.

    Yesterday is `dia` at -1, this month is `mes` at 0, and the last 7 days with today are `dia` at
    0 with a count of 7. A period that is still running ends today.
    """

    unit: PeriodUnit
    offset: int = Field(default=0, ge=-MOST_UNITS, le=MOST_UNITS)
    count: int = Field(default=1, ge=1, le=MOST_UNITS)
    until_yesterday: bool = False
    """Everything is counted from yesterday instead of today: "o mês até ontem"."""


class Condition(FileModel):
    """What an alert watches: a figure against `value`, or a state against `values`."""

    field: str = Field(max_length=200)
    """As the result names it. Dots lead into an object: `changes.faturamento.percent`."""
    op: Operator
    value: float | None = Field(default=None, allow_inf_nan=False)
    values: tuple[Annotated[str, Field(max_length=200)], ...] = Field(default=(), max_length=20)
    """States as the result has them (`shipped`), or as the chat shows them (`expedido`)."""
    where: Literal["total", "rows"] | None = None
    """With `rows`, each row is watched by itself. By default: the rows if the call groups by
    something or the totals lack the field, and otherwise the total."""

    @model_validator(mode="after")
    def _check_operands(self) -> Self:
        if (self.op in COMPARISONS) != (self.value is not None):
            raise ValueError("value goes with lt, lte, gt and gte, and with no other op")
        if (self.op in ("in", "not_in")) != bool(self.values):
            raise ValueError("values goes with in and not_in, and with no other op")
        return self


class SavedCall(FileModel):
    tool: str
    """Any read-only tool that is no step of a journey."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    """As for a call of that tool. Dates among them stay as they are: `period` is what moves."""
    period: RelativePeriod | None = None
    """Without it or dates, the tool's own default holds at each run."""
    form: Form = "text"


class NewReport(SavedCall):
    schedule: Schedule


class NewAlert(SavedCall):
    condition: Condition
    once: bool = False
    """It ends after it has spoken, as for "quando o pedido sair"."""


class Change(FileModel):
    subscription_id: str
    action: Action


class Subscription(WireModel):
    id: str
    kind: Kind
    status: Status
    subject: str
    """A few words, for a button or a line of a list: "Faturamento por cliente"."""
    description: str
    """The sentence that says what is sent and when."""
    next_at: datetime | None = None
    """Of an active report, in the tenant's zone."""
    last_sent_at: datetime | None = None
    failure: str | None = None
    """Why its runs keep failing, if they do."""


class Changed(WireModel):
    """The result's `message` says what was done."""

    subscription: Subscription


class Listed(WireModel):
    subscriptions: tuple[Subscription, ...]


class Stopped(WireModel):
    stopped: int
    """How many were active."""
