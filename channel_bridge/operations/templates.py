"""Keeping up with what a provider says of its templates, and telling the operator what is wrong."""

from dataclasses import dataclass
from datetime import datetime

import structlog

from channel_bridge.channel import PushChannel, explain
from channel_bridge.messages import HeadlineKind
from channel_bridge.store.notices import add_notice
from channel_bridge.store.reasons import TEMPLATE_MOVING, TEMPLATE_POORLY_RATED
from channel_bridge.store.templates import PENDING, UTILITY, TemplateState, TemplateStates
from shared.db.store import Store
from shared.tenants.tenant import Tenant

log = structlog.get_logger()

_KINDS: dict[HeadlineKind, str] = {"report": "relatórios", "alert": "alertas"}


@dataclass(frozen=True)
class TemplateWatch:
    store: Store
    tenant: Tenant
    channel: PushChannel

    @property
    def states(self) -> TemplateStates:
        return TemplateStates(self.store.db, self.tenant.tenant_id, self.channel.name)

    async def note(self, state: TemplateState, *, is_whole: bool) -> None:
        await self.states.save(state, is_whole=is_whole)
        if state.obstacle and state.status != PENDING:
            await self.report(state.kind, state.obstacle)
        for risk in risks_of(state):
            await self.report(state.kind, risk)

    async def report(self, kind: HeadlineKind, reason: str, *, has_paused: bool = False) -> None:
        """Once a day for each kind and reason."""
        tenant = self.tenant
        text = (
            f"Há um problema com os {_KINDS[kind]} de {tenant.name} para quem não escreveu "
            f"recentemente. {explain(reason, self.channel)}"
        )
        if has_paused:
            text += " Os avisos de quem não recebeu foram pausados: retome-os no painel."
        is_new = await add_notice(
            self.store.db,
            self.store.keyring,
            tenant_id=tenant.tenant_id,
            event="template.problem",
            facts={"kind": kind, "code": reason, "text": text},
            about=f"{self.channel.name} {kind} {reason} {datetime.now(tenant.zone).date()}",
        )
        if is_new:
            log.error("template_problem", tenant=tenant.tenant_id, kind=kind, reason=reason)


def risks_of(state: TemplateState) -> list[str]:
    """What will stop a template that still goes."""
    risks = []
    if state.coming_category not in (None, UTILITY):
        risks.append(TEMPLATE_MOVING)
    if state.is_poorly_rated:
        risks.append(TEMPLATE_POORLY_RATED)
    return risks
