"""The public surface: collecting today's, and comparing it with a release's.

A surface maps a path, such as `tool soma > arguments > numero1`, to the facts that a program
may rely on. Descriptions are left out, since they may be reworded.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path

import click
import yaml
from starlette.routing import Mount

import edge_agent.cli
import guarita.cli
import tool_definitions
from channel_bridge.ingress import open_ingress
from edge_agent.settings import EdgeSettings
from guarita.settings import StackSettings
from guarita.web import open_web
from mcp_server import pack_api
from mcp_server.app import open_server
from tests.support.edge import legacy_agent

ROOT = Path(__file__).parents[2]
PACKS = sorted({file.parent for file in Path(tool_definitions.__file__).parent.glob("*/*.yaml")})
INSIDE = " > "

# No schema lists the fields that surround a tool's own, so one tool of each kind is called.
_SAMPLE_CALLS = {
    "whoami": {},
    "get_billed_orders_count": {"branchId": "SP01", "traceId": "label"},
    "soma": {"numero1": 1, "numero2": 2},
    "get_user": {"user_id": "42"},
    "lookup_customer_by_phone": {"phone": "+5511999999999"},
}
_MODULE_PATH = r"\b(?:shared|mcp_server|channel_bridge|edge_agent|tool_definitions)(?:\.\w+)+"


def breaks(released, today):
    """What a program written against `released` would trip over today."""
    found = []
    for path, facts in released.items():
        if path in today:
            found += [f"{path}: {change}" for change in _changes(facts, today[path])]
        else:
            found.append(f"{path}: is gone")
    for path, facts in today.items():
        parent = path.rpartition(INSIDE)[0]
        if path not in released and parent in released and facts.get("required"):
            found.append(f"{path}: is new and required")
    return found


def _changes(before, after):
    if after.get("required") and not before.get("required"):
        yield "is now required"
    if "choices" in after and "choices" not in before:
        yield "now takes only some values"
    for name, value in before.items():
        if name == "choices":
            lost = [choice for choice in value if choice not in after.get(name, value)]
            if lost:
                yield f"lost the values {lost}"
        elif name != "required" and after.get(name) != value:
            yield f"{name} was {value!r} and is {after.get(name)!r}"


async def collect_surface(world):
    surface = {}
    surface |= await _tools(world)
    surface |= _definitions()
    surface |= _command("command guarita", guarita.cli.main)
    surface |= _command("command guarita-edge", edge_agent.cli.main)
    surface |= _settings()
    surface |= await _routes(world)
    surface |= _pack_api()
    return dict(sorted(surface.items()))


def format_surface(surface):
    """JSON with one path a line, so that two releases can be compared by eye."""
    lines = [f"  {json.dumps(path)}: {json.dumps(facts)}" for path, facts in surface.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def collect_module_paths():
    """Those that console scripts, definition files, deployment files and the docs name."""
    paths = {"guarita.__main__", "edge_agent.__main__"}
    for project in (ROOT / "pyproject.toml", ROOT / "deploy/edge/pyproject.toml"):
        paths.update(tomllib.loads(project.read_text())["project"]["scripts"].values())
    for pack, definition in _definition_files():
        if "python" in definition:
            paths.add(f"tool_definitions.{pack}.{definition['python']}")
    patterns = ["*.md", "docs/**/*.md", "compose.yaml"]
    patterns += ["deploy/**/Dockerfile", "deploy/**/*.yaml", "deploy/**/*.service"]
    for pattern in patterns:
        for file in ROOT.glob(pattern):
            paths.update(re.findall(_MODULE_PATH, file.read_text()))
    return sorted(paths)


def describe_schema(path, schema, *, is_input, required=False, definitions=None):
    """A JSON Schema and everything inside it. Only an input can be `required` of a program."""
    definitions = definitions or schema.get("$defs", {})
    options = _alternatives(schema, definitions)
    facts = {}
    types = set()
    choices = []
    for option in options:
        kind = option.get("type", [])
        types.update([kind] if isinstance(kind, str) else kind)
        choices += [option["const"]] if "const" in option else option.get("enum", [])
    # An input that may be left out is the same input, whether or not its default is null.
    if is_input:
        types.discard("null")
    if types:
        facts["type"] = " or ".join(sorted(types))
    if choices:
        facts["choices"] = choices
    if required and is_input:
        facts["required"] = True

    found = {path: facts}
    for option in options:
        parts = dict(option.get("properties", {}))
        if "items" in option:
            parts["[]"] = option["items"]
        for name, part in parts.items():
            found |= describe_schema(
                path + INSIDE + name,
                part,
                is_input=is_input,
                required=name in option.get("required", ()),
                definitions=definitions,
            )
    return found


def _alternatives(schema, definitions):
    if "$ref" in schema:
        return _alternatives(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    options = [schema]
    for option in schema.get("anyOf", ()):
        options += _alternatives(option, definitions)
    return options


async def _tools(world):
    packs = [pack.name for pack in PACKS]
    sources = {pack: {"type": "mock"} for pack in ("consignado", "crm", "protheus")}
    company = await world.company(packs=packs, sources=sources)
    token = await company.person_token(scopes=["*"], email="ana@example.com")
    found = {}
    async with world.mcp(token) as client:
        for tool in (await client.list_tools()).tools:
            path = f"tool {tool.name}"
            found[path] = {"result": "structured" if tool.output_schema else "text"}
            found |= describe_schema(f"{path} > arguments", tool.input_schema, is_input=True)
            if tool.output_schema:
                found |= describe_schema(f"{path} > result", tool.output_schema, is_input=False)
        for name, arguments in _SAMPLE_CALLS.items():
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.structured_content
            found |= _fields_of(f"tool {name} > sample result", result.structured_content)
    return found


def _fields_of(path, value):
    found = {}
    for name, part in value.items():
        found[path + INSIDE + name] = {}
        if isinstance(part, dict):
            found |= _fields_of(path + INSIDE + name, part)
    return found


def _definition_files():
    for pack in PACKS:
        for file in sorted(pack.glob("*.yaml")):
            if file.name != "pack.yaml":
                yield pack.name, yaml.safe_load(file.read_text("utf-8"))


def _definitions():
    """What a listing leaves out. The operation names the `POSTGRES_QUERY_*` variables."""
    found = {}
    for pack, definition in _definition_files():
        name = definition["name"]
        path = f"tool {name} > definition"
        found[path] = {"pack": pack, "scope": definition["scope"]}
        if "sql" in definition:
            found[path]["operation"] = definition.get("operation", name)
        for column in definition.get("columns", ()):
            found[f"{path} > column {column}"] = {}
    return found


def _command(path, command):
    found = {path: {}}
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.params:
        facts = {"type": param.type.name, "values": param.nargs}
        if isinstance(param.type, click.Choice):
            facts["choices"] = list(param.type.choices)
        if param.required:
            facts["required"] = True
        if param.multiple:
            facts["repeats"] = True
        if param in arguments:
            found[f"{path} > argument {arguments.index(param) + 1}"] = facts
        else:
            for flag in (*param.opts, *param.secondary_opts):
                found[path + INSIDE + flag] = facts
    for name, part in getattr(command, "commands", {}).items():
        if not part.hidden:
            found |= _command(f"{path} {name}", part)
    return found


def _settings():
    classes = {"stack": StackSettings, "edge": EdgeSettings}
    found = {}
    for pack in PACKS:
        module_name = f"tool_definitions.{pack.name}.settings"
        if find_spec(module_name):
            for kind in vars(importlib.import_module(module_name)).values():
                if kind in pack_api.PackSettings.__subclasses__():
                    classes[pack.name] = kind
        if (pack / "pack.yaml").exists():
            manifest = yaml.safe_load((pack / "pack.yaml").read_text("utf-8"))
            for field, variable in manifest.get("variables", {}).items():
                found[f"source of {pack.name} > {variable}"] = {"sets": field}
    for owner, kind in classes.items():
        schema = kind.model_json_schema()
        # It gathers the POSTGRES_QUERY_* and ORACLE_QUERY_* variables, and is not one itself.
        schema["properties"].pop("query_variables", None)
        schema["properties"] = {name.upper(): part for name, part in schema["properties"].items()}
        schema["required"] = [name.upper() for name in schema.get("required", ())]
        found |= describe_schema(f"settings of {owner}", schema, is_input=True)
    return found


async def _routes(world):
    async with open_server(world.settings) as routes:
        server = set(_walk(routes))
    async with open_ingress(world.settings) as routes:
        ingress = set(_walk(routes))
    async with open_web(world.settings, url=world.url, simulator=True) as routes:
        demo = set(_walk(routes)) - server - ingress
    server |= await _ask_for_methods(world, world.url, ["/health"])
    async with legacy_agent(await world.company()) as url:
        agent = await _ask_for_methods(world, url, ["/health", "/agent/query"])
    owners = {"server": server, "ingress": ingress, "demo": demo, "edge agent": agent}
    return {f"route of {owner} > {route}": {} for owner in owners for route in owners[owner]}


def _walk(routes, prefix=""):
    for route in routes:
        # A client never sees the name of a path's parameter.
        path = prefix + re.sub(r"\{.*?\}", "{}", route.path)
        if not isinstance(route, Mount):
            # A route that names no methods hands all of them to an app, as `/mcp` does.
            for method in route.methods or ["POST"]:
                if method != "HEAD":
                    yield f"{path} {method}"
        elif route.routes:
            yield from _walk(route.routes, path)
        else:
            yield f"{path}/* GET"


async def _ask_for_methods(world, url, paths):
    """For the routes that no runtime hands out as a list."""
    found = set()
    for path in paths:
        response = await world.http.options(url + path)
        methods = re.findall(r"\w+", response.headers.get("allow", ""))
        found.update(f"{path} {method}" for method in methods if method != "HEAD")
    return found


def _pack_api():
    found = {}
    for name in pack_api.__all__:
        path = f"pack_api {name}"
        value = getattr(pack_api, name)
        if inspect.isclass(value):
            found |= _class(path, value)
        else:
            found |= describe_function(path, value)
    return found


def _class(path, kind):
    found = {path: {}}
    if issubclass(kind, enum.Enum):
        return found | {path + INSIDE + member.name: {"value": member.value} for member in kind}
    if kind is pack_api.PackSettings:
        return found
    if issubclass(kind, Exception):
        found[path]["raisable"] = True
    # A pack is given a `Call`, and never makes one.
    if kind is not pack_api.Call and inspect.isfunction(kind.__init__):
        found |= describe_function(path + INSIDE + "__init__", kind.__init__)
    attributes = _attributes(kind)
    for name in attributes:
        found[path + INSIDE + name] = {}
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        if not name.startswith("_") and name not in attributes:
            found |= describe_function(path + INSIDE + name, method)
    return found


def _attributes(kind):
    """Fields, properties, and what its methods set on `self`."""
    names = set(re.findall(r"\bself\.(\w+)(?![\w(])", inspect.getsource(kind)))
    names.update(name for name, value in vars(kind).items() if isinstance(value, property))
    if dataclasses.is_dataclass(kind):
        names.update(field.name for field in dataclasses.fields(kind))
    return [name for name in names if not name.startswith("_")]


def describe_function(path, function):
    found = {path: {"async": inspect.iscoroutinefunction(function)}}
    parameters = inspect.signature(function).parameters.values()
    parameters = [parameter for parameter in parameters if parameter.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        facts = {}
        name = parameter.name
        if parameter.kind is parameter.VAR_POSITIONAL:
            name = "*"
        elif parameter.kind is parameter.VAR_KEYWORD:
            name = "**"
        else:
            if parameter.kind is not parameter.KEYWORD_ONLY:
                facts["position"] = position
            if parameter.kind is not parameter.POSITIONAL_ONLY:
                facts["by_name"] = True
            if parameter.default is parameter.empty:
                facts["required"] = True
        found[path + INSIDE + name] = facts
    return found
