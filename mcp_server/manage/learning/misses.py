"""What a tenant's assistant did not understand, grouped by word and counted."""

from collections.abc import Iterable
from dataclasses import dataclass

from mcp_server.tools.taught_words import TaughtWord
from shared.db.history.not_understood import Miss
from shared.text.words import fold


@dataclass(frozen=True)
class MissedWord:
    word: str
    """Empty for the messages that had no such word to show."""
    messages: int
    conversations: int
    latest: Miss


def group_misses(misses: Iterable[Miss], taught: Iterable[TaughtWord]) -> list[MissedWord]:
    """From `misses`, newest first, the commonest words first.

    A word counts only since it was last taught, so one that is still listed is still failing.
    """
    in_order = sorted(taught, key=lambda one: one.taught_at)
    taught_at = {part: one.taught_at for one in in_order for part in one.folded.split()}
    spellings: dict[str, str] = {}
    by_word: dict[str, dict[str, Miss]] = {}
    for miss in misses:
        for word in [word.lower() for word in miss.words if _is_a_word(word)] or [""]:
            key = fold(word)
            if key not in taught_at or miss.at > taught_at[key]:
                spellings.setdefault(key, word)
                by_word.setdefault(key, {}).setdefault(miss.trace_id, miss)
    groups = [
        MissedWord(
            word=spellings[key],
            messages=len(turns),
            conversations=len({miss.conversation_id for miss in turns.values()}),
            latest=next(iter(turns.values())),
        )
        for key, turns in by_word.items()
    ]
    return sorted(groups, key=lambda group: (not group.word, -group.messages))


def _is_a_word(text: str) -> bool:
    """A number is nothing to teach, and may be someone's phone."""
    return any(character.isalpha() for character in text)
