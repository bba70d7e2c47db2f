"""Keeping CPFs out of labels that callers choose."""

import re

PLACEHOLDER = "[CPF]"
LENGTH = 11

_SHAPE = re.compile(r"(?<!\d)\d{3}[\W_]?\d{3}[\W_]?\d{3}[\W_]?\d{2}(?!\d)")
_RANDOM_ID = re.compile(r"[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def without_cpfs(label: str) -> str:
    return label if _RANDOM_ID.fullmatch(label) else _SHAPE.sub(PLACEHOLDER, label)
