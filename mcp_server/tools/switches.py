"""Switching a tool off, for everyone or for one tenant, without editing its file."""

from dataclasses import dataclass

from psycopg.types.json import Jsonb

from mcp_server.tools.catalog import Catalog
from shared.db.store import Store


async def sync_tools(store: Store, catalog: Catalog) -> None:
    tools = {tool.definition.name: tool for tool in reversed(catalog.every_tool())}
    rows = [
        {
            "name": tool.definition.name,
            "pack": tool.pack,
            "description": tool.definition.description,
            "active": tool.definition.active,
        }
        for tool in tools.values()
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


@dataclass(frozen=True)
class Switches:
    off: frozenset[tuple[str | None, str]]
    """Pairs of a tenant, or `None` for all of them, and a tool."""

    def allow(self, tenant_id: str | None, name: str) -> bool:
        return (None, name) not in self.off and (tenant_id, name) not in self.off


async def switches(store: Store) -> Switches:
    async def load() -> Switches:
        rows = await store.db.all(
            """
            SELECT NULL AS tenant_id, name FROM mcp_tools WHERE NOT active
            UNION ALL SELECT tenant_id, name FROM tools_switched_off
            """
        )
        return Switches(frozenset((row["tenant_id"], row["name"]) for row in rows))

    return await store.cache.get("switches", load)


async def set_switch(store: Store, name: str, tenant_id: str | None, *, on: bool) -> None:
    params = {"name": name, "tenant": tenant_id, "on": on}
    if tenant_id is None:
        sql = "UPDATE mcp_tools SET active = %(on)s WHERE name = %(name)s"
    elif on:
        sql = "DELETE FROM tools_switched_off WHERE tenant_id = %(tenant)s AND name = %(name)s"
    else:
        sql = "INSERT INTO tools_switched_off VALUES (%(tenant)s, %(name)s) ON CONFLICT DO NOTHING"
    await store.db.execute(sql, params)
