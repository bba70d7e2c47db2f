"""Generated data that a pack offers for the `mock` source and the demo."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class Sample:
    schema: str
    """Statements that create the tables, valid in both PostgreSQL and SQLite."""
    generate: Callable[[str, str, datetime], Mapping[str, Sequence[Mapping[str, Any]]]]
    """From a tenant, a branch and the local time: each table's rows, always the same."""
