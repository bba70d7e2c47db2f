"""Following an API's pages, and joining their items into one response."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mcp_server.kinds.http.api.connection import Response, failed
from shared.definitions.http import RESPONSE, Paging
from shared.text.templates import MISSING, fill, look_up
from shared.wire import CallError, ErrorCode

Fetch = Callable[[Any], Awaitable[Response | None]]
"""Takes where the page is: its number, offset, cursor or link. The first cursor is `MISSING`."""


@dataclass(frozen=True)
class PagingLimits:
    """Of all the pages together."""

    pages: int
    bytes: int
    seconds: float


class Joined(NamedTuple):
    response: Any
    """The first page, with every page's items. `None` if there is no such page."""
    is_truncated: bool


async def read_pages(paging: Paging, fetch: Fetch, limits: PagingLimits) -> Joined:
    """A page that fails fails the call, so that a part never passes for the whole."""
    try:
        async with asyncio.timeout(limits.seconds):
            return await _read_pages(paging, fetch, limits)
    except TimeoutError:
        message = (
            f"The company's system took over {limits.seconds:g} s for its pages. Ask for less."
        )
        raise CallError(ErrorCode.SOURCE_TIMEOUT, message) from None


async def _read_pages(paging: Paging, fetch: Fetch, limits: PagingLimits) -> Joined:
    position = paging.start
    first = None
    items: list[Any] = []
    pages: list[list[Any]] = []
    size = 0
    has_more = None
    for _ in range(min(paging.max_pages or limits.pages, limits.pages)):
        answered = await fetch(position)
        body = answered.json() if answered else None
        if answered is None or body is None:
            return Joined(first, is_truncated=bool(has_more))
        own = _items_of(paging, body)
        size += len(answered.body)
        # An API that passes over the page's number would give its first page again and again.
        if (own and own in pages) or size > limits.bytes:
            break
        pages.append(own)
        items += own
        if first is None:
            first = _with_items(body, paging.items_path, items)
        has_more = _says_there_is_more(paging, body, len(items))
        position = _next_position(paging, position, answered, body, own)
        if has_more is False or position is None:
            return Joined(first, is_truncated=bool(has_more))
    return Joined(first, is_truncated=True)


def _items_of(paging: Paging, body: Any) -> list[Any]:
    items = fill(paging.items, {RESPONSE: body})
    if items is None:
        return []
    if not isinstance(items, list):
        raise failed(f"answered with no list at {paging.items}")
    return items


def _with_items(body: Any, path: str, items: list[Any]) -> Any:
    if not path:
        return items
    holder, _, key = path.rpartition(".")
    parent = look_up(body, holder) if holder else body
    parent[int(key) if isinstance(parent, list) else key] = items
    return body


def _says_there_is_more(paging: Paging, body: Any, count: int) -> bool | None:
    """`None` if the page does not say."""
    more = fill(paging.more, {RESPONSE: body})
    if isinstance(more, bool):
        return more
    total = str(fill(paging.total, {RESPONSE: body}))
    return count < int(total) if total.isdecimal() else None


def _next_position(
    paging: Paging, position: Any, answered: Response, body: Any, own: list[Any]
) -> Any:
    """`None` if nothing leads to another page."""
    if paging.by == "page":
        return position + 1 if own else None
    if paging.by == "offset":
        return position + len(own) if own else None
    if paging.next is None:
        return answered.next_link
    following = fill(paging.next, {RESPONSE: body})
    return None if following is MISSING or following == "" else following
