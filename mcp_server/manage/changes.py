"""The transaction in which `apply`, the commands and the panel change records."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import fields
from typing import Any

from shared.db.database import Connection
from shared.db.deadlines import Pace, at_pace
from shared.db.store import Store

COMMAND_LINE = "linha de comando"
"""Stands for the operator of a change that a command made. No account's name has a space."""


@asynccontextmanager
async def writing(store: Store) -> AsyncIterator[Connection]:
    """One writer at a time, so what was checked is still true at the commit."""
    with at_pace(Pace.LONG):
        async with store.db.connection() as connection, connection.transaction():
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext('guarita.apply'))")
            yield connection


def changed_fields(old: Any, new: Any) -> dict[str, Any]:
    """Of two instances of a dataclass: the new value of each field that differs."""
    values = {field.name: getattr(new, field.name) for field in fields(new)}
    return {name: value for name, value in values.items() if value != getattr(old, name)}
