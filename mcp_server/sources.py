"""Which source serves a tenant's pack, and its open connections."""

from collections.abc import Iterable

from mcp_server.catalog import Catalog
from mcp_server.settings import ServerSettings
from shared.sql.mock import MockSource
from shared.sql.postgres import PostgresSource
from shared.sql.statements import SqlLimits, SqlSource
from shared.store import Store
from shared.tenants import SourceType, Tenant
from shared.wire import CallError, ErrorCode

WAREHOUSE = "wms"
"""The source that DATA_BACKEND and POSTGRES_* stand in for."""


def source_type(tenant: Tenant, name: str, settings: ServerSettings) -> SourceType | None:
    source = tenant.source(name)
    # A tenant with an address of its own must never fall back on a global `mock`.
    if source.type or source.url:
        return source.type or "postgres"
    return settings.data_backend if name == WAREHOUSE else None


def clashing_tenants(tenants: Iterable[Tenant], settings: ServerSettings) -> list[str]:
    """Those on the global warehouse connection, unless it has one user or all agree to share."""
    users = [
        tenant
        for tenant in tenants
        if WAREHOUSE in tenant.packs
        and source_type(tenant, WAREHOUSE, settings) == "postgres"
        and tenant.source(WAREHOUSE).url is None
    ]
    agreed = all(tenant.source(WAREHOUSE).shared for tenant in users)
    return [] if len(users) == 1 or agreed else [tenant.tenant_id for tenant in users]


class Sources:
    """One source for each tenant and pack, so that a slow database delays only its owner."""

    def __init__(self, store: Store, catalog: Catalog, settings: ServerSettings) -> None:
        self._store, self._catalog, self._settings = store, catalog, settings
        self._limits = SqlLimits(settings.sql_timeout_ms / 1000, settings.sql_max_rows)
        self._open: dict[tuple[str, str], tuple[object, SqlSource]] = {}

    async def get(self, tenant: Tenant, pack: str) -> SqlSource:
        kind = source_type(tenant, pack, self._settings)
        url = await self._address(tenant, pack) if kind == "postgres" else None
        key, wanted = (tenant.tenant_id, pack), (kind, url, tenant.timezone)
        opened_as, current = self._open.get(key, (None, None))
        if current and opened_as == wanted:
            return current
        source = self._create(tenant, pack, kind, url)
        self._open[key] = wanted, source
        if current:
            await current.close()
        return source

    async def close(self) -> None:
        for _, source in self._open.values():
            await source.close()

    async def _address(self, tenant: Tenant, pack: str) -> str | None:
        if own := tenant.source(pack).url:
            return own.get_secret_value()

        async def load() -> bool:
            return bool(clashing_tenants(await self._store.tenants.all(), self._settings))

        # `apply` checks this too, but DATA_BACKEND may have changed since.
        if pack != WAREHOUSE or await self._store.cache.get("clashing tenants", load):
            return None
        return self._settings.warehouse_conninfo

    def _create(
        self, tenant: Tenant, pack: str, kind: SourceType | None, url: str | None
    ) -> SqlSource:
        if url:
            size = self._settings.source_pool_size
            return PostgresSource(
                url, timezone=tenant.timezone, limits=self._limits, pool_size=size
            )
        if kind == "mock" and (sample := self._catalog.samples.get(pack)):
            return MockSource(sample, tenant_id=tenant.tenant_id, limits=self._limits)
        reason = {None: "has no type", "postgres": "has no connection of its own"}.get(
            kind, f"is of type {kind}, which this server cannot open"
        )
        raise CallError(
            ErrorCode.SOURCE_NOT_CONFIGURED,
            f"This tenant's {pack!r} source {reason}. Ask the operator to configure it.",
        )
