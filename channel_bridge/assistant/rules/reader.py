"""Which tool a message asks for: the one that accounts for most of its words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from channel_bridge.assistant.conversation.memory import Call
from channel_bridge.assistant.rules.datasets.reader import Start, read_dataset
from channel_bridge.assistant.rules.fixed import FixedReader
from channel_bridge.assistant.rules.follow_ups import (
    Last,
    asks_about_its_value,
    asks_for_the_whole,
    asks_who_among_them,
    asks_whose_it_is,
    beside_the_ranking,
    continue_dataset,
    continue_fixed,
    goes_on,
    has_own_subject,
    is_another_figure,
    keeps_the_same_rows,
    leaves_out_its_subject,
    next_page,
    only_narrows,
    pointer_in,
    shares_its_period,
    widened,
    with_antecedent,
    without_denial,
)
from channel_bridge.assistant.rules.lexicon import lexicon_of
from channel_bridge.assistant.rules.patterns import PatternMatcher
from channel_bridge.assistant.rules.readings import (
    CERTAIN,
    Doubt,
    Fit,
    Reading,
    Reason,
    dates,
    period_in,
)
from channel_bridge.assistant.rules.tagger import Tagger
from channel_bridge.assistant.rules.tags import Sentence, Tag
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.asides import with_asides_as_fillers
from channel_bridge.language.cues import Cue
from channel_bridge.language.words import Word, split_words
from shared.wire import ALL_BRANCHES, Choice, Vocabulary

# Past this a message is a story, and a keyword in it is no request.
_MAX_WORDS = 80
_SHORTEST_BARE_NAME = 4
_MOST_WORDS_IN_A_BARE_NAME = 4
_NO_PART_OF_A_SUBJECT = (Cue.FILLER, Cue.AND, Cue.BRANCH, Cue.ALL_BRANCHES, Cue.WHICH)


class Understanding(NamedTuple):
    sentence: Sentence
    readings: Sequence[Reading]
    """The best first."""

    @property
    def best(self) -> Reading | None:
        return self.readings[0] if self.readings else None

    @property
    def is_complete(self) -> bool:
        return self.best is not None and not self.best.doubts

    @property
    def tied(self) -> list[RemoteTool]:
        """The fixed tools that share the keyword that was said, if there are several."""
        best = self.best
        if best is None or not best.fit.is_fixed or best.is_guess or best.tool.hints.dataset:
            return []
        same = [one for one in self.readings if _rank(one) == _rank(best)]
        tools = list(dict.fromkeys(one.tool for one in same))
        return tools if len(tools) > 1 and best.fit.weight else []


class Reader:
    def __init__(
        self,
        tools: Mapping[str, RemoteTool],
        branches: Sequence[Choice],
        vocabulary: Vocabulary,
        today: date,
    ) -> None:
        self._tools = tools
        self._vocabulary = vocabulary
        self._today = today
        self.lexicon = lexicon_of(tuple(tools.values()))
        self._tagger = Tagger(self.lexicon, branches, vocabulary, today)

    def words(self, text: str) -> list[Word]:
        words = split_words(text, self._vocabulary.fillers)
        if len(words) > _MAX_WORDS:
            return []
        return with_asides_as_fillers(words, self.lexicon.asks_for_a_tool)

    def tool_asked_for(self, text: str) -> RemoteTool | None:
        """By a keyword or a pattern, whatever else the message says."""
        readings = self.read(self.words(text), None).readings
        return next((reading.tool for reading in readings if not reading.is_guess), None)

    def read(
        self, words: list[Word], last_call: Call | None, *, is_question: bool = False
    ) -> Understanding:
        """`last_call` is what a follow-up continues. `is_question` lets a bare name be a search."""
        last = None
        if last_call and last_call.tool in self._tools:
            last = Last(self._tools[last_call.tool], last_call, self._today)
        is_opened = last is not None and goes_on(words)
        period = last.period if last else None
        said = with_antecedent(without_denial(words), last, self.lexicon) if last else words
        sentence = self._tagger.tag(said, period.until(self._today) if period else None)
        page = next_page(last, words) if last else None
        if page:
            return Understanding(sentence, [page])

        leaning = self._leaning_on_the_last(last, sentence) if last else None
        if leaning is not None:
            return Understanding(sentence, leaning)
        if last and not is_opened:
            figure = self._another_figure(last, sentence)
            is_opened = figure is not None or asks_who_among_them(last, sentence)
        if last and asks_about_its_value(last, sentence, self.lexicon):
            again = continue_fixed(last, sentence, self.lexicon, is_opened=is_opened)
            if again and not again.doubts:
                return Understanding(sentence, [again])

        continued = list(self._continued(last, sentence, is_opened)) if last else []
        # "5/3" after a dated question is a day, and otherwise a division.
        is_a_date = sentence.has_period and any(
            one.tool.hints.period_arguments
            and not one.doubts_for(Reason.UNKNOWN, Reason.UNSUPPORTED)
            for one in continued
        )
        by_pattern = None if is_a_date else self._by_pattern(sentence)
        if by_pattern:
            return Understanding(sentence, [by_pattern])
        context = last if is_opened or shares_its_period(sentence) else None
        fresh = _without_bystanders(list(self._fresh(sentence, context, is_question)))
        comes_first = bool(continued and last and self._is_elliptical(last, sentence, is_opened))
        ranked = [
            *((_rank(one, is_preferred=comes_first), one) for one in continued),
            *((_rank(one, is_preferred=not comes_first), one) for one in fresh),
        ]
        readings = [one for _, one in sorted(ranked, key=_first, reverse=True)]
        if continued:
            # After the billing, "e de cimento?" is first of all the billing of cement.
            readings.sort(key=lambda one: one.is_bare_name)
        if last and leaves_out_its_subject(last, sentence, is_opened):
            readings = [*self._about_the_same_thing(last, sentence), *readings]
        return Understanding(sentence, readings)

    def _leaning_on_the_last(self, last: Last, sentence: Sentence) -> list[Reading] | None:
        """The readings of a message that can be no new question. `None` for any other."""
        pointer = pointer_in(sentence, self.lexicon)
        if pointer:
            return self._about_those(last, sentence, pointer)
        if only_narrows(sentence):
            return self._of_the_same_subject(last, sentence)
        if asks_whose_it_is(last, sentence, self.lexicon):
            return self._of_that_one(last, sentence)
        is_ranking = "direction" in last.call.arguments
        figure = self._another_figure(last, sentence) if is_ranking else None
        if figure and figure.tool is last.tool:
            return [beside_the_ranking(figure, last)]
        return None

    def _about_those(self, last: Last, sentence: Sentence, pointer: Tag) -> list[Reading]:
        """A new question would be about all the orders, and not about "esses pedidos"."""
        readings = self._of_the_same_subject(last, sentence)
        if keeps_the_same_rows(last, sentence, self.lexicon):
            return readings
        doubt = Doubt(Reason.UNSUPPORTED, (pointer,))
        return [replace(one, doubts=(doubt, *one.doubts)) for one in readings]

    def _another_figure(self, last: Last, sentence: Sentence) -> Reading | None:
        """After a month's billing, "quantas notas?" goes on as "e quantas notas?" does."""
        if not (sentence.has(Cue.HOW_MANY, Cue.WHICH) and last.tool.hints.period_arguments):
            return None
        if sentence.has(Cue.MOST, Cue.LEAST, Cue.PER, Cue.ALL_BRANCHES):
            return None
        if sentence.has_period or sentence.branches or asks_for_the_whole(sentence):
            return None
        readings = self._of_the_same_subject(last, sentence)
        return next((one for one in readings if is_another_figure(one, last)), None)

    def _of_the_same_subject(self, last: Last, sentence: Sentence) -> list[Reading]:
        if last.tool.hints.dataset:
            readings = list(continue_dataset(last, sentence, self.lexicon))
        else:
            readings = self._after_fixed(last, sentence, is_opened=True)
        return sorted(readings, key=_rank, reverse=True)

    def _of_that_one(self, last: Last, sentence: Sentence) -> list[Reading]:
        """Read as if the message named it, in the period that it was found in."""
        name = self._tagger.tag(self.words(last.call.about)).tags
        whole = replace(sentence, tags=(*sentence.tags, *name))
        found = self._fresh(whole, last, is_question=False)
        return sorted((one for one in found if one.tool.hints.dataset), key=_rank, reverse=True)

    def _about_the_same_thing(self, last: Last, sentence: Sentence) -> list[Reading]:
        """Those that lack only the name, which stand if a look-up finds it."""
        name = self._tagger.tag(self.words(last.call.about)).tags
        whole = replace(sentence, tags=(*sentence.tags, *name))
        start = Start(has_all_branches=last.has_all_branches)
        found = (read_dataset(tool, whole, self.lexicon, start) for tool in self.lexicon.datasets)
        lacking = [one for one in found if one and [doubt.tags for doubt in one.doubts] == [name]]
        return sorted(lacking, key=_rank, reverse=True)[:2]

    def _is_elliptical(self, last: Last, sentence: Sentence, is_opened: bool) -> bool:
        if last.tool.hints.dataset and is_opened and not sentence.has_period:
            return True
        return not has_own_subject(sentence, self.lexicon)

    def _continued(self, last: Last, sentence: Sentence, is_opened: bool) -> Iterator[Reading]:
        """With no "e" before it, a message continues another only if it could be nothing else."""
        telling = sentence.telling
        if is_opened and not (telling or sentence.branches) and asks_for_the_whole(sentence):
            whole = widened(last)
            if whole:
                yield whole
                return
            sentence = self._tagger.tag(self.words("consolidado"))
        elif not sentence.branches and _says_too_little(telling):
            return
        has_subject = has_own_subject(sentence, self.lexicon)
        is_whole_question = sentence.has_period and any(
            self.lexicon.knows(tag.words[0]) for tag in telling if tag.meaning is None
        )
        if not is_opened and (has_subject or is_whole_question):
            return
        if last.tool.hints.dataset:
            readings = [
                replace(one, subject=_subject(sentence))
                for one in continue_dataset(last, sentence, self.lexicon)
            ]
        else:
            readings = [] if has_subject else self._after_fixed(last, sentence, is_opened)
        for reading in readings:
            if is_opened or all(map(_is_about_a_figure, reading.doubts)):
                yield reading

    def _after_fixed(self, last: Last, sentence: Sentence, is_opened: bool) -> list[Reading]:
        """The same tool again, or a dataset asked in the earlier words and the new ones."""
        same = continue_fixed(last, sentence, self.lexicon, is_opened=is_opened)
        readings = [replace(same, subject=same.subject or _subject(sentence))] if same else []
        if last.has_a_code and sentence.has_period:
            # One order is not counted by period: "e o anterior?" asks for another order.
            return readings
        subject = self._tagger.tag(self.words(last.call.subject or last.tool.title))
        whole = replace(sentence, tags=(*subject.tags, *sentence.tags))
        start = Start(None, last.period, last.has_all_branches)
        is_of_now = not (last.tool.hints.period_arguments or sentence.has_period)
        for tool in self.lexicon.datasets:
            reading = read_dataset(tool, whole, self.lexicon, start)
            if reading and is_of_now and "segments" not in reading.arguments:
                reading = self._still_open(reading, whole, start)
            if reading:
                readings.append(replace(reading, subject=_subject(whole)))
        return readings

    def _still_open(self, reading: Reading, sentence: Sentence, start: Start) -> Reading:
        """A tool with no past told of what is open, and its follow-up is about that too."""
        tags = (*sentence.tags, *self._tagger.tag(self.words("em aberto")).tags)
        narrower = read_dataset(reading.tool, replace(sentence, tags=tags), self.lexicon, start)
        return narrower if narrower and narrower.doubts == reading.doubts else reading

    def _fresh(self, sentence: Sentence, last: Last | None, is_question: bool) -> Iterator[Reading]:
        """ "e os pedidos?" is a new question, about the period and branches being talked about."""
        period = period_in(last.call.arguments, self._today) if last else None
        has_all_branches = last is not None and last.has_all_branches
        is_bare_name = _may_be_a_bare_name(sentence, is_question)
        subject = _subject(sentence)
        for tool in self._tools.values():
            if tool in self.lexicon.datasets:
                start = Start(None, period, has_all_branches)
                reading = read_dataset(tool, sentence, self.lexicon, start)
            elif tool in self.lexicon.fixed:
                reading = FixedReader(tool, sentence, self.lexicon).read(
                    takes_bare_name=is_bare_name
                )
                if reading and last:
                    reading = self._with_context(reading, sentence, last)
            else:
                continue
            if reading:
                yield replace(reading, subject=subject)

    def _with_context(self, reading: Reading, sentence: Sentence, last: Last) -> Reading:
        hints = reading.tool.hints
        period = period_in(last.call.arguments, self._today)
        kept: dict[str, str] = {}
        if period and hints.period_arguments and not sentence.has_period:
            kept |= dates(period.until(self._today))
        is_report = reading.tool.is_report
        if last.has_all_branches and hints.branch_argument and is_report and not sentence.branches:
            kept[hints.branch_argument] = ALL_BRANCHES
        return replace(reading, arguments={**kept, **reading.arguments})

    def _by_pattern(self, sentence: Sentence) -> Reading | None:
        if len(sentence.branches) > 1:
            return None
        for tool in self.lexicon.fixed:
            if not tool.hints.chat.patterns:
                continue
            matcher = PatternMatcher(
                hints=tool.hints.chat,
                vocabulary=self._vocabulary,
                is_keyword=self.lexicon.is_keyword,
                is_own_keyword=partial(self.lexicon.belongs_to, tool),
                today=self._today,
            )
            arguments = matcher.match(sentence.words)
            if arguments is not None:
                return Reading(
                    tool=tool, arguments=arguments, branches=sentence.branches, fit=CERTAIN
                )
        return None


def _without_bystanders(readings: list[Reading]) -> list[Reading]:
    """What the sales cannot tell of "pedidos" and "clientes", the cancellations must not."""
    weights = [one.fit.weight for one in readings if one.tool.hints.dataset and one.is_named]
    return [one for one in readings if one.is_named or one.fit.weight >= max(weights, default=0)]


def _may_be_a_bare_name(sentence: Sentence, is_question: bool) -> bool:
    """As "cabo flexível 2,5" and "como estamos de argamassa" are, and "estou perdido" is not."""
    telling = [word for word in sentence.words if not word.is_filler]
    if not 0 < len(telling) <= _MOST_WORDS_IN_A_BARE_NAME or sentence.has(Cue.WHICH):
        return False
    position = sentence.words.index(telling[0])
    is_led_to = position == 0 or sentence.words[position - 1].key in ("de", "do", "da", "sobre")
    return (is_question or is_led_to) and len(telling[0].key) >= _SHORTEST_BARE_NAME


def _says_too_little(tags: Sequence[Tag]) -> bool:
    """ "qual?" and "quanto?" change nothing. "por filial" does."""
    weak = (Cue.WHICH, Cue.HOW_MUCH, Cue.WHERE, Cue.PER, Cue.OTHER)
    return all(tag.meaning in weak for tag in tags) or [tag.meaning for tag in tags] == [Cue.BRANCH]


class _Rank(NamedTuple):
    """Greater is better, and an earlier field outweighs the later ones."""

    few_words_unaccounted: int
    few_words_unsupported: int
    is_preferred: bool
    fit: Fit


def _rank(reading: Reading, *, is_preferred: bool = True) -> _Rank:
    unaccounted = sum(len(doubt.tags) or 1 for doubt in reading.doubts)
    unknown = sum(len(doubt.tags) for doubt in reading.doubts_for(Reason.UNKNOWN))
    return _Rank(-unaccounted, unknown - unaccounted, is_preferred, reading.fit)


def _is_about_a_figure(doubt: Doubt) -> bool:
    """As "quais são?" and "31/02" are, which nobody says of anything else."""
    return all(
        tag.is_period or (isinstance(tag.meaning, Cue) and tag.meaning is not Cue.OTHER)
        for tag in doubt.tags
    )


def _first(pair: tuple[_Rank, Reading]) -> _Rank:
    return pair[0]


def _subject(sentence: Sentence) -> str:
    kept = [tag for tag in sentence.tags if not tag.is_period]
    return " ".join(tag.typed for tag in kept if tag.meaning not in _NO_PART_OF_A_SUBJECT[1:])
