"""The singular and the plural of Portuguese words, and the small words between them."""

SMALL_WORDS = frozenset("a as o os e de da das do dos d em com para pra".split())

_ENDINGS = [
    ("oes", "ao"),
    ("aes", "ao"),
    ("ais", "al"),
    ("eis", "el"),
    ("ois", "ol"),
    ("uis", "ul"),
    ("is", "il"),
    ("ns", "m"),
    ("res", "r"),
    ("zes", "z"),
    ("ses", "s"),
    ("s", ""),
]
_SHORTEST_STEM = 2


def singulars(word: str) -> set[str]:
    """A folded word, and whatever it could be the plural of."""
    forms = {word}
    for plural, singular in _ENDINGS:
        stem = word.removesuffix(plural) + singular
        if word.endswith(plural) and len(stem) >= _SHORTEST_STEM:
            forms.add(stem)
    return forms


def plurals(word: str) -> set[str]:
    """Whatever could be the plural of a folded word."""
    fitting = [(plural, singular) for plural, singular in _ENDINGS if word.endswith(singular)]
    return {word.removesuffix(singular) + plural for plural, singular in fitting}
