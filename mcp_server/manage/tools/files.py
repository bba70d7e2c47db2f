"""Copying the built-in definitions to a folder, with a schema for editors."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mcp_server.kinds.registry import KINDS
from shared.definitions.library import built_in_files
from shared.definitions.parsing import editor_schema
from shared.errors import SetupError

SCHEMA_FILE = "tool.schema.json"


def definition_schema() -> dict[str, Any]:
    """A JSON Schema of definition files, for editors."""
    return editor_schema([kind.definition for kind in KINDS])


def bootstrap(folder: Path) -> Iterator[str]:
    """Yields a line for each file. One that exists is never overwritten, except the schema."""
    try:
        for source in built_in_files():
            target = folder / source.parent.name / source.name
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                yield f"kept {target}"
                continue
            header = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n"
            target.write_text(header + source.read_text("utf-8"), "utf-8")
            yield f"created {target}"
        (folder / SCHEMA_FILE).write_text(json.dumps(definition_schema(), indent=2) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write to {folder}: {error.strerror}.") from error
