"""Where to write to a person who has not just written: their WhatsApp id and its conversation."""

from dataclasses import dataclass
from uuid import UUID

from channel_bridge.messages import Address
from channel_bridge.store.sealed import unseal_or_none
from shared.db.history.owners import lock_inbox
from shared.db.store import Store
from shared.identities import BUSINESS_SCOPED_ID, WHATSAPP, match_keys


@dataclass(frozen=True)
class Recipient:
    key: str
    """The match key of the person's identity."""
    address: Address
    conversation_id: UUID | None
    """`None` for someone who has never written."""


class Recipients:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def find(
        self, tenant_id: str, person_id: UUID, *, prefer: str | None
    ) -> Recipient | None:
        """No right is read here: the server checks that the address leads to this person."""
        identity = await self._db.one(
            """
            SELECT user_id, match_key, scoped_id
            FROM user_identities LEFT JOIN links USING (tenant_id, person_id, match_key)
            WHERE person_id = %(person)s AND channel = %(channel)s
            ORDER BY match_key IS DISTINCT FROM %(prefer)s, match_key LIMIT 1
            """,
            {"person": person_id, "channel": WHATSAPP, "prefer": prefer},
        )
        if identity is None:
            return None
        key = identity["match_key"]
        is_scoped = BUSINESS_SCOPED_ID.fullmatch(key) is not None
        scoped_id = key if is_scoped else identity["scoped_id"]
        known = await self._db.one(
            """
            SELECT id, user_id, user_key = ANY(%(keys)s::bytea[]) AS is_by_phone FROM conversations
            WHERE tenant_id = %(tenant)s AND channel = %(channel)s
              AND (user_key = ANY(%(keys)s::bytea[]) OR scoped_key = %(scoped)s)
            ORDER BY array_position(%(keys)s::bytea[], user_key) LIMIT 1
            """,
            {
                "tenant": tenant_id,
                "channel": WHATSAPP,
                "keys": [self._key(each, tenant_id) for each in match_keys(WHATSAPP, key)],
                "scoped": self._key(scoped_id, tenant_id),
            },
        )
        if known and known["is_by_phone"]:
            # Meta wants the phone as it spells it.
            phone = unseal_or_none(known["user_id"], self._keyring, tenant_id)
            address = Address(user_id=phone or identity["user_id"])
        elif known or is_scoped:
            address = Address(scoped_id=scoped_id)
        else:
            address = Address(user_id=identity["user_id"])
        return Recipient(key, address, known["id"] if known else None)

    async def conversation_with(self, tenant_id: str, recipient: Recipient) -> UUID:
        """Opened if there is none, under the key by which their first message will find it."""
        if recipient.conversation_id:
            return recipient.conversation_id
        phone = recipient.address.user_id
        params = {
            "tenant": tenant_id,
            "channel": WHATSAPP,
            "user_key": self._key(recipient.key if phone else None, tenant_id),
            "scoped_key": self._key(recipient.address.scoped_id, tenant_id),
            "user_id": self._keyring.seal(phone, tenant_id=tenant_id) if phone else None,
        }
        async with self._db.connection() as connection, connection.transaction():
            await lock_inbox(connection, tenant_id)
            cursor = await connection.execute(
                """
                WITH opened AS (
                    INSERT INTO conversations (tenant_id, channel, user_key, scoped_key, user_id)
                    VALUES (%(tenant)s, %(channel)s, %(user_key)s, %(scoped_key)s, %(user_id)s)
                    ON CONFLICT DO NOTHING RETURNING id
                )
                TABLE opened UNION ALL SELECT id FROM conversations
                WHERE tenant_id = %(tenant)s AND channel = %(channel)s
                  AND (user_key = %(user_key)s OR scoped_key = %(scoped_key)s)
                """,
                params,
            )
            [row] = await cursor.fetchall()
        id_: UUID = row["id"]
        return id_

    def _key(self, value: str | None, tenant_id: str) -> bytes | None:
        return self._keyring.fingerprint(value, tenant_id=tenant_id) if value else None
