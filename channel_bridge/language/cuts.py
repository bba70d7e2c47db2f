"""Shortening text without leaving part of a figure, which would read as another figure."""

import re

_FIGURE = re.compile(
    r"-?(?:R\$\s?-?)?\d(?:[.,:/-]?\d|\s\d{3}(?!\d))*"
    r"(?:\s?%|\s(?:mil|mi|bi|[mb]ilh(?:ão|ões))\b)*"
)
_LINK = re.compile(r"https?://\S+")
# How far past a cut one must look to see whether a figure goes on, as in "15 milhões".
_LOOKAHEAD = 20


def cut(text: str, limit: int) -> str:
    """At most `limit` characters. An ellipsis shows that there was more."""
    if len(text) <= limit:
        return text
    return text[: safe_end(text, limit - 1)].rstrip() + "…"


def safe_end(text: str, end: int) -> int:
    """`end`, or the start of the figure or link that it falls within."""
    for pattern in (_FIGURE, _LINK):
        for found in pattern.finditer(text, 0, end + _LOOKAHEAD):
            if found.start() < end < found.end():
                end = found.start()
    return end


def is_link(text: str) -> bool:
    return _LINK.fullmatch(text) is not None
