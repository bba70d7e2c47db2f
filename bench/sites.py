"""Installations of Guarita to measure: one tenant, and a thousand with a long history."""

from dataclasses import dataclass, replace
from pathlib import Path

import psutil
import yaml

from bench.lab import GUARITA, SECRET, Lab, Server, Variables
from shared.sql.samples import load_samples
from tests.support.stores import run_sql

SQL = Path(__file__).with_name("sql")
ORDERS = 10_000

_TOOL = {
    "title": "Venda",
    "description": "Return one order.",
    "scope": "sales",
    "inputSchema": {
        "type": "object",
        "properties": {
            "number": {"type": "integer", "minimum": 1},
            "note": {"type": "string", "maxLength": 200},
        },
        "required": ["number"],
    },
    "sql": "SELECT id, status, total_cents, customer FROM sales "
    "WHERE branch_id = :branch_id AND id = :number",
    "columns": ["id", "status", "totalCents", "customer"],
}


@dataclass(frozen=True)
class Site:
    """Tenant `n` is `t{n}`. Its people are `phone_of(n, 0)` onward; each has a token too."""

    lab: Lab
    name: str
    env: Variables

    @property
    def database_url(self) -> str:
        return self.env["DATABASE_URL"]

    async def serve(self, runtime: str) -> Server:
        return await self.lab.serve(f"{self.name}-{runtime}", [GUARITA, runtime], self.env)

    def start_worker(self, server: Server) -> psutil.Process:
        env = {**self.env, "MCP_SERVER_URL": f"{server.url}/mcp"}
        return self.lab.start(f"{self.name}-worker", [GUARITA, "worker"], env)

    def with_settings(self, **variables: str) -> "Site":
        return replace(self, env={**self.env, **variables})


def tenant(index: int, warehouse_url: str, **fields: object) -> dict[str, object]:
    return {
        "tenantId": f"t{index}",
        "name": f"Empresa {index}",
        "phoneNumberId": number_of(index),
        "accessToken": SECRET,
        "appSecret": SECRET,
        "branches": [{"code": "SP01", "description": "São Paulo"}],
        "wms": {"type": "postgres", "url": warehouse_url},
        # Meta's upper tier. At its default of 80, the pacing would be what is measured.
        "messagesPerSecond": 1000,
        **fields,
    }


def number_of(tenant_index: int) -> str:
    return str(10**14 + tenant_index)


def phone_of(tenant_index: int, person: int) -> str:
    return f"55119{tenant_index:04}{person:04}"


def token_of(tenant_index: int, person: int) -> str:
    return f"{SECRET}-{phone_of(tenant_index, person)}"


async def run_file(url: str, name: str, **values: object) -> None:
    await run_sql(url, (SQL / f"{name}.sql").read_text().format(**values))


async def new_warehouse(lab: Lab, name: str, *, orders: int = ORDERS) -> str:
    url = await lab.new_database(name)
    await run_sql(url, load_samples()["wms"].schema)
    await run_file(url, "warehouse", orders=orders, sales=ORDERS)
    await run_sql(url, "VACUUM ANALYZE")
    return url


async def new_site(
    lab: Lab, name: str, tenants: list[dict[str, object]], *, people: int, tools: int = 20
) -> Site:
    """`people` in each tenant. All may use the warehouse's tools; the odd ones `sale_*` too."""
    folder = lab.folder / f"{name}-tools"
    folder.mkdir()
    for index in range(tools):
        definition = {"name": f"sale_{index}", **_TOOL}
        (folder / f"sale_{index}.yaml").write_text(yaml.safe_dump(definition))
    env = {
        "DATABASE_URL": await lab.new_database(name),
        "REDIS_URL": lab.new_redis(),
        "GUARITA_SECRET_KEY": SECRET,
        "TOOL_DEFINITIONS_DIR": str(folder),
        # Every call is still counted.
        "PERSON_CALLS_PER_MINUTE": str(10**9),
        # Nothing listens there. A site with a worker is given a stand-in.
        "META_GRAPH_BASE_URL": "http://127.0.0.1:1",
        "LLM_BASE_URL": "http://127.0.0.1:1",
    }
    await lab.apply(name, {"tenants": tenants}, env)
    await run_file(env["DATABASE_URL"], "people", people=people, secret=SECRET)
    return Site(lab, name, env)
