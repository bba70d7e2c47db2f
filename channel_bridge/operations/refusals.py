"""Telling the operator that a channel's provider refuses a tenant's account."""

from datetime import datetime

import structlog

from channel_bridge.channel import PushChannel, explain
from channel_bridge.store.accounts import Account
from channel_bridge.store.notices import add_notice
from shared.db.store import Store
from shared.tenants.tenant import Tenant

log = structlog.get_logger()


def account_of(tenant: Tenant, channel: PushChannel) -> Account:
    return Account(tenant.tenant_id, channel.name, credentials=channel.credentials(tenant))


async def report_refusal(store: Store, tenant: Tenant, channel: PushChannel, reason: str) -> None:
    """Once a day for each reason and set of credentials."""
    key = account_of(tenant, channel).key(store.keyring)
    today = datetime.now(tenant.zone).date()
    text = f"As respostas de {tenant.name} não saem. {explain(reason, channel)}"
    is_new = await add_notice(
        store.db,
        store.keyring,
        tenant_id=tenant.tenant_id,
        event="number.refused",
        facts={"code": reason, "text": text},
        about=f"{reason} {today} {key[:8].hex()}",
    )
    if is_new:
        log.error("number_refused", tenant=tenant.tenant_id, channel=channel.name, reason=reason)
