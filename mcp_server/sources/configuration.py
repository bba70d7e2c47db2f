"""Which source a tenant's settings name, and when a global one may serve it.

DATA_BACKEND and each engine's variables stand in for the default pack's source, and for no other.
"""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import replace

from mcp_server.settings import ServerSettings
from shared.database_urls import type_of_url
from shared.definitions.library import DEFAULT_PACK, LoadedTool
from shared.definitions.statements import Dialect
from shared.fields import reveal
from shared.sql.direct import override_fault
from shared.sql.settings import DatabaseAddress, OracleAddress, address_at
from shared.tenants.tenant import SourceType, Tenant

DATABASE_TYPES: tuple[SourceType, ...] = ("postgres", "oracle", "sqlserver", "mysql", "edge-agent")


def source_type(tenant: Tenant, name: str, settings: ServerSettings) -> SourceType | None:
    source = tenant.source(name)
    if source.type:
        return source.type
    # A tenant with an address of its own must never fall back on a global `mock`.
    if source.base_url:
        return "http"
    if source.url:
        return type_of_url(source.url.get_secret_value())
    if source.oracle_connect_string:
        return "oracle"
    return settings.data_backend if name == DEFAULT_PACK else None


def source_dialect(tenant: Tenant, name: str, settings: ServerSettings) -> Dialect | None:
    """`None` unless this server connects to a customer's database for it."""
    match source_type(tenant, name, settings):
        case "postgres" | "oracle" | "sqlserver" | "mysql" as dialect:
            return dialect
    return None


def uses_global_connection(tenant: Tenant, name: str, settings: ServerSettings) -> bool:
    if name != DEFAULT_PACK:
        return False
    source = tenant.source(name)
    match source_type(tenant, name, settings):
        case "postgres" | "sqlserver" | "mysql":
            return not source.url
        case "oracle":
            return not (
                source.oracle_connect_string or source.oracle_user or source.oracle_password
            )
    return False


def lacks_address(tenant: Tenant, name: str, settings: ServerSettings) -> bool:
    """Whether the source has no type, or is a database that nothing says how to reach."""
    type_ = source_type(tenant, name, settings)
    if type_ in ("mock", "http", "edge-agent"):
        return False
    return database_address(tenant, name, settings) is None


def database_address(tenant: Tenant, name: str, settings: ServerSettings) -> DatabaseAddress | None:
    source = tenant.source(name)
    type_ = source_type(tenant, name, settings)
    if uses_global_connection(tenant, name, settings):
        address = settings.address_of(type_)
        if isinstance(address, OracleAddress) and source.oracle_schema:
            return replace(address, schema=source.oracle_schema)
        return address
    url = reveal(source.url)
    if url and type_ == type_of_url(url):
        return address_at(url)
    # An account of its own may be on the global server. The global account goes nowhere else.
    location = reveal(source.oracle_connect_string) or settings.oracle_location
    password = reveal(source.oracle_password)
    if type_ == "oracle" and location and source.oracle_user and password:
        return OracleAddress(location, source.oracle_user, password, source.oracle_schema)
    return None


def clashing_tenants(
    tenants: Iterable[Tenant], packs: Set[str], settings: ServerSettings
) -> list[str]:
    """Those on a global connection, unless it has one user or all agree to share.

    `packs` are those that read the default source.
    """
    users: dict[SourceType | None, list[Tenant]] = {}
    for tenant in tenants:
        reads_it = not packs.isdisjoint(tenant.packs)
        if reads_it and uses_global_connection(tenant, DEFAULT_PACK, settings):
            users.setdefault(source_type(tenant, DEFAULT_PACK, settings), []).append(tenant)
    clashing = []
    for group in users.values():
        all_agree = all(tenant.source(DEFAULT_PACK).shared for tenant in group)
        if len(group) > 1 and not all_agree:
            clashing += [tenant.tenant_id for tenant in group]
    return clashing


def shared_token_holder(tenants: Iterable[Tenant], settings: ServerSettings) -> str | None:
    """The tenant that EDGE_AGENT_SHARED_TOKEN opens. Were there two, it would open both."""
    if not settings.edge_agent_shared_token:
        return None
    holders = [tenant for tenant in tenants if _would_use_shared_token(tenant, settings)]
    return holders[0].tenant_id if len(holders) == 1 else None


def query_faults(
    tenant: Tenant, tools: Collection[LoadedTool], settings: ServerSettings
) -> Iterator[str]:
    """Of the statements with which a tenant overrides the tools' own."""
    for name in sorted({*tenant.sources, DEFAULT_PACK}):
        has_agent = source_type(tenant, name, settings) == "edge-agent"
        dialect = source_dialect(tenant, name, settings)
        for operation, statement in tenant.source(name).queries.items():
            fault = override_fault(operation, statement, tools, dialect)
            if has_agent:
                fault = "SQL never travels to an edge agent; set it on the agent"
            if fault:
                yield f"{name}.queries.{operation}: {fault}"


def _would_use_shared_token(tenant: Tenant, settings: ServerSettings) -> bool:
    if tenant.edge_agent and tenant.edge_agent.token:
        return settings.edge_agent_shared_token in tenant.edge_agent.tokens
    return source_type(tenant, DEFAULT_PACK, settings) == "edge-agent"
