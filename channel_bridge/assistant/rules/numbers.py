"""The numbers of a message that are no dates or codes: bounds, hours, and a ranking's count."""

import re
from collections.abc import Iterator, Mapping, Sequence

from channel_bridge.assistant.rules.tags import Bound, Hours, Tag, Top
from channel_bridge.language.amounts import Amount, find_amounts
from channel_bridge.language.cues import BOUNDS, CUES, Cue
from channel_bridge.language.inflections import is_plural
from channel_bridge.language.periods.finding import (
    is_about_time,
)
from channel_bridge.language.words import Word, key_at

_BEFORE_A_COUNT = ("top", "os", "as", "meus", "nossos", "quais", "ultimos", "ultimas")
_BEFORE_A_LONE_COUNT = ("mostra", "mostre", "traz", "so", "apenas", "os", "as")
_RANKING = (Cue.MOST, Cue.LEAST, Cue.OLDEST, Cue.NEWEST)
_LONGEST_COUNT = 3
_LONGEST_HOURS = 7
_H = r"(?:h|hs|:00| horas?| h)"
_HOURS = re.compile(
    rf"(?:(?:das|entre(?: as)?) (?P<first>\d\d?){_H}? (?:as|ate as|e(?: as)?) (?P<end>\d\d?){_H}"
    rf"|(?:ate as?|antes das?) (?P<before>\d\d?){_H}"
    rf"|(?:depois das?|apos as?|a partir das?|desde as?) (?P<after>\d\d?){_H})(?!\S)"
)
_PLACES = "segund terceir quart quint sext setim oitav non decim".split()
_PLACE = re.compile(rf"(?:(?P<digits>[1-9]\d?)\.?|(?P<stem>{'|'.join(_PLACES)}))[oa]")
_LAST_DAY = 31
_YEARS = range(2001, 2100)


def find_numbers(words: Sequence[Word], keys: list[str]) -> Iterator[tuple[int, Tag]]:
    amounts = {amount.start: amount for amount in find_amounts(words)}
    index = 0
    while index < len(words):
        tag = (
            _hours(words, keys, index)
            or _bound(words, keys, amounts, index)
            or _top(words, keys, index)
            or _place(words, keys, index)
        )
        if tag:
            yield index, tag
        index += len(tag.words) if tag else 1


def _hours(words: Sequence[Word], keys: list[str], start: int) -> Tag | None:
    found = _HOURS.match(" ".join(keys[start : start + _LONGEST_HOURS]))
    if found is None:
        return None
    first = int(found["first"] or found["after"] or 0)
    end = int(found["end"] or found["before"] or 24)
    said = words[start : start + len(found[0].split())]
    return Tag(tuple(said), Hours(range(first, end))) if first < end <= 24 else None


def _bound(
    words: Sequence[Word], keys: list[str], amounts: Mapping[int, Amount], start: int
) -> Tag | None:
    found = BOUNDS.at(keys, start) or _end_of_a_range(keys, amounts, start)
    if found is None:
        return None
    op, at = found
    amount = amounts.get(at)
    if amount is None:
        # In "mais de um pedido", that is no article.
        is_one = key_at(words, at) == "1"
        return Tag(tuple(words[start : at + 1]), Bound(op, 1, is_money=False)) if is_one else None
    said = words[start : amount.end]
    is_round = said[-1].typed.lower().endswith(("mil", "k", "mi", "ão", "ões", "meio"))
    is_money = amount.unit == "BRL" or is_round
    return Tag(tuple(said), Bound(op, amount.value, is_money, amount.unit == "percent"))


def _end_of_a_range(
    keys: list[str], amounts: Mapping[int, Amount], start: int
) -> tuple[str, int] | None:
    """ "entre 2 e 5 mil" and "até 500 reais". Small numbers and years would make a period."""

    def is_no_date(at: int) -> bool:
        amount = amounts.get(at)
        if amount is None:
            return False
        return amount.unit == "BRL" or (amount.value > _LAST_DAY and amount.value not in _YEARS)

    first = amounts.get(start + 1)
    if keys[start] == "entre" and first and keys[first.end : first.end + 1] == ["e"]:
        return ("gte", start + 1) if is_no_date(first.end + 1) else None
    closes = keys[start] == "e" and any(
        one.end == start and keys[one.start - 1] == "entre" for one in amounts.values()
    )
    if (closes or keys[start] == "ate") and is_no_date(start + 1):
        return "lte", start + 1
    is_onwards = keys[start : start + 3] == ["a", "partir", "de"] and is_no_date(start + 3)
    return ("gte", start + 3) if is_onwards else None


def _top(words: Sequence[Word], keys: list[str], start: int) -> Tag | None:
    """As in "top 10", "top10", "os 5 clientes" and "3 maiores"."""
    key = keys[start]
    following = keys[start + 1] if start + 1 < len(keys) else ""
    if key == "top" and _is_count(following):
        return Tag(tuple(words[start : start + 2]), Top(int(following)))
    if key.startswith("top") and (_is_count(key[3:]) or (key == "top" and following)):
        return Tag((words[start],), Top(int(key[3:]) if key[3:] else None))
    if not _is_count(key) or words[start].is_filler:
        return None
    # "os dois" are two things that were spoken of, and not the two largest.
    is_both = key == "2" and keys[start - 1] in ("os", "as")
    if not following:
        is_asked = start > 0 and keys[start - 1] in _BEFORE_A_LONE_COUNT
        return Tag((words[start],), Top(int(key))) if is_asked and not is_both else None
    cue = CUES.at(keys, start + 1)
    is_ranked = cue is not None and cue[0] in _RANKING and not _has_digit_next(keys, cue[1])
    is_led = start > 0 and keys[start - 1] in _BEFORE_A_COUNT and not is_both
    # As in "5 produtos com mais saída".
    is_ranked_later = is_plural(following) and not {"mais", "menos", "maior", "menor"}.isdisjoint(
        keys[start:]
    )
    is_counted = cue is None and (is_led or is_ranked_later)
    # "os 5 dias que mais venderam" are ranked, and "os últimos 30 dias" never are.
    is_latest = key_at(words, start - 1) in ("ultimos", "ultimas")
    may_be_ranked = not is_latest and not {"mais", "menos"}.isdisjoint(keys)
    is_of_time = is_about_time(words[start + 1]) and not may_be_ranked
    if is_ranked or following == "primeiros" or (is_counted and not is_of_time):
        end = start + (2 if following == "primeiros" else 1)
        is_days = following == "primeiros" and "dias" in keys[end : end + 1]
        return None if is_days else Tag(tuple(words[start:end]), Top(int(key)))
    return None


def _place(words: Sequence[Word], keys: list[str], start: int) -> Tag | None:
    """As in "o segundo maior", "3º produto mais vendido" and "e o terceiro?"."""
    found = _PLACE.fullmatch(keys[start])
    if found is None or key_at(words, start - 1) not in ("", "o", "a", "qual", "meu", "nosso"):
        return None
    following = keys[start + 1 :]
    if not following:
        is_ranked = keys[:start] == ["e", "o"]
    elif following[0] in ("maior", "menor", "melhor", "pior"):
        is_ranked = "que" not in following[1:2]
    else:
        # "segunda" and "quarta" are weekdays too.
        is_no_day = keys[start].endswith("o") or following[0] in ("filial", "loja", "unidade")
        is_a_noun = is_no_day and not is_about_time(words[start + 1])
        is_ranked = is_a_noun and not {"mais", "menos"}.isdisjoint(following[:3])
    place = int(found["digits"]) if found["digits"] else _PLACES.index(found["stem"]) + 2
    return Tag((words[start],), Top(1, skipped=place - 1)) if is_ranked else None


def _is_count(key: str) -> bool:
    return key.isdecimal() and len(key) <= _LONGEST_COUNT and int(key) > 0


def _has_digit_next(keys: list[str], index: int) -> bool:
    return index < len(keys) and keys[index][0].isdigit()
