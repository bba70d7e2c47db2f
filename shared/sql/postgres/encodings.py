"""Text in the database's own encoding. Left to PostgreSQL, a character it lacks is an error."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from shared.definitions.statements import mask_text
from shared.text.words import fold

_PLAIN = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
}
# ASCII's "substitute": no name holds it, and it means nothing in SQL or in a pattern.
_NO_MATCH = "\x1a"
_TRANSLATE = re.compile(r"(?<![\w.])TRANSLATE\s*\(", re.IGNORECASE)
_PLAIN_TEXT = re.compile(r"\s*'((?:[^']|'')*)'\s*")


@dataclass(frozen=True)
class Encoding:
    name: str
    """PostgreSQL's."""
    codec: str
    """Python's."""

    @property
    def is_undeclared(self) -> bool:
        """SQL_ASCII holds whatever bytes it was given: in practice, UTF-8 or Windows' Latin-1."""
        return self.name == "SQL_ASCII"

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(self.codec)
        except UnicodeDecodeError:
            return data.decode(LATIN_BYTES.codec if self.is_undeclared else self.codec, "replace")

    def encode_value(self, text: str) -> bytes:
        """A character that is lacking becomes its plain form, or else matches nothing."""
        # libpq would end the value at a NUL.
        text = text.replace("\x00", _NO_MATCH)
        try:
            return text.encode(self.codec)
        except UnicodeEncodeError:
            composed = unicodedata.normalize("NFC", text)
            return b"".join(
                self._first_of(each, _PLAIN.get(each) or fold(each)) for each in composed
            )

    def encode_statement(self, statement: str) -> bytes:
        """No plain forms here: an apostrophe would end the text that it is in."""
        if self.is_undeclared:
            statement = _translating_characters(statement)
        return b"".join(map(self._first_of, statement))

    def _first_of(self, *spellings: str) -> bytes:
        for spelling in spellings:
            try:
                return spelling.encode(self.codec)
            except UnicodeEncodeError:
                continue
        return _NO_MATCH.encode()


LATIN_BYTES = Encoding("SQL_ASCII", "cp1252")


def encoding_of(server_encoding: str) -> Encoding:
    if server_encoding == "SQL_ASCII":
        return Encoding(server_encoding, "utf-8")
    codec = server_encoding.replace("WIN", "cp").replace("KOI8", "koi8_")
    try:
        return Encoding(server_encoding, codecs.lookup(codec).name)
    except LookupError:
        return Encoding("UTF8", "utf-8")


def _translating_characters(statement: str) -> str:
    """On SQL_ASCII, TRANSLATE maps bytes. Its text is first made Latin, one byte a character."""
    for call in reversed(list(_TRANSLATE.finditer(mask_text(statement)))):
        arguments = _arguments(statement, call.end())
        text, *rest = arguments
        lists = [found[1] for found in map(_PLAIN_TEXT.fullmatch, rest) if found]
        if len(lists) != 2 or lists[0].isascii():
            continue
        old, new = (characters.replace("''", "'") for characters in lists)
        # Patterns match an apostrophe with `_`, which is one byte too.
        for character in dict.fromkeys(old + "\u2019"):
            if not character.isascii():
                text = f"REPLACE({text}, {_escaped(character.encode())}, {_latin(character)})"
        after = statement[call.end() + len(",".join(arguments)) :]
        statement = f"{statement[: call.end()]}{text}, {_latin(old)}, {_latin(new)}{after}"
    return statement


def _arguments(statement: str, start: int) -> list[str]:
    """Of the call whose parenthesis opens just before `start`."""
    arguments = []
    depth = 0
    for position, character in enumerate(mask_text(statement)[start:], start):
        if character in ",)" and depth == 0:
            arguments.append(statement[start:position])
            start = position + 1
        if character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1
        if depth < 0:
            break
    return arguments


def _latin(text: str) -> str:
    return _escaped(text.encode(LATIN_BYTES.codec, "replace"))


def _escaped(data: bytes) -> str:
    return "E'" + "".join(f"\\x{byte:02x}" for byte in data) + "'"
