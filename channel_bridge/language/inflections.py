"""The forms that one Portuguese word takes. Words are folded."""

import re

_PLURALS = (
    ("oes", "ao"),
    ("aes", "ao"),
    ("ais", "al"),
    ("eis", "el"),
    ("ores", "or"),
    ("zes", "z"),
    ("eses", "es"),
    ("ns", "m"),
    ("s", ""),
)
_FEMININE = re.compile(r"(?<=\w\w[ai][dv])a$|(?<=\w\wdor)a$|(?<=^quant)a$")
# No infinitive: "a faturar" is the opposite of "faturado".
_ENDING = re.compile(
    r"(?<=\w{3})(?:[ai]mento|[aei]mo|[aei]ram|[aei]ndo|[ai]do|ou|eu|iu)$"
    r"|(?<=\w{4})(?:[ai]cao|ava|ei|[ae]m|[aeio])$"
)
_SHORT_VERB = re.compile(r"([sc]a)(?:i|em|iu|iram|indo|id[oa])")
_AGENT = re.compile(r"(\w{3,})[aei]dor")
_VERB = re.compile(r"(?:[aei]mo|[aei]ram|[aei]ndo|[ai]do|ou|eu|iu|[ae]m)$")
_SAME_SOUND = str.maketrans("czj", "ssg")
_WELL_FORMED = re.compile(r"(?:[ai]do|[aei]ndo|mento|sao|dor|ou|[aei]mo|[aei]ram)$")
_SHORTEST_PLURAL = 4


def base_form(key: str) -> str:
    """Singular and masculine: "faturadas" gives "faturado"."""
    if len(key) < _SHORTEST_PLURAL:
        return key
    for plural, singular in _PLURALS:
        if key.endswith(plural):
            key = key.removesuffix(plural) + singular
            break
    return _FEMININE.sub(lambda found: "" if key.endswith("dora") else "o", key)


def is_plural(key: str) -> bool:
    return key.endswith("s") and base_form(key) != key


def root(key: str) -> str:
    """What "vendas", "vendemos" and "vendido" share."""
    base = base_form(key)
    short = _SHORT_VERB.fullmatch(base)
    return f"{short[1]}i" if short else _ENDING.sub("", base)


def root_of_agent(key: str) -> str | None:
    """The root of what a "vendedor" or a "comprador" does."""
    found = _AGENT.fullmatch(base_form(key))
    return found[1] if found else None


def deeds_of(key: str) -> list[str]:
    """What a "devedor" does: "deve", "devem", "devendo"."""
    stem = root_of_agent(key)
    if stem is None:
        return []
    vowel = key[len(stem)]
    return [f"{stem}{vowel}{ending}" for ending in ("", "m", "ndo")]


def is_another_word(typed: str, word: str) -> bool:
    """Well formed, and with other sounds: "vencido" is no slip for "vendido"."""
    typed, word = (base_form(key).translate(_SAME_SOUND) for key in (typed, word))
    if not (_WELL_FORMED.search(typed) and _WELL_FORMED.search(word)):
        return False
    return len(typed) == len(word) and sorted(typed) != sorted(word)


def is_a_verb(key: str) -> bool:
    """By an ending that few nouns have: "rodamos" and "rodado", and not "Marcos"."""
    return _VERB.search(base_form(key)) is not None
