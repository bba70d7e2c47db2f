"""`guarita templates`: the state of a tenant's WhatsApp templates, and creating those it lacks."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import get_args

import httpx2

from channel_bridge.channel import ChannelError, ChannelResources, Channels
from channel_bridge.channels.registry import CHANNELS
from channel_bridge.messages import HeadlineKind
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.templates import MISSING, PENDING, UTILITY, TemplateState, TemplateStates
from shared.db.store import Store
from shared.identities import WHATSAPP
from shared.tenants.tenant import Tenant

_FIX_ACCESS = (
    "Check that `businessAccountId` is the account of this number, and that `accessToken` has "
    "whatsapp_business_management."
)
_APPEAL = "Ask for a review in WhatsApp Manager."


@dataclass(frozen=True)
class Standing:
    """How one template stands, in words for the operator."""

    name: str
    detail: str
    can_send: bool
    fix: str = ""
    is_in_review: bool = False


async def examine_templates(
    store: Store,
    settings: BridgeSettings,
    http: httpx2.AsyncClient,
    tenant: Tenant,
    *,
    create: bool = False,
) -> AsyncIterator[Standing]:
    """Workers go by what is read here at once."""
    channel = Channels(CHANNELS, ChannelResources(settings, http)).pushing(WHATSAPP)
    if channel is None or channel.templates is None:
        return
    templates = channel.templates
    for kind in get_args(HeadlineKind):
        name = templates.name(kind)
        try:
            state = await templates.read(tenant, kind)
            if create and state.status == MISSING:
                await templates.create(tenant, kind)
                state = await templates.read(tenant, kind)
        except ChannelError as error:
            yield _unread(name, error, tenant)
            continue
        await TemplateStates(store.db, tenant.tenant_id, WHATSAPP).save(state, is_whole=True)
        yield Standing(
            name,
            _describe(state),
            can_send=state.obstacle is None,
            fix=_fix(state, tenant),
            is_in_review=state.status == PENDING and state.category == UTILITY,
        )


def _unread(name: str, error: ChannelError, tenant: Tenant) -> Standing:
    if not tenant.business_account_id:
        fix = "Set the tenant's `businessAccountId`."
        return Standing(name, "no businessAccountId", can_send=False, fix=fix)
    detail = ": ".join(filter(None, [f"error {error.reason}", error.words]))
    fix = _FIX_ACCESS if error.reason.isdecimal() else "Check `accessToken`, and try again."
    return Standing(name, detail, can_send=False, fix=fix)


def _describe(state: TemplateState) -> str:
    facts = [state.status, state.reason, state.category]
    if state.coming_category:
        facts.append(f"about to become {state.coming_category}")
    if state.is_poorly_rated:
        facts.append("poorly rated")
    return ", ".join(fact.lower() for fact in facts if fact)


def _fix(state: TemplateState, tenant: Tenant) -> str:
    if state.status == MISSING:
        return f"Run `guarita templates --tenant {tenant.tenant_id} --create`."
    if (state.coming_category or state.category) != UTILITY:
        return f"{_APPEAL} Guarita sends only utility templates."
    if state.status == PENDING:
        return "Wait for Meta's review, which takes up to 24 hours."
    if state.obstacle:
        return _APPEAL
    if state.is_poorly_rated:
        return "Cancel the reports that nobody reads, before Meta pauses it."
    return ""
