"""A line as sentences and clauses, with its figures, names, branches and periods marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile
from typing import TypeAlias

from channel_bridge.assistant.claims.evidence.turn import Evidence
from channel_bridge.assistant.claims.words.figures import Figure, Reading, read_figure
from channel_bridge.assistant.claims.words.names import Name, Place
from channel_bridge.assistant.claims.words.periods import Relative, When, find_periods
from channel_bridge.assistant.claims.words.terms import KNOWN, MEASURES, THINGS, UNIT, term, terms
from channel_bridge.assistant.claims.words.tokens import Token, split_tokens
from channel_bridge.language.words import FILLERS, key_at

Mention: TypeAlias = Name | Place | When | Relative


class Aspect(Enum):
    WHO = auto()
    WHERE = auto()
    WHEN = auto()


@dataclass(frozen=True)
class UnknownCode:
    """An order's number or a product's code that neither a result nor the sender gave."""

    typed: str


Item: TypeAlias = Token | Figure | Mention | UnknownCode

FIGURE = "#"
MENTION = "@"
_FULL_STOPS = {".", "!", "?", ";"}
_ABBREVIATIONS = {"un", "und", "unid", "vs", "aprox", "qtd", "ex", "ltda", "cod", "sr", "sra"}
_JOINTS = {",", ":", "·", "|", "(", ")", "—", "\u2013", "-", "=", "→", "/", "•", "+"}
_JOINTS |= {"e", "mas", "enquanto", "sendo", "porem", "ou", "quais"}
_NO_FIGURE = re.compile(r"\d+[oa]|\d\d?(?::\d\d){1,2}|\d\d?h(?:\d\d(?:min)?|s)?|https?://.*")
_CODE = re.compile(r"(?=.*\d{3})(?:[a-z].*|0\d+(?:-\d+)*)")
_NUMBERED = {"codigo", "cod", "numero", "nf", "nota"}
_NUMBERED_PROSE = {"opcao", "passo", "etapa", "nivel", "ramal", "fone", "telefone", "whatsapp"}
_NUMBERED_PROSE |= {"digite", "responda", "disque", "ligue", "versao", "pagina"}
_PHONE = re.compile(r"\d{4,5}-\d{4}")
_OF = {"de", "do", "da", "dos", "das", "em", "para", "com"}
_DEEDS = {"vendeu", "comprou", "faturou", "cancelou", "entregou", "lidera", "liderou"}
_NO_SUBJECT = re.compile(r"el[ea]|ninguem|quem|tambem|sozinh[oa]|ainda|empresa|\w+mente|natal")
_NO_NAMES = terms(
    """
    meta objetivo média médio diferença aumento queda crescimento variação participação compra
    dinheiro movimento resultado comparação relação acumulado ranking detalhe conjunto
    folga sobra vantagem distância excedente material falta giro saída entrada uso
    """
)
_NONE = Figure(typed="nenhum", readings=(Reading(0, 0, 0),), is_spelled=True)


@dataclass
class Clause:
    joint: str = ""
    """What stands between it and the clause before."""
    items: list[Item] = field(default_factory=list)

    @property
    def figures(self) -> list[Figure]:
        return [item for item in self.items if isinstance(item, Figure)]


@dataclass
class Sentence:
    clauses: list[Clause]
    is_question: bool

    @property
    def items(self) -> list[Item]:
        return [item for clause in self.clauses for item in clause.items]

    @property
    def has_figures(self) -> bool:
        return any(clause.figures for clause in self.clauses)


def keys_of(items: Sequence[Item]) -> list[str]:
    """With `FIGURE` and `MENTION` in the place of those, for patterns to read."""
    return [_key_of(item) for item in items]


def _key_of(item: Item) -> str:
    if isinstance(item, Token):
        return item.key
    return FIGURE if isinstance(item, Figure) else MENTION


def text_of(items: Sequence[Item]) -> str:
    return " ".join(keys_of(items))


def aspect_of(item: Item) -> Aspect | None:
    match item:
        case Name():
            return Aspect.WHO
        case Place():
            return Aspect.WHERE
        case When() | Relative():
            return Aspect.WHEN
    return None


def read_sentences(line: str, evidence: Evidence) -> Iterator[Sentence]:
    items = _Marker(split_tokens(line), evidence).items()
    keys = keys_of(items)
    start = 0
    for index, key in enumerate(keys):
        is_short_form = key == "." and index > 0 and keys[index - 1] in _ABBREVIATIONS
        following = items[index + 1] if index + 1 < len(items) else None
        goes_on = not (isinstance(following, Token) and following.is_capitalised)
        if key in _FULL_STOPS and not (is_short_form and goes_on):
            yield Sentence(_clauses(items[start:index]), is_question=key == "?")
            start = index + 1
    if start < len(items):
        yield Sentence(_clauses(items[start:]), is_question=False)


def _clauses(items: Sequence[Item]) -> list[Clause]:
    clauses = [Clause()]
    for item in items:
        is_joint = isinstance(item, Token) and item.key in _JOINTS and item.typed.lower() != "é"
        if isinstance(item, Token) and is_joint:
            if clauses[-1].items:
                clauses.append(Clause(joint=item.key))
            elif item.key != "e" or clauses[-1].joint == ")":
                clauses[-1].joint = item.key
        else:
            clauses[-1].items.append(item)
    return _rejoined([clause for clause in clauses if clause.items])


def _rejoined(clauses: list[Clause]) -> list[Clause]:
    """An aside with no figure, and a list such as "A, B e C", are part of their clause."""
    joined: list[Clause] = []
    is_after_an_aside = False
    for clause in clauses:
        last = joined[-1] if joined else None
        is_aside = clause.joint == "(" and not clause.figures
        goes_on = clause.joint == ")" and is_after_an_aside
        if last and (is_aside or goes_on or _continues_a_list(last, clause)):
            last.items += [Token(clause.joint, clause.joint), *clause.items]
        else:
            joined.append(clause)
        is_after_an_aside = is_aside
    return joined


def _continues_a_list(last: Clause, clause: Clause) -> bool:
    content = [i for i in clause.items if not (isinstance(i, Token) and _is_small(i.key))]
    if not content:
        return False
    may_add_a_measure = clause.joint in ("e", "ou") and not clause.figures
    if may_add_a_measure and _is_a_measure(last.items[-1]) and _is_a_measure(content[0]):
        return True
    return _adds_a_mention(last, clause, content[0])


def _is_a_measure(item: Item) -> bool:
    return isinstance(item, Token) and term(item.key) in MEASURES


def _adds_a_mention(last: Clause, clause: Clause, first: Item) -> bool:
    aspect = aspect_of(last.items[-1])
    if aspect is None or aspect is not aspect_of(first):
        return False
    is_joined = clause.joint in (",", "e", "+", "/") or (
        clause.joint == "·" and aspect is Aspect.WHERE
    )
    if clause.joint == "," and aspect is not Aspect.WHEN and clause.figures:
        return False
    return is_joined and not (last.figures and (clause.figures or clause.joint != "e"))


def _is_small(key: str) -> bool:
    return (key in FILLERS and len(key) <= 3) or term(key) in THINGS


class _Marker:
    def __init__(self, tokens: Sequence[Token], evidence: Evidence) -> None:
        self._tokens = tokens
        self._evidence = evidence
        self._periods = find_periods(tokens, evidence.today, evidence.periods)

    def items(self) -> list[Item]:
        items: list[Item] = []
        index = 0
        while index < len(self._tokens):
            item, index = self._read(index, items)
            if isinstance(item, UnknownCode):
                items.append(Name(frozenset()))
            items.append(item)
        return items

    def _read(self, index: int, before: Sequence[Item]) -> tuple[Item, int]:
        tokens = self._tokens
        name = self._evidence.names.read(tokens, index)
        place = self._evidence.places.read(tokens, index)
        # Of two that are as long, the first wins: "a Horizonte" is a customer and no city.
        is_a_branch = key_at(tokens, index - 1) in ("filial", "em")
        mentions = [place if is_a_branch else None, name, place, self._read_period(index)]
        found: tuple[Item, int] | None
        found = max(filter(None, mentions), key=lambda mention: mention[1], default=None)
        found = found or self._read_code(index) or self._read_figure(index)
        if found:
            return found
        return self._unknown_name(index, before) or tokens[index], index + 1

    def _read_period(self, index: int) -> tuple[Item, int] | None:
        found = self._periods.get(index)
        if found is None:
            return None
        end = found[1]
        keys = [token.key for token in self._tokens[index:end]]
        if self._evidence.has_durations and ("ha" in keys or "atras" in keys):
            # "Sem comprar há 24 dias" gives a figure.
            return None
        # One that a label has, as "saída nos últimos 30 dias", is part of a measure's name.
        said = " ".join(dropwhile(lambda key: key in _OF or key in ("no", "nos"), keys))
        has_a_number = any(map(str.isdigit, keys))
        if has_a_number and any(f" {said} " in label for label in self._evidence.label_texts):
            return Token("", ""), end
        return found

    def _read_code(self, index: int) -> tuple[Item, int] | None:
        token = self._tokens[index]
        before = key_at(self._tokens, index - 1)
        after = key_at(self._tokens, index + 1)
        is_time = before == "as" and after in ("horas", "hora") and token.key.isdigit()
        is_phone = _PHONE.fullmatch(token.key) or (
            before == "(" and _PHONE.fullmatch(key_at(self._tokens, index + 2))
        )
        if is_time or is_phone or _NO_FIGURE.fullmatch(token.key) or before in _NUMBERED_PROSE:
            return token, index + 1
        if before == "filial" and token.key.isdigit():
            return Place(frozenset()), index + 1
        vocabulary = self._evidence.vocabulary
        counted = ("reais", "real", "un", "ite", "%", "mil", *vocabulary.counted)
        is_one_thing = term(before) in THINGS - {UNIT} and not before.endswith("s")
        is_numbered = is_one_thing or before in _NUMBERED or before in vocabulary.numbered
        is_a_number = is_numbered and token.key.isdigit() and not token.is_spelled
        if not (_CODE.fullmatch(token.key) or (is_a_number and not after.startswith(counted))):
            return None
        if token.key in self._evidence.words:
            return token, index + 1
        if token.key in self._evidence.asked_words or not self._evidence.fetched:
            return Name(frozenset()), index + 1
        return UnknownCode(token.typed), index + 1

    def _read_figure(self, index: int) -> tuple[Item, int] | None:
        token = self._tokens[index]
        if token.key in ("nenhum", "nenhuma"):
            return _NONE, index + 1
        # Between words, a dash or a plus sign is no sign of the figure after it.
        before = key_at(self._tokens, index - 1)
        if token.key in ("-", "+") and not token.is_attached and before not in ("(", ":"):
            return None
        return read_figure(self._tokens, index)

    def _is_said_as_a_name(self, index: int) -> bool:
        """As in "o Igor" and "Igor vendeu"."""
        token = self._tokens[index]
        if not token.typed.istitle() or _NO_SUBJECT.fullmatch(token.key):
            return False
        has_an_article = key_at(self._tokens, index - 1) in ("o", "a", "do", "da")
        return has_an_article or key_at(self._tokens, index + 1) in _DEEDS

    def _unknown_name(self, index: int, before: Sequence[Item]) -> Mention | None:
        """A place, a customer or a product that no result is about."""
        token = self._tokens[index]
        evidence = self._evidence
        meaning = term(token.key)
        is_a_term = meaning in evidence.label_terms or meaning in KNOWN
        is_common = is_a_term or token.key in FILLERS or meaning in _NO_NAMES
        if not token.is_word or is_common or token.key in evidence.words:
            return None
        if evidence.places.is_foreign(self._tokens, index):
            return Place(frozenset())
        keys = keys_of(before[-3:])
        last = keys[-1] if keys else ""
        was_asked = token.key in evidence.asked_words
        if evidence.names and self._is_said_as_a_name(index):
            return Name(frozenset())
        if token.is_capitalised and last.isalpha():
            return Name(frozenset()) if was_asked or term(last) in THINGS else None
        owners = {term(key) for key in keys[-2:-1]}
        is_of_something = last in _OF and bool(owners & {UNIT, FIGURE, *MEASURES})
        is_of_a_product = last == "de" and UNIT in owners and bool(evidence.names)
        return Name(frozenset()) if is_of_a_product or (was_asked and is_of_something) else None
