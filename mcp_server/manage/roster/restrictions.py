"""Restrictions as people type them in a cell or a form: `vendedor: 000005, 000007; cliente: 12`."""

import re
from collections.abc import Collection, Iterator

from mcp_server.auth.restrictions import MAX_KEY_LENGTH, MAX_KEYS, is_known
from mcp_server.manage.roster.remarks import CellError
from mcp_server.sheets import quoted
from shared.definitions.tool import ToolDefinition
from shared.text.words import fold
from shared.wire import Restrictions

_ITEM = re.compile(
    r"""\s*+(?:(?P<name>\w++)[ ]*+[:=])?[ ]*+
        (?:"(?P<quoted>(?:[^"\n]|"")+)"[ ]*|(?P<bare>[^,;|\n:="“”]*))
        (?:[,;|\n]|\Z)""",
    re.VERBOSE,
)
_PUNCTUATION = re.compile(r'[,;|:="“”]')
# It may be one key, or a list in some other notation.
_UNCLEAR = re.compile(r"[0-9]+(?:(?:\s+e\s+|[\s/]+)[0-9]+)+|['\[{(].*")


def spell_restrictions(only: Restrictions, *, separator: str = "; ") -> str:
    lists = (f"{name}: {', '.join(map(_spell_key, only[name]))}" for name in sorted(only))
    return separator.join(each.rstrip() for each in lists)


def read_restrictions(
    text: str, tools: Collection[ToolDefinition], *, held: Restrictions
) -> Restrictions:
    """A name is one that `tools` know, or that the person has. Raises `CellError`."""
    only: dict[str, list[str]] = {}
    name = None
    for item in _items(_visible(text)):
        if item["name"]:
            name = _known_name(item["name"], tools, held)
            only.setdefault(name, [])
        key = _key(item)
        if key and name is None:
            raise CellError("bad_restriction", quoted(text))
        if key and name:
            only[name].append(key)
    return {name: _within_limit(name, keys) for name, keys in only.items()}


def _visible(text: str) -> str:
    """Pasted text brings tabs, hard spaces and marks of direction."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def _items(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        item = _ITEM.match(text, position)
        if item is None:
            raise CellError("bad_restriction", quoted(text[position:].strip()))
        yield item
        position = item.end()


def _known_name(typed: str, tools: Collection[ToolDefinition], held: Restrictions) -> str:
    for name in (typed, fold(typed)):
        if name in held or is_known(name, tools):
            return name
    raise CellError("unknown_restriction", quoted(typed))


def _key(item: re.Match[str]) -> str:
    if item["quoted"]:
        key = item["quoted"].replace('""', '"').strip()
    else:
        key = item["bare"].strip()
        if _UNCLEAR.fullmatch(key):
            raise CellError("unclear_key", quoted(key))
    if len(key) > MAX_KEY_LENGTH:
        raise CellError("too_long", quoted(key), MAX_KEY_LENGTH)
    return key


def _within_limit(name: str, keys: list[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(keys))
    if len(distinct) > MAX_KEYS:
        raise CellError("too_many_keys", quoted(name), MAX_KEYS)
    return distinct


def _spell_key(key: str) -> str:
    if _PUNCTUATION.search(key) or _UNCLEAR.fullmatch(key):
        doubled = key.replace('"', '""')
        return f'"{doubled}"'
    return key
