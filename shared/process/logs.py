"""One JSON object a line, to stderr or a rotating file."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

import structlog
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python
from structlog.stdlib import ProcessorFormatter
from structlog.typing import EventDict, Processor, WrappedLogger

from shared.process.log_queue import LogQueue
from shared.process.log_sinks import FileSink, StreamSink
from shared.process.settings import ProcessSettings

# Below WARNING, libraries log URLs, bodies and job arguments.
_LIBRARY_LEVEL = logging.WARNING
_MAX_CAUSES = 5
_MAX_FRAMES = 12
_URL_PASSWORD_OR_LONG_NUMBER = re.compile(r"(?<=://)\S+(?=@)|\d[\d.-]{9,}\d")


def configure_logs(settings: ProcessSettings, *, process: str, shares_file: bool = True) -> None:
    def stamp(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
        event["timestamp"] = datetime.now(UTC)
        event["process"] = process
        return event

    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        stamp,
        _describe_exception,
    ]
    queue = _open_queue(settings, process=process, shares_file=shares_file)
    writer = _Writer(queue)
    structlog.configure(
        processors=[*common, _render],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        logger_factory=lambda *_: writer,
        cache_logger_on_first_use=True,
    )
    handler = _LibraryHandler(queue)
    handler.setFormatter(
        ProcessorFormatter(
            processor=_render,
            foreign_pre_chain=[*common, structlog.stdlib.add_logger_name, _mask_library_message],
        )
    )
    logging.basicConfig(handlers=[handler], level=_LIBRARY_LEVEL, force=True)
    # Or they would go straight to stderr, and wait for its reader.
    logging.captureWarnings(True)
    # The `arq` command gives its logger a handler and a level of its own.
    logging.getLogger("arq").handlers.clear()
    logging.getLogger("arq").setLevel(_LIBRARY_LEVEL)


def silence_logs() -> None:
    """For a command whose own output is the whole report."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory(), processors=[lambda *_: ""])
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)


class _Writer:
    """Spares each line the `logging` module, which takes twice as long as making it."""

    def __init__(self, queue: LogQueue) -> None:
        self._queue = queue

    def msg(self, message: str) -> None:
        self._queue.put(message)

    debug = info = warning = error = critical = exception = msg


class _LibraryHandler(logging.Handler):
    def __init__(self, queue: LogQueue) -> None:
        super().__init__()
        self._queue = queue

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._queue.put(self.format(record))
        except Exception:  # noqa: BLE001 - `logging` would print the record and its arguments
            self._queue.drop(1)


def _open_queue(settings: ProcessSettings, *, process: str, shares_file: bool) -> LogQueue:
    def own_line(event: str, **fields: object) -> str:
        stamp = {"level": "error", "timestamp": datetime.now(UTC), "process": process}
        return _render(None, "error", {**fields, "event": event, **stamp})

    def describe_loss(count: int) -> str:
        return own_line("log_lines_dropped", count=count)

    def tell_stderr(reason: str) -> None:
        stderr.put(own_line("log_file_failed", path=str(settings.log_file), reason=reason))

    stderr = LogQueue(StreamSink(sys.stderr.fileno()), describe_loss)
    if settings.log_file is None:
        return stderr
    file = FileSink(settings.log_file, settings, is_shared=shares_file, on_failure=tell_stderr)
    return LogQueue(file, describe_loss)


def _render(_: WrappedLogger, __: str, event: EventDict) -> str:
    """structlog's own renderer and timestamp are a twentieth of the server's CPU."""
    try:
        return to_json(event, fallback=repr).decode()
    except PydanticSerializationError:
        # Such as half of a surrogate pair, which only an escape can spell.
        return json.dumps(
            {**event, "timestamp": to_jsonable_python(event["timestamp"])}, default=repr
        )


def _describe_exception(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """Keep each exception's type and frames. Its text may quote a message or a secret."""
    error = _exception_in(event.pop("exc_info", None))
    chain: list[dict[str, object]] = []
    while error is not None and len(chain) < _MAX_CAUSES:
        frames = [
            f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}"
            for frame in traceback.extract_tb(error.__traceback__, limit=-_MAX_FRAMES)
        ]
        chain.append({"type": type(error).__name__, "frames": frames})
        grouped = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = grouped or error.__cause__ or error.__context__
    return {**event, "exception": chain} if chain else event


def _exception_in(exc_info: object) -> BaseException | None:
    """`exc_info` has the three forms that `logging` allows."""
    if exc_info is True:
        return sys.exception()
    error = exc_info[1] if isinstance(exc_info, tuple) else exc_info
    return error if isinstance(error, BaseException) else None


def _mask_library_message(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    # Validation errors quote their input from the second line on.
    first_line = str(event["event"]).partition("\n")[0]
    return {**event, "event": _URL_PASSWORD_OR_LONG_NUMBER.sub("***", first_line)[:300]}
