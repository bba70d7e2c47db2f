"""The phrases by which a dataset is asked for, worked out from its file's names and titles."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.cues import is_everyday
from channel_bridge.language.inflections import base_form, deeds_of, root
from channel_bridge.language.periods.finding import is_about_time
from channel_bridge.language.synonyms import synonyms_of
from channel_bridge.language.words import keys_of, split_words
from shared.text.formats import MONEY
from shared.text.words import fold
from shared.wire import DatasetHints, MemberHints

GLUE = frozenset(
    """
    a o as os de da do das dos em na no nas nos ao para pra pro com que e se gente ja ainda
    mas entre foi foram esta estao ta tem temos
    """.split()
)
"""Words that a phrase may gain or lose: "pedidos que já foram cancelados"."""

_PART_OF_A_NAME = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_END_OF_A_CLAUSE = re.compile(r"[,.;:(]| (?:sem|exceto|menos|por|pel[oa]) ")
_MOST_DESCRIBING_WORDS = 4
_MEANS = (
    "{total} medio {each}",
    "{total} medio por {each}",
    "{total} media por {each}",
    "media {total} por {each}",
)
_MEANS_OF_MONEY = ("valor medio {each}", "valor medio por {each}", "media por {each}")
_TOTALS = ("sum", "count", "countDistinct")

Terms = tuple[str, ...]
"""The folded words of a phrase. `calcul*` is any word that starts so."""


class Role(Enum):
    MEASURE = auto()
    DIMENSION = auto()
    SEGMENT = auto()
    SUBJECT = auto()
    """The dataset as a whole."""


@dataclass(frozen=True)
class Sense:
    role: Role
    name: str = ""


Phrase = tuple[Terms, Sense]

SUBJECT = Sense(Role.SUBJECT)
DEED = Sense(Role.SUBJECT, "deed")
"""What the people of a dimension do, as a "comprador" does "compra"."""
PART_OF_THE_TITLE = Sense(Role.SUBJECT, "part")
"""As "estoque" is of "Cobertura do estoque". Any dataset that is named so comes first."""


def terms_of(phrase: str, *, without: Iterable[str] = GLUE) -> Terms:
    terms = fold(phrase).split() if "*" in phrase else keys_of(phrase)
    small = set(without)
    return tuple([term for term in terms if term not in small and term != "*"] or terms)


def dataset_phrases(tool: RemoteTool, dataset: DatasetHints) -> list[Phrase]:
    """Those that the file gives, and then the likely ones that it has given to nothing else."""
    written = list(_written(tool, dataset))
    subjects = [terms_of(text) for text, sense in written if sense == SUBJECT]
    phrases = []
    for text, sense in written:
        terms = terms_of(text)
        # "em separação" is a state, and "separação" is all of it.
        if sense.role is Role.SEGMENT and terms in subjects:
            terms = terms_of(text, without=())
        if terms:
            phrases.append((terms, sense))
    for guess in (_heads, _units, _means, _synonyms):
        taken = {
            tuple(map(base_form, terms))
            for terms, sense in phrases
            if sense.role is not Role.SUBJECT
        }
        guessed = list(guess(dataset, phrases))
        phrases += [one for one in guessed if tuple(map(base_form, one[0])) not in taken]
    return list(dict.fromkeys(phrases))


def descriptions(tool: RemoteTool, dataset: DatasetHints) -> Iterator[tuple[Sense, frozenset[str]]]:
    """What is true of a member, or of every row: "emitidos", in "Fretes emitidos, por dia"."""
    clause = _END_OF_A_CLAUSE.split(tool.description)[0]
    terms = terms_of(clause)
    is_plain = len(terms) <= _MOST_DESCRIBING_WORDS and {"e", "ou"}.isdisjoint(keys_of(clause))
    of_every_row = set(terms if is_plain else ())
    for first in dataset.measures[:1]:
        if first.aggregate == "count":
            of_every_row.update(*map(terms_of, first.words))
    yield SUBJECT, frozenset(of_every_row)
    for member, sense in _members(dataset):
        yield sense, frozenset(terms_of(member.title))


def _members(dataset: DatasetHints) -> Iterator[tuple[MemberHints, Sense]]:
    for role, members in (
        (Role.MEASURE, dataset.measures),
        (Role.DIMENSION, dataset.dimensions),
        (Role.SEGMENT, dataset.segments),
    ):
        yield from ((member, Sense(role, member.name)) for member in members)


def _written(tool: RemoteTool, dataset: DatasetHints) -> Iterator[tuple[str, Sense]]:
    # Of "Vendas por produto", only "vendas" names the whole.
    heading = split_words(tool.title.partition(" por ")[0])
    nouns = [word.key for word in heading if not is_everyday(word)]
    for text in (*nouns[:1], " ".join(nouns) or tool.title, *tool.hints.chat.keywords):
        yield text, SUBJECT
    yield from ((text, PART_OF_THE_TITLE) for text in nouns[1:])
    for dimension in dataset.dimensions:
        # Where there is a "comprador", "comprou" speaks of the dataset.
        for text in (dimension.title, *dimension.words):
            yield from ((deed, DEED) for deed in deeds_of(fold(text)))
    for measure in dataset.measures:
        # A mean's "tempo de espera" is also its "tempo médio de espera", and the other way round.
        first, _, rest = measure.title.partition(" ")
        if measure.aggregate in ("mean", "ratio"):
            for mean in ("medio", "media"):
                yield f"{first} {mean} {rest}", Sense(Role.MEASURE, measure.name)
    for member, sense in _members(dataset):
        for text in (_PART_OF_A_NAME.sub(" ", member.name), member.title, *member.words):
            yield text, sense


def _heads(dataset: DatasetHints, phrases: list[Phrase]) -> Iterator[Phrase]:
    """Each half of "Quilômetros rodados", if no other member has that word in any form."""
    totals = {one.name for one in dataset.measures if one.aggregate in _TOTALS}
    for member, sense in _members(dataset):
        if sense.role is Role.SEGMENT or (sense.role is Role.MEASURE and sense.name not in totals):
            continue
        others = {root(term) for terms, other in phrases if other != sense for term in terms}
        for position, word in enumerate(split_words(member.title)):
            is_telling = position == 0 or base_form(word.key).endswith(("ado", "ido"))
            is_common = is_everyday(word) or is_about_time(word)
            if is_telling and not is_common and root(word.key) not in others:
                yield (word.key,), sense


def _units(dataset: DatasetHints, _: list[Phrase]) -> Iterator[Phrase]:
    """ "quantos kg" asks for what is added up in them."""
    for measure in dataset.measures:
        if measure.aggregate == "sum" and measure.unit not in (None, MONEY, "count", "un", "%"):
            terms = terms_of(str(measure.unit))
            if terms and len(terms[0]) > 1:
                yield terms, Sense(Role.MEASURE, measure.name)


def _means(dataset: DatasetHints, phrases: list[Phrase]) -> Iterator[Phrase]:
    """Revenue over visits is "receita média por consulta", whatever its own name."""

    def words_of(name: str) -> list[str]:
        sense = Sense(Role.MEASURE, name)
        return [terms[0] for terms, other in phrases if other == sense and len(terms) == 1]

    for measure in dataset.measures:
        if measure.ratio and measure.unit != "%":
            for total, each in product(*map(words_of, measure.ratio)):
                for form in (*_MEANS, *(_MEANS_OF_MONEY if measure.unit == MONEY else ())):
                    terms = tuple(form.format(total=total, each=each).split())
                    yield terms, Sense(Role.MEASURE, measure.name)


def _synonyms(_: DatasetHints, phrases: list[Phrase]) -> Iterator[Phrase]:
    for terms, sense in phrases:
        yield from (((*other.split("_"), *terms[1:]), sense) for other in synonyms_of(terms[0]))
