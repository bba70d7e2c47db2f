"""The addresses and key that the runtimes need, from the settings or from embedded servers."""

from guarita.data_dir import DataDir
from guarita.embedded.postgres import data_major, start_postgres
from guarita.embedded.programs import Programs
from guarita.embedded.valkey import redis_answers, start_valkey
from guarita.secret_key import settle_key
from guarita.settings import StackSettings
from guarita.supervisor import Supervisor
from shared.errors import SetupError
from shared.fields import reveal


async def start_stores(
    settings: StackSettings, data_dir: DataDir, supervisor: Supervisor
) -> dict[str, str]:
    """Start whichever store is not given. Returns the variables that lead to both."""
    database_url = reveal(settings.database_url)
    redis_url = reveal(settings.redis_url)
    if redis_url and not await redis_answers(redis_url):
        raise SetupError("Cannot reach Redis at REDIS_URL. Check the address and the password.")
    try:
        programs = Programs(settings, supervisor, data_major(data_dir))
        database_url = database_url or await start_postgres(data_dir, programs, supervisor)
        return {
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url or await start_valkey(data_dir, programs, supervisor),
            "GUARITA_SECRET_KEY": await settle_key(settings, data_dir, database_url),
        }
    except OSError as error:
        raise SetupError(
            f"Cannot use {error.filename or data_dir.path}: {error.strerror}. "
            "Fix that, or choose another --data-dir."
        ) from error
