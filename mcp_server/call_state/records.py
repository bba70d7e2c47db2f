"""Small expiring records, changed by compare-and-swap so that no lock outlives its replica."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, Protocol
from uuid import UUID, uuid4

from shared.db.deadlines import Pace, at_pace
from shared.db.keyring import Keyring
from shared.db.store import Store

RecordKind = Literal[
    "journey", "idempotency", "writes", "confirmation", "wrong_cpfs", "signing_key"
]
Content = dict[str, Any]

FOREVER = timedelta(days=365_000)


@dataclass(frozen=True, slots=True)
class Key:
    tenant_id: str
    kind: RecordKind
    owner: str | None
    name: str


@dataclass(frozen=True, slots=True)
class Record:
    version: UUID
    content: Content


class Records(Protocol):
    async def get(self, key: Key) -> Record | None: ...

    async def swap(
        self, key: Key, seen: Record | None, content: Content, lifetime: timedelta
    ) -> Record | None:
        """Write, unless the record is no longer as `seen`. A lifetime of zero removes it."""


async def update(
    records: Records, key: Key, change: Callable[[Content | None], tuple[Content, timedelta]]
) -> Content:
    """`change` runs again if another writer came first. It may raise, to write nothing."""
    while True:
        seen = await records.get(key)
        content, lifetime = change(seen.content if seen else None)
        written = await records.swap(key, seen, content, lifetime)
        if written:
            return written.content


class StoredRecords:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._keyring = store.keyring

    async def get(self, key: Key) -> Record | None:
        row = await self._db.one(
            """
            SELECT version, content FROM call_state
            WHERE tenant_id = %(tenant)s AND key = %(key)s AND expires_at > now()
            """,
            self._where(key),
        )
        if row is None:
            return None
        return Record(row["version"], self._keyring.unseal(row["content"], tenant_id=key.tenant_id))

    async def swap(
        self, key: Key, seen: Record | None, content: Content, lifetime: timedelta
    ) -> Record | None:
        record = Record(uuid4(), content)
        written = await self._db.execute(
            """
            INSERT INTO call_state AS old
                (tenant_id, key, kind, owner, version, content, expires_at)
            VALUES (%(tenant)s, %(key)s, %(kind)s, %(owner)s, %(version)s, %(content)s,
                    now() + %(lifetime)s)
            ON CONFLICT (tenant_id, key) DO UPDATE SET
                version = excluded.version, content = excluded.content,
                expires_at = excluded.expires_at
            WHERE old.version = %(seen)s OR (%(seen)s::uuid IS NULL AND old.expires_at <= now())
            """,
            {
                **self._where(key),
                "kind": key.kind,
                "owner": key.owner,
                "version": record.version,
                "content": self._keyring.seal(content, tenant_id=key.tenant_id),
                "lifetime": lifetime,
                "seen": seen.version if seen else None,
            },
        )
        return record if written else None

    async def purge(self) -> None:
        with at_pace(Pace.LONG):
            await self._db.execute("DELETE FROM call_state WHERE expires_at <= now()")

    def _where(self, key: Key) -> dict[str, Any]:
        return {"tenant": key.tenant_id, "key": stored_key(self._keyring, key)}


def stored_key(keyring: Keyring, key: Key) -> bytes:
    return keyring.fingerprint(json.dumps([key.kind, key.owner, key.name]), tenant_id=key.tenant_id)


class MemoryRecords:
    """For a pack that is served alone. They last no longer than the process."""

    def __init__(self) -> None:
        self._records: dict[Key, tuple[Record, float]] = {}

    async def get(self, key: Key) -> Record | None:
        record, until = self._records.get(key, (None, 0))
        return record if until > time.time() else None

    async def swap(
        self, key: Key, seen: Record | None, content: Content, lifetime: timedelta
    ) -> Record | None:
        if await self.get(key) != seen:
            return None
        record = Record(uuid4(), content)
        self._records[key] = record, time.time() + lifetime.total_seconds()
        return record
