"""Portuguese words reduced to what a search compares. Texts and queries take the same path."""

import re
import unicodedata
from functools import lru_cache

from mcp_server.pack_api import fold

_WORD = re.compile(r"\w+")
_FILLERS = frozenset("a as o os e de da das do dos em na nas no nos um uma para por p ao".split())
# A field's title has twelve characters, so the dictionary is written in these.
_ABBREVIATIONS = {
    short: full
    for full, shorts in {
        "cliente": "cli",
        "codigo": "cod",
        "condicao": "cond",
        "data": "dt",
        "documento": "doc docto",
        "fornecedor": "forn fornec",
        "nota fiscal": "nf nfs",
        "numero": "nr nro num",
        "pagamento": "pag pagto pgto",
        "produto": "prod",
        "quantidade": "qt qtd qtde quant",
        "unitario": "unit",
        "valor": "vl vlr",
        "vencimento": "venc vencto",
    }.items()
    for short in shorts.split()
}
_ENDINGS = [
    (re.compile(ending), replacement)
    for ending, replacement in [
        ("(?:oes|aes|aos)$", "ao"),
        ("ns$", "m"),
        ("(?<=...)[es]+$", ""),
        ("(?<=.[aeiou])l$", "i"),
        ("(?<=..)[ei]i$", "i"),
    ]
]


def split_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text))


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """The same for a singular, its plural and its abbreviation. Empty for a filler such as "de"."""
    folded = " ".join(_WORD.findall(fold(word)))
    if folded in _FILLERS:
        return ""
    return " ".join(map(_without_ending, _ABBREVIATIONS.get(folded, folded).split()))


def stem_text(text: str) -> str:
    return " ".join(filter(None, map(stem, split_words(text))))


def _without_ending(word: str) -> str:
    if word.isalpha():
        for ending, replacement in _ENDINGS:
            word = ending.sub(replacement, word)
    return word
