"""The secret key that a data folder keeps, and replacing it."""

from guarita.data_dir import Secrets
from shared.db.database import connect
from shared.db.keyring import open_keyring
from shared.db.migrate import migrate
from shared.errors import SetupError
from shared.process.settings import Settings

KEY = "secretKey"
NEXT_KEY = "nextSecretKey"


def plan_rotation(settings: Settings) -> None:
    """Only a start changes keys, since a running stack restarts its children with the old one."""
    kept = Secrets(settings.guarita_data_dir)
    if settings.guarita_secret_key or not kept.remembered(KEY):
        raise SetupError(
            f"The key in use is not one that {kept.path} keeps. To replace your own, restart with "
            "the new one in GUARITA_SECRET_KEY and the old one in GUARITA_PREVIOUS_SECRET_KEY."
        )
    kept.secret(NEXT_KEY)


async def settle_key(settings: Settings, kept: Secrets, database_url: str) -> str:
    """The key to run with. A rotation that is cut short anywhere is finished by the next start."""
    if settings.guarita_secret_key:
        return settings.guarita_secret_key.get_secret_value()
    next_key = kept.remembered(NEXT_KEY)
    if next_key:
        async with await connect(database_url) as connection:
            await migrate(connection)
            await open_keyring(connection, next_key, kept.secret(KEY))
        kept.remember(KEY, next_key)
        kept.remember(NEXT_KEY, None)
    return kept.secret(KEY)
