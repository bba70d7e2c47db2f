"""The one-time code by which a person whose phone Meta hides says who they are."""

import re
import secrets

PATH = "/link"
"""Under the MCP address. The worker posts `{code}` there as the sender, and gets `{linked}`."""

# Without those that are misread: 0 and O, 1 and I and L, U and V.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTWXYZ"
_GROUP = rf"[\s\-\u2010-\u2015]*([{_ALPHABET}]{{5}})"
_CODE = re.compile(rf"(?<![A-Z0-9])GUA{_GROUP}{_GROUP}(?![A-Z0-9])")


def new_code() -> str:
    letters = "".join(secrets.choice(_ALPHABET) for _ in range(10))
    return f"GUA-{letters[:5]}-{letters[5:]}"


def find_code(text: str) -> str | None:
    """The code in a message, however it was typed, as `new_code` spells it."""
    found = _CODE.search(text.upper())
    return found.expand(r"GUA-\1-\2") if found else None
