"""What happened in one turn, kept with its message. It holds content, so it is stored encrypted."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from channel_bridge.counters import STEP_SECONDS
from shared.models import WireModel
from shared.process.tracing import span

Kind = Literal[
    "transcription",
    "model",
    "tool",
    "figure_check",
    "file",
    "synthesis",
    "not_understood",
    "fallback",
]


class Event(WireModel):
    kind: Kind
    duration_ms: float
    detail: dict[str, Any]


class Trace:
    def __init__(self) -> None:
        self.events: list[Event] = []

    def note(self, kind: Kind, **detail: Any) -> None:
        """Something that took no time."""
        self.events.append(Event(kind=kind, duration_ms=0, detail=detail))

    @contextmanager
    def record(self, kind: Kind, **detail: Any) -> Iterator[dict[str, Any]]:
        """Time the block, which may add to the detail. An exception is noted by its type."""
        started = time.perf_counter()
        try:
            with span(kind):
                yield detail
        except Exception as error:
            detail.setdefault("error", type(error).__name__)
            raise
        finally:
            duration_ms = (time.perf_counter() - started) * 1000
            result = "error" if "error" in detail else "ok"
            STEP_SECONDS.labels(kind, result).observe(duration_ms / 1000)
            self.events.append(Event(kind=kind, duration_ms=duration_ms, detail=detail))
