"""Rationing the refusals sent to people with no access, since the provider bills each one."""

from dataclasses import dataclass
from datetime import date, datetime

import structlog

from channel_bridge.assistant.conversation.memory import Memory
from channel_bridge.settings import BridgeSettings
from channel_bridge.store.notices import add_notice
from channel_bridge.store.strangers import count_stranger
from shared.db.store import Store
from shared.tenants.tenant import Tenant
from shared.text.formats import format_number

log = structlog.get_logger()


@dataclass(frozen=True)
class Strangers:
    store: Store
    settings: BridgeSettings

    async def take_refusal(self, tenant: Tenant, memory: Memory) -> bool:
        """False if this sender has had theirs today, or the tenant has none left."""
        today = datetime.now(tenant.zone).date()
        if memory.refused_on == today:
            return False
        memory.refused_on = today
        cap = tenant.stranger_refusals_per_day
        if cap is None:
            cap = self.settings.stranger_refusals_per_day
        count = await count_stranger(self.store.db, tenant.tenant_id, today)
        if cap and count == cap + 1:
            await self._report_cap(tenant, today, cap)
        return count <= cap

    async def _report_cap(self, tenant: Tenant, today: date, cap: int) -> None:
        log.warning("stranger_cap_reached", cap=cap)
        text = (
            f"{tenant.name} recebeu hoje mensagens de mais de {format_number(cap)} números sem "
            "acesso. Até amanhã, os próximos ficam sem resposta."
        )
        await add_notice(
            self.store.db,
            self.store.keyring,
            tenant_id=tenant.tenant_id,
            event="strangers.capped",
            facts={"cap": cap, "text": text},
            about=f"{today} {cap}",
        )
