"""The runs of words in a message that may be the name of something."""

from collections.abc import Callable, Iterator, Sequence

from channel_bridge.assistant.rules.tags import Tag
from channel_bridge.language.cues import Cue
from channel_bridge.language.periods.finding import FaultyPeriod, NamedPeriod
from channel_bridge.language.synonyms import HONORIFICS

_INSIDE_A_NAME = frozenset("de da do das dos com para pra x boa bom a o 1".split())
_BETWEEN_NAMES = frozenset("de da do com para pra x a".split())
_SIZES = (Cue.UNITS, Cue.MEAN)

Test = Callable[[Tag], bool]


def find_names(
    tags: Sequence[Tag], is_free: Test, may_follow: Test = lambda _: False
) -> Iterator[list[Tag]]:
    """A name starts with a tag that `is_free` of any tool's words, and may go on with others."""
    run: list[Tag] = []
    waiting: list[Tag] = []
    for tag in tags:
        if is_free(tag) or (run and (may_follow(tag) or _ends_a_name(tag, [*run, *waiting][-1]))):
            run += [*waiting, tag]
            waiting = []
        elif run and tag.key in _INSIDE_A_NAME and len(waiting) < 2:
            waiting.append(tag)
        elif run:
            yield run
            run = []
            waiting = []
    if run:
        yield run


def as_stored(name: Sequence[Tag]) -> str:
    """ "Paula", of "dra Paula"."""
    has_honorific = len(name) > 1 and name[0].key in HONORIFICS
    return " ".join(tag.typed for tag in (name[1:] if has_honorific else name))


def halves(
    name: Sequence[Tag], *, only_listed: bool
) -> Iterator[tuple[Sequence[Tag], Sequence[Tag]]]:
    """Each way in which a run may be two names: "Tiago, Vera" and "Tiago pra Padaria Central"."""
    for index, tag in enumerate(name[:-1], 1):
        if tag.words[-1].has_pause:
            yield name[:index], name[index:]
    for index, tag in enumerate(() if only_listed else name[1:-1], 1):
        if tag.key in _BETWEEN_NAMES and name[index - 1].meaning is None:
            rest = name[index + 1 :]
            yield name[:index], rest[1:] if rest[0].key in ("a", "o") and len(rest) > 1 else rest


def without_quantity(name: Sequence[Tag], *, even_in_words: bool = False) -> Sequence[Tag]:
    """ "cimento", of "300 cimento". A number in words may open a name: "Três Marias"."""
    number = name[0].key if even_in_words else name[0].typed
    is_counted = len(name) > 1 and number.isdecimal() and not name[1].words[0].has_digit
    rest = name[1:] if is_counted else name
    while len(rest) > 1 and (rest[0].meaning in _SIZES or rest[0].key == "de"):
        rest = rest[1:]
    return rest


def _ends_a_name(tag: Tag, before: Tag) -> bool:
    """As in "registro 3/4", "cimento 50 kg", "lixa média", "Juiz de Fora" and "rolo de lã"."""
    if isinstance(tag.meaning, NamedPeriod | FaultyPeriod):
        is_fraction = len(tag.words) == 1 and len(tag.key) <= 4 and "/" in tag.key
        return is_fraction and not tag.key.startswith("0")
    if tag.meaning is Cue.UNITS:
        return before.words[-1].has_digit
    if tag.meaning is Cue.EXCEPT:
        return before.key == "de"
    if tag.meaning is Cue.MEAN:
        return before.meaning is None
    return tag.typed.lower() == "lã" or (tag.key == "la" and before.key == "de")
