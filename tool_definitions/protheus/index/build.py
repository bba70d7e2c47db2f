"""Building an index, and putting it in the place of the old one."""
# ruff: noqa: S608 - only constants are formatted into SQL

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mcp_server.pack_api import SetupError, SheetError, fold
from tool_definitions.protheus.index.exports import (
    ESSENTIAL,
    EXPORTS,
    BadCellError,
    Export,
    Record,
    find_exports,
)
from tool_definitions.protheus.index.pages import load_pages
from tool_definitions.protheus.index.words import split_words, stem_text

FORMAT = 1
"""Raised whenever the schema or the stems change, so that older files are refused."""

_PROGRESS_ROWS = 50_000
_MAX_FAULTS = 20
_MAX_ORPHANS_SHOWN = 10

Report = Callable[[str], None]


@dataclass(frozen=True)
class Inputs:
    dictionary: Path
    wiki: Path | None = None
    tenant_id: str | None = None


def build_index(inputs: Inputs, target: Path, report: Report) -> None:
    """Readers see the old file or the new one, whole. Any failure leaves the old one."""
    try:
        with _replacing(target) as draft, closing(sqlite3.connect(draft)) as db:
            fill(db, inputs, report)
    except OSError as error:
        raise SetupError(f"{error.filename or target}: {error.strerror}.") from error
    except sqlite3.OperationalError as error:
        raise SetupError(f"Cannot write {target}: {error}.") from error


def fill(db: sqlite3.Connection, inputs: Inputs, report: Report) -> None:
    paths = find_exports(inputs.dictionary)
    db.executescript(
        f"PRAGMA user_version = {FORMAT}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
        "PRAGMA cache_size = -32000; PRAGMA temp.cache_size = -32000;" + _script("schema.sql")
    )
    for export in EXPORTS:
        if export in paths:
            _load(db, export, paths[export], report)
        else:
            report(f"Warning: no {export.name} export, so the index has no {export.holds}.")
    if inputs.wiki:
        report(f"{inputs.wiki}: {load_pages(db, inputs.wiki, inputs.tenant_id):,} pages")
    else:
        report("No --wiki, so the index has no pages.")
    _warn_of_orphans(db, report)
    report("Building the search…")
    _rank(db)


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """Builds take turns on one draft, so that what a killed one left is cleared by the next."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.new")
    with target.with_name(f".{target.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        draft.unlink(missing_ok=True)
        try:
            yield draft
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _load(db: sqlite3.Connection, export: Export, path: Path, report: Report) -> None:
    count = 0
    faults = []
    try:
        for seen, (where, cells) in enumerate(export.rows(path, report), 1):
            try:
                if _insert(db, export, export.parse(cells)):
                    count += 1
            except BadCellError as error:
                faults.append(f"{where}: {error}")
            if len(faults) == _MAX_FAULTS:
                faults.append("the rows after that were not checked")
                break
            if seen % _PROGRESS_ROWS == 0:
                report(f"{path.name}: {seen:,} rows so far…")
    except SheetError as error:
        faults.append(str(error))
    if count == 0 and not faults and export in ESSENTIAL:
        faults.append(f"has no {export.holds} under its header")
    if faults:
        raise SetupError("\n".join(f"{path}: {fault}" for fault in faults))
    report(f"{path.name}: {count:,} {export.holds}")


def _insert(db: sqlite3.Connection, export: Export, record: Record) -> bool:
    """False for a repeat of an earlier record."""
    marks = ",".join("?" * len(record))
    if db.execute(f"INSERT OR IGNORE INTO {export.table} VALUES ({marks})", record).rowcount:
        return True
    if export.key:
        key = record[: len(export.key)]
        where = " AND ".join(f"{name} = ?" for name in export.key)
        if db.execute(f"SELECT * FROM {export.table} WHERE {where}", key).fetchone() != record:
            raise BadCellError(
                f"{' '.join(map(str, key))} is on an earlier row, with other values. If one of "
                "them is deleted, export the column D_E_L_E_T_ too"
            )
    return False


def _warn_of_orphans(db: sqlite3.Connection, report: Report) -> None:
    sql = "SELECT DISTINCT table_code FROM sx3 WHERE table_code NOT IN (SELECT code FROM sx2)"
    codes = [code for (code,) in db.execute(sql)]
    if not codes:
        return
    shown = ", ".join(codes[:_MAX_ORPHANS_SHOWN])
    if len(codes) > _MAX_ORPHANS_SHOWN:
        shown += f" and {len(codes) - _MAX_ORPHANS_SHOWN:,} more"
    report(f"Warning: SX3 has tables that SX2 lacks, indexed without a name: {shown}.")


def _rank(db: sqlite3.Connection) -> None:
    vocabulary: set[str] = set()

    @lru_cache(maxsize=2**17)
    def stem_token(token: str) -> str:
        vocabulary.update(split_words(token))
        return stem_text(token)

    def stems(text: str) -> str:
        return " ".join(map(stem_token, text.split()))

    db.create_function("stems", 1, stems)
    # What has no name comes last.
    db.create_function("word_count", 1, lambda text: len(stems(text).split()) or 99)
    db.executescript(_script("rank.sql"))
    words = sorted({fold(word) for word in vocabulary if word.isalpha() and len(word) > 2})
    db.executemany("INSERT INTO words VALUES (?)", [(word,) for word in words])
    db.commit()


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
