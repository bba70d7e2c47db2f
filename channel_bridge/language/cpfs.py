"""Finding what is shaped like a CPF, in digits or in the words that a transcript may have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from validate_docbr import CPF

from channel_bridge.language.numbers import read_spelled
from shared.phones import parse_phone
from shared.text.cpfs import LENGTH
from shared.text.words import fold

# A punctuated CPF is one token, so that a number just before it cannot take its first digits.
_TOKEN = re.compile(r"\d{3}\.\d{3}\.\d{3}-\d\d(?!\d)|\d+|[^\W\d_]+")
_AS_A_CPF = re.compile(r"\b\d{3}\W+\d{3}\W+\d{3}|\d{3}[-/]\d\d$")
_SPOKEN_MARKS = ("ponto", "traco", "hifen", "virgula", "barra", "digito", "e")
_LONGEST_GAP = 3
_FEWEST_IN_AN_ANSWER = 3
_DATE_OR_TIME = re.compile(r"\d\d?/\d\d?/\d\d|\d{4}-\d\d-\d\d|\d:\d\d")


@dataclass(frozen=True)
class Digits:
    start: int
    end: int
    digits: str


def find_cpfs(text: str, *, was_asked: bool = False) -> Iterator[Digits]:
    """After we ask for a CPF, a mistyped one or its last digits count too, and so does a phone."""
    for run in _runs(text):
        found = list(_of_full_length(text, run))
        whole = _joined(run)
        if was_asked and not found and len(whole.digits) >= _FEWEST_IN_AN_ANSWER:
            yield whole
        yield from (each for each in found if was_asked or not _is_a_phone(text, each))


def _is_a_phone(text: str, found: Digits) -> bool:
    """A mobile with its area code has eleven digits too. In doubt, it is a CPF."""
    if _AS_A_CPF.search(text, found.start, found.end) or CPF().validate(found.digits):
        return False
    return parse_phone(found.digits) == f"55{found.digits}"


def _of_full_length(text: str, run: list[Digits]) -> Iterator[Digits]:
    first = 0
    while first < len(run):
        for end in range(first + 1, min(first + LENGTH, len(run)) + 1):
            window = _joined(run[first:end])
            if len(window.digits) != LENGTH:
                continue
            if not _DATE_OR_TIME.search(text, window.start, window.end):
                yield window
                first = end
                break
        else:
            first += 1


def _runs(text: str) -> Iterator[list[Digits]]:
    """Numbers with nothing between them but punctuation, typed or spoken."""
    tokens = list(_TOKEN.finditer(text))
    folded = [fold(token[0]) for token in tokens]
    words = ["seis" if word == "meia" else word for word in folded]
    run: list[Digits] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        end = index + 1
        if run and token.start() - tokens[index - 1].end() > _LONGEST_GAP:
            yield run
            run = []
        digits = "".join(str(int(digit)) for digit in token[0] if digit.isdecimal())
        spelled = read_spelled(words, index)
        if digits:
            run.append(Digits(token.start(), token.end(), digits))
        elif spelled and spelled.value < 1000:
            end = spelled.end
            run.append(Digits(token.start(), tokens[end - 1].end(), str(spelled.value)))
        elif run and words[index] not in _SPOKEN_MARKS:
            yield run
            run = []
        index = end
    if run:
        yield run


def _joined(parts: list[Digits]) -> Digits:
    return Digits(parts[0].start, parts[-1].end, "".join(part.digits for part in parts))
