"""Text in the database's own encoding. Left to PostgreSQL, a character it lacks is an error."""

import codecs
import re
from dataclasses import dataclass

from shared.definitions.statements import mask_text
from shared.sql.engines.characters import NO_MATCH, first_encodable, in_repertoire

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
        # libpq would end the value at a NUL.
        return in_repertoire(text.replace("\x00", NO_MATCH), self.codec).encode(self.codec)

    def encode_statement(self, statement: str) -> bytes:
        """No plain forms here: an apostrophe would end the text that it is in."""
        if self.is_undeclared:
            statement = _translating_characters(statement)
        return "".join(first_encodable(self.codec, each) for each in statement).encode(self.codec)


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
