"""The words that operators taught a tenant's assistant, and its tools' hints with them added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from mcp_server.tools.tool import Tool
from shared.db.store import Store
from shared.wire import HINTS_KEY, DatasetHints, MemberHints, ToolHints, Vocabulary

Member = TypeVar("Member", bound=MemberHints)

FILLER = "-"
"""The meaning of a word that changes nothing."""


@dataclass(frozen=True)
class TaughtWord:
    word: str
    folded: str
    meaning: str
    """`FILLER`, a tool's name, or what `member_meaning` gives."""
    taught_by: str
    taught_at: datetime


def member_meaning(tool: str, group: str, member: str) -> str:
    return f"{tool}/{group}/{member}"


def member_groups(dataset: DatasetHints) -> Iterator[tuple[str, Sequence[MemberHints]]]:
    yield "measures", dataset.measures
    yield "dimensions", dataset.dimensions
    yield "segments", dataset.segments


def hints_of(tool: Tool) -> ToolHints:
    return ToolHints.model_validate((tool.listing.meta or {})[HINTS_KEY])


class TaughtWords:
    """One tenant's. A word for a tool or a member that a caller is not offered reaches nobody."""

    def __init__(self, words: Sequence[TaughtWord] = ()) -> None:
        self.words = words
        self._by_meaning: dict[str, list[str]] = {}
        for taught in words:
            self._by_meaning.setdefault(taught.meaning, []).append(taught.word)
        self._added: dict[bytes, tuple[Tool, Tool]] = {}

    def added_to(self, tool: Tool) -> Tool:
        if not self.words:
            return tool
        # Every turn lists the tools. A file that is reloaded may keep its digest.
        source, taught = self._added.get(tool.digest, (None, tool))
        if source is not tool:
            meta = {HINTS_KEY: self._hints(tool).to_wire()}
            taught = replace(tool, listing=tool.listing.model_copy(update={"meta": meta}))
            self._added[tool.digest] = (tool, taught)
        return taught

    def _hints(self, tool: Tool) -> ToolHints:
        name = tool.definition.name
        hints = hints_of(tool)
        keywords = (*hints.chat.keywords, *self._by_meaning.get(name, ()))
        changes: dict[str, object] = {"chat": hints.chat.model_copy(update={"keywords": keywords})}
        if FILLER in self._by_meaning:
            fillers = Vocabulary(fillers=tuple(self._by_meaning[FILLER]))
            changes["vocabulary"] = Vocabulary.joined([hints.vocabulary or Vocabulary(), fillers])
        if hints.dataset:
            groups = {
                group: tuple(self._member(name, group, member) for member in members)
                for group, members in member_groups(hints.dataset)
            }
            changes["dataset"] = hints.dataset.model_copy(update=groups)
        return hints.model_copy(update=changes)

    def _member(self, tool: str, group: str, member: Member) -> Member:
        taught = self._by_meaning.get(member_meaning(tool, group, member.name), ())
        return member.model_copy(update={"words": (*member.words, *taught)})


async def taught_words(store: Store, tenant_id: str) -> TaughtWords:
    async def load() -> TaughtWords:
        rows = await store.db.all(
            """
            SELECT word, folded, meaning, taught_by, taught_at FROM taught_words
            WHERE tenant_id = %(tenant)s ORDER BY folded, meaning
            """,
            {"tenant": tenant_id},
        )
        return TaughtWords([TaughtWord(**row) for row in rows])

    return await store.cache.get(("taught words", tenant_id), load)
