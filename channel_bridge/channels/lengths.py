"""Fitting text into a provider's limits."""

from channel_bridge.language.cuts import safe_end

_ENCODING = "utf-16-le"


def length_of(text: str) -> int:
    """In UTF-16 units, the largest way that a provider might count an emoji."""
    return len(text.encode(_ENCODING)) // 2


def shorten(text: str, limit: int) -> str:
    if length_of(text) <= limit:
        return text
    return text[: _end_within(text, len(_head(text, limit - 1)))].rstrip() + "…"


def split_text(text: str, limit: int) -> list[str]:
    parts = []
    while length_of(text) > limit:
        end = _end_within(text, _best_end(_head(text, limit)))
        parts.append(text[:end].rstrip())
        text = text[end:].lstrip()
    parts.append(text)
    return [part for part in parts if part]


def _end_within(text: str, end: int) -> int:
    """Before a figure or a link that would be halved, unless it is all that there is."""
    return safe_end(text, end) or end


def _best_end(head: str) -> int:
    """The last paragraph end, else line end, else space, that leaves a part worth sending."""
    for separator in ("\n\n", "\n", " "):
        end = head.rfind(separator, len(head) // 4)
        if end > 0:
            return end
    return len(head)


def _head(text: str, units: int) -> str:
    return text.encode(_ENCODING)[: units * 2].decode(_ENCODING, errors="ignore")
