"""A draft as YAML that a person will read and edit, which no library writes with comments."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from shared.sql.datasets.drafts.guesses import Guess, Guesses

_WIDTH = 100
_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off)$)[^\W\d][\w ]*(?<! )", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    name: str
    subject: str
    source: str
    guesses: Guesses
    notes: Sequence[str]
    """About the source as a whole."""

    def text(self, faults: Mapping[str, str]) -> str:
        """The measures that have `faults` are written as comments, with the reason."""
        return "\n".join(self._lines(faults)) + "\n"

    def _lines(self, faults: Mapping[str, str]) -> Iterator[str]:
        guesses = self.guesses
        yield "# A draft, guessed from the columns' names and types. Check each guess."
        yield f"name: {_flow(self.name)}"
        yield f"title: {_flow(self.subject.capitalize())}"
        yield "# Say what one row is, and what is left out. A model chooses the tool by this."
        yield f"description: {_flow(f'Totais e rankings de {self.subject}')}"
        yield "# Only people who are given this scope see the tool."
        yield f"scope: {_flow(self.name)}"
        if guesses.branch is None:
            yield "# No branch was found, so whoever has the scope sees every row."
            yield "# If there is one, remove this line and name it in `dataset.branch`."
            yield "perBranch: false"
        yield "dataset:"
        for note in self.notes:
            yield from _comment(note, "  ")
        yield "  source: |"
        yield textwrap.indent(self.source, "    ")
        if guesses.branch:
            yield from _entry(guesses.branch, "  ")
        if guesses.time:
            yield from _entry(guesses.time, "  ")
        else:
            yield "  # No date was found, so every question is about all of the rows."
        if guesses.dimensions:
            yield "  dimensions:"
        for dimension in guesses.dimensions:
            yield from _entry(dimension, "    ")
        yield "  measures:"
        for measure in guesses.measures:
            if measure.name in faults:
                yield from _comment(faults[measure.name], "    ")
                yield f"    # {measure.name}: {_flow(measure.value)}"
            else:
                yield from _entry(measure, "    ")
        yield from _left_out(guesses.left_out)


def _entry(guess: Guess, indent: str) -> Iterator[str]:
    if guess.comment:
        yield from _comment(guess.comment, indent)
    yield f"{indent}{_flow(guess.name)}: {_flow(guess.value)}"


def _left_out(reasons: Mapping[str, str]) -> Iterator[str]:
    if reasons:
        yield "\n# Left out:"
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        shown = ", ".join(name if name.isprintable() else repr(name) for name in names)
        yield from _comment(f"- {shown}: {reason}", "")


def _comment(text: str, indent: str) -> list[str]:
    start = f"{indent}# "
    return textwrap.wrap(f"{text}.", _WIDTH, initial_indent=start, subsequent_indent=start)


def _flow(value: object) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{key}: {_flow(each)}" for key, each in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_flow, value))}]"
        case str() if _PLAIN.fullmatch(value):
            return value
    return json.dumps(value, ensure_ascii=False)
