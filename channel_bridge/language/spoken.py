"""A written reply, rewritten for the ear."""

import re
import unicodedata
from decimal import Decimal

from channel_bridge.language.numbers import readings, spell
from shared.text.formats import MONTH_NAMES

_MAX_CHARACTERS = 700
_MAX_LIST_ITEMS = 4
_LINK = re.compile(r"https?://|www\.|```")
_LIST_ITEM = re.compile(r"^\s*(?:[•>-]|\d+\.) ", re.MULTILINE)
_MARK = re.compile(r"(?<!\w)[*_~`]+|[*_~`]+(?![^\W_])")
_SYMBOLS = {
    " · ": ", ",
    " = ": " é igual a ",
    " + ": " mais ",
    " × ": " vezes ",
    " ÷ ": " dividido por ",
}
_MINUS = re.compile(r"(?<=\d) - (?=-?\d)|(?<![\w/])-(?=\d|R\$)")

_NUMBER = r"(\d{1,3}(?:\.\d{3}){1,4}(?:,\d+)?|\d{1,15}(?:[.,]\d+)?)"
_ALONE = r"(?<![\w/.,-])"
_MONEY = re.compile(rf"R\$\s?{_NUMBER}(?: ?(mil|k|milhão|milhões|bilhão|bilhões)\b)?")
# "3/4" alone is a fraction. It is a date with a year, two digits, or a word that leads to one.
_DATE = re.compile(
    r"(?:(?<=\b[Dd]e )|(?<=\b[Ee]m )|(?<=\b[ae] )|(?<=[Dd]ia )|(?<=até )"
    r"|(?<![\w/.,])(?=\d\d?/\d\d|\d/\d/))"
    r"(3[01]|[0-2]?\d)/(1[0-2]|0?[1-9])(?:/(\d{4}|\d\d))?\b"
)
_DATE_RANGE = re.compile(r"(?<=/\d\d)-(?=\d\d?/)|(?<=/\d{4})-(?=\d\d?/)")
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_TIME = re.compile(r"\b([01]?\d|2[0-3])(?:[:h]([0-5]\d)|h)\b")
_QUANTITY = re.compile(rf"{_ALONE}{_NUMBER}( un\b| unidades\b| ?%)?(?![\w/-])")


def suits_the_ear(text: str) -> bool:
    """A link cannot be tapped in audio, and a long list cannot be scanned."""
    long_list = len(_LIST_ITEM.findall(text)) > _MAX_LIST_ITEMS
    return len(text) <= _MAX_CHARACTERS and not long_list and not _LINK.search(text)


def for_the_ear(text: str) -> str:
    text = _MARK.sub("", _LIST_ITEM.sub("", text))
    for symbol, words in _SYMBOLS.items():
        text = text.replace(symbol, words)
    text = _ISO_DATE.sub(r"\3/\2/\1", text)
    text = _DATE_RANGE.sub(" a ", text)
    text = _MINUS.sub(" menos ", text)
    text = _MONEY.sub(_money, text)
    text = _DATE.sub(_date, text)
    text = _TIME.sub(_time, text)
    text = _QUANTITY.sub(_quantity, text)
    text = "".join(c for c in text if unicodedata.category(c) not in ("So", "Sk", "Cf", "Mn"))
    lines = filter(None, (" ".join(line.split()) for line in text.splitlines()))
    return " ".join(line if line[-1] in ".?!:,…" else f"{line}." for line in lines)


def _money(match: re.Match[str]) -> str:
    value = readings(match[1])[0]
    scale = match[2]
    if scale in ("mil", "k"):
        return "mil reais" if value == 1 else f"{_decimal(value)} mil reais"
    if scale:
        return f"{_decimal(value)} {scale} de reais"
    reais, centavos = divmod(round(value * 100), 100)
    parts = []
    if reais or not centavos:
        parts.append(_counted(reais, "real", "reais"))
    if centavos:
        parts.append(_counted(centavos, "centavo", "centavos"))
    return " e ".join(parts)


def _date(match: re.Match[str]) -> str:
    day = int(match[1])
    month = MONTH_NAMES[int(match[2]) - 1]
    year = int(match[3] or 0)
    said = f"{'primeiro' if day == 1 else spell(day)} de {month}"
    if not year:
        return said
    return f"{said} de {spell(year if year > 99 else 2000 + year)}"


def _time(match: re.Match[str]) -> str:
    hours = _counted(int(match[1]), "hora", "horas", feminine=True)
    minutes = int(match[2] or 0)
    return f"{hours} e {spell(minutes)}" if minutes else hours


def _quantity(match: re.Match[str]) -> str:
    value = readings(match[1])[0]
    unit = (match[2] or "").strip()
    if unit == "%":
        return f"{_decimal(value)} por cento"
    if unit and value == int(value):
        return _counted(int(value), "unidade", "unidades", feminine=True)
    # Plain digits are left to the voice, which knows the gender of what they count.
    said = match[1] if match[1].isdigit() else _decimal(value)
    return f"{said} unidades" if unit else said


def _counted(count: int, one: str, many: str, *, feminine: bool = False) -> str:
    joint = " de " if count and count % 10**6 == 0 else " "
    return spell(count, feminine=feminine) + joint + (one if count == 1 else many)


def _decimal(value: Decimal) -> str:
    whole, _, fraction = f"{value:f}".partition(".")
    fraction = fraction.rstrip("0")
    if not fraction:
        return spell(int(whole))
    parts = [fraction] if len(fraction) <= 2 and fraction[0] != "0" else list(fraction)
    return f"{spell(int(whole))} vírgula {' '.join(spell(int(part)) for part in parts)}"
