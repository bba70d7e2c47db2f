"""A reply's line as words, numbers and punctuation."""

import re
from dataclasses import dataclass

from channel_bridge.language.numbers import SCALES, read_spelled
from shared.text.formats import MONTH_NAMES
from shared.text.words import fold

_FULL_MONTHS = {name[:3]: name for name in MONTH_NAMES}
_MONTH = "|".join(MONTH_NAMES)
_SHORT_MONTH = "|".join(_FULL_MONTHS)
_TOKEN = re.compile(r"https?://\S+|(?:R|US)\$|\w+(?:(?:[-./*']|(?<=\d)[,:](?=\d))\w+)*|\S", re.I)
_DATE = r"(?:3[01]|[0-2]?\d)/(?:1[0-2]|0?[1-9])(?:/\d\d(?:\d\d)?)?"
_NO_DATE = rf"(?!(?:{_DATE}|(?:1[0-2]|0?[1-9])/20\d\d)\b)"
_WEEKDAY = "segunda|terça|quarta|quinta|sexta|sábado|domingo"
_DASH = "[-\u2013]"

# Each makes one spelling into another that means the same, so that the readers know fewer.
_RESPELLINGS = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in {
        r"(?<![^\W_])[*_~`]+|[*_~`]+(?![^\W_])": "",
        r"\d\ufe0f?\u20e3": "",
        "\u2212|\u2013(?=\\d|R\\$)(?<![\\w]\u2013)": "-",
        r"\bpor cento\b": "%",
        r"\bp\.p\.|\bpontos? percentua(?:l|is)\b": "%",
        r"\b(milh[aã]o|milh[oõ]es|mil), (?=[a-z]*(?:cent|zent|hent)|cem\b)": r"\1 ",
        r"\bmeio milh[aã]o\b": "500 mil",
        r"\bmeia d[uú]zia\b": "seis",
        r"\buma d[uú]zia\b": "doze",
        r"\bn\.?[º°]\.?": "número ",
        r"(?<=\d)°": "º",
        "#": " número ",
        "@": " ",
        rf"\b(?:{_WEEKDAY})(?:-feira)? \(({_DATE})\)(?= (?:a|até) )": r"\1",
        r"\bno (?:início|começo) do mês\b(?! passado)": "no dia 1",
        r"\bo ano (?=está|acumula|soma|fechou)": "no ano ",
        r"\b24/7\b": "sempre",
        r"[▲↑⬆🔺]\ufe0f? ?(?=\d|R\$)": "+",
        r"[▼↓⬇🔻]\ufe0f? ?(?=\d|R\$)": "-",
        rf"\b({_MONTH}) \((?:de |dias? )?(\d\d?)º? ?(?:a|{_DASH}) ?(\d\d?)\)": r"\2 a \3 de \1",
        r"\b(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.+Z-]*": r"\1 \2",
        r"\b(20\d\d)-(0[1-9]|1[0-2])\b(?!-)": r"\2/\1",
        rf"\b({_SHORT_MONTH})\.?/(\d\d)\b": r"\1/20\2",
        rf"\b({_SHORT_MONTH})\.(?= de | \d{{4}})": r"\1",
        rf"(?<![\w/-])({_DATE}|\d\d?) ?{_DASH} ?(?={_DATE}\b|\d\d? de )": r"\1 a ",
        rf"(?<![\w/.,]){_NO_DATE}([\d.,]+)/(?=[\d.,]+(?![\w/]))": r"\1 de ",
        r"/(?=(?:dia|m[eê]s|semana|pedido|cliente|un)\b)": " por ",
        r"\b([a-z]+\d+)/(?=[a-z])": r"\1 e ",
        r"(?<![\w.,/*-])(\d[\d.,]*)(mi|bi|k|un|kg|x|[^\W\d_]{3,})\b": r"\1 \2",
        r"(?<=[\d])[ \u00a0\u202f](?=\d{3}\b(?![./-]\d))(?<![\w.,/:-]\d\d\d.)(?<![^\W\d]\d.)"
        r"(?<![^\W\d]\d\d.)(?<![/:,-]\d\d.)": ".",
    }.items()
]
_SHORT_MONTH_ALONE = re.compile(rf"\b({_SHORT_MONTH})(?=\.?:| \(| 20\d\d)|(?<=\d de )dez\b", re.I)


@dataclass(frozen=True, slots=True)
class Token:
    typed: str
    key: str
    """Lower case, without accents, and in digits if it is a number."""
    is_spelled: bool = False
    is_attached: bool = False
    """Whether the next token follows with no space."""

    @property
    def is_word(self) -> bool:
        return self.key[:1].isalpha()

    @property
    def is_capitalised(self) -> bool:
        return self.typed[:1].isupper()


def split_tokens(line: str) -> list[Token]:
    for pattern, replacement in _RESPELLINGS:
        line = pattern.sub(replacement, line)
    line = _SHORT_MONTH_ALONE.sub(lambda short: _FULL_MONTHS.get(fold(short[0]), short[0]), line)
    matches = list(_TOKEN.finditer(line))
    typed = [match[0] for match in matches]
    keys = [fold(word) for word in typed]
    tokens = []
    start = 0
    while start < len(keys):
        spelled = read_spelled(keys, start)
        # In "15 mil", the word belongs to the digits before it.
        scales_digits = keys[start] in SCALES and keys[start - 1][-1:].isdigit() and start > 0
        if spelled and not scales_digits:
            said = " ".join(typed[start : spelled.end])
            tokens.append(Token(said, str(spelled.value), is_spelled=True))
            start = spelled.end
        else:
            is_attached = bool(line[matches[start].end() :][:1].strip())
            tokens.append(Token(typed[start], keys[start], is_attached=is_attached))
            start += 1
    return tokens
