"""The times of day in a message: "às 7 e meia", "8h e 18h", "de hora em hora"."""

import re
from dataclasses import dataclass

from channel_bridge.language.subscriptions.remainder import TAKEN, Remainder

_MINUTES_IN_A_DAY = 24 * 60
_BUSINESS_HOURS = (8 * 60, 18 * 60)

_HOURS = r"(?:h|hs|hr|hrs|horas?)"
_PART = r"(?:manha|manhazinha|tarde|tardinha|noite|noitinha|madrugada)"
_AT = r"(?:(?:sempre|la|(?:para|pra)(?= [aà])) )?(?:[aà]s?|ao|pras|pelas|por volta d[ao]s?|umas)"
_TIME = (
    rf"(?:(?P<joined>e) )?(?:(?P<at>{_AT})(?: umas)? )?"
    r"(?:(?<!\bdia )(?P<before>5|10|15|20|25) (?:minutos )?(?:pras?|pro|para [aào]s?) )?"
    r"(?P<hour>\d{1,2}|meio[- ]?dia|meia[- ]?noite)"
    rf"(?:[:h.,](?P<minute>\d\d)(?:min|m| ?{_HOURS})?|(?P<unit> ?{_HOURS}))?"
    rf"(?: e (?P<more>meia|1 quarto|\d\d?)(?! {_HOURS}\b)(?: ?min(?:utos?)?)?"
    r"| (?P<spoken>15|30|45)(?! \w+s\b))?"
    rf"(?: em ponto)?(?: (?:da|de|a) (?P<part>{_PART})| ?(?P<english>am|pm))?(?: em ponto)?"
)
_PART_OF_THE_DAY = (
    rf"(?:logo |bem )?(?:de|pela|a|na|(?:n?o )?(?:fim|final|comeco|inicio) d[ae]) (?P<part>{_PART})"
    r"(?: (?:bem )?ced(?:o|inho))?|(?:logo |bem )?ced(?:o|inho)"
    r"|(?:n?o |ao )?(?:(?P<end>fim|final)|comeco|inicio) d[oe] (?:dia|expediente)"
)
_INTERVAL = (
    r"(?:a )?cada (?:(?P<count>[1-9]\d?|meia) ?)?(?P<unit>h|horas?|min|minutos?)"
    r"|de (?:(?P<twice>[1-9]\d?|meia) em (?P=twice) ?|hora em )(?P<same>h|horas?|min|minutos?)"
    r"|(?<!\bde )toda hora"
)
_CLOCK = rf"(\d\d?)(?:[:h](\d\d)| ?{_HOURS})?"
_STRETCH = rf"(?:das?|entre(?: [aà]s)?) {_CLOCK} (?:[aà]s?|ate(?: [aà]s)?|e(?: [aà]s)?) {_CLOCK}"
# After one of these, "2 horas" is a length of time or a bound of the data.
_BEFORE_A_DURATION = re.compile(r"de|das|ha|faz|que|em|por|ate|apos|desde|ultimas?")
_ENDS_THE_DAYS = re.compile(
    r"dias?|util|uteis|mes|semana|manha|\S*feiras?|(?:segunda|terca|quarta|quinta|sexta)s?"
    r"|sabados?|domingos?|diariamente"
)
_STARTS_THE_DAYS = re.compile(r"tod[oa]s|n?[aào]s|aos|dias")


@dataclass(frozen=True)
class Times:
    minutes: tuple[int, ...] = ()
    """Since midnight, in order."""
    is_said: bool = False
    """Some hour was said, if only one that no clock has."""
    repeats: bool = False
    """As "de hora em hora" does, which needs no days."""
    part_of_the_day: str = ""
    """It tells which "8" is meant, if the hour comes in a later message."""

    @property
    def clock(self) -> tuple[str, ...]:
        return tuple(f"{each // 60:02}:{each % 60:02}" for each in self.minutes)


def take_times(message: Remainder, part_of_the_day: str = "") -> Times:
    interval = message.take(_INTERVAL)
    if interval:
        return Times(_spaced(message, interval), is_said=True, repeats=True)
    said: list[re.Match[str]] = []
    for found in message.find_all(_TIME):
        if _is_a_time(message, found):
            message.remove(message.span(found))
            said.append(found)
    part = _take_part_of_the_day(message) or part_of_the_day
    minutes = {_minutes(found, found["part"] or found["english"] or part) for found in said}
    if None in minutes:
        return Times(is_said=True, part_of_the_day=part)
    in_order = tuple(sorted(each for each in minutes if each is not None))
    return Times(in_order, is_said=bool(said), part_of_the_day=part)


def _is_a_time(message: Remainder, found: re.Match[str]) -> bool:
    span = message.span(found)
    before = message.key(span.start - 1)
    after = message.key(span.stop)
    if found["part"] or found["english"] or found["before"] or not found["hour"].isdigit():
        return True
    has_unit = found["unit"] or found["more"] == "meia"
    has_minutes = found["minute"] and (found["at"] or not {".", ","} & set(found[0]))
    if has_unit or has_minutes:
        return bool(found["at"]) or not _BEFORE_A_DURATION.fullmatch(before)
    # In "as 5 maiores" and "as 3 filiais", a plural follows.
    is_a_count = after.endswith("s") and not _STARTS_THE_DAYS.fullmatch(after)
    if found["at"] in (None, "a", "ao"):
        is_listed = before.startswith(TAKEN) and (found["joined"] or after == "e")
        is_one = found["at"] == "a" and found["hour"] == "1"
        return bool(is_listed or is_one) and not is_a_count
    return found["at"] != "as" or bool(_ENDS_THE_DAYS.fullmatch(before)) or not is_a_count


def _take_part_of_the_day(message: Remainder) -> str:
    found = message.take(_PART_OF_THE_DAY)
    if found:
        return found["part"] or ("tarde" if found["end"] else "manha")
    # "toda noite" also says the days, so it stays.
    every = message.find(rf"toda(?:s as)? (?P<part>{_PART})s?")
    return every["part"] if every else ""


def _minutes(found: re.Match[str], part: str) -> int | None:
    """`None` for a time that does not exist."""
    named = found["hour"]
    if named.isdigit():
        hour = _in_24_hours(int(named), part)
    else:
        hour = 12 if named.startswith("meio") else 0
    said = found["minute"] or found["more"] or found["spoken"] or "0"
    minute = {"meia": 30, "1 quarto": 15}.get(said) or int(said)
    if hour > 24 or minute > 59 or (found["minute"] and found["more"]):
        return None
    return (hour * 60 + minute - int(found["before"] or 0)) % _MINUTES_IN_A_DAY


def _in_24_hours(hour: int, part: str) -> int:
    is_night = part.startswith("noit")
    if hour == 12 and (is_night or part in ("madrugada", "am")):
        return 0
    is_late = part.startswith("tard") or part == "pm" or (is_night and hour > 4)
    return hour + 12 if is_late and hour < 12 else hour


def _spaced(message: Remainder, interval: re.Match[str]) -> tuple[int, ...]:
    count = interval["count"] or interval["twice"] or "1"
    unit = 1 if (interval["unit"] or interval["same"] or "").startswith("min") else 60
    step = 30 if count == "meia" else int(count) * unit
    first = 0
    last = _MINUTES_IN_A_DAY - 1
    stretch = message.take(_STRETCH)
    if stretch:
        first = int(stretch[1]) * 60 + int(stretch[2] or 0)
        last = min(int(stretch[3]) * 60 + int(stretch[4] or 0), last)
    elif message.take(r"(?:no |em |durante o )?horario comercial"):
        first, last = _BUSINESS_HOURS
    return tuple(range(first, last + 1, step))
