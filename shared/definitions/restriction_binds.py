"""The list bind by which a statement applies a restriction, `:only_NAME`.

It has one form, `(:only_vendedor IS NULL OR seller_id IN (:only_vendedor))`. No engine binds a
list there, so each key gets a bind of its own.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from shared.definitions.statements import bind_tokens, mask_text
from shared.wire import Restrictions

PREFIX = "only_"

_NULL_TEST = re.compile(r"\s*IS\s+NULL\s+OR\b", re.IGNORECASE)
_LIST_START = re.compile(r"\b(?P<negated>NOT\s+)?IN\s*\($", re.IGNORECASE)


class _Use(NamedTuple):
    name: str
    start: int
    end: int
    role: Literal["null test", "list"] | None


class Restricted(NamedTuple):
    statement: str
    binds: dict[str, str]


class RestrictionBinds:
    def __init__(self, statement: str, *, arguments: Collection[str]) -> None:
        """`arguments` are the binds of the tool's own, which may be called `only_active`."""
        self._statement = statement
        self._uses = list(_uses_in(statement, arguments))
        self.names = list(dict.fromkeys(use.name for use in self._uses))

    def applies(self, name: str) -> bool:
        return name in self.names

    def fault(self) -> str | None:
        """Without its parentheses the OR would undo other filters, and NOT IN would invert it."""
        for name in self.names:
            roles = {use.role for use in self._uses if use.name == name}
            if roles != {"null test", "list"}:
                bind = f":{PREFIX}{name}"
                return (
                    f"has the bind {bind}, which is no argument. To apply a restriction, write "
                    f"({bind} IS NULL OR column IN ({bind}))"
                )
        return None

    def fill(self, only: Restrictions) -> Restricted:
        """A list with no key becomes `IN (NULL)`, which no row passes."""
        binds: dict[str, str] = {}
        lists = {}
        for name, keys in only.items():
            own = {f"{PREFIX}_{number}": key for number, key in enumerate(keys, len(binds))}
            lists[name] = ", ".join(f":{bind}" for bind in own)
            binds |= own

        parts = []
        position = 0
        for use in self._uses:
            parts.append(self._statement[position : use.start])
            if use.role == "list":
                parts.append(lists.get(use.name) or "NULL")
            else:
                parts.append("1" if use.name in only else "NULL")
            position = use.end
        parts.append(self._statement[position:])
        return Restricted("".join(parts), binds)


def _uses_in(statement: str, arguments: Collection[str]) -> Iterator[_Use]:
    if f":{PREFIX}" not in statement:
        return
    code = mask_text(statement)
    for token in bind_tokens(statement):
        bind = token["bind"]
        if bind.startswith(PREFIX) and bind not in arguments:
            start, end = token.span()
            role = _role(before=code[:start].rstrip(), after=code[end:])
            yield _Use(bind.removeprefix(PREFIX), start, end, role)


def _role(*, before: str, after: str) -> Literal["null test", "list"] | None:
    if before.endswith("(") and _NULL_TEST.match(after):
        return "null test"
    opening = _LIST_START.search(before)
    if opening and not opening["negated"] and after.lstrip().startswith(")"):
        return "list"
    return None
