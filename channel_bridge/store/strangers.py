"""How many senders with no access have written to a tenant each day."""

from datetime import date

from shared.db.database import Database


async def count_stranger(db: Database, tenant_id: str, day: date) -> int:
    """Returns the day's count with this one. No two workers get the same number."""
    [row] = await db.all(
        """
        INSERT INTO stranger_days (tenant_id, day, senders) VALUES (%(tenant)s, %(day)s, 1)
        ON CONFLICT (tenant_id, day) DO UPDATE SET senders = stranger_days.senders + 1
        RETURNING senders
        """,
        {"tenant": tenant_id, "day": day},
    )
    return int(row["senders"])
