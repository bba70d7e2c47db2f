"""`whoami`, the one tool that is about the caller and belongs to no pack."""

from collections.abc import Iterable

import mcp_types

from mcp_server.auth.callers import Caller
from mcp_server.tools.catalog import Catalog
from mcp_server.tools.listing import IDENTITY_SCHEMAS, output_schema
from mcp_server.tools.permissions import View
from mcp_server.tools.results import Fields, Result
from mcp_server.tools.tool import Tool
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.tool import Annotations
from shared.wire import HINTS_KEY, WHOAMI, Identity, ToolHints

_ARGUMENTS = {name: IDENTITY_SCHEMAS[name] for name in ("tenantId", "userId", "channel")}
_FIELDS = {
    "kind": {"enum": ["person", "guest", "integrator"]},
    "name": {"type": "string"},
    "tenantIds": {"type": "array", "items": {"type": "string"}},
    "scopes": {"type": "array", "items": {"type": "string"}},
    "branches": {"type": "array", "items": {"type": "object", "required": ["code"]}},
    "only": {"type": "object"},
}

LISTING = mcp_types.Tool(
    name=WHOAMI,
    title="Quem sou eu",
    description="Diz quem está chamando: nome, empresa, filiais, escopos, nível e restrições.",
    input_schema={"type": "object", "properties": _ARGUMENTS, "additionalProperties": False},
    output_schema=output_schema(_FIELDS),
    annotations=mcp_types.ToolAnnotations.model_validate(Annotations().to_wire()),
    _meta={HINTS_KEY: ToolHints(identity_arguments=tuple(_ARGUMENTS)).to_wire()},
)
CHECKER = ArgumentChecker(LISTING.input_schema)


def describe_caller(
    caller: Caller, view: View | None, tools: Iterable[Tool], catalog: Catalog
) -> Result:
    """`view` is `None` for a caller who has several tenants and named none."""
    scopes = {tool.definition.scope for tool in tools}
    identity = Identity(
        kind=caller.kind,
        credential_id=caller.credential_id,
        name=view.person.name if view and view.person else caller.name,
        tenant_ids=tuple(caller.tenants),
        scopes=tuple(sorted(scopes)),
        max_info_level=view.max_info_level if view else None,
        tenant_id=view.tenant.tenant_id if view else None,
        tenant_name=view.tenant.name if view else None,
        timezone=view.tenant.timezone if view else None,
        branches=view.branches if view else (),
        only=dict(view.only) if view and view.only else None,
        takes_cpf=view is not None and catalog.takes_cpf(view.tenant),
    )
    return Result(data=Fields(identity.to_wire()))
