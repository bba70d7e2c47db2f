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
_FEMININE = re.compile(r"(?<=\w\w[ai][dv])a$|(?<=\w\wdor)a$")
# No infinitive: "a faturar" is the opposite of "faturado".
_ENDING = re.compile(
    r"(?<=\w{4})(?:[ai]mento|[ai]cao|[aei]mo|[aei]ram|[aei]ndo|[ai]do|ava|ou|eu|iu|ei|[ae]m|[aeo])$"
)
_AGENT = re.compile(r"(\w{4,})[aei]dor")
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
    return _ENDING.sub("", base_form(key))


def root_of_agent(key: str) -> str | None:
    """The root of what a "vendedor" or a "comprador" does."""
    found = _AGENT.fullmatch(base_form(key))
    return found[1] if found else None
