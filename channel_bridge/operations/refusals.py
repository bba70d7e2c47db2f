"""Telling the operator that a channel's provider refuses a tenant's account, or is down."""

from datetime import UTC, datetime

import structlog

from channel_bridge.channel import PushChannel, explain
from channel_bridge.store.accounts import Account
from channel_bridge.store.notices import add_notice
from channel_bridge.store.reasons import OUTAGE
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


async def report_outage(store: Store, tenant: Tenant, channel: PushChannel) -> None:
    """At most once an hour."""
    text = f"As respostas de {tenant.name} não saem. {explain(OUTAGE, channel)}"
    is_new = await add_notice(
        store.db,
        store.keyring,
        tenant_id=tenant.tenant_id,
        event="number.unreachable",
        facts={"text": text},
        about=f"{channel.name} {datetime.now(UTC):%Y-%m-%dT%H}",
    )
    if is_new:
        log.error("number_unreachable", tenant=tenant.tenant_id, channel=channel.name)
