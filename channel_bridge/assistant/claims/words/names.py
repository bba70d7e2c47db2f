"""Who or what a reply names: a row's customer or product, a code, a branch."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from channel_bridge.assistant.claims.words.terms import AMOUNTS, MEASURES, THINGS, term
from channel_bridge.assistant.claims.words.tokens import Token, split_tokens
from channel_bridge.assistant.places import WELL_KNOWN, shape_of
from channel_bridge.language.words import FILLERS, key_at
from shared.text.words import fold
from shared.wire import Branch

_CONNECTORS = {"de", "da", "do", "das", "dos", "e", "&", "-", "."}
_AT = {"em", "no", "na"}
_EVERY_BRANCH = re.compile(
    r"(?:todas|ambas) as (?:suas )?(?:filiais|lojas)|toda a (?:empresa|rede)"
    r"|(?:empresa|rede) (?:toda|inteira)|consolidad[oa]s?"
    r"|[dn]?as (?:suas )?(?P<count>[1-9][0-9]?) (?:filiais|lojas)"
)
_A_VERB = re.compile(r"\w{3,}(?:ou|eu|iu)|tem|teve|foi|fez|vem|lidera|responde|representa|soma")
_HOUR = re.compile(r"([0-2]?[0-9])h(?:00)?")
_LONGEST_NAME = 16


@dataclass(frozen=True)
class Name:
    candidates: frozenset[str]
    """The results' names that these words may mean. None, for a name that no result has."""


@dataclass(frozen=True)
class Place:
    codes: frozenset[str]
    """The sender's branches that these words may mean. None, for any other place."""
    count: range | None = None
    """For "todas as filiais" and "as três filiais": how many of them are meant together."""


def name_key(text: str) -> str:
    return " ".join(token.key for token in split_tokens(text)[:_LONGEST_NAME])


class Names:
    """Finds a name by all of its words or by some: "Silva" for "Construtora Silva Ltda"."""

    def __init__(self, names: Iterable[str], label_terms: Collection[str]) -> None:
        self._label_terms = label_terms
        self._words = {name: [_singular(word) for word in name.split()] for name in names}
        self._having: dict[str, set[str]] = {}
        for name, words in self._words.items():
            for word in words:
                self._having.setdefault(word, set()).add(name)
        self._has_hours = any(map(_HOUR.fullmatch, self._words))

    def __bool__(self) -> bool:
        return bool(self._words)

    def read(self, tokens: Sequence[Token], start: int) -> tuple[Name, int] | None:
        hour = _HOUR.fullmatch(tokens[start].key)
        if hour and self._has_hours:
            return Name(frozenset([f"{int(hour[1]):02}h"])), start + 1
        candidates = self._having.get(_singular(tokens[start].key), set())
        found = None
        end = start
        while candidates:
            end += 1
            run = tokens[start:end]
            words = [_singular(token.key) for token in run]
            is_whole = any(self._words[name] == words for name in candidates)
            if (is_whole and _may_be_whole(tokens, start, end)) or self._is_part(run, candidates):
                # Every candidate: "Cimento" may be a search, and also the start of what it found.
                found = Name(frozenset(candidates)), end
            following = _singular(key_at(tokens, end))
            if following in words and following not in _CONNECTORS:
                break
            candidates = candidates & self._having.get(following, set())
        return found

    def _is_part(self, run: Sequence[Token], candidates: Collection[str]) -> bool:
        if not all(token.key[:1].isalnum() for token in (run[0], run[-1])):
            return False
        if run[0].key in _CONNECTORS or run[-1].key in _CONNECTORS or run[0].key.isdigit():
            return False
        if term(run[0].key) in AMOUNTS:
            # The "kg" of "1.310 kg de cimento" is the figure's.
            return False
        telling = [token for token in run if self._is_telling(token.key)]
        if len(run) > 1:
            return bool(telling) or all(token.typed.isupper() for token in run)
        word = _singular(run[0].key)
        is_first = any(self._words[name][0] == word for name in candidates)
        return bool(telling) and (is_first or run[0].is_capitalised or len(word) > 5)

    def _is_telling(self, key: str) -> bool:
        meaning = term(key)
        is_a_term = meaning in self._label_terms or meaning in MEASURES | THINGS | AMOUNTS
        is_a_word = len(key) > 2 and key[0].isalpha()
        is_a_brand = bool(re.fullmatch(r"\d[a-z]|[a-z]\d", key))
        return (is_a_word or is_a_brand) and key not in FILLERS and not is_a_term


def _may_be_whole(tokens: Sequence[Token], start: int, end: int) -> bool:
    """A name of one letter or a few digits is more often an article or a figure."""
    if end - start > 1:
        return True
    token = tokens[start]
    before = key_at(tokens, start - 1)
    after = key_at(tokens, end)
    if token.key[:1].isdigit() and not any(map(str.isalpha, token.key)):
        is_figure = before == "r$" or after in ("%", "reais") or term(after) in THINGS
        is_numbered = term(before) in THINGS and not before.endswith("s")
        return (is_numbered or len(token.key) > 3) and not is_figure
    if token.key in FILLERS:
        is_alone = before.isalpha() or not after.isalpha() or bool(_A_VERB.fullmatch(after))
        return token.is_capitalised and is_alone
    return token.key[:1].isalnum()


def _singular(key: str) -> str:
    """And masculine, if it is a participle, as a status is."""
    if len(key) <= 3:
        return key
    key = re.sub(r"-feiras?$", "", key)
    singular = re.sub(r"(?<=[rz])es$|s$", "", key)
    return re.sub(r"(?<=\w{3}[ai]d)as?$", "o", singular)


class Places:
    def __init__(self, branches: Sequence[Branch]) -> None:
        self._every = frozenset(branch.code for branch in branches)
        self._shapes = {shape_of(fold(code)) for code in self._every if not code.isdigit()}
        self._spellings: dict[tuple[str, ...], set[str]] = {}
        for branch in branches:
            for spelling in _spellings(branch):
                self._spellings.setdefault(spelling, set()).add(branch.code)

    def read(self, tokens: Sequence[Token], start: int) -> tuple[Place, int] | None:
        keys = [token.key for token in tokens[start : start + 6]]
        every = _EVERY_BRANCH.match(" ".join(keys)) if keys[0].isalpha() else None
        if every and self._every:
            said = int(every["count"] or 0)
            several = range(min(len(self._every), 2), len(self._every) + 1)
            count = range(said, said + 1) if said else several
            return Place(self._every, count), start + len(every[0].split())
        for length in range(len(keys), 0, -1):
            codes = self._spellings.get(tuple(keys[:length]))
            if codes and (length > 1 or _may_be_a_branch(tokens, start)):
                return Place(frozenset(codes)), start + length
        return None

    def is_foreign(self, tokens: Sequence[Token], index: int) -> bool:
        """Whether a word that no branch and no result has is said as a place is."""
        token = tokens[index]
        before = key_at(tokens, index - 1)
        if not self._every or not token.is_capitalised:
            return False
        after_filial = "filial" in (before, key_at(tokens, index - 2)) and before.isalpha()
        is_a_town = before in _AT and token.typed.istitle() and token.key.isalpha()
        is_like_a_code = shape_of(token.key) in self._shapes and not token.key.isalpha()
        return after_filial or is_like_a_code or is_a_town or token.key in WELL_KNOWN


def _spellings(branch: Branch) -> Iterable[tuple[str, ...]]:
    """Its code and its name; its code's letters, its initials and each word of its name."""
    code = name_key(branch.code)
    name = name_key(branch.description or "").split()
    content = [word for word in name if word not in _CONNECTORS and word[:1].isalnum()]
    yield tuple(code.split())
    if name:
        yield tuple(name)
    lettered = re.fullmatch(r"([a-z]{2,})(\d+)", code)
    if lettered:
        yield (lettered[1],)
        yield lettered.groups()
    if len(content) > 1:
        yield ("".join(word[0] for word in content),)
    for index, word in enumerate(name):
        if len(word) > 2 and word not in FILLERS and word != "janeiro":
            yield (word,)
        if index and word not in _CONNECTORS:
            yield tuple(name[index - 1 :])


def _may_be_a_branch(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    after_filial = key_at(tokens, index - 1) == "filial"
    if token.key.isdigit():
        return after_filial or (token.key.startswith("0") and len(token.key) > 1)
    if token.key.isalpha() and len(token.key) <= 2:
        return token.typed.isupper()
    return after_filial or token.is_capitalised or not token.key.isalpha()
