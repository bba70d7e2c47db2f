"""What is stored of a subscription, sealed: the server writes it, and a worker runs it."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from shared.models import WireModel
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.periods import days_of, with_dates
from shared.subscriptions.watches import Watch
from shared.subscriptions.wire import SavedCall, Schedule


class Consent(WireModel):
    via: str
    at: datetime
    terms: str
    credential_id: str
    trace_id: str


class _Saved(WireModel):
    call: SavedCall
    """With its branch, its period and the keys of its names settled, so that none can drift."""
    subject: str
    reading: str
    """What the call asks, in words."""
    description: str
    user_key: str | None = None
    """The match key of the WhatsApp id that asked for it, for someone who has several."""
    consent: Consent | None = None

    def arguments_on(self, today: date, calendar: Calendar) -> dict[str, Any]:
        return with_dates(self.call.arguments, self.call.period, calendar, today)


class SavedReport(_Saved):
    kind: Literal["report"] = "report"
    schedule: Schedule


class SavedAlert(_Saved):
    kind: Literal["alert"] = "alert"
    watch: Watch
    once: bool = False
    names_something: bool = False
    """Such as an order, so that finding nothing is a fault, and not just a quiet day."""

    def period_on(self, today: date, calendar: Calendar) -> str | None:
        """Which day, week… it watches. A window that slides has no new start."""
        period = self.call.period
        if period is None or period.count > 1:
            return None
        return days_of(period, calendar, today).first.isoformat()


Saved = SavedReport | SavedAlert
SAVED: TypeAdapter[Saved] = TypeAdapter(Annotated[Saved, Field(discriminator="kind")])
