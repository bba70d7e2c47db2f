"""The branches that a sentence names, and the places that are none of the sender's."""

import re
from collections.abc import Callable, Iterator, Sequence

from channel_bridge.assistant.choices import name_keys
from channel_bridge.language.moments import MONTHS, WEEKDAYS
from channel_bridge.language.periods import is_about_time
from channel_bridge.language.words import FILLERS, Word, keys_of
from shared.text.words import fold
from shared.wire import Choice

_AT = ("em", "no", "na", "do", "da")
_BEFORE_A_PLACE = (*_AT, "de", "e", "o", "a", "para", "pra", "pro", "filial")
_DATE_WORDS = {*map(fold, MONTHS), *WEEKDAYS, "hoje", "ontem", "anteontem"}
# States and large cities, by a word that names no product.
_WELL_KNOWN = frozenset(
    """
    sp rj mg bh rs sc pr ba pe df rio paulo minas horizonte bahia salvador recife fortaleza curitiba
    parana catarina florianopolis alegre brasilia goiania goias manaus belem campinas guarulhos
    """.split()
)

IsKeyword = Callable[[Word], bool]


def take_branches(
    words: Sequence[Word], branches: Sequence[Choice], is_keyword: IsKeyword
) -> tuple[list[Choice], list[Word]]:
    """The branches named, and the other words."""
    if len(branches) > 1 and {"todas", "filiais"} <= {word.key for word in words}:
        return list(branches), [word for word in words if word.key != "filiais"]
    spellings = [(branch, list(_spellings(branch))) for branch in branches]
    named: list[Choice] = []
    rest: list[Word] = []
    index = 0
    while index < len(words):
        before = words[index - 1] if index else None
        expected = before is None or before.key in _BEFORE_A_PLACE or is_keyword(before)
        found = [
            (length, branch)
            for branch, options in spellings
            for spelling, is_sure in options
            if (length := _spans(spelling, words[index:]))
            and (is_sure or (expected and _may_be_a_place(words, index, is_keyword)))
        ]
        longest = max((length for length, _ in found), default=0)
        named += [branch for length, branch in found if length == longest]
        if not longest:
            rest.append(words[index])
        index += longest or 1
    return list(dict.fromkeys(named)), rest


def unknown_place(
    words: Sequence[Word], branches: Sequence[Choice], is_keyword: IsKeyword
) -> str | None:
    """A word that is said like a branch. Answering for another branch would mislead."""
    shapes = {_shape(fold(branch.value)) for branch in branches}
    for index, word in enumerate(words):
        if word.is_filler or is_keyword(word) or is_about_time(word) or word.key in _DATE_WORDS:
            continue
        before = [other.key for other in words[max(index - 2, 0) : index]]
        after_filial = before[-1:] == ["filial"] or before in (["filial", "de"], ["filial", "do"])
        like_a_code = _shape(word.key) in shapes and word.has_digit and not word.key.isdigit()
        if after_filial or like_a_code or is_proper_place(words, index):
            return word.typed
    return None


def is_proper_place(words: Sequence[Word], index: int) -> bool:
    """As in "do Rio", "em jundiaí" and "de minas"."""
    word, before = words[index], words[index - 1].key if index else ""
    if word.key in _WELL_KNOWN:
        return True
    return word.key.isalpha() and (before == "em" or (before in _AT and word.typed.istitle()))


def _spellings(branch: Choice) -> Iterator[tuple[str, bool]]:
    """Ways to say the branch, without spaces, and whether each counts anywhere in a sentence."""
    code, name = "".join(keys_of(branch.value)), name_keys(branch)
    content = [key for key in name if key not in FILLERS or key == "sao"]
    yield code, len(code) > 2 and not (code.isdigit() and code[0] != "0")
    if name:
        yield "".join(name), len(name) > 1
    if len(content) > 1:
        yield "".join(key[0] for key in content), False
    if letters := re.match(r"[a-z]{2,}(?=\d)", code):
        yield letters[0], False
    for key in content:
        if len(key) > 2 and key.isalpha() and key not in _DATE_WORDS:
            yield key, False


def _spans(spelling: str, words: Sequence[Word]) -> int:
    """How many of the first words spell it, or 0."""
    said = ""
    for count, word in enumerate(words, 1):
        said += word.key
        if said == spelling:
            return count
        if not spelling.startswith(said):
            break
    return 0


def _may_be_a_place(words: Sequence[Word], index: int, is_keyword: IsKeyword) -> bool:
    word = words[index]
    if word.key.isdigit() or len(word.key) == 1:
        # A plain number is more often a day or an order.
        return index > 0 and words[index - 1].key in ("filial", "na", "da")
    return not (word.is_filler or is_keyword(word))


def _shape(key: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"[a-z]", "a", key))
