"""What a check says of a dataset."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    severity: Literal["fault", "warning"]
    field: str
    """Under `dataset`, such as `measures.frete.sum`."""
    text: str
    """It holds counts and names of columns, and no value from a row."""

    def __str__(self) -> str:
        return f"dataset.{self.field}: {self.text}"


def fault(field: str, text: str) -> Finding:
    return Finding("fault", field, text)


def warning(field: str, text: str) -> Finding:
    return Finding("warning", field, text)
