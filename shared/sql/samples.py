"""Generated data that a pack offers for the `mock` source and the demo."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from shared.definitions.library import BUILT_IN_PACKAGE, built_in_folder


class Generate(Protocol):
    def __call__(
        self, tenant_id: str, branch: str, now: datetime, *, days: int = ...
    ) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        """Each table's rows, for the `days` up to the local time `now`."""


@dataclass(frozen=True)
class Sample:
    schema: str
    """The pack's `schema.sql`, valid in both PostgreSQL and SQLite."""
    generate: Generate
    """In its `sample.py`."""


def load_samples() -> dict[str, Sample]:
    return {
        path.parent.name: Sample(
            path.with_name("schema.sql").read_text("utf-8"),
            importlib.import_module(f"{BUILT_IN_PACKAGE}.{path.parent.name}.sample").generate,
        )
        for path in built_in_folder().glob("*/sample.py")
    }
