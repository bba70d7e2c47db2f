"""Abbreviations, slips and left-out words, written out in full for the grammar of periods."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from channel_bridge.language.periods.names import JOINT, ORDINAL, WEEKDAYS
from channel_bridge.language.words import Word, is_typo_of
from shared.text.formats import MONTH_NAMES
from shared.text.words import fold

_MONTHS = {fold(name)[:3]: fold(name) for name in MONTH_NAMES}
_WEEKDAYS = {name[:3]: name for name in WEEKDAYS}
_MONTH = "|".join([*_MONTHS.values(), *_MONTHS])
_WEEKDAY = "|".join([*WEEKDAYS, *_WEEKDAYS])
_YEAR = r"(?:20)?\d\d"
_WHICH = r"(?:pass\w*|retrasad[oa]|anterior|seguinte|atual|que vem|que passou)"
_THIS = r"(?:[dn]?es[st][ea]|ultim[oa]|ult|proxim[oa]|prox|mesm[oa])"
_A_SUBJECT = (
    rf"(?:^| )(?!(?:{_THIS}|{ORDINAL}|por|cada|qual|que|melhor|pior|maior|menor|apos|pel[oa]"
    r"|numa?|pr[oa]|tod[oa]|outr[oa]|mei[oa]|dia) )[a-z]{3,} "
)
_PARTS = {"t": "trimestre", "q": "trimestre", "s": "semestre"}
_NEIGHBOURS = 6

_ABBREVIATIONS = {
    **dict.fromkeys(["hj", "hje", "oje"], "hoje"),
    **dict.fromkeys(["ont", "onte", "ontm", "onten", "otem", "ontme"], "ontem"),
    **dict.fromkeys(["anteont", "antiontem", "antionte", "antontem", "ante-ontem"], "anteontem"),
    **dict.fromkeys(["fds", "finde", "fim-de-semana"], "fim de semana"),
    **dict.fromkeys(["ult", "ultm"], "ultimo"),
    **dict.fromkeys(["tri", "trim"], "trimestre"),
    "ults": "ultimos",
    "prox": "proximo",
    "pass": "passado",
    "ant": "anterior",
    "q": "que",
    "quinz": "quinzena",
    "bim": "bimestre",
    "ytd": "este ano",
    "mtd": "este mes",
}
_CORRECTED_TO = (
    *"passado passada retrasado retrasada anteontem anterior seguinte semana semanas".split(),
    *"quinzena bimestre trimestre semestre ultimo ultima ultimos ultimas periodo".split(),
    *"primeiro primeira segunda segundo terceiro quarta quarto quinta sabado domingo".split(),
    *_MONTHS.values(),
)
# One letter from a word above, and no slip.
_OTHER_WORDS = frozenset(
    "semanal sabao quintal quinto quinzenal bimestral trimestral semestral domingos segundos "
    "segundas quartas quintas sabados passando terceiros terceira primeiros primeiras".split()
)


class Spelling(NamedTuple):
    text: str
    is_guess: bool = False
    """The word may well mean something else."""


class _Rule(NamedTuple):
    """A word means `full` where `before` ends the text before it and `after` starts the rest."""

    word: str
    full: str
    before: str = ""
    after: str = ""


_RULES = (
    _Rule("sem", "semestre", before=r"\b(?:[12]\.?o|primeiro|segundo|[dn]?es[st]e|ultimo) "),
    _Rule("sem", "semestre", before=r"\b[12] ", after=r" (?:de )?20\d\d "),
    _Rule("sem", "semana", after=rf" {_WHICH} "),
    _Rule("sem", "semana", before=rf"\b{_THIS} "),
    _Rule("sem", "semana", before=r"\b(?:[dn]a|por|fim de|final de|ultimas \d+) ", after=" $"),
    # "vendas mês" is of this month, and "vendas por mês" and "melhor mês" are not.
    *(_Rule(unit, f"este {unit}", _A_SUBJECT, " $") for unit in ("semana", "mes", "ano")),
    _Rule("natal", "dia 25/12", before=r"\bsemana d[eo] "),
    # As a word, "dez" has become a number.
    _Rule("dez", "dezembro", before=r"\b(?:\d\d?o?|primeiro|quinzena|semana|mes) de "),
    _Rule("dez", "dezembro", before=r"\bdia \d\d? "),
    _Rule("dez", "dezembro", before=rf"\b(?:{_MONTH}) (?:{JOINT}) ", after=r" (?!de (?!20))"),
    _Rule("dez", "dezembro", before=r"\bem ", after=" $"),
    _Rule("dez", "dezembro", after=rf" (?:de )?20\d\d | (?:{JOINT}) (?:{_MONTH}) "),
    # "a semana passada com essa" leaves the unit out.
    *(
        _Rule(f"{lead}{this}", f"{this} {unit}", rf"\b{unit} \w+ (?:\w+ )?(?:{JOINT}|que) ", " $")
        for unit, ending in [("semana", "a"), ("quinzena", "a"), ("mes", "e"), ("ano", "e")]
        for this in (f"ess{ending}", f"est{ending}")
        for lead in ("", "d", "n")
    ),
    *(
        _Rule(short, full, before=before, after=after)
        for short, full in _MONTHS.items()
        if short != "dez"
        for before, after in [
            (rf"\b(?:em|de|desde|entre|{JOINT}|\d\d?o?) ", ""),
            ("", rf" (?:(?:de )?{_YEAR} |(?:{JOINT}) (?:{_MONTH}|10) |$)"),
        ]
    ),
    *(
        _Rule(short, full, before=before, after=after)
        for short, full in _WEEKDAYS.items()
        for before, after in [
            (rf"\b(?:n[oa]|ultim[oa]|(?:{_WEEKDAY}) (?:{JOINT})) ", ""),
            ("", rf" (?:feira|passad[oa]|dia \d\d?|\d\d?/\S+|(?:{JOINT}) (?:{_WEEKDAY})) "),
        ]
    ),
    *(
        _Rule(f"{number}a", name, after=" feira ")
        for number, name in enumerate(WEEKDAYS[:5], start=2)
    ),
)
_RULES_OF = {rule.word: [other for other in _RULES if other.word == rule.word] for rule in _RULES}

_NUMBER_FIRST = re.compile(rf"(?P<n>[1-4])o?(?P<part>tri|sem|t|q|s)(?:[/-]?(?P<y>{_YEAR}))?")
_LETTER_FIRST = re.compile(rf"(?P<part>[tq])(?P<n>[1-4])(?:[/-](?P<y>{_YEAR}))?")
_WITH_YEAR = re.compile(rf"(?P<name>{_MONTH}|tri|trim|sem|\w+mestre)[/.-]?(?P<y>{_YEAR})")
_RUN_TOGETHER = {
    re.compile(r"(\d{1,3})d(?:ias)?"): r"\1 dias",
    re.compile(r"(\d\d?(?:/\d\d?)?)-(\d\d?/\d\d?(?:/\d{2,4})?)"): r"\1 a \2",
}
_FRACTION = re.compile(r"1/2|[13]/4|[1357]/8")
_BARE_ORDINAL = re.compile(
    rf"\b(?:{ORDINAL}) (?P<part>quinzena|\w+mestre) (?:\S+ ){{0,4}}(?:{JOINT}) (?:[dn]?[oa] )?$"
)


def spell_out(words: Sequence[Word]) -> list[Spelling]:
    """One spelling for each word. It may be of several words, as that of "3T26" is."""
    spellings = [_alone(word) for word in words]
    for index, word in enumerate(words):
        rules = _RULES_OF.get(fold(word.typed), [])
        is_ordinal = re.fullmatch(ORDINAL, word.key)
        if not (rules or is_ordinal):
            continue
        preceding = spellings[max(index - _NEIGHBOURS, 0) : index]
        following = spellings[index + 1 : index + _NEIGHBOURS]
        before = "".join(f"{spelling.text} " for spelling in preceding)
        after = "".join(f" {spelling.text}" for spelling in following) + " "
        for rule in rules:
            if re.search(f"{rule.before}$", before) and re.match(rule.after, after):
                spellings[index] = Spelling(rule.full, is_guess=True)
                break
        # In "a primeira quinzena com a segunda", that is no Monday.
        earlier = _BARE_ORDINAL.search(before) if is_ordinal else None
        if earlier and re.match(r" (?:$|d[eoa] |em |n[oa] )", after):
            spellings[index] = Spelling(f"{word.key} {earlier['part']}")
    return spellings


@lru_cache(maxsize=1024)
def _alone(word: Word) -> Spelling:
    key = word.key.replace(" ", "") or "?"
    if key in _ABBREVIATIONS:
        return Spelling(_ABBREVIATIONS[key])
    if key.isdigit() or word.typed.lower() == "março":
        return Spelling(key, is_guess=key.isdigit())
    part = _NUMBER_FIRST.fullmatch(key) or _LETTER_FIRST.fullmatch(key)
    if part:
        text = f"{part['n']}.o {_PARTS[part['part'][0]]}"
        return Spelling(f"{text} de 20{part['y'][-2:]}" if part["y"] else text, is_guess=True)
    dated = _WITH_YEAR.fullmatch(key)
    if dated:
        name = {**_MONTHS, **_ABBREVIATIONS, "sem": "semestre"}.get(dated["name"], dated["name"])
        return Spelling(f"{name} de 20{dated['y'][-2:]}")
    for shape, full in _RUN_TOGETHER.items():
        if shape.fullmatch(key):
            return Spelling(shape.sub(full, key))
    if _FRACTION.fullmatch(key):
        return Spelling(key, is_guess=True)
    if key in _CORRECTED_TO or key in _OTHER_WORDS or word.is_filler:
        return Spelling(key, is_guess=key == "marco")
    # "mês pasado" must not be read as this month with a word left over.
    meant = next((right for right in _CORRECTED_TO if is_typo_of(key, right)), None)
    return Spelling(meant, is_guess=True) if meant else Spelling(key)
