"""Keeping CPFs out of labels that callers choose, and of messages not yet masked."""

import re
from typing import Any

PLACEHOLDER = "[CPF]"
LENGTH = 11

_SHAPE = re.compile(r"(?<!\d)\d{3}[\W_]?\d{3}[\W_]?\d{3}[\W_]?\d{2}(?!\d)")
_RANDOM_ID = re.compile(r"[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def without_cpfs(label: str) -> str:
    return label if _RANDOM_ID.fullmatch(label) else _SHAPE.sub(PLACEHOLDER, label)


def as_shown(message: dict[str, Any], state: str) -> dict[str, Any]:
    """A stored message for an operator. Until its turn has ended, it still holds its CPF."""
    if state == "open" and "text" in message:
        return {**message, "text": without_cpfs(message["text"])}
    return message
