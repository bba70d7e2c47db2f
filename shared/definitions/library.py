"""The definition files in force: the built-in ones, under an operator's folder.

In that folder a file is `[TENANT/][PACK/]name.yaml`. It replaces the tool of the same name, for
that tenant or for all of them.
"""

import asyncio
import importlib.resources
import os
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import structlog

from shared.definitions.tool import ToolDefinition
from shared.documents import DocumentError, read_document, validate_document
from shared.errors import SetupError
from shared.wire import WHOAMI

log = structlog.get_logger()

BUILT_IN_PACKAGE = "tool_definitions"
DEFAULT_PACK = "wms"
PACK_FILE = "pack.yaml"

_REFRESH_SECONDS = 1
_NAME_LINE = re.compile(rb"""^name:\s*["']?(\w+)""", re.MULTILINE)


@dataclass(frozen=True)
class LoadedTool:
    definition: ToolDefinition
    pack: str
    path: Path
    tenant_id: str | None
    """The one tenant that it is for."""


T = TypeVar("T", bound=LoadedTool)


def built_in_folder() -> Path:
    return Path(str(importlib.resources.files(BUILT_IN_PACKAGE)))


def built_in_files() -> list[Path]:
    return sorted(path for path in built_in_folder().glob("*/*.yaml") if path.name != PACK_FILE)


class ToolLibrary(Generic[T]):
    def __init__(self, folder: Path | None, build: Callable[[LoadedTool], T]) -> None:
        """`build` adds what its runtime needs, or raises `DocumentError`."""
        if folder and not folder.is_dir():
            raise SetupError(f"TOOL_DEFINITIONS_DIR: {folder} is not a folder.")
        self._folder, self._build = folder, build
        built_in = [self._load(path, path.parent.name, None) for path in built_in_files()]
        self._built_in = {tool.definition.name: tool for tool in built_in}
        self.packs = {tool.pack for tool in built_in}
        self.faults: dict[Path, str] = {}
        self._stamps: dict[str, object] = {}
        self._good: dict[Path, T] = {}
        self._views: dict[str | None, dict[str, T]] = {None: self._built_in}
        self.refresh()

    def of(self, tenant_id: str | None) -> Mapping[str, T]:
        """A tenant's tools by name; with `None`, those that are common to all."""
        views = self._views
        return views.get(tenant_id, views[None])

    @property
    def tenant_ids(self) -> list[str]:
        return [tenant_id for tenant_id in self._views if tenant_id]

    def every_tool(self) -> list[T]:
        """The common tools, then those that belong to one tenant."""
        own = (t for id_, view in self._views.items() for t in view.values() if id_ and t.tenant_id)
        return [*self.of(None).values(), *own]

    async def watch(self, on_change: Callable[[], Awaitable[None]] | None = None) -> None:
        """Pick up edits until cancelled."""
        while self._folder:
            await asyncio.sleep(_REFRESH_SECONDS)
            try:
                if await asyncio.to_thread(self.refresh) and on_change:
                    await on_change()
            except Exception:
                log.exception("definitions_not_refreshed")

    def refresh(self) -> bool:
        """True if any file changed. A broken file's last good version goes on serving."""
        # A folder that vanished, perhaps unmounted, is no order to go back to the built-in tools.
        if not (self._folder and self._folder.is_dir()):
            return False
        stamps = dict(_stamps(self._folder))
        if stamps == self._stamps:
            return False
        is_edited = {Path(name): stamp != self._stamps.get(name) for name, stamp in stamps.items()}
        self._good = {path: tool for path, tool in self._good.items() if path in is_edited}
        changed = [path for path in is_edited if is_edited[path] or path in self.faults]
        faults = {}
        for path in changed:
            try:
                self._good[path] = self._load_own(path)
            except DocumentError as error:
                faults[path] = str(error)
                if faults[path] != self.faults.get(path):
                    log.error("definition_rejected", fault=faults[path])
        self._stamps, self.faults = stamps, faults
        owners = sorted(filter(None, {self._place(path)[0] for path in is_edited}))
        self._views = {owner: self._view(owner) for owner in (None, *owners)}
        return True

    def _view(self, tenant_id: str | None) -> dict[str, T]:
        tools = dict(self._built_in if tenant_id is None else self._view(None))
        # With no good version to serve, the tool is withheld. The one that the file was meant to
        # replace may have another scope, or read other tables.
        for path in self.faults.keys() - self._good.keys():
            if self._place(path)[0] == tenant_id:
                tools.pop(_name_in(path), None)
        own = (tool for tool in self._good.values() if tool.tenant_id == tenant_id)
        return tools | {tool.definition.name: tool for tool in own}

    def _place(self, path: Path) -> tuple[str | None, list[str]]:
        """The tenant that a file is for, and the folders below that."""
        folders = list(path.relative_to(self._folder or "").parts[:-1])
        return (folders.pop(0) if folders and folders[0] not in self.packs else None), folders

    def _load_own(self, path: Path) -> T:
        tenant_id, folders = self._place(path)
        if len(folders) > 1 or not set(folders) <= self.packs:
            packs = ", ".join(sorted(self.packs))
            raise DocumentError(path, [f"must be at [TENANT/][PACK/]name.yaml; packs: {packs}"])
        tool = self._load(path, folders[0] if folders else None, tenant_id)
        name, operation = tool.definition.name, tool.definition.operation
        for other in (*self._built_in.values(), *self._good.values()):
            if other.path == path or other.tenant_id not in (None, tenant_id):
                continue
            is_peer = other.path in self._good and other.tenant_id == tenant_id
            if other.definition.name == name and is_peer:
                raise DocumentError(path, [f"name: {other.path.name} is called {name!r} too"])
            if other.definition.name != name and other.definition.operation == operation:
                raise DocumentError(
                    path, [f"operation: {operation!r} is {other.definition.name}'s"]
                )
        return tool

    def _load(self, path: Path, pack: str | None, tenant_id: str | None) -> T:
        document = read_document(path, encoding="utf-8" if pack else None)
        definition = validate_document(ToolDefinition, document, path)
        if definition.name == WHOAMI:
            raise DocumentError(path, [f"name: {WHOAMI!r} is the server's own tool"])
        replaced = None if pack else self._built_in.get(definition.name)
        pack = pack or (replaced.pack if replaced else DEFAULT_PACK)
        return self._build(LoadedTool(definition, pack, path, tenant_id))


def _stamps(folder: Path | str) -> Iterator[tuple[str, object]]:
    """Runs every second, where `pathlib` would be most of the work."""
    with suppress(FileNotFoundError, PermissionError):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name[0] in ".~#":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path)
            elif entry.name.lower().endswith((".yaml", ".yml")):
                with suppress(FileNotFoundError):
                    stat = entry.stat()
                    yield entry.path, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)


def _name_in(path: Path) -> str:
    """The best guess at which tool a file that cannot be read defines."""
    with suppress(OSError):
        if match := _NAME_LINE.search(path.read_bytes()):
            return match[1].decode()
    return path.stem
