"""Opening Guarita's database, as every runtime and command does first."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import TypeAlias

from shared.db.config_cache import ConfigCache
from shared.db.database import Database, connect, open_database
from shared.db.keyring import Keyring, open_keyring
from shared.db.migrate import migrate
from shared.db.tenants import Tenants
from shared.process.settings import Settings


@dataclass(frozen=True)
class Store:
    db: Database
    keyring: Keyring
    cache: ConfigCache
    tenants: Tenants


StoreOpener: TypeAlias = Callable[[Settings], AbstractAsyncContextManager[Store]]
"""How a runtime opens its store: `open_store`, or a wrapper by which its host sees the store."""


@asynccontextmanager
async def open_store(settings: Settings) -> AsyncIterator[Store]:
    """Migrate the database, check the secret key and open the pool."""
    url = settings.require("database_url")
    secret_key = settings.require("guarita_secret_key")
    previous = settings.guarita_previous_secret_key
    previous_key = previous.get_secret_value() if previous else None
    async with await connect(url) as connection:
        await migrate(connection)
        keyring = await open_keyring(connection, secret_key, previous_key)
    async with open_database(settings) as db:
        cache = ConfigCache(db)
        yield Store(db, keyring, cache, Tenants(db, keyring, cache))
