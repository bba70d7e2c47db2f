"""Loading a folder of Markdown into an index."""

import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from mcp_server.pack_api import SetupError, decode_text, fold
from tool_definitions.protheus.documents import Document
from tool_definitions.protheus.example_files import Example, is_example

_MAX_PAGE_BYTES = 5 * 2**20


def load_pages(db: sqlite3.Connection, folder: Path, tenant_id: str | None) -> int:
    """Returns how many. In a wiki that tenants share, the examples of others are left out."""
    count = 0
    for slug, path in _markdown_files(folder).items():
        text = _read(path)
        document = Document.parse(text)
        holds_example = is_example(slug, document)
        if holds_example:
            if tenant_id and document.meta.get("empresa", tenant_id) != tenant_id:
                continue
            document = Document(document.meta, Example.of(document).body)
        page = (slug, fold(slug), document.title or path.stem, text, holds_example)
        db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", page)
        db.executemany(
            "INSERT INTO sections (slug, heading, text) VALUES (?, ?, ?)",
            ((slug, *section) for section in document.sections() if any(section)),
        )
        count += 1
    return count


def _markdown_files(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(_walk(folder)):
        name = decode_text(os.fsencode(path.relative_to(folder).with_suffix("").as_posix()))
        first = found.setdefault(unicodedata.normalize("NFC", name), path)
        if first != path:
            raise SetupError(f"{first} and {path} would be the same page. Rename one.")
    if not found:
        raise SetupError(f"{folder} has no Markdown file.")
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        # Whoever can push a link to the wiki could otherwise publish any file of this machine.
        if path.name.startswith(".") or path.name == "node_modules" or path.is_symlink():
            continue
        if path.is_dir():
            yield from _walk(path)
        elif path.suffix.lower() in (".md", ".markdown"):
            yield path


def _read(path: Path) -> str:
    if path.stat().st_size > _MAX_PAGE_BYTES:
        raise SetupError(f"{path}: is larger than {_MAX_PAGE_BYTES // 2**20} MB; split it")
    return decode_text(path.read_bytes())
