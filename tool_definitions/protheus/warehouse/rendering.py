"""From the templates to the text of each definition file.

A warehouse tool's template says what differs from the built-in tool. Its arguments, columns and
chat words stay the built-in ones.
"""

import importlib.resources
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2
import yaml

from tool_definitions.protheus.warehouse.options import ENGINES, Options
from tool_definitions.protheus.warehouse.tables import SharedTableError, Table, Warn

Document = dict[str, Any]

_PACKS = Path(str(importlib.resources.files("tool_definitions")))
_TEMPLATES = Path(__file__).with_name("templates")
_EXTENDED_KEYS = ("labels", "chat")
_LINE_WIDTH = 100
_OTHER_TABLES = "The built-in tool of this name reads tables that Protheus does not have."


def render_files(options: Options, tables: Mapping[str, Table], warn: Warn) -> dict[str, str]:
    """By their paths in the tenant's folder."""
    templates = _environment(options, tables)
    files = {}
    for template in templates.list_templates(["yaml"]):
        name = template.removesuffix(".yaml")
        built_in = _built_in(name)
        try:
            own = _for_engines(templates.get_template(template), options, built_in)
        except SharedTableError as error:
            reason = f"{error} is shared, so nothing tells one branch's rows from another's."
            warn(f"{name} is written switched off. {reason}")
            files[template] = _switched_off(name, built_in.get("operation", name), reason)
        else:
            files[template] = _dump(_over(built_in, own))
    for name in _analyses():
        files[f"analises/{name}.yaml"] = _switched_off(name, name, _OTHER_TABLES)
    return files


def _environment(options: Options, tables: Mapping[str, Table]) -> jinja2.Environment:
    environment = jinja2.Environment(  # noqa: S701 - it writes SQL and YAML, from checked names
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(tables, options=options)
    environment.globals["sql"] = environment.get_template("fragments.sql").module
    return environment


def _for_engines(template: jinja2.Template, options: Options, built_in: Document) -> Document:
    """Only an engine whose statement differs from the first one's gets a variant."""
    engines = [options.engine] if options.engine else ENGINES
    texts = {engine: template.render(engine=engine, built_in=built_in) for engine in engines}
    documents = {engine: _parse(text) for engine, text in texts.items()}
    first = documents[engines[0]]
    variants = {
        engine: each["sql"]
        for engine, each in documents.items()
        if each.get("sql") != first.get("sql")
    }
    return first | {"sql": {"default": first["sql"], **variants}} if variants else first


def _built_in(name: str) -> Document:
    """Empty for a tool that only Protheus has."""
    path = _PACKS / "wms" / f"{name}.yaml"
    return _parse(path.read_text("utf-8")) if path.exists() else {}


def _parse(text: str) -> Document:
    document: Document = yaml.load(text, yaml.CSafeLoader)
    return document


def _over(built_in: Document, own: Document) -> Document:
    extended = {key: built_in[key] | own.get(key, {}) for key in _EXTENDED_KEYS if key in built_in}
    return built_in | own | extended


def _analyses() -> Iterator[str]:
    return (path.stem for path in sorted(_PACKS.glob("analises/analyze_*.yaml")))


def _switched_off(name: str, operation: str, reason: str) -> str:
    stand_in = {
        "name": name,
        "operation": operation,
        "active": False,
        "title": "Desligada",
        "description": "Não se aplica a este Protheus.",
        "scope": "orders_flow",
        "perBranch": False,
        "sql": "SELECT 0 AS unused",
        "metrics": ["unused"],
    }
    return f"# Switched off. {reason}\n{_dump(stand_in)}"


class _Dumper(yaml.SafeDumper):
    """Writes a statement as it reads, and a list of words on one line."""

    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    def represent_words(self, items: list[object]) -> yaml.Node:
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)

    def write_plain(self, text: str, split: bool = True) -> None:
        """A line may end between the phrases of a list, and not inside one."""
        super().write_plain(text, split and not self.flow_level)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_words)


def _dump(document: Document) -> str:
    return yaml.dump(
        document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=_LINE_WIDTH
    )
