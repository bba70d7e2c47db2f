"""Finding one dataset's measures, dimensions and segments among a sentence's tags."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from channel_bridge.assistant.rules.lexicon import Closeness, DatasetWords, Lexicon
from channel_bridge.assistant.rules.tags import Members, Tag
from channel_bridge.assistant.rules.terms import DEED, GLUE, Role, Sense, Terms
from channel_bridge.language.chatter import LIGHT_VERBS
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import base_form
from channel_bridge.language.words import Word, key_at

_OUR_DEEDS = ("compramos", "comprei", "gastamos", "gastei", "devemos", "devo")
_SUPERLATIVES = ("maior", "menor", "melhor", "pior", "principal")
_LEFT_OVER = (None, Cue.SHARE)


def with_members(tags: Sequence[Tag], phrases: DatasetWords, lexicon: Lexicon) -> list[Tag]:
    """The longest phrase wins, if it cuts no tag: "dia da semana passada" has no weekday in it."""
    said = (term for tag in tags for term in lexicon.matches(tag.words[0]))
    if phrases.keys().isdisjoint(said):
        return list(tags)
    result = []
    index = 0
    while index < len(tags):
        found = list(_phrases_at(tags[index:], phrases, lexicon))
        if not found:
            result.append(tags[index])
            index += 1
            continue
        count = max(count for count, _, _ in found)
        longest = [(closeness, sense) for length, closeness, sense in found if length == count]
        words = tuple(word for tag in tags[index : index + count] for word in tag.words)
        result.append(Tag(words, _closest(longest)))
        index += count
    return _with_scattered(result, phrases, lexicon)


def names_of(tag: Tag | None, role: Role) -> list[str]:
    """The members that the tag may name in that role, in the file's order."""
    if tag is None or not isinstance(tag.meaning, Members):
        return []
    return [sense.name for sense in tag.meaning.senses if sense.role is role]


def _closest(found: list[tuple[Closeness, Sense]]) -> Members:
    best = max(closeness for closeness, _ in found)
    # A plural is as good as its singular: "pedidos" is a count, and a list of each "pedido".
    least = min(best, Closeness.SAME_WORD)
    return Members(tuple(dict.fromkeys(one for close, one in found if close >= least)), best)


def _with_scattered(tags: list[Tag], phrases: DatasetWords, lexicon: Lexicon) -> list[Tag]:
    """A word that is left over may complete a measure's phrase: "o tempo que leva pra expedir"."""
    if not any(tag.meaning in _LEFT_OVER and lexicon.knows(tag.words[0]) for tag in tags):
        return tags
    said: dict[str, Tag] = {}
    for tag in reversed(tags):
        if isinstance(tag.meaning, Members) or tag.meaning in (*_LEFT_OVER, Cue.MONEY, Cue.MEAN):
            said |= {term: tag for word in tag.words for term in lexicon.matches(word)}
    found = []
    for terms, sense in (entry for term in said for entry in phrases.get(term, ())):
        if sense.role is Role.MEASURE and len(terms) > 1 and said.keys() >= set(terms):
            parts = [tag for tag in tags if tag in map(said.get, terms)]
            is_whole = all(len(tag.words) == 1 or tag.meaning in _LEFT_OVER for tag in parts)
            is_needed = len(parts) > 1 and any(tag.meaning in _LEFT_OVER for tag in parts)
            if is_whole and is_needed and not _takes_anothers_word(tags, parts):
                found.append((parts, sense))
    if not found:
        return tags
    parts, sense = max(found, key=lambda pair: len(pair[0]))
    words = tuple(word for tag in parts for word in tag.words)
    whole = Tag(words, Members((sense,), Closeness.SAME_WORD))
    return [whole if tag is parts[0] else tag for tag in tags if tag not in parts[1:]]


def _takes_anothers_word(tags: Sequence[Tag], parts: Sequence[Tag]) -> bool:
    """ "produtos parados" has no "valor parado", nor "atende o maior cliente" those attended."""
    for before, tag in pairwise(tags):
        if tag in parts and before not in parts:
            is_a_state = base_form(tag.key).endswith(("ado", "ido"))
            if is_a_state and names_of(before, Role.DIMENSION):
                return True
            if before.key in _SUPERLATIVES and names_of(tag, Role.DIMENSION):
                return True
    return False


def _phrases_at(
    tags: Sequence[Tag], phrases: DatasetWords, lexicon: Lexicon
) -> Iterator[tuple[int, Closeness, Sense]]:
    """Each with the number of tags that it takes."""
    first = tags[0].words[0]
    starts = [entry for term in lexicon.matches(first) for entry in phrases.get(term, ())]
    if not starts or tags[0].meaning is Cue.ACT:
        return
    words = [word for tag in tags for word in tag.words]
    ends = {}
    length = 0
    for count, tag in enumerate(tags, 1):
        length += len(tag.words)
        ends[length] = count
    for terms, sense in starts:
        match = _match(terms, words, lexicon)
        if match is None or match[0] not in ends:
            continue
        is_small_word = len(terms) == 1 and tags[0].meaning not in (None, Cue.UNITS)
        # What a customer "comprou" is not what we "compramos".
        is_theirs = sense == DEED or terms[-1].endswith("ou")
        if is_theirs and words[match[0] - 1].key in _OUR_DEEDS:
            continue
        # "unidades" may be a quantity, and "unidade" is still a branch.
        if tags[0].meaning is Cue.BRANCH and match[1] < Closeness.EXACT:
            continue
        if match[1] >= Closeness.SAME_WORD or not is_small_word or first.key in LIGHT_VERBS:
            yield ends[match[0]], match[1], sense


def _match(terms: Terms, words: Sequence[Word], lexicon: Lexicon) -> tuple[int, Closeness] | None:
    """How many of the first words say the phrase, and its least close term."""
    least = Closeness.EXACT
    index = 0
    for term in terms:
        while index < len(words) and words[index].key in GLUE and words[index].key != term:
            index += 1
        closeness = lexicon.matches(words[index]).get(term) if index < len(words) else None
        # "pedidos e faturamento" are two figures, and not "pedidos faturados".
        is_another = closeness is Closeness.SAME_ROOT and key_at(words, index - 1) == "e"
        if closeness is None or is_another:
            return None
        least = min(least, closeness)
        index += 1
    return index, least
