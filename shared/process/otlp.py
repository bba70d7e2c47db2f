"""Sending spans to an OpenTelemetry collector. Only `tracing` imports this, and lazily."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import TraceIdRatioBased
from opentelemetry.util.re import parse_env_headers

from shared import __version__
from shared.fields import reveal
from shared.process.settings import Settings
from shared.wire import CallError

# Also how long a collector that is down can hold up a process that is stopping.
_TIMEOUT_SECONDS = 2

Attributes = Mapping[str, str]


class Exporter:
    def __init__(self, settings: Settings, process: str) -> None:
        self._ids = _IdGenerator()
        service = {"service.name": f"guarita-{process}", "service.version": __version__}
        # Never the global provider. The MCP SDK would write to that one, error messages included.
        # As it is, the SDK records nothing and still carries our span from worker to server.
        provider = TracerProvider(
            resource=Resource.create(service),
            # By trace id alone, so every process decides alike and no caller can insist.
            sampler=TraceIdRatioBased(settings.otel_traces_sampler_arg),
            id_generator=self._ids,
        )
        exporter = OTLPSpanExporter(
            f"{settings.otel_exporter_otlp_endpoint}/v1/traces",
            headers=parse_env_headers(
                reveal(settings.otel_exporter_otlp_headers) or "", liberal=True
            ),
            timeout=_TIMEOUT_SECONDS,
        )
        provider.add_span_processor(BatchSpanProcessor(exporter))
        self._tracer = provider.get_tracer("guarita")

    def part(self, name: str, attributes: Attributes) -> AbstractContextManager[None]:
        if not _in_a_trace():
            return nullcontext()
        return _as_current(self._tracer.start_span(name, attributes=_named(attributes)))

    def begin(
        self, name: str, trace_id: str, attributes: Attributes
    ) -> AbstractContextManager[None]:
        if _in_a_trace():
            return self.part(name, {**attributes, "trace_id": trace_id})
        return _as_current(self._start_root(name, trace_id, None, attributes))

    def resume(
        self, name: str, trace_id: str, attributes: Attributes
    ) -> AbstractContextManager[None]:
        ids = _root_ids(trace_id)
        root = trace.SpanContext(ids.trace_id, ids.span_id, is_remote=True)
        parent = trace.set_span_in_context(trace.NonRecordingSpan(root))
        kind = trace.SpanKind.CONSUMER
        return _as_current(self._tracer.start_span(name, parent, kind, _named(attributes)))

    def record(self, name: str, trace_id: str, since_ns: int, attributes: Attributes) -> None:
        self._start_root(name, trace_id, since_ns, attributes).end()

    def annotate(self, attributes: Attributes) -> None:
        trace.get_current_span().set_attributes(_named(attributes))

    def _start_root(
        self, name: str, trace_id: str, since_ns: int | None, attributes: Attributes
    ) -> trace.Span:
        self._ids.chosen = _root_ids(trace_id)
        try:
            return self._tracer.start_span(
                name, Context(), trace.SpanKind.SERVER, _named(attributes), start_time=since_ns
            )
        finally:
            self._ids.chosen = None


class _SpanIds(NamedTuple):
    trace_id: int
    span_id: int


class _IdGenerator(RandomIdGenerator):
    """Random ids, unless some were chosen for the span that is about to start."""

    chosen: _SpanIds | None = None

    def generate_trace_id(self) -> int:
        return self.chosen.trace_id if self.chosen else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return self.chosen.span_id if self.chosen else super().generate_span_id()


def _root_ids(trace_id: str) -> _SpanIds:
    """A root span's id follows from its trace's, so a queue needs to carry nothing more."""
    return _SpanIds(trace_id=int(trace_id, 16), span_id=int(trace_id[:16], 16))


def _in_a_trace() -> bool:
    return trace.get_current_span().get_span_context().is_valid


def _named(attributes: Attributes) -> dict[str, str]:
    return {f"guarita.{name}": value for name, value in attributes.items()}


@contextmanager
def _as_current(span: trace.Span) -> Iterator[None]:
    """An exception is noted by its code or type. Its text may quote a message or a secret."""
    with trace.use_span(
        span, end_on_exit=True, record_exception=False, set_status_on_exception=False
    ):
        try:
            yield
        except Exception as error:
            kind = error.code if isinstance(error, CallError) else type(error).__name__
            span.set_attribute("error.type", str(kind))
            span.set_status(trace.StatusCode.ERROR)
            raise
