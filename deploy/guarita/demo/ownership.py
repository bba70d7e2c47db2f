"""Telling the demo's database from a real one."""

from psycopg.conninfo import conninfo_to_dict

from guarita.data_dir import Secrets
from guarita.embedded.postgres import database_exists
from guarita.stack import RAN_UP


def warehouse_name(url: str) -> str:
    return f"{conninfo_to_dict(url).get('dbname', 'guarita')}_demo_warehouse"


async def belongs_to_the_demo(url: str, folder: Secrets) -> bool:
    """The demo has run on it and `up` has not, so any other tenant in it is a trial."""
    return not folder.remembered(RAN_UP) and await database_exists(url, warehouse_name(url))
