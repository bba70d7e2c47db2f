"""Putting the files in a tenant's folder without losing anything that is there.

A file's first line has the checksum of the rest, which tells an edit from an older run's text.
"""

import difflib
import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from mcp_server.pack_api import decode_text

_STAMP = "# Written by `guarita protheus setup`, which will not overwrite an edit. Checksum: "


@dataclass(frozen=True)
class Change:
    path: Path
    old: str | None
    """`None` if there is no such file."""
    new: str

    @property
    def is_edited(self) -> bool:
        """Or not written by this command at all."""
        return self.old is not None and self.old != _stamped(_body(self.old))

    def difference(self) -> Iterator[str]:
        before = _body(self.old or "").splitlines()
        after = _body(self.new).splitlines()
        return difflib.unified_diff(before, after, str(self.path), "proposed", lineterm="")

    def write(self) -> Path | None:
        """Gives the copy that it keeps of an edited file."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # A running server reads the folder every second, and passes over hidden files.
        draft = self.path.with_name(f".{self.path.name}.new")
        draft.write_text(self.new, "utf-8")
        copy = self._keep_a_copy() if self.is_edited else None
        draft.replace(self.path)
        return copy

    def _keep_a_copy(self) -> Path:
        names = (f"{self.path.name}.{number}.bak" for number in itertools.count(1))
        copy = next(path for path in map(self.path.with_name, names) if not path.exists())
        copy.write_bytes(self.path.read_bytes())
        return copy


def find_changes(folder: Path, files: Mapping[str, str]) -> list[Change]:
    changes = []
    for name, text in files.items():
        path = _place(folder, name)
        old = _read(path) if path.exists() else None
        if old != _stamped(text):
            changes.append(Change(path, old, _stamped(text)))
    return changes


def _place(folder: Path, name: str) -> Path:
    """Where a file of that name already is, since two for one tool would clash."""
    usual = folder / name
    found = (path for path in sorted(folder.rglob(usual.name)) if path.is_file())
    return usual if usual.exists() else next(found, usual)


def _read(path: Path) -> str:
    """A trip through Windows is no edit."""
    return decode_text(path.read_bytes()).replace("\r\n", "\n")


def _stamped(body: str) -> str:
    return f"{_STAMP}{hashlib.sha256(body.encode()).hexdigest()[:12]}\n{body}"


def _body(text: str) -> str:
    return text.partition("\n")[2] if text.startswith(_STAMP) else text
