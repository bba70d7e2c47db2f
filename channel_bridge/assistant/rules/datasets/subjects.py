"""Whether a sentence is about a dataset at all."""

from collections.abc import Sequence

from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.lexicon import Closeness
from channel_bridge.assistant.rules.tags import Bucket, Members, Tag
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue, is_everyday

_SMALL = (Cue.FILLER, Cue.AND, Cue.WHICH, Cue.PER, Cue.MONEY, Cue.ALL_BRANCHES)
_SIDE_BY_SIDE = ("compar", "x", "vs", "versus", "contra")
_LONGEST_COMMON_PHRASE = 2


def names_the_dataset(tags: Sequence[Tag]) -> bool:
    """ "qual o valor?" does not, nor does a verb that only resembles a word, as in "já chegou?"."""
    members = {tag: tag.meaning for tag in tags if isinstance(tag.meaning, Members)}
    is_question = any(tag.meaning is not Cue.FILLER and tag not in members for tag in tags)
    is_an_amount = any(tag.meaning is Cue.HOW_MUCH for tag in tags)
    for tag, found in members.items():
        # "quanto tem de mercadoria?" does not say of what, and many datasets have products.
        # Nor does "que horas são?".
        is_vague = is_an_amount or tag.key.startswith("hora")
        if is_vague and all(sense.role is Role.DIMENSION for sense in found.senses):
            continue
        is_common = len(tag.words) <= _LONGEST_COMMON_PHRASE and all(map(is_everyday, tag.words))
        is_narrowed = names_of(tag, Role.SEGMENT) and any(one.meaning is None for one in tags)
        is_telling = not is_common or is_narrowed or names_of(tag, Role.SUBJECT)
        is_long = sum(not is_everyday(word) for word in tag.words) > _LONGEST_COMMON_PHRASE
        if is_telling and (is_question or is_long or found.closeness is not Closeness.SAME_ROOT):
            return True
    return False


def lacks_only_a_subject(tags: Sequence[Tag], is_the_only_one: bool) -> bool:
    """As "como estamos em relação ao ano passado?" and "qual a melhor filial?" do."""

    def having(*cues: Cue) -> list[Tag]:
        return [tag for tag in tags if tag.meaning in cues]

    comparing = having(Cue.COMPARE, Cue.ROSE, Cue.FELL)
    ranking = having(Cue.MOST, Cue.LEAST)
    branches = having(Cue.BRANCH, Cue.BRANCHES)
    how_much = having(Cue.HOW_MUCH)
    periods = [tag for tag in tags if tag.is_period]
    units = [tag for tag in tags if isinstance(tag.meaning, Bucket)]
    known = {*comparing, *ranking, *branches, *how_much, *periods, *units, *having(*_SMALL)}
    others = [tag for tag in tags if tag not in known]
    if others:
        names = [tag for tag in others if tag.meaning is None]
        is_counted = bool(how_much or having(Cue.HOW_MANY))
        has_sides = len(names) > 1 and not any(tag.key.isdecimal() for tag in names)
        compares_names = has_sides and any(tag.key.startswith(_SIDE_BY_SIDE) for tag in comparing)
        return (is_the_only_one and is_counted) or (compares_names and names == others)
    if branches:
        return bool(comparing or ranking or how_much)
    return bool(periods and (comparing or how_much or (units and (ranking or having(Cue.PER)))))
