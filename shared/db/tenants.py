"""The `tenants` table. Secrets inside `config` are stored as `{"$sealed": …}`."""

import base64
from collections.abc import Set
from typing import Any

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb
from pydantic import SecretStr

from shared.db.config_cache import ConfigCache
from shared.db.database import Connection, Database
from shared.db.keyring import Keyring
from shared.errors import SetupError
from shared.tenants.tenant import Tenant
from shared.text.words import did_you_mean

_SEALED = "$sealed"
_SELECT = "SELECT tenant_id, name, phone_number_id, active, config FROM tenants"


class Tenants:
    """Cached reads, of inactive tenants too."""

    def __init__(self, db: Database, keyring: Keyring, cache: ConfigCache) -> None:
        self._db = db
        self._keyring = keyring
        self._cache = cache

    async def get(self, tenant_id: str) -> Tenant | None:
        async def load() -> Tenant | None:
            row = await self._db.one(f"{_SELECT} WHERE tenant_id = %(id)s", {"id": tenant_id})
            return _from_row(row, self._keyring) if row else None

        return await self._cache.get(("tenant", tenant_id), load)

    async def require(self, tenant_id: str) -> Tenant:
        """For a command: an unknown id is the operator's slip."""
        tenant = await self.get(tenant_id)
        if tenant:
            return tenant
        known = [tenant.tenant_id for tenant in await self.all()]
        hint = did_you_mean(tenant_id, known) if known else "Add one with `guarita apply`."
        raise SetupError(f"Unknown tenant {tenant_id!r}. {hint}")

    async def by_numbers(self, phone_number_ids: Set[str]) -> dict[str, Tenant]:
        """The owner of each number that has one, in one query however many are named."""

        async def load() -> dict[str, Tenant]:
            sql = f"{_SELECT} WHERE phone_number_id = ANY(%(numbers)s)"
            rows = await self._db.all(sql, {"numbers": list(phone_number_ids)})
            return {row["phone_number_id"]: _from_row(row, self._keyring) for row in rows}

        async def load_if_known() -> dict[str, Tenant] | None:
            return await load() or None

        # Nearly every webhook names one number. Anyone can make up other sets of numbers, so
        # caching those would let a stranger fill the memory.
        if len(phone_number_ids) != 1:
            return await load()
        return await self._cache.get(("number", *phone_number_ids), load_if_known) or {}

    async def all(self) -> list[Tenant]:
        async def load() -> list[Tenant]:
            async with self._db.connection() as connection:
                return await read_tenants(connection, self._keyring)

        return await self._cache.get("tenants", load)


async def read_tenants(connection: Connection, keyring: Keyring) -> list[Tenant]:
    cursor = await connection.execute(f"{_SELECT} ORDER BY tenant_id")
    return [_from_row(row, keyring) async for row in cursor]


async def save_tenant(connection: Connection, keyring: Keyring, tenant: Tenant) -> None:
    def seal(value: Any) -> Any:
        if isinstance(value, SecretStr):
            sealed = keyring.seal(value.get_secret_value(), tenant_id=tenant.tenant_id)
            return {_SEALED: base64.b64encode(sealed).decode()}
        if isinstance(value, dict):
            return {key: seal(item) for key, item in value.items()}
        return value

    columns = {"tenant_id", "name", "phone_number_id", "active"}
    config = seal(tenant.model_dump(exclude=columns, exclude_defaults=True))
    await connection.execute(
        """
        INSERT INTO tenants (tenant_id, name, phone_number_id, active, config)
        VALUES (%(tenant_id)s, %(name)s, %(phone_number_id)s, %(active)s, %(config)s)
        ON CONFLICT (tenant_id) DO UPDATE SET
            name = excluded.name, phone_number_id = excluded.phone_number_id,
            active = excluded.active, config = excluded.config
        """,
        {**tenant.model_dump(include=columns, by_alias=False), "config": Jsonb(config)},
    )


def _from_row(row: DictRow, keyring: Keyring) -> Tenant:
    def unseal(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if _SEALED in value:
            return keyring.unseal(base64.b64decode(value[_SEALED]), tenant_id=row["tenant_id"])
        return {key: unseal(item) for key, item in value.items()}

    return Tenant.model_validate(
        {
            **unseal(row["config"]),
            "tenantId": row["tenant_id"],
            "name": row["name"],
            "phoneNumberId": row["phone_number_id"],
            "active": row["active"],
        }
    )
