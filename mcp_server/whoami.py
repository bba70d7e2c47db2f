"""`whoami`, the one tool that is about the caller and belongs to no pack."""

from collections.abc import Iterable
from typing import Any

import mcp_types

from mcp_server.access import view_of
from mcp_server.arguments import ArgumentChecker
from mcp_server.callers import Caller
from mcp_server.catalog import Tool
from mcp_server.people import People
from mcp_server.schemas import output_schema
from shared.definitions import Annotations
from shared.wire import WHOAMI, Identity

LISTING = mcp_types.Tool(
    name=WHOAMI,
    title="Quem sou eu",
    description="Diz quem está chamando: nome, empresa, filiais, escopos e nível de informação.",
    input_schema={"type": "object", "properties": {}, "additionalProperties": False},
    output_schema=output_schema(
        kind={"enum": ["person", "guest", "integrator"]},
        name={"type": "string"},
        tenantIds={"type": "array", "items": {"type": "string"}},
        scopes={"type": "array", "items": {"type": "string"}},
        branches={"type": "array", "items": {"type": "object", "required": ["code"]}},
    ),
    annotations=mcp_types.ToolAnnotations.model_validate(Annotations().to_wire()),
)
CHECKER = ArgumentChecker(LISTING.input_schema)


async def describe_caller(caller: Caller, tools: Iterable[Tool], people: People) -> dict[str, Any]:
    tenant = caller.only_tenant
    view = await view_of(caller, tenant, people) if tenant else None
    identity = Identity(
        kind=caller.kind,
        name=caller.name,
        tenant_ids=tuple(caller.tenants),
        scopes=tuple(sorted({tool.definition.scope for tool in tools})),
        max_info_level=view.max_info_level if view else None,
        tenant_id=tenant.tenant_id if tenant else None,
        tenant_name=tenant.name if tenant else None,
        timezone=tenant.timezone if tenant else None,
        branches=view.branches if view else (),
    )
    return {"outcome": "ok", **identity.to_wire()}
