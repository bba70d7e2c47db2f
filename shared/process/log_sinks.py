"""Where log lines end up: a stream such as stderr, or a rotating file."""

import logging
import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from shared.errors import SetupError
from shared.process.settings import ProcessSettings


class StreamSink:
    # A pipe mixes no other process's lines into a write of this size.
    max_bytes = 512 if sys.platform == "win32" else select.PIPE_BUF

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._is_mid_line = False

    def write(self, lines: bytes) -> None:
        rest = b"\n" + lines if self._is_mid_line else lines
        while rest:
            try:
                count = os.write(self._descriptor, rest)
            except BlockingIOError:
                # Whoever shares the pipe has made it non-blocking.
                select.select([], [self._descriptor], [])
                continue
            self._is_mid_line = not rest[:count].endswith(b"\n")
            rest = rest[count:]


class FileSink:
    """Calls `on_failure` with the cause whenever the file stops taking lines."""

    def __init__(
        self,
        path: Path,
        settings: ProcessSettings,
        *,
        is_shared: bool,
        on_failure: Callable[[str], None],
    ) -> None:
        try:
            if not path.parent.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
            path.open("a").close()
        except OSError as error:
            raise SetupError(f"Cannot write to LOG_FILE {path}: {error.strerror}.") from error
        self._path = path
        self._settings = settings
        self._is_shared = is_shared
        self._on_failure = on_failure
        self._handler: logging.Handler | None = self._open()
        self._is_failing = False
        # The file rotates only between two writes.
        self.max_bytes = min(2**16, settings.log_file_max_bytes // 8)

    def write(self, lines: bytes) -> None:
        text = lines.decode().removesuffix("\n")
        try:
            if self._is_failing and _ends_mid_line(self._path):
                text = f"\n{text}"
            self._handler = self._handler or self._open()
            self._handler.emit(logging.makeLogRecord({"msg": text}))
        except OSError as error:
            self._close()
            if not self._is_failing:
                self._on_failure(str(error.strerror))
            self._is_failing = True
            raise
        self._is_failing = False

    def _open(self) -> logging.Handler:
        kind: Callable[..., logging.Handler] = RotatingFileHandler
        if self._is_shared:
            # The standard library's rotation cannot bear several processes. This costs 17 MB.
            from concurrent_log_handler import ConcurrentRotatingFileHandler

            kind = ConcurrentRotatingFileHandler
        handler = kind(
            self._path,
            encoding="utf-8",
            maxBytes=self._settings.log_file_max_bytes,
            backupCount=self._settings.log_file_backups,
        )
        handler.handleError = _raise_again  # type: ignore[method-assign]
        return handler

    def _close(self) -> None:
        """Its buffer would otherwise write later what has been counted as dropped."""
        if self._handler:
            with suppress(OSError):
                self._handler.close()
        self._handler = None


def _raise_again(record: logging.LogRecord) -> None:
    """In place of `Handler.handleError`, which prints the line and hides the failure."""
    raise


def _ends_mid_line(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read(1) != b"\n"
