"""Binds for an ERP that keeps days and numbers as text: `YYYYMMDD`, and codes with leading zeros.

Python works out the text, so that the column is compared bare and its index is used.
"""

from collections.abc import Mapping
from datetime import date, timedelta

from shared.definitions.database import DAY_SUFFIX, days_from_today
from shared.definitions.statements import bind_tokens, binds_of

_WIDEST_CODE = 20


def day_binds(statement: str, today: date) -> dict[str, str]:
    """Those such as `:today_minus_30_ymd` that the statement has."""
    if DAY_SUFFIX not in statement:
        return {}
    offsets = {name: days_from_today(name) for name in binds_of(statement)}
    return {
        name: f"{today + timedelta(days=days):%Y%m%d}"
        for name, days in offsets.items()
        if days is not None
    }


def with_padded_codes(statement: str, codes: Mapping[str, object]) -> tuple[str, dict[str, str]]:
    """Puts a list of binds in the place of each bind of `codes`. An absent code matches nothing."""
    binds: dict[str, str] = {}
    if not any(name in statement for name in codes):
        return statement, binds
    for token in reversed(list(bind_tokens(statement))):
        name = token["bind"]
        if name in codes:
            numbered = enumerate(_paddings(codes[name]), len(binds))
            own = {f"guarita_code_{number}": code for number, code in numbered}
            listed = ", ".join(f":{bind}" for bind in own) or "NULL"
            statement = statement[: token.start()] + listed + statement[token.end() :]
            binds |= own
    return statement, binds


def _paddings(value: object) -> list[str]:
    """At every width, because companies widen their fields."""
    typed = str(value).strip() if isinstance(value, str | int) else ""
    if not typed:
        return []
    spellings = [typed, typed.upper()]
    if typed.isascii() and typed.isalnum():
        code = typed.upper().lstrip("0") or "0"
        spellings += [code.zfill(width) for width in range(len(code), _WIDEST_CODE + 1)]
    return list(dict.fromkeys(spellings))
