"""A message as a list of words, with spelled numbers turned into digits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from rapidfuzz.distance import OSA

from channel_bridge.language.numbers import SCALES, Spelled, read_spelled, readings
from channel_bridge.language.shorthand import in_full
from shared.text.words import fold

# Codes, dates and decimals stay whole. A minus sign belongs to the number that it touches.
_WORD = re.compile(r"(?<![\w)])-?\w+(?:(?:[-./*']|(?<=\d)[,:](?=\d))\w+)*|[-+*/×÷]")
_SUM_WITHOUT_SPACES = re.compile(r"(?<![\w./*-])(\d[\d.,]*)([x*])(\d[\d.,]*)(?![\w/*-])")
_MIL_WITHOUT_SPACE = re.compile(r"(?<![\w-])(\d[\d,]*)(mil)\b")
_LONE_PERCENT_SIGN = re.compile(r"(?<!\d)(?<!\d )(?<![^\w\s(])%")
_PAUSE = re.compile(r" *[,;.?!\n]")
_SHORTEST_TO_CORRECT = 6
_LONGEST_TO_KEEP = 200
_GREETINGS_OF_TWO_WORDS = (["bom", "dia"], ["tudo", "bem"])

FILLERS = frozenset(
    """
    a o as os e de da do das dos em na no nas nos ao aos para pra pro por pelo pela com eu me meu
    minha mim nos nosso nossa nossos nossas gente voce vc voces se que ja ainda la ai aqui esse
    essa este esta isso como qual quais quanto quanta quantos quantas onde cade ta tao estao
    estamos anda andam vai vao foi foram eh sao ficou ficaram deu teve houve tivemos quero queria
    gostaria preciso pode poderia consegue saber ver veja diga diz dizer fala manda mande mostra
    mostre mostrar passa passe informa informe informar consulta consultar confere oi ola opa bom
    boa tarde noite favor pf pfv obrigado obrigada entao mesmo tambem sobre agora atual atualmente
    momento total geral resumo situacao status posicao periodo filial unidade loja numero codigo n
    tem temos ha valor quantidade todos todas tudo algum alguma valeu ok certo beleza
    minhas meus seu sua gentileza empresa sistema aberto andamento fila
    """.split()
)
"""Words that change nothing about what is asked."""


@dataclass(frozen=True, slots=True)
class Word:
    typed: str
    key: str
    """Lower case, without accents, and in digits if it is a number."""
    is_filler: bool = False
    has_pause: bool = field(default=False, compare=False)
    """A comma, a full stop or a new line follows it."""
    has_percent_sign: bool = field(default=False, compare=False)

    @property
    def has_digit(self) -> bool:
        return any(character.isdigit() for character in self.key) and not self.is_filler


class _Keyed(Protocol):
    @property
    def key(self) -> str: ...


def key_at(words: Sequence[_Keyed], index: int) -> str:
    """Empty beyond either end."""
    return words[index].key if 0 <= index < len(words) else ""


def split_words(text: str, more_fillers: tuple[str, ...] = ()) -> list[Word]:
    if len(text) > _LONGEST_TO_KEEP:
        return _split(text, more_fillers)
    # A turn reads its message, and each branch's name, several times.
    return list(_split_short(text, more_fillers))


def _split(text: str, more_fillers: tuple[str, ...]) -> list[Word]:
    text = _MIL_WITHOUT_SPACE.sub(r"\1 \2", text)
    text = _SUM_WITHOUT_SPACES.sub(r"\1 \2 \3", text)
    text = _LONE_PERCENT_SIGN.sub(" percentual ", text)
    found = list(_WORD.finditer(text))
    typed = [match[0] for match in found]
    folded = [fold(word) for word in typed]
    keys = list(map(in_full, folded, [*folded[1:], ""]))
    words: list[Word] = []
    start = 0
    while start < len(keys):
        number = _scaled(keys, start) or read_spelled(keys, start)
        if number:
            key = str(number.value)
            end = number.end
        elif keys[start : start + 2] in _GREETINGS_OF_TWO_WORDS:
            key = "oi"
            end = start + 2
        else:
            key = keys[start]
            end = start + 1
        said = " ".join(typed[start:end])
        is_filler = key in FILLERS or key in more_fillers or said.lower() in ("um", "uma")
        has_pause = _PAUSE.match(text, found[end - 1].end()) is not None
        has_percent_sign = text.startswith(("%", " %"), found[end - 1].end())
        words.append(Word(said, key, is_filler, has_pause, has_percent_sign))
        start = end
    return words


_split_short = lru_cache(maxsize=256)(_split)


def keys_of(text: str) -> list[str]:
    return [word.key for word in split_words(text)]


def is_typo_of(typed: str, word: str) -> bool:
    """One slip, or two in a long word. Short words have too many real neighbours."""
    if len(word) < _SHORTEST_TO_CORRECT or typed[:1] != word[:1]:
        return False
    return OSA.distance(typed, word) <= (2 if len(word) >= 10 else 1)


def _scaled(keys: Sequence[str], start: int) -> Spelled | None:
    """As in "5 mil" and "1,5 milhão"."""
    scale = SCALES.get(keys[start + 1]) if start + 1 < len(keys) else None
    if scale is None or len(keys[start]) >= 10:
        return None
    values = readings(keys[start])
    return Spelled(int(values[0] * scale), start + 2) if values else None
