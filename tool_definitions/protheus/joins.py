"""A relation's two AdvPL keys as a SQL condition, where that can be told for certain."""

import re

_PART = re.compile(
    r"""\s*(?: DTOS\(\s*(?P<date>\w+)\s*\) | (?P<field>\w+_\w+) | "(?P<double>[^"]*)"
    | '(?P<single>[^']*)' )\s*(?:\+(?=.)|\Z)""",
    re.VERBOSE | re.IGNORECASE,
)


def join_condition(parent: str, parent_key: str, child: str, child_key: str) -> str | None:
    """`None` if a key calls a function, or has parts that do not pair off with the other's."""
    left = _columns(parent_key, parent)
    right = _columns(child_key, f"{child}_2" if child == parent else child)
    if not left or len(left) != len(right):
        return None
    return " AND ".join(f"{one} = {other}" for one, other in zip(left, right, strict=True))


def _columns(key: str, alias: str) -> list[str]:
    columns = []
    place = 0
    while place < len(key):
        part = _PART.match(key, place)
        if not part:
            return []
        # Dates are stored as the text that DTOS gives.
        name = part["field"] or part["date"]
        if name:
            columns.append(f"{alias}.{name.upper()}")
        else:
            literal = (part["double"] or part["single"] or "").replace("'", "''")
            columns.append(f"'{literal}'")
        place = part.end()
    return columns
