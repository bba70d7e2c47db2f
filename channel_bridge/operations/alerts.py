"""Telling the operator that Meta refuses a tenant's number."""

from datetime import datetime

import structlog

from channel_bridge.channels.whatsapp.reasons import explain
from channel_bridge.store.notices import add_notice
from channel_bridge.store.numbers import credentials_key
from shared.db.store import Store
from shared.tenants.tenant import Tenant

log = structlog.get_logger()


async def alert_refused(store: Store, tenant: Tenant, reason: str) -> None:
    """Once a day for each reason and token."""
    key, today = credentials_key(store.keyring, tenant), datetime.now(tenant.zone).date()
    facts = {"code": reason, "text": f"As respostas de {tenant.name} não saem. {explain(reason)}"}
    event, about = "number.refused", f"{reason} {today} {key[:8].hex()}"
    if await add_notice(store.db, store.keyring, tenant.tenant_id, event, facts, about=about):
        log.error("number_refused", tenant=tenant.tenant_id, reason=reason)
