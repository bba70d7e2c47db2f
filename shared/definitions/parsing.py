"""From a file to the definition of its kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic.json_schema import models_json_schema

from shared.definitions.library import built_in_folder
from shared.definitions.tool import ToolDefinition
from shared.documents import DocumentError, read_document, validate_document
from shared.text.words import is_near, listed

DefinitionTypes = Sequence[type[ToolDefinition]]


def read_definition(
    path: Path, types: DefinitionTypes, *, otherwise: type[ToolDefinition] | None = None
) -> ToolDefinition:
    """`otherwise` reads a file that is of none of `types`. Raises `DocumentError`."""
    is_built_in = path.is_relative_to(built_in_folder())
    document = read_document(path, encoding="utf-8" if is_built_in else None)
    if not isinstance(document, dict):
        raise DocumentError(path, ["expected keys and values"])
    matching = [each for each in types if _is_set(document.get(each.KEY))]
    if not matching:
        _refuse_misspelt_kind(document, types, path)
    if not matching and otherwise:
        return validate_document(otherwise, document, path)
    if len(matching) != 1:
        keys = listed([f"`{each.KEY}`" for each in types], joint="and")
        raise DocumentError(path, [f"{types[0].KEY}: a tool has one of {keys}"])
    [chosen] = matching
    return validate_document(chosen, _own_part(document, chosen, types, path), path)


def editor_schema(types: DefinitionTypes) -> dict[str, Any]:
    """One JSON Schema with every kind's keys, from which an editor completes a file."""
    _, schemas = models_json_schema([(each, "validation") for each in types])
    parts = schemas["$defs"]
    properties: dict[str, Any] = {}
    for each in types:
        properties |= parts.pop(each.__name__)["properties"]
    for part in parts.values():
        if "properties" in part:
            part["additionalProperties"] = False
    required = ToolDefinition.model_json_schema()["required"]
    # Without one, the operation is the name.
    required.remove("operation")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": ToolDefinition.__name__,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
        "$defs": parts,
    }


def _own_part(
    document: dict[str, Any], chosen: type[ToolDefinition], types: DefinitionTypes, path: Path
) -> dict[str, Any]:
    """Without the keys of other kinds, which may be there only if they are empty."""
    own = dict(document)
    for key in document.keys() - chosen.file_keys():
        owners = [each for each in types if key in each.file_keys()]
        if owners and _is_set(own.pop(key)):
            raise DocumentError(path, [f"{key}: only a tool with `{owners[0].KEY}` can have it"])
    return own


def _refuse_misspelt_kind(document: dict[Any, Any], types: DefinitionTypes, path: Path) -> None:
    for each in types:
        for key in document.keys() - each.file_keys():
            if key == each.KEY.upper() or is_near(str(key), each.KEY):
                raise DocumentError(path, [f"{key}: unknown key. Did you mean {each.KEY!r}?"])


def _is_set(value: object) -> bool:
    return bool(value.strip() if isinstance(value, str) else value)
