"""What people type, in the characters that a database's encoding has."""

import unicodedata

from shared.text.words import fold

NO_MATCH = "\x1a"
"""ASCII's "substitute": no name holds it, and it means nothing in SQL or in a pattern."""

_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
}


def in_repertoire(text: str, codec: str) -> str:
    """A character that is lacking becomes its plain form, or else matches nothing."""
    if _can_encode(text, codec):
        return text
    composed = unicodedata.normalize("NFC", text)
    return "".join(
        first_encodable(codec, each, _PLAIN.get(each) or fold(each)) for each in composed
    )


def first_encodable(codec: str, *spellings: str) -> str:
    return next((each for each in spellings if _can_encode(each, codec)), NO_MATCH)


def _can_encode(text: str, codec: str) -> bool:
    try:
        text.encode(codec)
    except UnicodeEncodeError:
        return False
    return True
