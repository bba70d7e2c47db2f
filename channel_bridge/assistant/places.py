"""The branches that a sentence names, and the places that are none of the sender's."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from channel_bridge.assistant.conversation.choices import name_keys
from channel_bridge.language.periods.names import WEEKDAYS
from channel_bridge.language.words import FILLERS, Word, keys_of
from shared.text.formats import MONTH_NAMES
from shared.text.words import fold
from shared.wire import Choice, Vocabulary

_AT = ("em", "no", "na", "do", "da")
_BEFORE_A_PLACE = (*_AT, "de", "e", "o", "a", "para", "pra", "pro", "filial")
_DATE_WORDS = {*map(fold, MONTH_NAMES), *WEEKDAYS, "hoje", "ontem", "anteontem"}
# States and large cities, each by a word that means nothing else.
WELL_KNOWN = frozenset(
    """
    sp rj mg bh rs sc pr ba pe df rio paulo minas horizonte bahia salvador recife fortaleza curitiba
    parana catarina florianopolis alegre brasilia goiania goias manaus belem campinas guarulhos
    """.split()
)
# A branch whose code starts with a state's initials goes by that state's name too.
_STATES = {
    "am": ("amazonas",),
    "ba": ("bahia",),
    "ce": ("ceara",),
    "df": ("distritofederal",),
    "es": ("espiritosanto",),
    "go": ("goias",),
    "mg": ("minas", "minasgerais"),
    "ms": ("matogrossodosul",),
    "mt": ("matogrosso",),
    "pb": ("paraiba",),
    "pe": ("pernambuco",),
    "pr": ("parana",),
    "rs": ("riograndedosul",),
    "sc": ("santacatarina",),
    "sp": ("sampa",),
}
_INITIALS = ("sp", "rj", "mg", "bh")
_PLACE_NOUNS = ("cidade", "municipio", "estado", "uf")
_FIRST_NAMES = ("belo", "porto", "santa")

IsKeyword = Callable[[Word], bool]


class _Spelling(NamedTuple):
    branch: Choice
    text: str
    """Without spaces."""
    is_sure: bool
    """Whether it counts anywhere in a sentence, or only where a place is expected."""


def take_branches(
    words: Sequence[Word], branches: Sequence[Choice], vocabulary: Vocabulary, is_keyword: IsKeyword
) -> tuple[list[Choice], list[Word]]:
    """The branches named, and the other words."""
    spellings = [spelling for branch in branches for spelling in _spellings(branch, vocabulary)]
    named: list[Choice] = []
    rest: list[Word] = []
    index = 0
    while index < len(words):
        ahead = words[index:]
        found = [spelling for spelling in spellings if _spans(spelling.text, ahead)]
        if found and _is_a_datasets_place(words[:index], is_keyword):
            found = []
        if found and not _may_be_a_place(words, index, is_keyword):
            found = [spelling for spelling in found if spelling.is_sure]
        if found:
            longest = max((spelling.text for spelling in found), key=len)
            named += [spelling.branch for spelling in found if spelling.text == longest]
            index += _spans(longest, ahead)
        else:
            rest.append(words[index])
            index += 1
    return list(dict.fromkeys(named)), rest


def is_place(words: Sequence[Word], index: int, branches: Sequence[Choice]) -> bool:
    """Whether an unknown word is said as a place is. Answering for another branch would mislead."""
    return is_surely_a_place(words, index, branches) or (index > 0 and words[index - 1].key == "em")


def is_surely_a_place(words: Sequence[Word], index: int, branches: Sequence[Choice]) -> bool:
    """A state or a large city, a name after "filial", or a code like those of the branches."""
    word = words[index]
    before = [other.key for other in words[max(index - 2, 0) : index]]
    after_filial = before[-1:] == ["filial"] or before in (["filial", "de"], ["filial", "do"])
    shapes = {shape_of(fold(branch.value)) for branch in branches}
    like_a_code = shape_of(word.key) in shapes and word.has_digit and not word.key.isdigit()
    # "Belo Horizonte" is known by its second word, and "Beira Rio" is not.
    name = words[index + 1] if word.key in _FIRST_NAMES and index + 1 < len(words) else word
    is_said_as_one = word.key in _INITIALS or not {*_BEFORE_A_PLACE}.isdisjoint(before[-1:])
    return after_filial or like_a_code or (name.key in WELL_KNOWN and is_said_as_one)


def is_proper_place(words: Sequence[Word], index: int) -> bool:
    """As in "do Rio", "em jundiaí" and "de minas"."""
    word = words[index]
    before = words[index - 1].key if index else ""
    if word.key in WELL_KNOWN:
        return True
    return word.key.isalpha() and (before == "em" or (before in _AT and word.typed.istitle()))


def _spellings(branch: Choice, vocabulary: Vocabulary) -> Iterator[_Spelling]:
    """Its code and name; then its initials, its code's letters or state, and each word of it."""
    code = "".join(keys_of(branch.value))
    name = name_keys(branch)
    content = [key for key in name if key == "sao" or not _is_filler(key, vocabulary)]
    is_plain_number = code.isdigit() and not code.startswith("0")
    yield _Spelling(branch, code, is_sure=len(code) > 2 and not is_plain_number)
    if name:
        yield _Spelling(branch, "".join(name), is_sure=len(name) > 1)
    if len(content) > 1:
        yield _Spelling(branch, "".join(key[0] for key in content), is_sure=False)
    letters = re.match(r"[a-z]{2,}(?=\d)", code)
    if letters:
        yield _Spelling(branch, letters[0], is_sure=False)
        for state in _STATES.get(letters[0], ()):
            yield _Spelling(branch, state, is_sure=False)
    for key in content:
        if len(key) > 2 and key.isalpha() and key not in _DATE_WORDS:
            yield _Spelling(branch, key, is_sure=False)


def _is_filler(key: str, vocabulary: Vocabulary) -> bool:
    return key in FILLERS or key in vocabulary.fillers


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


def _is_a_datasets_place(before: Sequence[Word], is_keyword: IsKeyword) -> bool:
    """After "cidade de", "para clientes de" or "para", a name is a dataset's, if it has places."""
    keys = [word.key for word in before[-4:] if word.key not in ("de", "do", "da", "o", "os")]
    if keys[-1:] in (["para"], ["pra"], ["pro"]):
        return is_keyword(Word("destino", "destino"))
    if keys[-2:] in (["para", "clientes"], ["pra", "clientes"]):
        return is_keyword(Word("cidade", "cidade"))
    is_a_place = bool(keys) and keys[-1] in _PLACE_NOUNS and keys[-2:-1] != ["por"]
    return is_a_place and is_keyword(Word(keys[-1], keys[-1]))


def _may_be_a_place(words: Sequence[Word], index: int, is_keyword: IsKeyword) -> bool:
    word = words[index]
    before = words[index - 1] if index else None
    if word.key in _INITIALS:
        return True
    if before and not (before.key in _BEFORE_A_PLACE or is_keyword(before)):
        return False
    if word.key.isdigit() or len(word.key) == 1:
        # A plain number is more often a day or a code.
        return before is not None and before.key in ("filial", "na", "da")
    return not (word.is_filler or is_keyword(word))


def shape_of(key: str) -> str:
    """Codes of one kind have the same: "sp01" and "rj02" are both "aa00"."""
    return re.sub(r"\d", "0", re.sub(r"[a-z]", "a", key))
