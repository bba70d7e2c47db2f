"""Linking a person to the business-scoped id from which they send their one-time code."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

from mcp_server.auth.identity_changes import keeping_conversations
from mcp_server.auth.people import People, Person
from shared.db.database import Connection
from shared.db.store import Store
from shared.identities import BUSINESS_SCOPED_ID, WHATSAPP, match_key
from shared.text.link_codes import new_code
from shared.web.sender_tokens import Sender

CODE_HOURS = 72


async def issue_code(store: Store, person: Person) -> str:
    """Voids the person's earlier code. A link that they have lasts until this one is used."""
    code = new_code()
    on_whatsapp = [(channel, id_) for channel, id_ in person.identities if channel == WHATSAPP]
    channel, user_id = min(on_whatsapp or person.identities)
    async with _changing_links(store, [person.id]) as connection:
        await connection.execute(
            """
            INSERT INTO links (person_id, tenant_id, match_key, code_key, expires_at)
            VALUES (%(person)s, %(tenant)s, %(phone)s, %(code)s, now() + %(lifetime)s)
            ON CONFLICT (person_id) DO UPDATE SET
                match_key = excluded.match_key, code_key = excluded.code_key,
                expires_at = excluded.expires_at, used_in = NULL,
                scoped_id = CASE WHEN links.match_key = excluded.match_key THEN links.scoped_id END
            """,
            {
                "person": person.id,
                "tenant": person.tenant_id,
                "phone": match_key(channel, user_id),
                "code": store.keyring.fingerprint(code, tenant_id=person.tenant_id),
                "lifetime": timedelta(hours=CODE_HOURS),
            },
        )
    return code


async def linked_id(store: Store, person: Person) -> str | None:
    sql = "SELECT scoped_id FROM current_links WHERE person_id = %(person)s"
    row = await store.db.one(sql, {"person": person.id})
    return row["scoped_id"] if row else None


async def is_linked(store: Store, person: Person) -> bool:
    return await linked_id(store, person) is not None


async def unlink(store: Store, person: Person) -> None:
    async with _changing_links(store, [person.id]) as connection:
        await connection.execute("DELETE FROM links WHERE person_id = %s", [person.id])


async def redeem_code(store: Store, people: People, sender: Sender, code: str) -> Person | None:
    tenant_id = sender.tenant_id
    scoped_id = next(filter(BUSINESS_SCOPED_ID.fullmatch, sender.user_ids), None)
    if sender.channel != WHATSAPP or scoped_id is None:
        return None
    known = await people.find(tenant_id, [WHATSAPP], sender.user_ids)
    params = {
        "tenant": tenant_id,
        "code": store.keyring.fingerprint(code, tenant_id=tenant_id),
        "scoped": scoped_id,
        "message": sender.message_id,
        "known": [person.id for person in known],
    }
    issued_to = await store.db.all("SELECT person_id FROM links WHERE code_key = %(code)s", params)
    async with _changing_links(store, [row["person_id"] for row in issued_to]) as connection:
        await connection.execute(
            """
            UPDATE links SET scoped_id = NULL
            WHERE tenant_id = %(tenant)s AND scoped_id = %(scoped)s
              AND NOT EXISTS (SELECT FROM current_links WHERE person_id = links.person_id)
            """,
            params,
        )
        # A turn that is taken again brings the same message, and gets the same answer.
        cursor = await connection.execute(
            """
            UPDATE links SET scoped_id = %(scoped)s, used_in = %(message)s
            WHERE tenant_id = %(tenant)s AND code_key = %(code)s AND expires_at > now()
              AND coalesce(used_in, %(message)s) = %(message)s
              AND person_id = ALL(%(known)s::uuid[])
              AND person_id IN (
                  SELECT id FROM current_links JOIN user_access ON id = person_id
                  WHERE code_key = %(code)s AND active)
            RETURNING person_id
            """,
            params,
        )
        row = await cursor.fetchone()
    return await people.get(row["person_id"]) if row else None


@asynccontextmanager
async def _changing_links(store: Store, person_ids: list[UUID]) -> AsyncIterator[Connection]:
    async with (
        store.db.connection() as connection,
        connection.transaction(),
        keeping_conversations(connection, store.keyring, person_ids),
    ):
        yield connection
