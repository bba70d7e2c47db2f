"""Drafting a dataset's file from a tenant's own table or query."""

from contextlib import aclosing
from datetime import datetime

from mcp_server.kinds.registry import load_catalog
from mcp_server.manage.tools.checks import open_sources
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from shared.db.store import open_store
from shared.definitions.library import DEFAULT_PACK
from shared.errors import SetupError
from shared.sql.datasets.drafts.draft import draft_dataset
from shared.wire import CallError


async def draft_tool(
    settings: ServerSettings, tenant_id: str, table_or_query: str, *, name: str | None
) -> str:
    """The text of a dataset's file, from the database that the tenant's own files read."""
    async with open_store(settings) as store:
        tenant = await store.tenants.require(tenant_id)
        if source_type(tenant, DEFAULT_PACK, settings) == "edge-agent":
            raise SetupError(
                f"{tenant_id}'s database is behind an edge agent. Run `guarita-edge draft` there."
            )
        sources = open_sources(store, load_catalog(settings), settings)
        async with aclosing(sources):
            try:
                database = await sources.direct(tenant, DEFAULT_PACK)
            except CallError as error:
                raise SetupError(error.message) from error
            now = datetime.now(tenant.zone).replace(tzinfo=None, microsecond=0)
            return await draft_dataset(database, table_or_query, name=name, local_now=now)
