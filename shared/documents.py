"""Reading YAML and JSON files the way people save them."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from shared.errors import SetupError
from shared.models import complaints, field_path
from shared.text.encodings import encoding_of
from shared.text.words import clean

M = TypeVar("M", bound=BaseModel)
Place = tuple[str | int, ...]

_MAX_COMPLAINTS = 20
_MAX_REPEATED_VALUES = 1_000_000
_MORE_FOR_EACH_WRITTEN = 10
_CHARACTERS_PER_VALUE = 50


class DocumentError(SetupError):
    """What is wrong with a file, a line for each fault."""

    def __init__(self, path: Path, faults: Iterable[str]) -> None:
        lines = [f"{path}: {fault}" for fault in faults]
        extra = len(lines) - _MAX_COMPLAINTS
        if extra > 0:
            lines[_MAX_COMPLAINTS:] = [f"{path}: and {extra} more"]
        super().__init__("\n".join(lines))


def read_document(path: Path, *, encoding: str | None = None) -> Any:
    """Parse a file. A number that would not read back as typed, such as 0101, stays text.

    Give `encoding` for a file that Guarita ships, so that nothing is loaded to detect it.
    """
    try:
        raw = path.read_bytes()
        text = raw.decode(encoding or encoding_of(raw))
        return _parse(text, is_json=path.suffix.lower() == ".json")
    except OSError as error:
        raise DocumentError(path, [error.strerror or "cannot be read"]) from error
    except yaml.MarkedYAMLError as error:
        raise DocumentError(path, [_yaml_fault(error, text)]) from error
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


def _yaml_fault(error: yaml.MarkedYAMLError, text: str) -> str:
    """Not the error's own message, which may quote a secret."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    # What is left open is noticed on the line after the last.
    line = min(line, text.count("\n") + 1)
    if re.search(r"\b(tag|alias|anchor)\b", f"{error.context} {error.problem}"):
        return f"line {line}: a value that starts with !, * or & needs quotes around it"
    if error.problem == "found character that cannot start any token":
        return f"line {line}: indent with spaces, and quote a value that starts with @, % or `"
    return f"line {line}: {error.problem}"


def _unstorable_in(node: Any, place: Place, seen: set[int]) -> Iterator[Place]:
    if isinstance(node, str) and node != clean(node):
        yield place
    # YAML's aliases can put one node in many places, even inside itself.
    elif isinstance(node, dict | list) and id(node) not in seen:
        seen.add(id(node))
        children = node.items() if isinstance(node, dict) else enumerate(node)
        for key, child in children:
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


class _AliasCheck:
    """Refuses aliases that would make a small file stand for a huge or an endless one."""

    def __init__(self) -> None:
        self._sizes: dict[yaml.Node, int | None] = {}
        """`None` while a node is being measured."""
        self._repeated = 0

    def size_of(self, node: yaml.Node) -> int:
        """In values, with every alias written out. A long text counts as many."""
        if node in self._sizes:
            return self._repeat(node)
        self._sizes[node] = None
        size = 1
        if isinstance(node, yaml.ScalarNode):
            size += len(node.value) // _CHARACTERS_PER_VALUE
        else:
            is_mapping = isinstance(node, yaml.MappingNode)
            for child in chain.from_iterable(node.value) if is_mapping else node.value:
                size += self.size_of(child)
        self._sizes[node] = size
        return size

    def _repeat(self, node: yaml.Node) -> int:
        size = self._sizes[node]
        where = f"line {node.start_mark.line + 1}"
        if size is None:
            raise ValueError(f"{where}: this value holds an alias of itself; remove the alias")
        self._repeated += size
        if self._repeated > _MAX_REPEATED_VALUES + _MORE_FOR_EACH_WRITTEN * len(self._sizes):
            raise ValueError(
                f"{where}: aliases repeat this and other values into more than "
                f"{_MAX_REPEATED_VALUES:,}, which is too large; use fewer aliases inside aliases"
            )
        return size


class _Loader(yaml.CSafeLoader):
    """YAML without 1.1's guesses: `NO` is no boolean, `0101` no octal and `12:30` no number."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_document(self, node: yaml.Node) -> Any:
        # Before anything is built, because merge keys copy what they name.
        _AliasCheck().size_of(node)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is written twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "tag:yaml.org,2002:null": r"(~|null|Null|NULL|)$",
    "tag:yaml.org,2002:bool": r"(true|True|TRUE|false|False|FALSE)$",
    "tag:yaml.org,2002:merge": r"<<$",
    "!number": r"-?[0-9]{1,30}(\.[0-9]+)?$",
}.items():
    _Loader.add_implicit_resolver(_tag, re.compile(_pattern), None)
_Loader.add_constructor("!number", lambda _, node: _number(node.value))
