"""The demo's edge agent: a real process, which knows only the server's address and a token."""

import os
import sys

from guarita.demo.seed import warehouse_url
from guarita.stack import Stack
from guarita.supervisor import Program
from shared.fields import reveal
from shared.tenants.tenant import Tenant


def start_agent(stack: Stack, tenant: Tenant, name: str = "edge") -> None:
    env = {
        **os.environ,
        "EDGE_AGENT_MODE": "reverse-client",
        "EDGE_CORE_URL": stack.url,
        "EDGE_AGENT_TENANT_ID": tenant.tenant_id,
        "EDGE_AGENT_TOKEN": reveal(tenant.edge_agent.token) if tenant.edge_agent else None,
        "EDGE_DATA_BACKEND": "postgres",
        "POSTGRES_URL": warehouse_url(stack),
        "LOG_FILE": str(stack.data_dir.log_path(name)),
        "TOOL_DEFINITIONS_DIR": str(stack.settings.tool_definitions_dir),
    }
    command = [sys.executable, "-P", "-m", "edge_agent"]
    stack.supervisor.start(Program(name, command, options={"env": env}))


async def wait_for_agent(stack: Stack, tenant: Tenant, name: str = "edge") -> None:
    async def is_polling() -> bool:
        sql = "SELECT agent_id FROM edge_agents WHERE tenant_id = %(id)s AND alive_until > now()"
        return await stack.store.db.one(sql, {"id": tenant.tenant_id}) is not None

    await stack.supervisor.wait_until(name, is_polling)
