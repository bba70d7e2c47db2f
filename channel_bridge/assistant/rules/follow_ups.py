"""Messages that change one part of the last reading: "e ontem?", "por cliente", "mais"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import dropwhile, pairwise, zip_longest

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.rules.datasets.members import names_of, with_members
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.datasets.reader import Start, read_dataset
from channel_bridge.assistant.rules.fixed import FixedReader
from channel_bridge.assistant.rules.lexicon import Lexicon
from channel_bridge.assistant.rules.readings import CERTAIN, Reading, Reason, period_in
from channel_bridge.assistant.rules.tags import Sentence, Tag
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.cues import BEFORE_A_GROUPING, Cue, is_everyday
from channel_bridge.language.inflections import is_plural
from channel_bridge.language.periods.finding import is_about_time
from channel_bridge.language.words import Word, split_words
from shared.calendar_units import Period, Unit, unit_around
from shared.wire import ALL_BRANCHES, BRANCH_ARGUMENT, PERIOD_ARGUMENTS

_OPENERS = frozenset(
    """
    e so somente apenas mas agora nao por de do da dos das no na em pra para tirando tira sem mesma
    separa divide
    """.split()
)
_ONLY_LEADS_IN = frozenset(
    "oi ok certo beleza valeu obrigado obrigada ah ta entao show opa ops".split()
)
_MORE = frozenset(
    """
    mais proximos proxima proximas proximo resto restante outros outras continua continuar continue
    """.split()
)
_BESIDE_MORE = frozenset(
    """
    e a o as os me manda mostra mostrar ver ve quero tem traz pode ai por favor da de pagina lista
    alguns uns 1 pouco ok sim
    """.split()
)
_STATES_A_WISH = frozenset("e eh era quero queria pedi sim mas".split())
_WHOLE = frozenset("total geral tudo todo todos".split())
_STATE = re.compile(r"(?:[ai]d[oa]s?|[oie]u|aram|ve[li]s?)$")
_OF_A_THING = re.compile(r"(?:[aei]r|[oie]u|ndo|dura)$")
_PAST = re.compile(r"\w{3}(?:[eio]u|[aei]ram)$")
_PRONOUNS = frozenset("ele ela dele dela nele nela".split())
_DEMONSTRATIVES = frozenset("esse essa desse dessa este deste desta nesse nessa".split())


@dataclass(frozen=True)
class Last:
    tool: RemoteTool
    call: Call
    today: date

    @property
    def period(self) -> Period | None:
        """A dated tool that is no dataset was about today unless it was told otherwise."""
        said = period_in(self.call.arguments, self.today)
        if said is None and self.tool.hints.period_arguments and not self.tool.hints.dataset:
            return unit_around(self.today, Unit.DAY)
        return said

    @property
    def takes_a_code(self) -> bool:
        return bool(self._code_arguments)

    @property
    def has_a_code(self) -> bool:
        return any(name in self.call.arguments for name in self._code_arguments)

    @property
    def _code_arguments(self) -> list[str]:
        hints = self.tool.hints.chat.arguments
        return [name for name, hint in hints.items() if hint.take == "code"]

    @property
    def has_all_branches(self) -> bool:
        return self.call.arguments.get(BRANCH_ARGUMENT) == ALL_BRANCHES


def goes_on(words: list[Word]) -> bool:
    """Whether a message opens as one that continues another does."""
    opening = [word for word in words if word.key not in _ONLY_LEADS_IN][:2]
    keys = [word.key for word in opening]
    if keys in (["por", "favor"], ["e", "ai"], ["por", "gentileza"]):
        return False
    return bool(keys) and keys[0] in _OPENERS and opening[0].typed.lower() != "é"


def pointer_in(sentence: Sentence, lexicon: Lexicon) -> Tag | None:
    """The word for the last answer's rows: "o valor desses pedidos", "quanto disso"."""
    for tag, following in zip_longest(sentence.tags, sentence.tags[1:]):
        is_a_part = tag.meaning in (Cue.HOW_MUCH, Cue.HOW_MANY, Cue.SHARE)
        if is_a_part and following and following.key == "disso":
            return following
        if is_plural(tag.key) and tag.key.removesuffix("s") in _DEMONSTRATIVES:
            is_alone = following is None or isinstance(following.meaning, Cue)
            if is_alone or lexicon.names_a_thing(following.words[0]):
                return tag
    return None


def keeps_the_same_rows(last: Last, sentence: Sentence, lexicon: Lexicon) -> bool:
    """A call can show its rows another way. It cannot carry them to another period or subject."""
    if sentence.has_period or "direction" in last.call.arguments:
        return False
    said = [tag.words[0] for tag in sentence.tags if tag.meaning is None]
    return all(lexicon.names_a_thing(word) or not lexicon.knows(word) for word in said)


def shares_its_period(sentence: Sentence) -> bool:
    """After a month's billing, "quem comprou mais?" and "qual foi o ticket?" are of that month."""
    is_ranked = sentence.has(Cue.MOST, Cue.LEAST)
    if is_ranked and sentence.has(Cue.WHO):
        return True
    keys = [word.key for word in sentence.words]
    if "periodo" in keys and not sentence.has_period:
        return True
    asks_which = is_ranked or sentence.has(Cue.WHO)
    is_past = "foi" in keys or "foram" in keys or (asks_which and any(map(_PAST.search, keys)))
    # What "não foi faturado" is a state of now, and "o último" is of all time.
    is_timeless = "nao" in keys or "recorde" in keys or sentence.has(Cue.NEWEST, Cue.OLDEST)
    return is_past and not (sentence.has_period or is_timeless)


def only_narrows(sentence: Sentence) -> bool:
    """ "sem os cancelados" takes from the last answer, where "sem estoque" is a new question."""
    telling = sentence.telling
    if len(telling) != 2 or telling[0].meaning is not Cue.EXCEPT:
        return False
    return sentence.word_before(telling[1]) in ("os", "as")


def is_another_figure(reading: Reading, last: Last) -> bool:
    """Of the same rows, as "quantas notas?" is. "qual o faturamento?" starts again."""
    dataset = reading.tool.hints.dataset
    if dataset is None or reading.doubts:
        return False
    query = Query.model_validate(reading.arguments)
    earlier = Query.model_validate(last.call.arguments) if last.tool.hints.dataset else Query()
    is_the_main_one = query.measures[:1] == (dataset.measures[0].name,)
    return query.but(measures=earlier.measures) == earlier and not is_the_main_one


def beside_the_ranking(reading: Reading, last: Last) -> Reading:
    """The first measure ranks, so the new one on its own would bring other names."""
    measures = [*last.call.arguments.get("measures", ()), *reading.arguments["measures"]]
    arguments = {**reading.arguments, "measures": list(dict.fromkeys(measures))}
    return replace(reading, arguments=arguments)


def asks_who_among_them(last: Last, sentence: Sentence) -> bool:
    """As "quem comprou?" does after one product, and "qual tem mais pedidos?" after a list."""
    if sentence.has(Cue.WHO):
        return bool(last.call.about and last.tool.hints.dataset) and not sentence.has_period
    opening = [tag.key for tag in sentence.telling[:2]]
    return "by" in last.call.arguments and opening in (["qual", "mais"], ["qual", "menos"])


def asks_whose_it_is(last: Last, sentence: Sentence, lexicon: Lexicon) -> bool:
    """After the largest order, "qual o vendedor?" asks for its own, and for no ranking of them."""
    if not (last.tool.hints.dataset and last.call.about) or len(sentence.telling) != 2:
        return False
    which, noun = sentence.telling
    is_one_thing = lexicon.names_a_thing(noun.words[0]) and not is_plural(noun.key)
    return which.meaning is Cue.WHICH and is_one_thing


def without_denial(words: list[Word]) -> list[Word]:
    """What is left of a correction: "não, de ontem", "não é de SP, é do Rio"."""
    opening = list(dropwhile(lambda word: word.key in _ONLY_LEADS_IN, words))
    if len(opening) < 2 or opening[0].key != "nao":
        return words
    words = opening
    if words[0].has_pause:
        return words[1:]
    if words[1].key not in _STATES_A_WISH:
        return words[1:] if is_everyday(words[1]) or len(words) <= 3 else words
    for index in range(3, len(words)):
        if words[index].key in _STATES_A_WISH or words[index - 1].has_pause:
            return words[index:]
    return words


def asks_about_its_value(last: Last, sentence: Sentence, lexicon: Lexicon) -> bool:
    """After one order, "já foi faturado?" is about it, though the word has a tool of its own."""
    words = lexicon.fixed.get(last.tool)
    if words is None or not last.call.about or sentence.has_period:
        return False
    is_counted = sentence.has(Cue.HOW_MANY, Cue.HOW_MUCH, Cue.WHICH_ONES)
    if (last.takes_a_code and is_counted) or _WHOLE.intersection(
        word.key for word in sentence.words
    ):
        return False
    said = [tag.words[0] for tag in sentence.tags if tag.meaning is None]
    own = words.covered | words.with_value
    return (
        bool(said)
        and all(_STATE.search(word.key) and lexicon.closeness(word, own) for word in said)
        and not (last.takes_a_code and any(is_plural(word.key) for word in said))
    )


def with_antecedent(words: list[Word], last: Last, lexicon: Lexicon) -> list[Word]:
    """After "tem cimento?", "dele" is "cimento", and "esse produto" is "produto cimento"."""

    def is_known(word: Word) -> bool:
        return is_everyday(word) or is_about_time(word) or lexicon.knows(word)

    name = split_words(last.call.about)
    has_own_name = any(word.has_digit and len(word.key) > 2 for word in words)
    for index, word in enumerate(words if name and not has_own_name else ()):
        if word.key in _PRONOUNS:
            return [*words[:index], *name, *words[index + 1 :]]
        is_pointed_at = index > 0 and words[index - 1].key in _DEMONSTRATIVES
        is_unnamed = all(map(is_known, words[index + 1 : index + 2]))
        if is_pointed_at and is_unnamed and lexicon.names_a_thing(word):
            return [*words[: index + 1], *name, *words[index + 1 :]]
    return words


def leaves_out_its_subject(last: Last, sentence: Sentence, is_opened: bool) -> bool:
    """After a product, "tem pra chegar?" and "e vendeu quanto ontem?" may be about it."""
    takes_a_name = any(hint.take == "text" for hint in last.tool.hints.chat.arguments.values())
    if not (takes_a_name and last.call.about) or sentence.has(Cue.WHICH, Cue.WHICH_ONES, Cue.WHO):
        return False
    said = [tag.key for tag in sentence.tags if tag.meaning is None]
    is_short = is_opened or not sentence.has_period or all(key.endswith("eu") for key in said)
    return is_short and all(_OF_A_THING.search(key) for key in said)


def asks_for_the_whole(sentence: Sentence) -> bool:
    return any(word.key in ("total", "geral", "todos") for word in sentence.words)


def widened(last: Last) -> Reading | None:
    """After one seller, or each, "e o total?" is that of all of them."""
    if last.tool.hints.dataset is None:
        return None
    query = Query.model_validate(last.call.arguments)
    if not (query.by or query.filters):
        return None
    whole = Query(measures=query.measures, segments=query.segments, compare=query.compare)
    scope = (*PERIOD_ARGUMENTS, BRANCH_ARGUMENT)
    kept = {name: value for name, value in last.call.arguments.items() if name in scope}
    return Reading(tool=last.tool, arguments=whole.arguments() | kept, fit=CERTAIN)


def antecedent_in(fetched: Fetched) -> str:
    """The value that was searched for, the only name filtered by, or the only one listed."""
    hints = fetched.tool.hints
    if hints.dataset is None:
        return fetched.sought
    query = Query.model_validate(fetched.arguments)
    dimensions = {one.name for one in hints.dataset.dimensions}
    rows = fetched.result.rows
    listed = [row[name] for row in rows for name in dimensions.intersection(query.by)]
    if len(listed) == 1:
        return str(listed[0] or "")
    kept = [one for one in query.filters if one.field in dimensions and one.op == "in"]
    return str(kept[0].values[0]) if [len(one.values) for one in kept] == [1] else ""


def next_page(last: Last, words: list[Word]) -> Reading | None:
    keys = {word.key for word in words}
    if not (keys & _MORE and keys <= _MORE | _BESIDE_MORE):
        return None
    arguments = dict(last.call.arguments)
    if last.tool.hints.dataset and last.call.next_row:
        arguments["offset"] = last.call.next_row
        if arguments.get("limit") == 1:
            del arguments["limit"]
    return Reading(
        tool=last.tool,
        arguments=arguments,
        subject=last.call.subject,
        first_row=last.call.next_row,
        fit=CERTAIN,
    )


def has_own_subject(sentence: Sentence, lexicon: Lexicon) -> bool:
    """ "os pedidos" is one. "por produto", "os maiores clientes" and "só os atrasados" are not."""
    telling = [tag for tag in sentence.tags if tag.meaning is not Cue.FILLER]
    grouped = {
        word
        for before, tag in pairwise(telling)
        if before.meaning in BEFORE_A_GROUPING and before.key not in ("qual", "o que")
        for word in tag.words
    }
    for tool in lexicon.fixed:
        if FixedReader(tool, sentence, lexicon).is_asked_for(ignoring=grouped):
            return True
    return any(
        _is_subject(tag) and not grouped.intersection(tag.words)
        for phrases in lexicon.datasets.values()
        for tag in with_members(sentence.tags, phrases, lexicon)
    ) and not any(
        names_of(tag, Role.DIMENSION) and len(telling) <= 3
        for phrases in lexicon.datasets.values()
        for tag in with_members(sentence.tags, phrases, lexicon)
    )


def _is_subject(tag: Tag) -> bool:
    if names_of(tag, Role.DIMENSION) or all(map(is_everyday, tag.words)):
        return False
    return bool(names_of(tag, Role.MEASURE) or names_of(tag, Role.SUBJECT))


def continue_dataset(last: Last, sentence: Sentence, lexicon: Lexicon) -> Iterator[Reading]:
    """On the same dataset, and then on each other one that has all that the call used."""
    source = last.tool.hints.dataset
    if source is None:
        return
    query = Query.model_validate(last.call.arguments)
    if query.limit != 1:
        # A later page is no part of the question, as the place of "o segundo maior" is.
        query = query.but(offset=0)
    for tool in sorted(lexicon.datasets, key=lambda tool: tool is not last.tool):
        moved = query.moved(source, tool.hints.dataset) if tool.hints.dataset else None
        if moved is None:
            continue
        tags = with_members(sentence.tags, lexicon.datasets[tool], lexicon)
        if tool is not last.tool and not (moved.measures or any(map(_is_subject, tags))):
            continue
        start = Start(moved, last.period, last.has_all_branches)
        reading = read_dataset(tool, sentence, lexicon, start)
        if reading:
            stays = tool is last.tool
            yield replace(reading, fit=reading.fit._replace(is_fixed=stays, is_sure=True))


def continue_fixed(
    last: Last, sentence: Sentence, lexicon: Lexicon, *, is_opened: bool
) -> Reading | None:
    """The same tool with another period, branch or value. A new name needs an "e" before it."""
    if last.tool not in lexicon.fixed:
        return None
    reading = FixedReader(last.tool, sentence, lexicon, earlier=last.call.arguments).read()
    if reading is None:
        return None
    has_value = reading.fit.has_its_value
    if has_value and not (is_opened or all(word.has_digit for word in sentence.words)):
        return None
    if has_value and reading.doubts_for(Reason.UNKNOWN):
        return None
    return replace(reading, subject=reading.subject if has_value else last.call.subject)
