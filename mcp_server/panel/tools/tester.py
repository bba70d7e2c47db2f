"""Trying a tool as a person. The call goes through the gate, and is audited like any other."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from mcp_server.auth.people import Person
from mcp_server.manage.tools.trials import cause_of
from mcp_server.manage.tools.typed_arguments import listed_names, read_argument
from mcp_server.panel.forms import Field, Form, Kind, read_number
from mcp_server.panel.people.lookup import handle_of, pick_person
from mcp_server.panel.source_faults import why_unreached
from mcp_server.panel.tool_choices import tool_named
from mcp_server.services import Services
from mcp_server.tools.tool import Tool
from shared.pages.visits import OperatorVisit
from shared.tenants.tenant import Tenant
from shared.wire import IDENTITY_ARGUMENTS, CallError

# No argument's name holds a hyphen.
_PERSON = "as-person"
_PREFIX = "argument-"


async def try_tool(services: Services, visit: OperatorVisit) -> Response:
    tenant = await visit.tenant()
    tool = tool_named(services.catalog, tenant, visit.request.path_params["tool"])
    who = Field(_PERSON, "Como quem", "person")
    arguments = [_field(name, schema) for name, schema in _schemas(tool).items()]
    form = Form([who, *arguments])
    outcome: dict[str, Any] = {}
    if visit.is_post:
        form.read(visit)
    person = await pick_person(services, visit, form, _PERSON, tenant.tenant_id)
    if form.is_sent:
        form.require(_PERSON)
        if person and not form.errors:
            if tool.definition.writes:
                await visit.only_once()
            outcome = await _call(services, visit, tenant, person, tool, _arguments(form, tool))
    return visit.render(
        "tester.html",
        status=form.status,
        tenant=tenant,
        tool=tool.definition,
        form=form,
        outcome=outcome,
    )


async def _call(
    services: Services,
    visit: OperatorVisit,
    tenant: Tenant,
    person: Person,
    tool: Tool,
    arguments: dict[str, Any],
) -> dict[str, Any]:
    name = tool.definition.name
    outcome: dict[str, Any] = {"person": person}
    await visit.audit("Testou uma ferramenta", tenant.tenant_id, person.id, fields=[name])
    try:
        caller = await services.callers.impersonate(tenant, handle_of(person))
        caller = replace(caller, credential_id=f"panel:{visit.operator.username}")
        outcome["trace_id"] = caller.trace_id
        result = await services.gate.call(caller, name, arguments)
        outcome["result"] = result.to_wire()
    except CallError as error:
        outcome["error"] = error.to_wire()
        outcome["why"] = why_unreached(error)
        # What the database said may name hosts and accounts, which are the platform's.
        if visit.operator.is_platform:
            outcome["cause"] = cause_of(error)
    return outcome


def _schemas(tool: Tool) -> dict[str, dict[str, Any]]:
    properties = tool.listing.input_schema["properties"]
    return {name: schema for name, schema in properties.items() if name not in IDENTITY_ARGUMENTS}


def _field(name: str, schema: dict[str, Any]) -> Field:
    hint = schema.get("description", "")
    if schema.get("type") == "boolean":
        options = [("", ""), ("true", "Sim"), ("false", "Não")]
        return Field(_PREFIX + name, name, "select", hint, options)
    if "enum" in schema:
        options = [(str(value), str(value)) for value in ["", *schema["enum"]]]
        return Field(_PREFIX + name, name, "select", hint, options)
    names = listed_names(schema)
    if names:
        hint = f"Separe com vírgulas: {', '.join(names)}. {hint}"
        return Field(_PREFIX + name, name, "text", hint)
    if schema.get("type") in ("object", "array"):
        hint = f"Em JSON. {hint}"
        return Field(_PREFIX + name, name, "textarea", hint)
    kind: Kind = "date" if schema.get("format") == "date" else "text"
    return Field(_PREFIX + name, name, kind, hint)


def _arguments(form: Form, tool: Tool) -> dict[str, Any]:
    arguments = {}
    for name, schema in _schemas(tool).items():
        text = form[_PREFIX + name]
        if text:
            is_number = schema.get("type") in ("integer", "number")
            arguments[name] = read_argument(read_number(text) if is_number else text, schema)
    return arguments
