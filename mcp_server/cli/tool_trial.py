"""`guarita tools test`: one call as a person, from the command line."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp_server.cli.changes import record_command
from mcp_server.kinds.registry import load_catalog
from mcp_server.manage.tools.typed_arguments import read_argument
from mcp_server.services import open_services
from mcp_server.settings import ServerSettings
from shared.errors import SetupError


async def try_tool(
    settings: ServerSettings, name: str, tenant_id: str, user: str, pairs: Sequence[str]
) -> dict[str, Any]:
    """Through the same gate as any call, audit included. Raises `CallError`."""
    catalog = load_catalog(settings)
    async with open_services(settings, catalog) as services:
        tenant = await services.store.tenants.require(tenant_id)
        caller = await services.callers.impersonate(tenant, user)
        tool = catalog.of(tenant_id).get(name)
        arguments = _arguments(pairs, tool.listing.input_schema["properties"] if tool else {})
        if tool and caller.person:
            action = "Testou uma ferramenta"
            await record_command(services.store, action, tenant_id, caller.person.id, fields=[name])
        result = await services.gate.call(caller, name, arguments)
        return result.to_wire()


def _arguments(pairs: Sequence[str], schemas: Mapping[str, Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise SetupError(f"Write each argument as name=value, not {pair!r}.")
        arguments[name] = read_argument(text, schemas.get(name, {}))
    return arguments
