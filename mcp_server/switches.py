"""The `mcp_tools` table, where an operator switches a tool off without editing its file."""

from psycopg.types.json import Jsonb

from mcp_server.catalog import Catalog
from shared.store import Store


async def sync_tools(store: Store, catalog: Catalog) -> None:
    rows = [
        {
            "name": name,
            "pack": tool.pack,
            "description": tool.definition.description,
            "active": tool.definition.active,
        }
        for name, tool in catalog.tools.items()
    ]
    await store.db.execute(
        """
        INSERT INTO mcp_tools (name, pack, description, active_in_definition)
        SELECT name, pack, description, active
        FROM jsonb_to_recordset(%(rows)s) AS t(name text, pack text, description text, active bool)
        ON CONFLICT (name) DO UPDATE SET
            pack = excluded.pack, description = excluded.description,
            active_in_definition = excluded.active_in_definition
        """,
        {"rows": Jsonb(rows)},
    )


async def switched_off(store: Store) -> frozenset[str]:
    async def load() -> frozenset[str]:
        rows = await store.db.all("SELECT name FROM mcp_tools WHERE NOT active")
        return frozenset(row["name"] for row in rows)

    return await store.cache.get("tools switched off", load)
