"""From a cell's text to a field of a person."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from mcp_server.auth.credentials import EVERY
from mcp_server.auth.people import Person, branch_of
from mcp_server.manage.roster.remarks import CellError
from mcp_server.manage.roster.restrictions import read_restrictions
from mcp_server.sheets import quoted
from shared.definitions.tool import ToolDefinition
from shared.text.words import fold
from shared.wire import Branch

_MAX_NAME = 200
_MAX_CODE = 64
_MAX_LISTED = 20
_SEPARATOR = re.compile(r"[,;|\n]")
_LOOSE_SEPARATOR = re.compile(r"\s+e\s+|[\s/]+")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LEVEL = re.compile(r"([0-9]{1,6})([.,]0{1,2})?")
FLAGS = {
    **dict.fromkeys("sim s ativo ativa verdadeiro v x yes y true active 1".split(), True),
    **dict.fromkeys("nao n inativo inativa falso f no false inactive 0".split(), False),
}


class Cells:
    """Reads against one tenant's tools, scopes and branches."""

    def __init__(
        self,
        tools: Collection[ToolDefinition],
        scopes: Iterable[str],
        branches: Iterable[Branch],
        *,
        are_all_branches: bool,
    ) -> None:
        self._tools = tools
        self._scopes = {scope: scope for scope in (*sorted(scopes), EVERY)}
        self._branches = {branch.code: branch for branch in branches}
        self._folded_scopes = {fold(scope): scope for scope in self._scopes}
        self._folded_codes = {fold(code): code for code in self._branches}
        self._without_zeros = {code.lstrip("0"): code for code in self._branches if code[0] == "0"}
        self._are_all_branches = are_all_branches

    def change(self, person: Person, column: str, text: str) -> Person:
        """An empty list means none. Any other empty cell leaves its field alone."""
        text = unicodedata.normalize("NFC", text)
        match column:
            case "filiais":
                return replace(person, branches=self._read_branches(text, person))
            case "escopos":
                return replace(person, scopes=self._read_scopes(text, person))
            case "restricoes":
                return replace(person, only=read_restrictions(text, self._tools, held=person.only))
            case "nome" if text:
                return replace(person, name=_within(_BLANKS.sub(" ", text).strip(), _MAX_NAME))
            case "nivel" if text:
                return replace(person, max_info_level=_read_level(text))
            case "ativo" if text:
                return replace(person, active=_read_flag(text))
        return person

    def _read_scopes(self, text: str, person: Person) -> frozenset[str]:
        def known(item: str) -> str | None:
            exact = item in self._scopes or item in person.scopes
            return item if exact else self._folded_scopes.get(fold(item).replace(" ", "_"))

        scopes = {item: known(item) for item in _items(text, known)}
        for item, scope in scopes.items():
            if scope is None:
                raise CellError("unknown_scope", quoted(item), _listed(self._scopes))
        return frozenset(filter(None, scopes.values()))

    def _read_branches(self, text: str, person: Person) -> tuple[Branch, ...]:
        own = {branch.code: branch for branch in person.branches}

        def known(item: str) -> str | None:
            exact = item in own or item in self._branches
            return item if exact else self._folded_codes.get(fold(item))

        codes = dict.fromkeys(known(item) or self._new_code(item) for item in _items(text, known))
        if codes.keys() == own.keys():
            return person.branches
        return tuple(own.get(code) or self._branch(code) for code in codes)

    def _branch(self, code: str) -> Branch:
        # A tenant's own list describes its branches, and a copy here would go stale.
        described = None if self._are_all_branches else self._branches.get(code)
        return described or branch_of(code)

    def _new_code(self, code: str) -> str:
        whole = self._without_zeros.get(code)
        if whole:
            raise CellError("lost_zeros", quoted(code), quoted(whole))
        if self._are_all_branches:
            raise CellError("unknown_branch", quoted(code), _listed(self._branches))
        return _within(code, _MAX_CODE)


def _items(text: str, known: Callable[[str], str | None]) -> Iterator[str]:
    """Spaces and slashes separate too, except inside something that is known by that name."""
    for part in map(str.strip, _SEPARATOR.split(text)):
        if known(part):
            yield part
        else:
            yield from filter(None, _LOOSE_SEPARATOR.split(part))


def _read_level(text: str) -> int:
    level = _LEVEL.fullmatch(text)
    if level:
        return int(level[1])
    raise CellError("bad_level", quoted(text))


def _read_flag(text: str) -> bool:
    flag = FLAGS.get(fold(text))
    if flag is None:
        raise CellError("bad_flag", quoted(text))
    return flag


def _within(text: str, limit: int) -> str:
    if len(text) > limit:
        raise CellError("too_long", quoted(text), limit)
    return text


def _listed(names: Collection[str]) -> str:
    listed = ", ".join(list(names)[:_MAX_LISTED])
    return f"{listed}, …" if len(names) > _MAX_LISTED else listed
