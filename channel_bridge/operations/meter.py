"""Pricing what a turn used, and holding a tenant to its monthly budget."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial

import structlog

from channel_bridge.settings import BridgeSettings
from channel_bridge.store.notices import add_notice
from channel_bridge.trace import Event
from shared.db.group_commit import GroupCommit
from shared.db.history.usage import DayUsage, add_usage, month_spend
from shared.db.store import Store
from shared.errors import DatabaseUnavailableError
from shared.pages.formats import money
from shared.tenants.tenant import Audio, Orchestration, Prices, Tenant

log = structlog.get_logger()

_MILLION = 10**6
# A model's endpoint counts its own tokens, and may say anything.
_MAX_TOKENS = 10**8


class Meter:
    def __init__(self, store: Store, settings: BridgeSettings) -> None:
        self._store = store
        self._prices = settings.prices
        self._commit = GroupCommit[DayUsage](partial(add_usage, store.db))

    async def within_budget(self, tenant: Tenant) -> Tenant:
        """The tenant as it may be served: past its budget, by rule and in text."""
        if not await self._is_over(tenant):
            return tenant
        llm = tenant.llm.model_copy(update={"audio": Audio(provider="disabled")})
        rules = Orchestration(mode="rule-engine")
        return tenant.model_copy(update={"orchestration": rules, "llm": llm})

    async def count_turn(self, tenant: Tenant, events: Sequence[Event]) -> None:
        """Each priced event gains its `cost`."""
        prices = tenant.prices.over(self._prices)
        nothing = _nothing_today(tenant)
        uses = []
        for event in events:
            use = _use_in(event, nothing, prices)
            if use is None:
                continue
            uses.append(use)
            if use.cost is not None:
                event.detail["cost"] = float(use.cost)
        if uses:
            await self._count(tenant, uses)

    def message_cost(
        self, tenant: Tenant, price_in: Callable[[Prices], float | None]
    ) -> Decimal | None:
        return _cost((1, price_in(tenant.prices.over(self._prices))))

    async def count_message(self, tenant: Tenant, cost: Decimal | None) -> None:
        use = replace(_nothing_today(tenant), messages=1, cost=cost)
        await self._count(tenant, [use])

    async def _count(self, tenant: Tenant, uses: list[DayUsage]) -> None:
        """Never raises for the database: a turn taken again would spend it all again."""
        try:
            await self._commit.submit(*uses)
            await self._is_over(tenant)
        except DatabaseUnavailableError:
            log.warning("usage_not_counted")

    async def _is_over(self, tenant: Tenant) -> bool:
        """Tells the operator, once for each month and amount."""
        budget = tenant.monthly_budget
        if budget is None:
            return False
        spent = await month_spend(self._store.db, tenant)
        if spent < Decimal(str(budget)):
            return False
        month = f"{datetime.now(tenant.zone):%Y-%m}"
        text = (
            f"{tenant.name} atingiu o orçamento do mês, de {money(budget)}. Até o mês virar ou o "
            "orçamento subir, o assistente responde só por regras e em texto."
        )
        is_new = await add_notice(
            self._store.db,
            self._store.keyring,
            tenant_id=tenant.tenant_id,
            event="budget.reached",
            facts={"month": month, "budget": budget, "spent": float(spent), "text": text},
            about=f"{month} {budget}",
        )
        if is_new:
            log.warning("budget_reached", tenant=tenant.tenant_id, budget=budget)
        return True


def _nothing_today(tenant: Tenant) -> DayUsage:
    return DayUsage(tenant.tenant_id, datetime.now(tenant.zone).date())


def _use_in(event: Event, nothing: DayUsage, prices: Prices) -> DayUsage | None:
    detail = event.detail
    if event.kind == "model" and (detail.get("inputTokens") or detail.get("outputTokens")):
        read = _plausible(detail.get("inputTokens"))
        written = _plausible(detail.get("outputTokens"))
        cost = _cost(
            (read, prices.million_input_tokens),
            (written, prices.million_output_tokens),
            per=_MILLION,
        )
        return replace(nothing, input_tokens=read, output_tokens=written, cost=cost)
    if event.kind == "transcription" and "text" in detail:
        cost = _cost((detail["seconds"], prices.transcribed_minute), per=60)
        return replace(nothing, audio_seconds=detail["seconds"], cost=cost)
    if event.kind == "synthesis" and detail.get("error") != "SpeechError":
        cost = _cost((len(detail["text"]), prices.million_spoken_characters), per=_MILLION)
        return replace(nothing, spoken_characters=len(detail["text"]), cost=cost)
    return None


def _plausible(tokens: int | None) -> int:
    return min(max(tokens or 0, 0), _MAX_TOKENS)


def _cost(*parts: tuple[float, float | None], per: int = 1) -> Decimal | None:
    """Each part is a quantity and its price. `None` if none has a price."""
    costs = [Decimal(str(n)) * Decimal(str(price)) for n, price in parts if price is not None]
    return round(sum(costs, Decimal()) / per, 10) if costs else None
