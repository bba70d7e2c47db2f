"""Deleting what is older than its tenant's retention period."""

from datetime import timedelta

import structlog

from shared.db.deadlines import Pace, at_pace
from shared.db.store import Store

log = structlog.get_logger()

_BATCH = 2000

# What is still to be answered or sent stays. An inbox row takes its replies with it.
_EXPIRED = {
    "inbox": """
        received_at < now() - %(age)s AND state <> 'open' AND NOT EXISTS (
            SELECT FROM outbox WHERE inbox_id = inbox.id AND state IN ('pending', 'sending'))
    """,
    "outbox": "created_at < now() - %(age)s AND state NOT IN ('pending', 'sending')",
    # A run takes its replies with it, and a subscription its runs.
    "subscription_runs": "due_at < now() - %(age)s AND expires_at < now()",
    "subscriptions": "ended_at < now() - %(age)s",
    "trace_events": "at < now() - %(age)s",
    "delivery_statuses": "received_at < now() - %(age)s",
    # Notices to the operator stay: they name nobody, and keep a budget from being announced twice.
    "notices": "created_at < now() - %(age)s AND conversation_id IS NOT NULL",
    # Each holds a model's whole history, and few quote anything older.
    "bookmarks": "created_at < now() - interval '7 days'",
    "erased_messages": "keep_until < current_date",
    "deleted_counts": "at < now() - interval '32 days'",
}


async def enforce_retention(store: Store) -> None:
    """In small batches that skip what is locked, so that several workers may run it at once."""
    for tenant in await store.tenants.all():
        params = {"tenant": tenant.tenant_id, "age": timedelta(days=tenant.retention_days)}
        with at_pace(Pace.LONG):
            counts = {table: await _delete(store, table, params) for table in _EXPIRED}
            counts["conversations"] = await _delete_empty_conversations(store, tenant.tenant_id)
        if any(counts.values()):
            log.info("retention_enforced", tenant=tenant.tenant_id, **counts)


async def _delete(store: Store, table: str, params: dict[str, object]) -> int:
    sql = f"""
        DELETE FROM {table} WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM {table} WHERE tenant_id = %(tenant)s AND {_EXPIRED[table]}
            LIMIT {_BATCH} FOR UPDATE SKIP LOCKED))
    """  # noqa: S608 - constants only
    total = 0
    while deleted := await store.db.execute(sql, params):
        total += deleted
    return total


async def _delete_empty_conversations(store: Store, tenant_id: str) -> int:
    """With its last message go a conversation's memory and the sender's ids."""
    empty = """
        tenant_id = %(tenant)s AND leased_until < now()
        AND NOT EXISTS (SELECT FROM inbox WHERE conversation_id = conversations.id)
        AND NOT EXISTS (SELECT FROM outbox WHERE conversation_id = conversations.id)
    """
    select = f"SELECT id FROM conversations WHERE {empty} LIMIT {_BATCH}"  # noqa: S608
    total = 0
    while rows := await store.db.all(select, {"tenant": tenant_id}):
        params = {"tenant": tenant_id, "ids": [row["id"] for row in rows]}
        async with store.db.connection() as connection, connection.transaction():
            # The inbox's lock: no message arrives between the second look and the deletion.
            await connection.execute(
                "SELECT pg_advisory_xact_lock(hashtext('guarita.inbox'), hashtext(%(tenant)s))",
                params,
            )
            delete = f"DELETE FROM conversations WHERE id = ANY(%(ids)s) AND {empty}"  # noqa: S608
            total += (await connection.execute(delete, params)).rowcount
    return total
