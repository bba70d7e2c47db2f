"""How many calls one tenant's source may hold.

Calls to a source that has frozen wait until they time out. Unbounded, they would take every place
under MAX_REQUESTS_IN_HAND, and other tenants' calls would be refused.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from shared.wire import CallError, ErrorCode


class SourceShares:
    def __init__(self, *, max_each: int, max_total: int) -> None:
        self._max_each = max_each
        self._free = max_total
        self._held = Counter[tuple[str, str]]()

    @contextmanager
    def hold(self, tenant_id: str, source: str) -> Iterator[None]:
        """A source holds no more places than it leaves free, since several may freeze at once."""
        key = (tenant_id, source)
        if self._held[key] >= min(self._max_each, self._free):
            message = f"Too many calls are waiting for the {source!r} source. Try again shortly."
            raise CallError(ErrorCode.SOURCE_UNAVAILABLE, message)
        self._held[key] += 1
        self._free -= 1
        try:
            yield
        finally:
            self._held[key] -= 1
            self._free += 1
