"""Handing log lines to a thread, so that a stalled reader or a full disk holds up nothing else."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

_MAX_WAITING_BYTES = 4 * 2**20
# Waking for each line would take turns with the event loop all the time.
_GATHER_SECONDS = 0.05
_RETRY_SECONDS = 1
_STALLED_SECONDS = 2


class Sink(Protocol):
    max_bytes: int
    """Lines are written together up to this size."""

    def write(self, lines: bytes) -> None:
        """May block, and raises if they were not all written."""


class LogQueue:
    """Drops and counts what does not fit or cannot be written, and says so when it can."""

    def __init__(self, sink: Sink, describe_loss: Callable[[int], str]) -> None:
        self._sink = sink
        self._describe_loss = describe_loss
        self._lines: deque[bytes] = deque()
        # Re-entrant, since a signal handler or a finalizer may log in the middle of `put`.
        self._lock = threading.RLock()
        self._waiting_bytes = 0
        """Includes the lines that are being written."""
        self._has_work = threading.Event()
        self._is_idle = True
        self._reported = 0
        self.dropped = 0
        threading.Thread(target=self._keep_writing, name="log", daemon=True).start()
        if not _queues:
            atexit.register(_flush_at_exit)
        _queues.append(self)

    def put(self, text: str) -> None:
        line = f"{text}\n".encode()
        with self._lock:
            if self._waiting_bytes > _MAX_WAITING_BYTES:
                self.dropped += 1
                return
            self._waiting_bytes += len(line)
            self._lines.append(line)
            if self._is_idle:
                self._is_idle = False
                self._has_work.set()

    def drop(self, count: int) -> None:
        with self._lock:
            self.dropped += count

    def flush(self) -> bool:
        """Wait for as long as lines keep leaving. False if they stopped."""
        waiting_bytes = self._waiting_bytes
        moved_at = time.monotonic()
        while not self._is_idle:
            if self._waiting_bytes < waiting_bytes:
                moved_at = time.monotonic()
            elif time.monotonic() - moved_at > _STALLED_SECONDS:
                return False
            waiting_bytes = self._waiting_bytes
            time.sleep(_GATHER_SECONDS)
        return True

    def _keep_writing(self) -> None:
        while True:
            self._has_work.wait(_RETRY_SECONDS)
            while self._lines:
                self._write_some()
            self._report_loss()
            time.sleep(_GATHER_SECONDS)
            with self._lock:
                if not self._lines:
                    self._is_idle = True
                    self._has_work.clear()

    def _write_some(self) -> None:
        lines = [self._lines.popleft()]
        size = len(lines[0])
        while self._lines and size + len(self._lines[0]) <= self._sink.max_bytes:
            lines.append(self._lines.popleft())
            size += len(lines[-1])
        if not self._write(b"".join(lines)):
            self.drop(len(lines))
        with self._lock:
            self._waiting_bytes -= size

    def _report_loss(self) -> None:
        count = self.dropped - self._reported
        if count and self._write(f"{self._describe_loss(count)}\n".encode()):
            self._reported += count

    def _write(self, lines: bytes) -> bool:
        try:
            self._sink.write(lines)
        except Exception:  # noqa: BLE001 - there is nowhere left to log it
            return False
        return True


_queues: list[LogQueue] = []


def dropped_lines() -> int:
    return sum(queue.dropped for queue in _queues)


def flush_logs() -> bool:
    """False if some lines cannot leave."""
    # The last first: a file's queue tells stderr's of its failures.
    flushed = [queue.flush() for queue in reversed(_queues)]
    return all(flushed)


def _flush_at_exit() -> None:
    if not flush_logs():
        # It would wait for ever for the file that the thread is stuck in.
        atexit.unregister(logging.shutdown)
