"""What a sentence says of each figure: what it measures, whose it is, where and when.

A figure takes each of these from its own words, else from the clauses that lead up to it, else
from a heading. What it takes from further away binds it only loosely.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from channel_bridge.assistant.claims.reply.clauses import (
    Aspect,
    Clause,
    Mention,
    Sentence,
    keys_of,
    text_of,
)
from channel_bridge.assistant.claims.reply.cues import Cues, is_negative, is_offer, read_cues
from channel_bridge.assistant.claims.reply.parts import Part, split_parts
from channel_bridge.assistant.claims.words.figures import Figure, Unit
from channel_bridge.assistant.claims.words.periods import When
from channel_bridge.assistant.claims.words.terms import AMOUNTS, THINGS, Terms, term
from channel_bridge.assistant.claims.words.tokens import Token

_RANKED = re.compile(r"(?:\w+ )?(?:maiores|melhores|principais|primeir[oa]s|menores|piores|mais)\b")
_PLURAL_ARTICLES = ("os", "as", "dos", "das", "nos", "nas", "seus", "nossos")
_AFTER_A_LABEL = (":", "(", "-", "—", "\u2013", "=")
_WHICH = ("quando ", "que ", "onde ")
# What "Com 17 pedidos, SP…" is about comes after it.
_OPENS_AN_ASIDE = ("com ", "mesmo ", "apesar ", "embora ", "depois ", "apos ")
_LARGEST_TOP = 100


@dataclass(frozen=True)
class Said:
    """What is said of one aspect of a figure."""

    mentions: tuple[Mention, ...] = ()
    is_firm: bool = False
    """All of them have to hold. Otherwise it is enough that one is not contradicted."""
    is_own: bool = False
    """They are in its own words, or in those that lead up to it."""


@dataclass(frozen=True)
class Context:
    """What earlier lines and sentences have said."""

    said: Mapping[Aspect, Said] = field(default_factory=dict)
    terms: Terms = frozenset()
    cues: str = ""
    """The words of the heading, such as "variação por cliente"."""

    def loosened(self) -> "Context":
        return replace(self, said={key: Said(said.mentions) for key, said in self.said.items()})


@dataclass(frozen=True, kw_only=True)
class Claim:
    figure: Figure
    before: str
    after: str
    """The words of its part, on either side."""
    noun: str | None
    """What it counts or weighs, if that is a word that we know."""
    terms: Terms
    inherited_terms: Terms
    """From further away, if its own only name things."""
    subject: Terms
    """Of its heading and of the clauses that lead up to it."""
    has_own_words: bool
    """Whether it has words that are no terms, and may be a label that we do not know."""
    said: Mapping[Aspect, Said]
    against: tuple[Mention, ...]
    """What it is compared with."""
    cues: Cues
    is_reference: bool
    becomes: Figure | None
    """In "de 304 para 380", the second."""
    top: int | None
    """As in "os 3 maiores"."""
    how_many: int | None
    """Of the rows it is said to be: `top`, or as in "os três parafusos somam"."""
    is_offer: bool

    @property
    def mentions(self) -> list[Mention]:
        return [mention for said in self.said.values() for mention in said.mentions]

    @property
    def next_word(self) -> str:
        return self.after.partition(" ")[0]


class SentenceReader:
    def __init__(self, sentence: Sentence, context: Context, of_the_results: Terms) -> None:
        self._context = context
        self._known = of_the_results
        self._text = " ".join(f"{each.joint} {text_of(each.items)}" for each in sentence.clauses)
        self.is_offer = sentence.is_question or is_offer(self._text)
        self._top: int | None = None
        clauses = [self._without_top(clause) for clause in sentence.clauses]
        self._parts = [part for clause in clauses for part in split_parts(clause, of_the_results)]
        self._with_figures = [part for part in self._parts if part.figure]

    def claims(self) -> Iterator[Claim]:
        last = None
        for index, part in enumerate(self._parts):
            if part.figure:
                last = self._claim(index, part.figure, last)
                yield last

    def context_after(self, *, is_heading: bool) -> Context:
        said = dict(self._context.said)
        for aspect in Aspect:
            mentions = tuple(m for part in self._parts for m in part.mentions(aspect))
            compared = tuple(m for p in self._parts for m in p.mentions(aspect, compared=True))
            if mentions:
                is_firm = is_heading and len({*mentions, *compared}) == 1
                said[aspect] = Said(mentions + compared, is_firm=is_firm)
        terms = self._terms_of(self._parts) - THINGS
        if terms and self._with_figures and not is_heading:
            return Context(said, self._context.terms & terms, self._context.cues)
        cues = self._text if is_heading else self._context.cues
        return Context(said, terms or self._context.terms, cues)

    def _without_top(self, clause: Clause) -> Clause:
        """In "os 3 maiores", the number measures nothing."""
        keys = ["", *keys_of(clause.items)]
        items = list(clause.items)
        for index, item in enumerate(items):
            if isinstance(item, Figure) and item.unit is None and item.value <= _LARGEST_TOP:
                is_ranked = _RANKED.match(" ".join(keys[index + 2 :]))
                may_rank = keys[index] in _PLURAL_ARTICLES or not index
                if keys[index] in ("top", "primeiros", "primeiras") or (may_rank and is_ranked):
                    self._top = int(item.value)
                    items[index] = Token(item.typed, "top")
        return Clause(clause.joint, items)

    def _claim(self, index: int, figure: Figure, last: Claim | None) -> Claim:
        part = self._parts[index]
        place = part.items.index(figure)
        before = text_of(part.items[:place])
        after = text_of(part.items[place + 1 :])
        leading = self._leading(index)
        lead = " , ".join(each.text for each in reversed(leading))
        sentence = f"{self._context.cues} {self._text}"
        cues = read_cues(figure, lead=lead, before=before, after=after, sentence=sentence)
        becomes = self._becomes(index, before)
        if becomes or (last and last.becomes is figure):
            cues = replace(cues, operations=frozenset())
        is_about_another = cues.is_total or part.mentions(Aspect.WHO)
        if last and last.cues.is_rest and (part.joint in ("", "(", ":") or not is_about_another):
            cues = replace(cues, is_rest=True)
        is_reference = part.is_reference or becomes is not None
        said = {aspect: self._said(index, aspect, cues) for aspect in Aspect}
        if is_reference and not any(part.mentions(aspect) for aspect in Aspect):
            said = dict.fromkeys(Aspect, Said())
        terms = self._own_terms(part, leading)
        near = [part, *leading, *self._trailing(index)]
        opening = self._leading(self._parts.index(self._with_figures[0]))
        return Claim(
            figure=figure,
            before=before,
            after=after,
            noun=None if figure.unit else _noun(after),
            terms=terms,
            inherited_terms=frozenset() if terms - THINGS else self._inherited_terms(index),
            subject=self._terms_of(opening) | self._context.terms,
            has_own_words=not all(each.is_bare for each in [part, *leading[:1]]),
            said=said,
            against=tuple(m for p in near for a in Aspect for m in p.mentions(a, compared=True)),
            cues=cues,
            is_reference=is_reference,
            becomes=becomes,
            top=self._top,
            how_many=self._top or (_counted_by(last) if not part.joint else None),
            is_offer=self.is_offer,
        )

    def _becomes(self, index: int, before: str) -> Figure | None:
        following = self._following(index)
        if following is None:
            return None
        is_from_and_to = before.endswith("de") and following.text.startswith("para #")
        return following.figure if following.joint == "→" or is_from_and_to else None

    def _following(self, index: int) -> Part | None:
        return self._parts[index + 1] if index + 1 < len(self._parts) else None

    def _leading(self, index: int) -> list[Part]:
        """The parts with no figure that come right before, nearest first."""
        leading = []
        for part in reversed(self._parts[:index]):
            if part.figure or is_negative(part.text):
                break
            leading.append(part)
        return leading

    def _trailing(self, index: int) -> list[Part]:
        """Those that end the sentence and only place it: "…, ontem", "…, em relação a ontem"."""
        rest = self._parts[index + 1 :]
        if any(part.figure for part in rest):
            return []
        return [
            part
            for part in rest
            if part.joint != "e"
            and (part.is_bare or any(part.mentions(aspect, compared=True) for aspect in Aspect))
        ]

    def _said(self, index: int, aspect: Aspect, cues: Cues) -> Said:
        part = self._parts[index]
        own = self._respective(part, aspect) or part.mentions(aspect)
        said = Said(own, is_firm=True, is_own=True) if own else self._near(index, aspect, cues)
        if said is None:
            return self._further(index, aspect, cues)
        match said.mentions:
            case [When() as when]:
                return replace(said, mentions=(when.among(self._periods_before(index)),))
        return said

    def _periods_before(self, index: int) -> list[When]:
        """Nearest first."""
        mentions = [m for part in reversed(self._parts[:index]) for m in part.mentions(Aspect.WHEN)]
        mentions += self._context.said.get(Aspect.WHEN, Said()).mentions
        return [mention for mention in mentions if isinstance(mention, When)]

    def _near(self, index: int, aspect: Aspect, cues: Cues) -> Said | None:
        leading = self._leading(index)
        following = self._following(index)
        # "A vendeu mais que B: 56 contra 55" is about the first.
        is_against_the_next = following is not None and following.is_reference
        for near in [*leading, *self._trailing(index)]:
            mentions = near.mentions(aspect)
            compared = near.mentions(aspect, compared=True)
            # "A lidera à frente de B, com 180" may be about either.
            is_taken_up = near is not self._parts[0] or self._parts[index].text.startswith(_WHICH)
            is_in_doubt = not is_against_the_next if mentions else is_taken_up
            if compared and near in leading and is_in_doubt:
                return Said(mentions + compared)
            if mentions:
                is_a_choice = len(mentions) > 1 and cues.picks_a_row
                is_loose = near not in leading[:1] and self._is_wider(index, aspect, cues)
                return Said(mentions, is_firm=not (is_a_choice or is_loose), is_own=True)
        return None

    def _further(self, index: int, aspect: Aspect, cues: Cues) -> Said:
        if cues.is_rest and aspect is not Aspect.WHEN:
            return Said()
        is_aside = self._parts[index].joint == "("
        for earlier in reversed(self._parts[:index]):
            mentions = earlier.mentions(aspect)
            if is_aside or earlier is not self._parts[0]:
                mentions += earlier.mentions(aspect, compared=True)
            if mentions and not is_negative(earlier.text):
                return Said(mentions)
        following = self._following(index)
        opens_an_aside = self._parts[index].text.startswith(_OPENS_AN_ASIDE)
        if opens_an_aside and following and following.mentions(aspect):
            return Said(following.mentions(aspect))
        said = self._context.said.get(aspect, Said())
        return Said(said.mentions) if self._is_wider(index, aspect, cues) else said

    def _is_wider(self, index: int, aspect: Aspect, cues: Cues) -> bool:
        """Whether the figure may be of more than what the sentence has been about."""
        part = self._parts[index]
        is_a_total = cues.is_total and aspect is not Aspect.WHEN
        return is_a_total or cues.is_rest or part.is_whole or part.is_reference

    def _respective(self, part: Part, aspect: Aspect) -> tuple[Mention, ...]:
        """In "A e B compraram 180 e 100", each figure has its own of the list."""
        first = self._parts.index(self._with_figures[0])
        listed = [m for each in self._parts[: first + 1] for m in each.mentions(aspect)]
        later = [m for each in self._parts[first + 1 :] for m in each.mentions(aspect)]
        alike = [each for each in self._with_figures if _unit_of(each) is _unit_of(part)]
        is_a_list = all(each.joint in ("e", ",") and len(each.items) <= 2 for each in alike[1:])
        if "respectivamente" in self._text:
            mentions = [] if listed and later else listed + later
        else:
            mentions = listed if is_a_list and not later else []
        is_paired = len(set(mentions)) == len(mentions) == len(alike) > 1
        return (mentions[alike.index(part)],) if is_paired else ()

    def _own_terms(self, part: Part, leading: Sequence[Part]) -> Terms:
        own = part.terms(self._known)
        if part.joint in _AFTER_A_LABEL and not own - THINGS:
            return own | self._terms_of(leading[:1])
        return own

    def _inherited_terms(self, index: int) -> Terms:
        part = self._parts[index]
        if part.is_whole:
            return frozenset()
        leading = self._leading(index)
        # "SP01 faturou 100, e RJ02, 200"
        is_parallel = any(each.mentions(a) for each in [part, *leading[:1]] for a in Aspect)
        for earlier in reversed(self._parts[:index]):
            found = earlier.terms(self._known) - THINGS
            if found and not is_negative(earlier.text):
                is_shared = earlier in leading or is_parallel or part.is_reference
                return found if is_shared else frozenset()
        # In a table's row, as in "Pedidos · Atual: 212 · Anterior: 198".
        if is_parallel and not self._parts[0].figure:
            return self._context.terms | self._terms_of(self._parts[:2])
        return self._context.terms

    def _terms_of(self, parts: Sequence[Part]) -> Terms:
        return frozenset[str]().union(*(part.terms(self._known) for part in parts))


def _counted_by(claim: Claim | None) -> int | None:
    if claim is None or claim.figure.unit or claim.figure.value > _LARGEST_TOP:
        return None
    return int(claim.figure.value) if claim.before in ("os", "as", "esses", "essas") else None


def _noun(after: str) -> str | None:
    words = [word for word in after.split()[:2] if word not in ("de", "novos", "novas")]
    noun = term(words[0]) if words else ""
    return noun if noun in THINGS or noun in AMOUNTS else None


def _unit_of(part: Part) -> Unit | None:
    return part.figure.unit if part.figure else None
