"""Generated data that a pack offers for the `mock` source and the demo."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from shared.definitions.library import BUILT_IN_PACKAGE, built_in_folder


@dataclass(frozen=True)
class Sample:
    schema: str
    """The pack's `schema.sql`, valid in both PostgreSQL and SQLite."""
    generate: Callable[[str, str, datetime], Mapping[str, Sequence[Mapping[str, Any]]]]
    """In its `sample.py`. From a tenant, a branch and the local time: each table's rows."""


def load_samples() -> dict[str, Sample]:
    return {
        path.parent.name: Sample(
            path.with_name("schema.sql").read_text("utf-8"),
            importlib.import_module(f"{BUILT_IN_PACKAGE}.{path.parent.name}.sample").generate,
        )
        for path in built_in_folder().glob("*/sample.py")
    }
