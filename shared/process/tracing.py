"""Spans for OpenTelemetry. Until an endpoint is configured they do nothing and import nothing.

A span's trace id is Guarita's own, so it matches the logs, the audit and the panel. Attributes are
ids and codes. What a person, a model or a source wrote is never one.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from shared.errors import SetupError
from shared.process.settings import Settings

if TYPE_CHECKING:
    from shared.process.otlp import Exporter

_OFF = nullcontext()
_exporter: "Exporter | None" = None


def configure_tracing(settings: Settings, *, process: str) -> None:
    global _exporter
    if not settings.otel_exporter_otlp_endpoint:
        return
    try:
        from shared.process.otlp import Exporter
    except ImportError as error:
        raise SetupError(
            "OTEL_EXPORTER_OTLP_ENDPOINT needs the `otel` extra. "
            "In Guarita's folder, run `pip install '.[otel]'`."
        ) from error
    _exporter = Exporter(settings, process)


def is_tracing() -> bool:
    return _exporter is not None


def span(name: str, **attributes: str) -> AbstractContextManager[None]:
    """A part of the current span. Outside a trace it is nothing."""
    return _exporter.part(name, attributes) if _exporter else _OFF


def begin_trace(name: str, trace_id: str, **attributes: str) -> AbstractContextManager[None]:
    """The first span of `trace_id`, unless the caller sent a span to continue."""
    return _exporter.begin(name, trace_id, attributes) if _exporter else _OFF


def resume_trace(name: str, trace_id: str, **attributes: str) -> AbstractContextManager[None]:
    """A part of the first span of `trace_id`, which another process may have made."""
    return _exporter.resume(name, trace_id, attributes) if _exporter else _OFF


def record_arrival(name: str, trace_id: str, since_ns: int, **attributes: str) -> None:
    """The first span of `trace_id`, after the fact: only the commit tells that a message is new."""
    if _exporter:
        _exporter.record(name, trace_id, since_ns, attributes)


def annotate(**attributes: str) -> None:
    if _exporter:
        _exporter.annotate(attributes)
