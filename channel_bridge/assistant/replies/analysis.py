"""What a dataset's result has besides its rows."""

from typing import Any

from pydantic import Field

from channel_bridge.clients.results import Period, Report, Result
from shared.models import WireModel


class Earlier(WireModel):
    period: Period | None = None
    metrics: dict[str, Any] = Field(alias="metricas")


class Change(WireModel):
    difference: float | None = None
    percent: float | None = None


class Analysis(WireModel):
    reading: str = ""
    """Empty unless the result is a dataset's."""
    metrics: dict[str, Any] = Field(default_factory=dict, alias="metricas")
    period: Period | None = None
    truncated: bool = False
    groups: int | None = None
    previous: Earlier | None = None
    changes: dict[str, Change] = Field(default_factory=dict)
    others: dict[str, Any] | None = None
    means: dict[str, Any] | None = None
    branch_id: str | None = None

    def change_in(self, measure: str) -> Change:
        return self.changes.get(measure, Change())


def analysis_of(result: Result) -> Analysis:
    """Outside a report it is empty, since there these names may be the tool's own fields."""
    is_report = isinstance(result.content, Report)
    return Analysis.model_validate(result.wire) if is_report else Analysis()
