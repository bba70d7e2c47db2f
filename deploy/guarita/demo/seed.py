"""Putting the demo's tenants and their data in place."""

from datetime import datetime
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from guarita.demo.ownership import belongs_to_the_demo, warehouse_name
from guarita.demo.sample_data import load_tables
from guarita.embedded.postgres import create_database
from guarita.stack import Stack
from mcp_server.manage.apply.commit import apply_manifest
from mcp_server.manage.apply.fixture import load_fixture
from mcp_server.manage.apply.manifest import Manifest, read_manifest
from mcp_server.manage.changes import writing
from shared.db.tenants import save_tenant
from shared.definitions.library import DEFAULT_PACK
from shared.documents import read_document
from shared.errors import SetupError
from shared.fields import reveal
from shared.process.settings import SAMPLE_PREFIX
from shared.sql.samples import load_samples

_TENANTS = Path(__file__).with_name("tenants.yaml")
_PROTHEUS_TENANT_ID = "cliente-protheus"
_TENANT_IDS = ("cliente-demo", "cliente-edge", _PROTHEUS_TENANT_ID)
# Enough to compare last month with the same month a year before.
_HISTORY_DAYS = 430


async def refuse_real_data(stack: Stack) -> None:
    """The demo overwrites its own tenant, and sends every tenant's replies to the simulator."""
    url = stack.settings.require("database_url")
    if await belongs_to_the_demo(url, stack.data_dir):
        return
    for tenant in await stack.store.tenants.all():
        is_sample = (reveal(tenant.access_token) or "").startswith(SAMPLE_PREFIX)
        if not is_sample and (tenant.phone_number_id or tenant.tenant_id in _TENANT_IDS):
            raise SetupError(
                f"This database has the tenant {tenant.tenant_id}, which the demo did not make and "
                "would disturb. Give the demo a --data-dir of its own."
            )


async def switch_off_protheus(stack: Stack) -> None:
    """An earlier start may have made this tenant, which has no agent now."""
    tenant = await stack.store.tenants.get(_PROTHEUS_TENANT_ID)
    if tenant and tenant.active:
        async with writing(stack.store) as connection:
            inactive = tenant.model_copy(update={"active": False})
            await save_tenant(connection, stack.store.keyring, inactive)


def warehouse_url(stack: Stack) -> str:
    url = stack.settings.require("database_url")
    return make_conninfo(url, dbname=warehouse_name(url))


def issued_tokens() -> dict[str, str]:
    """The token that the simulator's Meta takes for each of the demo's numbers."""
    tenants = read_document(_TENANTS, encoding="utf-8")["tenants"]
    return {tenant["phoneNumberId"]: tenant["accessToken"] for tenant in tenants}


def _for_packs(manifest: Manifest, packs: set[str]) -> Manifest:
    """The demo still runs once a pack's folder has been removed."""
    tenants = [
        tenant.model_copy(update={"packs": tuple(pack for pack in tenant.packs if pack in packs)})
        for tenant in manifest.tenants
    ]
    return manifest.model_copy(update={"tenants": tuple(tenants)})


async def seed(stack: Stack) -> Manifest:
    """The warehouse is generated anew at each start, so that its history ends today."""
    url = stack.settings.require("database_url")
    catalog = stack.catalog
    name = warehouse_name(url)
    manifest = read_manifest(
        _TENANTS, {"DEMO_WAREHOUSE_URL": warehouse_url(stack), "DEMO_URL": stack.url}
    )
    manifest = _for_packs(manifest, catalog.packs)
    try:
        await create_database(url, name)
    except psycopg.errors.InsufficientPrivilege as error:
        raise SetupError(
            f"The demo needs a database called {name}, which DATABASE_URL's user may not create. "
            "Create it, or unset DATABASE_URL to use the embedded server."
        ) from error
    sample = load_samples().get(DEFAULT_PACK)
    if sample:
        batches = (
            sample.generate(
                tenant.tenant_id,
                branch.code,
                datetime.now(tenant.zone).replace(tzinfo=None),
                days=_HISTORY_DAYS,
            )
            for tenant in manifest.tenants
            for branch in tenant.branches or ()
        )
        await load_tables(warehouse_url(stack), sample.schema, batches)

    await apply_manifest(manifest, _TENANTS, stack.store, catalog, stack.settings)
    await load_fixture(stack.store, catalog, stack.settings)
    return manifest
