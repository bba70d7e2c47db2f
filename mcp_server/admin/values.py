"""Between a stored value and the text of its field."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from mcp_server.admin.forms import Field

_WITH_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?")


def show_value(field: Field, value: Any) -> Any:
    match field.kind:
        case "checkbox":
            return bool(value)
        case "choices":
            return list(value or ())
        case "branches":
            return show_branches(value or ())
        case "number" if value is not None:
            return f"{Decimal(str(value)).normalize():f}".replace(".", ",")
    return "" if value is None or field.kind == "secret" else str(value)


def read_value(field: Field, typed: Any) -> Any:
    """What to validate. An empty field is unset."""
    if field.kind == "branches":
        return read_branches(typed) or None
    return read_number(typed) if field.kind == "number" else typed


def read_number(text: str) -> str:
    """`R$ 1.500,5` as `1500.5`. What is no number is left for validation to name."""
    text = text.removeprefix("R$").strip()
    return (text.replace(".", "") if _WITH_THOUSANDS.fullmatch(text) else text).replace(",", ".")


def show_branches(branches: Iterable[Mapping[str, Any]]) -> str:
    return "\n".join(
        " = ".join(filter(None, [branch["code"], branch.get("description")])) for branch in branches
    )


def read_branches(text: str) -> list[dict[str, str]]:
    """One a line, as `SP01 = São Paulo`. Bare codes may share a line, between commas."""
    branches = []
    for line in text.splitlines():
        code, equals, description = line.partition("=")
        codes = [code] if equals else filter(str.strip, re.split("[,;]", line))
        branches += [{"code": each, "description": description} for each in codes]
    return branches
