"""Reading YAML and JSON files the way people save them."""

import codecs
import json
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from shared.errors import SetupError
from shared.models import complaints, field_path
from shared.text.words import clean

M = TypeVar("M", bound=BaseModel)
Place = tuple[str | int, ...]

_MAX_COMPLAINTS = 20


class DocumentError(SetupError):
    """What is wrong with a file, a line for each fault."""

    def __init__(self, path: Path, faults: Iterable[str]) -> None:
        lines = [f"{path}: {fault}" for fault in faults]
        if (extra := len(lines) - _MAX_COMPLAINTS) > 0:
            lines[_MAX_COMPLAINTS:] = [f"{path}: and {extra} more"]
        super().__init__("\n".join(lines))


def read_document(path: Path) -> Any:
    """Parse a file. A number that would not read back as typed, such as 0101, stays text."""
    try:
        raw = path.read_bytes()
        return _parse(raw.decode(encoding_of(raw)), is_json=path.suffix.lower() == ".json")
    except OSError as error:
        raise DocumentError(path, [error.strerror or "cannot be read"]) from error
    except yaml.MarkedYAMLError as error:
        # The default message quotes the line, which may hold a secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = error.problem
        if re.search(r"\b(tag|alias|anchor)\b", f"{error.context} {problem}"):
            problem = "a value that starts with !, * or & needs quotes around it"
        raise DocumentError(path, [f"line {line}: {problem}"]) from error
    except json.JSONDecodeError as error:
        raise DocumentError(path, [f"line {error.lineno}: {error.msg}"]) from error
    except (yaml.YAMLError, UnicodeDecodeError, RecursionError) as error:
        raise DocumentError(path, ["is not a YAML or JSON text file"]) from error
    except ValueError as error:
        raise DocumentError(path, [str(error)]) from error


def validate_document(model: type[M], document: Any, path: Path) -> M:
    try:
        places = list(_unstorable_in(document, (), set()))
    except RecursionError as error:
        raise DocumentError(path, ["is nested too deep"]) from error
    if places:
        why = "holds a NUL or half of a character. Type the value again"
        raise DocumentError(path, [f"{field_path(place)}: {why}" for place in places])
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise DocumentError(path, complaints(error)) from error


def encoding_of(raw: bytes) -> str:
    """UTF-8, or one of the encodings that Windows programs write."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        raw.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


def _unstorable_in(node: Any, place: Place, seen: set[int]) -> Iterator[Place]:
    if isinstance(node, str) and node != clean(node):
        yield place
    # YAML's aliases can put one node in many places, even inside itself.
    elif isinstance(node, dict | list) and id(node) not in seen:
        seen.add(id(node))
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            below = (*place, clean(key) if isinstance(key, str) else key)
            yield from _unstorable_in(key, below, seen)
            yield from _unstorable_in(child, below, seen)


def _parse(text: str, *, is_json: bool) -> Any:
    # JSON goes first, because YAML refuses tab indentation and splits surrogate pairs.
    try:
        return json.loads(text, parse_int=_number, parse_float=_number, object_pairs_hook=_mapping)
    except json.JSONDecodeError:
        if is_json:
            raise
    # A fault is read again in Python, whose words for it are the clearer.
    if yaml.__with_libyaml__:
        with suppress(yaml.YAMLError):
            return _QuickLoader(text).get_single_data()
    return yaml.load(text, _Loader)  # noqa: S506 - a SafeLoader


def _number(text: str) -> int | float | str:
    number = int(text) if text.lstrip("-").isdigit() else float(text)
    return number if str(number) == text else text


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"the key {key!r} is written twice")
        mapping[key] = value
    return mapping


class _Loader(yaml.SafeLoader):
    """YAML without 1.1's guesses: `NO` is no boolean, `0101` no octal and `12:30` no number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is written twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _QuickLoader(_Loader):
    """Events from libyaml, several times faster. Not its nodes: deep nesting would crash it."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        parser = yaml.CBaseLoader(text)
        for name in ("check_event", "peek_event", "get_event"):
            setattr(self, name, getattr(parser, name))


for _tag, _pattern in {
    "tag:yaml.org,2002:null": r"(~|null|Null|NULL|)$",
    "tag:yaml.org,2002:bool": r"(true|True|TRUE|false|False|FALSE)$",
    "tag:yaml.org,2002:merge": r"<<$",
    "!number": r"-?[0-9]{1,30}(\.[0-9]+)?$",
}.items():
    _Loader.add_implicit_resolver(_tag, re.compile(_pattern), None)
_Loader.add_constructor("!number", lambda _, node: _number(node.value))
