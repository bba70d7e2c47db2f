"""Closing the sockets of clients that never finish a request. uvicorn has no setting for it."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# A body that gains this much in each period is a large upload on a slow line.
_PROGRESS_BYTES = 256 * 1024


def protocol_with_deadline(seconds: float) -> type[asyncio.Protocol]:
    class Timed(_TimedProtocol):
        deadline_seconds = seconds

    return Timed


class _TimedProtocol(HttpToolsProtocol):
    """The clock runs from a connection's start, or from a later request's first byte, until that
    request is whole. So it times neither an answer, such as a long poll's, nor an idle connection.
    """

    deadline_seconds: float
    _clock: asyncio.TimerHandle | None = None
    _body_bytes = 0
    _answers_owed = 0
    """Whole requests less answers. Negative while a request that was refused early goes on."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # Any byte ends uvicorn's own wait, even a blank line that begins no request.
        self._start_clock()
        super().data_received(data)

    def on_body(self, body: bytes) -> None:
        if self._answers_owed >= 0:
            self._body_bytes += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._answers_owed += 1
        self._stop_clock()
        if not self._answers_owed:
            # It was answered early, and uvicorn does not time the idleness that follows.
            self._start_clock()
        super().on_message_complete()

    def on_message_begin(self) -> None:
        self._start_clock()
        super().on_message_begin()

    def on_response_complete(self) -> None:
        self._answers_owed -= 1
        super().on_response_complete()

    def _start_clock(self) -> None:
        if self._clock is None:
            self._body_bytes = 0
            self._clock = self.loop.call_later(self.deadline_seconds, self._expire)

    def _stop_clock(self) -> None:
        if self._clock:
            self._clock.cancel()
            self._clock = None

    def _expire(self) -> None:
        self._clock = None
        if self._answers_owed > 0 or self._body_bytes >= _PROGRESS_BYTES:
            self._start_clock()
        else:
            self.transport.abort()
