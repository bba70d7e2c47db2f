"""Which source a tenant's settings name, and when a global one may serve it."""

from collections.abc import Collection, Iterable, Iterator

from mcp_server.settings import ServerSettings
from shared.definitions.library import LoadedTool
from shared.fields import reveal
from shared.sql.direct import override_fault
from shared.sql.settings import OracleAddress, PostgresAddress
from shared.tenants.tenant import SourceType, Tenant

WAREHOUSE = "wms"
"""The source that DATA_BACKEND, POSTGRES_* and ORACLE_* stand in for."""


def source_type(tenant: Tenant, name: str, settings: ServerSettings) -> SourceType | None:
    source = tenant.source(name)
    if source.type:
        return source.type
    if source.base_url:
        return "http"
    # A tenant with an address of its own must never fall back on a global `mock`.
    if source.url or source.oracle_connect_string:
        return "postgres" if source.url else "oracle"
    return settings.data_backend if name == WAREHOUSE else None


def uses_global_connection(tenant: Tenant, name: str, settings: ServerSettings) -> bool:
    source, kind = tenant.source(name), source_type(tenant, name, settings)
    has_own = {
        "postgres": source.url,
        "oracle": source.oracle_connect_string or source.oracle_user or source.oracle_password,
    }
    return name == WAREHOUSE and kind in has_own and not has_own[kind or ""]


def database_address(
    tenant: Tenant, name: str, settings: ServerSettings
) -> PostgresAddress | OracleAddress | None:
    source, kind = tenant.source(name), source_type(tenant, name, settings)
    if uses_global_connection(tenant, name, settings):
        return settings.postgres_address if kind == "postgres" else settings.oracle_address
    if kind == "postgres" and source.url:
        return PostgresAddress(source.url.get_secret_value())
    # An account of its own may be on the global server. The global account goes nowhere else.
    location = reveal(source.oracle_connect_string) or settings.oracle_location
    if kind == "oracle" and location and source.oracle_user and source.oracle_password:
        return OracleAddress(
            location, source.oracle_user, source.oracle_password.get_secret_value()
        )
    return None


def clashing_tenants(tenants: Iterable[Tenant], settings: ServerSettings) -> list[str]:
    """Those on a global connection, unless it has one user or all agree to share."""
    users: dict[object, list[Tenant]] = {}
    for tenant in tenants:
        if WAREHOUSE in tenant.packs and uses_global_connection(tenant, WAREHOUSE, settings):
            users.setdefault(source_type(tenant, WAREHOUSE, settings), []).append(tenant)
    return [
        tenant.tenant_id
        for group in users.values()
        if len(group) > 1 and not all(member.source(WAREHOUSE).shared for member in group)
        for tenant in group
    ]


def shared_token_holder(tenants: Iterable[Tenant], settings: ServerSettings) -> str | None:
    """The tenant that EDGE_AGENT_SHARED_TOKEN opens. Were there two, it would open both."""
    shared = settings.edge_agent_shared_token
    holders = [
        tenant.tenant_id
        for tenant in tenants
        for own in [tenant.edge_agent.token if tenant.edge_agent else None]
        if (own == shared if own else source_type(tenant, WAREHOUSE, settings) == "edge-agent")
    ]
    return holders[0] if shared and len(holders) == 1 else None


def query_faults(
    tenant: Tenant, tools: Collection[LoadedTool], settings: ServerSettings
) -> Iterator[str]:
    for name in sorted({*tenant.sources, WAREHOUSE}):
        kind = source_type(tenant, name, settings)
        for operation, statement in tenant.source(name).queries.items():
            fault = override_fault(operation, statement, tools)
            if kind == "edge-agent":
                fault = "SQL never travels to an edge agent; set it on the agent"
            if fault:
                yield f"{name}.queries.{operation}: {fault}"
