"""Which index answers a call, and opening it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, TypeVar

from mcp_server.pack_api import Call, CallError, ErrorCode
from tool_definitions.protheus.index.build import FORMAT, Inputs, fill
from tool_definitions.protheus.settings import current_settings

T = TypeVar("T")
Db = sqlite3.Connection

SAMPLE = Path(__file__).parents[1] / "sample"
"""The sample's exports. In the place of an index file, it stands for the index of them."""


def index_path(data_dir: Path, tenant_id: str) -> Path:
    return data_dir / "protheus" / f"{tenant_id}.sqlite"


def tenant_index(data_dir: Path, tenant_id: str, *, wants_sample: bool) -> Path | None:
    path = index_path(data_dir, tenant_id)
    if path.exists():
        return path
    return SAMPLE if wants_sample else None


def find_index(call: Call) -> Path | None:
    if not call.is_local:
        return tenant_index(call.data_dir, call.tenant_id, wants_sample=call.wants_sample)
    if call.wants_sample:
        return SAMPLE
    named = current_settings().protheus_index_file
    if named:
        return named.expanduser()
    pattern = index_path(call.data_dir, "*")
    found = list(pattern.parent.glob(pattern.name))
    return found[0] if len(found) == 1 else None


@contextmanager
def open_index(path: Path) -> Iterator[Db]:
    """Opened for each use, which is how a new file takes effect with no restart."""
    # A file is replaced and never changed, so it needs no locks.
    address = ":memory:" if path == SAMPLE else f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as db:
            if path == SAMPLE:
                db.deserialize(_sample())
            if db.execute("PRAGMA user_version").fetchone() != (FORMAT,):
                raise sqlite3.DatabaseError("not an index of this version")
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.DatabaseError as error:
        message = (
            f"The Protheus index {path.name} cannot be read ({error}). "
            "Ask the operator to build it again with `guarita protheus index`."
        )
        raise CallError(ErrorCode.SOURCE_UNAVAILABLE, message) from error


def on_index(function: Callable[Concatenate[Db, ...], T]) -> Callable[..., T]:
    """Makes a tool of a function of an open index. Each call opens the caller's index anew."""

    def tool(call: Call, **arguments: Any) -> T:
        path = find_index(call)
        if path is None:
            raise no_index(call)
        with open_index(path) as db:
            return function(db, **arguments)

    return tool


def no_index(call: Call) -> CallError:
    if call.is_local:
        message = (
            "No Protheus index is chosen. "
            "Build one with `guarita protheus index FOLDER --output FILE` "
            "and set PROTHEUS_INDEX_FILE to it, or start with --sample."
        )
    else:
        message = (
            "This tenant has no Protheus index. Ask the operator to run "
            f"`guarita protheus index FOLDER --tenant {call.tenant_id}`."
        )
    return CallError(ErrorCode.SOURCE_NOT_CONFIGURED, message)


@cache
def _sample() -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        fill(db, Inputs(SAMPLE, SAMPLE / "wiki"), lambda _: None)
        return db.serialize()
