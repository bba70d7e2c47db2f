"""Keeping PostgreSQL's plans fit for tables that grow faster than autovacuum looks at them."""

from shared.db.database import Database


async def analyze_if_outgrown(db: Database) -> None:
    """Each connection keeps the plans that it made for a small table, which read all of it.

    Storing thousands of messages would then take quadratic time. New statistics end those plans.
    """
    outgrown = await db.all(
        """
        SELECT relname FROM pg_class
        WHERE oid IN ('inbox'::regclass, 'conversations'::regclass)
          AND pg_relation_size(oid) / current_setting('block_size')::integer > 2 * relpages + 8
        """
    )
    if outgrown:
        await db.execute("ANALYZE (SKIP_LOCKED) inbox, conversations")
