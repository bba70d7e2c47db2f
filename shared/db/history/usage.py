"""What each tenant used and spent, by day. The worker writes it; the panel and commands read it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from shared.db.database import Database
from shared.tenants.tenant import Tenant
from shared.text.spreadsheets import write_csv

_HEADER = (
    "empresa",
    "dia",
    "tokens_de_entrada",
    "tokens_de_saida",
    "segundos_transcritos",
    "caracteres_falados",
    "mensagens_de_whatsapp",
    "custo_em_reais",
)


@dataclass(frozen=True)
class DayUsage:
    tenant_id: str
    day: date
    input_tokens: int = 0
    output_tokens: int = 0
    audio_seconds: float = 0
    spoken_characters: int = 0
    messages: int = 0
    cost: Decimal | None = None
    """In reais. `None` when nothing that was used has a price."""


@dataclass(frozen=True)
class UsageTotal:
    input_tokens: int
    output_tokens: int
    audio_seconds: float
    spoken_characters: int
    messages: int
    cost: Decimal | None


def total_usage(uses: Sequence[DayUsage]) -> UsageTotal:
    costs = [use.cost for use in uses if use.cost is not None]
    return UsageTotal(
        input_tokens=sum(use.input_tokens for use in uses),
        output_tokens=sum(use.output_tokens for use in uses),
        audio_seconds=sum(use.audio_seconds for use in uses),
        spoken_characters=sum(use.spoken_characters for use in uses),
        messages=sum(use.messages for use in uses),
        cost=sum(costs, Decimal()) if costs else None,
    )


async def add_usage(db: Database, uses: Sequence[DayUsage]) -> None:
    await db.execute(
        """
        INSERT INTO usage_days AS held (tenant_id, day, input_tokens, output_tokens, audio_seconds,
                                        spoken_characters, messages, cost)
        SELECT tenant_id, day, sum(input), sum(output), sum(seconds), sum(spoken), sum(messages),
               sum(cost)
        FROM unnest(%(tenant_id)s::text[], %(day)s::date[], %(input_tokens)s::bigint[],
                    %(output_tokens)s::bigint[], %(audio_seconds)s::float8[],
                    %(spoken_characters)s::bigint[], %(messages)s::bigint[], %(cost)s::numeric[])
            AS used(tenant_id, day, input, output, seconds, spoken, messages, cost)
        -- In one order, so that two workers cannot deadlock.
        GROUP BY tenant_id, day ORDER BY tenant_id, day
        ON CONFLICT (tenant_id, day) DO UPDATE SET
            input_tokens = held.input_tokens + excluded.input_tokens,
            output_tokens = held.output_tokens + excluded.output_tokens,
            audio_seconds = held.audio_seconds + excluded.audio_seconds,
            spoken_characters = held.spoken_characters + excluded.spoken_characters,
            messages = held.messages + excluded.messages,
            cost = coalesce(held.cost + excluded.cost, held.cost, excluded.cost)
        """,
        {
            "tenant_id": [use.tenant_id for use in uses],
            "day": [use.day for use in uses],
            "input_tokens": [use.input_tokens for use in uses],
            "output_tokens": [use.output_tokens for use in uses],
            "audio_seconds": [float(use.audio_seconds) for use in uses],
            "spoken_characters": [use.spoken_characters for use in uses],
            "messages": [use.messages for use in uses],
            "cost": [use.cost for use in uses],
        },
    )


async def usage_by_day(
    db: Database, tenant_ids: Iterable[str], first: date, last: date
) -> list[DayUsage]:
    """The days with any use, both ends included."""
    rows = await db.all(
        """
        SELECT tenant_id, day, input_tokens, output_tokens, audio_seconds, spoken_characters,
               messages, cost
        FROM usage_days WHERE tenant_id = ANY(%(tenants)s) AND day BETWEEN %(first)s AND %(last)s
        ORDER BY tenant_id, day
        """,
        {"tenants": list(tenant_ids), "first": first, "last": last},
    )
    return [DayUsage(**row) for row in rows]


async def month_spend(db: Database, tenant: Tenant) -> Decimal:
    today = datetime.now(tenant.zone).date()
    days = await usage_by_day(db, [tenant.tenant_id], today.replace(day=1), today)
    return sum((day.cost for day in days if day.cost), Decimal())


def usage_csv(days: Iterable[DayUsage], *, for_excel: bool) -> bytes:
    rows = [
        (
            day.tenant_id,
            day.day.isoformat(),
            day.input_tokens,
            day.output_tokens,
            round(day.audio_seconds),
            day.spoken_characters,
            day.messages,
            None if day.cost is None else round(day.cost, 4),
        )
        for day in days
    ]
    return write_csv([_HEADER, *rows], for_excel=for_excel)
