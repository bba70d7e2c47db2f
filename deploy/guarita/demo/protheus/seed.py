"""Putting the company's files, tables and people in place, as its operator would."""

from datetime import datetime
from pathlib import Path

from guarita.demo.protheus.company import generate
from guarita.demo.protheus.tables import schema
from guarita.demo.sample_data import load_tables
from guarita.stack import Stack
from mcp_server.manage.apply.commit import apply_manifest
from mcp_server.manage.apply.manifest import read_manifest
from shared.tenants.tenant import Tenant
from tool_definitions.protheus.warehouse.options import Options
from tool_definitions.protheus.warehouse.setup import make_files, set_up

_TENANT = Path(__file__).with_name("tenant.yaml")
_OPTIONS = Options(group="01", layout="EEFF", engine="postgres")


async def seed_protheus(stack: Stack, database_url: str) -> Tenant:
    manifest = read_manifest(_TENANT)
    [tenant] = manifest.tenants
    files = make_files(_OPTIONS, None, _say_nothing)
    set_up(stack.data_dir.demo_tools / tenant.tenant_id, files, "unedited", _say_nothing)
    stack.catalog.refresh()

    branches = [branch.code for branch in tenant.branches or ()]
    company = generate(branches, datetime.now(tenant.zone).date())
    await load_tables(database_url, schema(), [company.tables])
    await apply_manifest(manifest, _TENANT, stack.store, stack.catalog, stack.settings)
    return tenant


def _say_nothing(line: str) -> None:
    pass
