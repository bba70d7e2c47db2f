"""What a name must contain to be the one that someone typed, as regular expressions.

They are matched against lower-case text without accents, and keep to the syntax that PostgreSQL,
Oracle and Python share: no lookaround and no escapes.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from shared.text.inflection import SMALL_WORDS, plurals, singulars
from shared.text.sizes import SPELLINGS_OF_UNIT
from shared.text.words import fold

_CLASSES = {one: pair for pair in ("1|i", "2|ii", "3|iii", "4|iv") for one in pair.split("|")}
_PACKAGES = frozenset(
    """
    saco lata caixa cx pacote pct fardo rolo barra galao balde par peca unidade palete pallet
    garrafa frasco pote bobina duzia metro quilo kg litro
    """.split()
)
_CHATTER = frozenset(
    """
    tem temos ha quero queria preciso procura procurar busca buscar ver quanto quantos quanta
    quantas qual estoque saldo produto produtos item codigo cod ai aqui ainda favor por um uma
    no na tipo marca tamanho numero n disponivel disponiveis
    """.split()
)
# Letters that sound alike, or that people leave out. The first that fits is used.
_SOUNDS = [
    (r"ss|sc(?=[ei])|xc(?=[ei])|c(?=[ei])|s|z", "(ss?|[sx]?c|z)"),
    (r"ch|sh|x", "([cs]h|x)"),
    (r"qu(?=[ei])|c|k", "(qu|c|k|ss?)"),
    (r"g(?=[ei])|j", "[gj]"),
    (r"(?<=[aeio])[lu](?![aeiouh])", "[lu]"),
    (r"[mn](?![aeiouh])", "[mn]"),
    (r"rr?", "rr?"),
    (r"ll?", "ll?"),
    (r"[iy]", "[eiy]"),
    (r"e(?=.)", "[ei]i?"),
    (r"[vw]", "[vw]"),
    (r"^h", "h?"),
]
_SOUND = re.compile("|".join(f"({spelling})" for spelling, _ in _SOUNDS))

_NUMBER = r"[0-9]+(?:[.,/][0-9]+)*"
_RUN = re.compile(rf"{_NUMBER}|[^\W\d_]+|[%$#&+_@=]")
_GAP = "[^a-z0-9]*"
_WORD_START = "(^|[^a-z])"
_WORD_END = "($|[^a-z])"
_NUMBER_START = "(^|[^0-9.,/]|[^0-9][.,/])"
_NUMBER_END = "($|[^0-9.,/]|[.,/]($|[^0-9]))"

_SHORTEST_PART = 4
_SHORTEST_WITH_A_SLIP = 6
_LONGEST_WITH_A_SLIP = 16
_LONGEST_EXPRESSION = 500
"""In bytes. Oracle takes 512."""


@dataclass(frozen=True)
class Term:
    any_of: tuple[str, ...]
    unless: str | None = None


@dataclass(frozen=True)
class Search:
    terms: tuple[Term, ...]
    """A name must have them all, in any order."""
    is_exact: bool


def searches_for(text: str) -> list[Search]:
    """From the strictest to the loosest, to be tried until one finds something.

    No search drops or changes a size, or a word that describes the thing.
    """
    pieces = _pieces(text)
    kept = _without_chatter(pieces) or pieces
    attempts = [
        Search(tuple(_terms(pieces, is_loose=False)), is_exact=True),
        Search(tuple(_terms(kept, is_loose=False)), is_exact=False),
        Search(tuple(_terms(kept, is_loose=True)), is_exact=False),
    ]
    looser = [one for before, one in pairwise(attempts) if one.terms != before.terms]
    return [attempts[0], *looser]


Piece = Sequence[str]
"""Runs of letters and numbers that must stand together, such as those of "M8 x 40"."""


def _pieces(text: str) -> list[Piece]:
    text = fold(text).replace("×", "x").replace("\u2044", "/")
    text = re.sub(r"\bmeia pol(?:egada)?\b", "1/2", text)
    text = re.sub(r"(?<=[0-9]) ?pol(?:egadas?)?\b", "", text)
    text = re.sub(r"(?<=[0-9]) por (?=[0-9])|(?<=[0-9])\*(?=[0-9])", " x ", text)
    for letter, word in (("p", "para"), ("c", "com"), ("s", "sem")):
        text = re.sub(rf"\b{letter}/ ?", f"{word} ", text)
    text = re.sub(r"\b(?:d(?=agua\b)|[a-z]{2}(?=(?:ii|iii|iv)\b))", r"\g<0>-", text)
    pieces: list[list[str]] = []
    for runs in filter(None, map(_RUN.findall, text.split())):
        if pieces and _continues(pieces[-1], runs):
            pieces[-1] += runs
        else:
            pieces.append(runs)
    return list(pieces)


def _is_number(run: str) -> bool:
    return bool(re.fullmatch(_NUMBER, run))


def _continues(piece: Piece, runs: Piece) -> bool:
    last = piece[-1]
    first = runs[0]
    if first == "x":
        return any(map(_is_number, piece))
    if _is_number(last):
        is_mixed_fraction = len(piece) == len(last) == 1 and "/" in first
        is_unit = first in SPELLINGS_OF_UNIT and "".join(runs[1:2]) in ("", "x", "2", "3")
        return is_unit or is_mixed_fraction
    if last == "x":
        return _is_number(first)
    return _is_class([*piece, *runs])


def _is_class(piece: Piece) -> bool:
    """As "CP II" is, which is also written "cp2"."""
    if len(piece) != 2 or len(piece[0]) != 2:
        return False
    return piece[0].isalpha() and piece[0] not in SMALL_WORDS and piece[1] in _CLASSES


def _without_chatter(pieces: Sequence[Piece]) -> list[Piece]:
    """And without the "300 sacos de" that may come before a name."""
    kept = [piece for piece in pieces if "".join(piece) not in _CHATTER]
    for index, piece in enumerate(kept[:2]):
        is_package = not singulars(piece[-1]).isdisjoint(_PACKAGES)
        is_counted = all(_is_number(before[0]) for before in kept[:index])
        if is_package and is_counted and kept[index + 1 : index + 2] == [["de"]]:
            return kept[index + 2 :]
    return kept


def _terms(pieces: Sequence[Piece], *, is_loose: bool) -> Iterator[Term]:
    spelled = ["".join(piece) for piece in pieces]
    for index, piece in enumerate(pieces):
        before = spelled[index - 1] if index else ""
        is_last = index == len(pieces) - 1
        # A letter at the end is a size or a type: "luva tipo A".
        is_small = len(piece) == 1 and piece[0] in (*SMALL_WORDS, "sem")
        if is_small and not (is_last and len(piece[0]) == 1) and len(pieces) > 1:
            continue
        whole = _joined(piece)
        without = f"{_WORD_START}(sem|s/) ?{whole}"
        if before == "sem":
            yield Term((_within_limit(without + _end(piece), piece),))
            continue
        any_of = [_start(piece) + whole + _end(piece), *(_near(piece) if is_loose else ())]
        unless = None
        if before == "com":
            unless = without
        elif "/" in piece[0]:
            unless = f"(^| )[0-9] {whole}"
        expressions = _packed(_within_limit(expression, piece) for expression in any_of)
        yield Term(expressions, unless if len(unless or "") <= _LONGEST_EXPRESSION else None)


def _within_limit(expression: str, piece: Piece) -> str:
    if len(expression.encode()) <= _LONGEST_EXPRESSION:
        return expression
    return ".?".join(map(_literal, piece))


def _packed(expressions: Iterable[str]) -> tuple[str, ...]:
    """In as few as the limit allows, since each is one more pass over every name."""
    packed: list[str] = []
    for expression in expressions:
        if packed and len(f"{packed[-1]}|{expression}".encode()) <= _LONGEST_EXPRESSION:
            packed[-1] += f"|{expression}"
        else:
            packed.append(expression)
    return tuple(packed)


def _literal(run: str) -> str:
    return re.sub(r"[$+.]", r"[\g<0>]", run)


def _start(piece: Piece) -> str:
    return _NUMBER_START if _is_number(piece[0]) else _WORD_START


def _end(piece: Piece) -> str:
    if _is_class(piece):
        return "($|[^a-z0-9])"
    if _is_number(piece[-1]):
        return _NUMBER_END
    return "($|[^a-z]|x ?[0-9])" if len(piece) > 1 else _WORD_END


def _joined(piece: Piece) -> str:
    if _is_class(piece):
        return f"{piece[0]}{_GAP}({_CLASSES[piece[1]]})"
    expression = ""
    for index, run in enumerate(piece):
        before = piece[index - 1] if index else ""
        if _is_number(before) and _is_number(run):
            expression += "[^a-z0-9]+"
        elif _is_number(before) and run == "x":
            # "25 x 6" is also written "25mm x 6m".
            expression += f"( ?[cm]?m)?{_GAP}"
        elif before:
            expression += _GAP
        expression += _spellings(run, before)
    return expression


def _spellings(run: str, before: str) -> str:
    if _is_number(run):
        return _number(run)
    if _is_number(before) and run in SPELLINGS_OF_UNIT:
        return _one_of(SPELLINGS_OF_UNIT[run])
    if not run.isalpha() or len(run) == 1:
        return _literal(run)
    return _one_of({form for one in singulars(run) for form in (one, *plurals(one))})


def _number(run: str) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2}\.?[0-9]{3}", run):
        digits = run.replace(".", "")
        return f"{digits[:-3]}[.]?{digits[-3:]}"
    decimal = re.fullmatch(r"([0-9]+)(?:[.,]([0-9]*?)0*)?", run)
    if decimal is None:
        return _literal(run)
    return f"{decimal[1]}[.,]{decimal[2]}0*" if decimal[2] else f"{decimal[1]}([.,]00?)?"


def _one_of(words: Iterable[str]) -> str:
    ordered = sorted(words)
    stem = ordered[0]
    while not ordered[-1].startswith(stem):
        stem = stem[:-1]
    endings = [word.removeprefix(stem) for word in ordered]
    if endings == [""]:
        return stem
    return f"{stem}({'|'.join(filter(None, endings))}){'?' if '' in endings else ''}"


def _near(piece: Piece) -> Iterator[str]:
    """A part of a word or a code, an abbreviation of it, and its likely slips."""
    *leading, last = piece
    if last.isdecimal():
        if not leading:
            yield f"{_NUMBER_START}0+{last}{_NUMBER_END}"
        # "PAR-08" is the start of a code, but "M8" is not the start of "M80".
        if last.startswith("0") or len("".join(leading[-1:]).strip("0123456789")) > 2:
            yield _start(piece) + _GAP.join([*map(_literal, leading), f"0*{last}"])
        return
    if leading or not (last.isalpha() and last.isascii()) or len(last) < _SHORTEST_PART - 1:
        return
    word = _likeliest_singular(last)
    yield word if len(word) >= _SHORTEST_PART else _WORD_START + word
    if not _SHORTEST_PART <= len(word) <= _LONGEST_WITH_A_SLIP:
        return
    yield f"{_WORD_START}h?{_by_sound(word)}(e?s)?{_WORD_END}"
    yield f"{_WORD_START}({word[:3]}[.]|{_abbreviations(word)}{_WORD_END})"
    if len(word) >= _SHORTEST_WITH_A_SLIP:
        yield f"{_WORD_START}{word[0]}{_with_a_slip(word[1:])}(e?s)?{_WORD_END}"


def _likeliest_singular(word: str) -> str:
    """ "motor" of "motores", and not "motore"."""
    forms = sorted(singulars(word) - {word}) or [word]
    return next((form for form in forms if form[-1] in "lmorz"), forms[0])


def _by_sound(word: str) -> str:
    return _SOUND.sub(lambda sound: _SOUNDS[(sound.lastindex or 1) - 1][1], word)


def _abbreviations(word: str) -> str:
    """ "paraf" and "parafus", but not "para"."""
    shortest = _SHORTEST_PART
    if word[:shortest] in SMALL_WORDS:
        shortest += 1
    rest = word[shortest:]
    return word[:shortest] + "".join(f"({letter}" for letter in rest) + ")?" * len(rest)


def _with_a_slip(letters: str) -> str:
    """One letter wrong, missing, extra, or swapped with the next."""
    if not letters:
        return "[a-z]?"
    first = letters[0]
    rest = letters[1:]
    swapped = f"|{rest[0]}{first}{rest[1:]}" if rest else ""
    return f"({first}{_with_a_slip(rest)}|(.{first}?)?{rest}{swapped})"
