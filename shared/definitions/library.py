"""The definition files in force: the built-in ones, under an operator's folder.

In that folder a file is `[TENANT/][PACK/]name.yaml`. It replaces the tool of the same name, for
that tenant or for all of them. A folder with a `pack.yaml` is a pack of the operator's own.
"""

import asyncio
import importlib.resources
import os
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple

import structlog
from typing_extensions import TypeVar

from shared.definitions.tool import ToolDefinition
from shared.documents import DocumentError
from shared.errors import SetupError
from shared.process.periodic import PeriodicJob, running_periodically
from shared.wire import WHOAMI

log = structlog.get_logger()

BUILT_IN_PACKAGE = "tool_definitions"
DEFAULT_PACK = "wms"
"""The pack of a file that names none. DATA_BACKEND and an edge agent stand for its source."""
PACK_FILE = "pack.yaml"

_REFRESH_SECONDS = 1
_NAME_LINE = re.compile(rb"""^name:\s*["']?(\w+)""", re.MULTILINE)
_SCOPE_KEY = re.compile(rb"""(?:^|[{,]\s*")scope"?\s*:""", re.MULTILINE)

D_co = TypeVar("D_co", bound=ToolDefinition, default=ToolDefinition, covariant=True)


@dataclass(frozen=True)
class LoadedTool(Generic[D_co]):
    definition: D_co
    pack: str
    path: Path
    tenant_id: str | None
    """The one tenant that it is for."""
    pack_folder: Path | None = field(default=None, kw_only=True)
    """If its pack is the operator's own."""
    pack_source: str | None = field(default=None, kw_only=True)
    """If its pack reads a source of another name. Only the server sets it."""

    @property
    def source(self) -> str:
        """Its pack's, by its name under a tenant's `sources`."""
        return self.pack_source or self.pack

    @property
    def is_built_in(self) -> bool:
        return self.path.is_relative_to(built_in_folder())


T = TypeVar("T", bound=LoadedTool)


class _Place(NamedTuple):
    """Where a file is in the operator's folder."""

    tenant_id: str | None
    folders: list[str]
    """Those below the tenant's."""


def built_in_folder() -> Path:
    return Path(str(importlib.resources.files(BUILT_IN_PACKAGE)))


def built_in_files() -> list[Path]:
    return sorted(path for path in built_in_folder().glob("*/*.yaml") if path.name != PACK_FILE)


class ToolLibrary(Generic[T]):
    def __init__(
        self,
        folder: Path | None,
        *,
        read: Callable[[Path], ToolDefinition],
        build: Callable[[LoadedTool], T],
    ) -> None:
        """`build` adds what its runtime needs. It and `read` may raise `DocumentError`."""
        if folder and not folder.is_dir():
            raise SetupError(f"TOOL_DEFINITIONS_DIR: {folder} is not a folder.")
        self._folder = folder
        self._read = read
        self._build = build
        self._built_in: dict[str, T] = {}
        self.own_packs: dict[str, Path] = {}
        built_in = [self._load(path, path.parent.name, None) for path in built_in_files()]
        self._built_in = {tool.definition.name: tool for tool in built_in}
        self._built_in_packs = {tool.pack for tool in built_in}
        self.faults: dict[Path, str] = {}
        self._stamps: dict[str, object] = {}
        self._good: dict[Path, T] = {}
        self._views: dict[str | None, dict[str, T]] = {None: self._built_in}
        self.refresh()

    def of(self, tenant_id: str | None) -> Mapping[str, T]:
        """A tenant's tools by name; with `None`, those that are common to all."""
        # Read once, since another thread may replace it.
        views = self._views
        return views.get(tenant_id, views[None])

    @property
    def packs(self) -> set[str]:
        return self._built_in_packs | self.own_packs.keys()

    @property
    def tenant_ids(self) -> list[str]:
        return [tenant_id for tenant_id in self._views if tenant_id]

    def every_tool(self) -> list[T]:
        """The common tools, then those that belong to one tenant."""
        tools = list(self.of(None).values())
        for tenant_id in self.tenant_ids:
            tools += [tool for tool in self.of(tenant_id).values() if tool.tenant_id]
        return tools

    def watching(
        self, on_change: Callable[[], Awaitable[None]] | None = None
    ) -> AbstractAsyncContextManager[None]:
        """Pick up edits during the block."""

        async def look() -> None:
            has_changed = await asyncio.to_thread(self.refresh)
            if has_changed and on_change:
                await on_change()

        if self._folder is None:
            return nullcontext()
        return running_periodically(PeriodicJob("definitions", look, _REFRESH_SECONDS))

    def refresh(self) -> bool:
        """True if any file changed. A broken file's last good version goes on serving."""
        # A folder that vanished, perhaps unmounted, is no order to go back to the built-in tools.
        if not (self._folder and self._folder.is_dir()):
            return False
        stamps = dict(_stamps(self._folder))
        if stamps == self._stamps:
            return False
        changed = {Path(name) for name, _ in stamps.items() ^ self._stamps.items()}
        earlier_packs = self.own_packs
        self.own_packs = self._find_own_packs(self._folder)
        # Any file may replace one of a pack's tools, and then takes that pack's words and source.
        pack_folders = {*earlier_packs.values(), *self.own_packs.values()}
        has_a_pack_changed = any(path.parent in pack_folders for path in changed)
        present = self._definition_files(stamps)
        self._good = {
            path: tool
            for path, tool in self._good.items()
            if path in present and tool.pack in self.packs and self._is_in_place(tool)
        }
        stale = present.keys() if has_a_pack_changed else changed | self.faults.keys()
        faults = self._open_own_packs(self.own_packs)
        for path in present:
            try:
                if path in stale:
                    self._good[path] = self._load_own(path)
            except DocumentError as error:
                faults[path] = str(error)
        for path, fault in faults.items():
            if fault != self.faults.get(path):
                log.error("definition_rejected", fault=fault)
        self._stamps = stamps
        self.faults = faults
        tenant_ids = sorted({place.tenant_id for place in present.values() if place.tenant_id})
        self._views = {owner: self._view(owner) for owner in (None, *tenant_ids)}
        return True

    def _open_own_packs(self, folders: Mapping[str, Path]) -> dict[Path, str]:
        """For a runtime that reads each `pack.yaml`. Gives the faults, by file."""
        return {}

    def _find_own_packs(self, folder: Path) -> dict[str, Path]:
        manifests = sorted(folder.glob(f"[!.~#]*/{PACK_FILE}"))
        return {
            path.parent.name: path.parent
            for path in manifests
            if path.parent.name not in self._built_in_packs and not _is_a_tool(path)
        }

    def _definition_files(self, names: Iterable[str]) -> dict[Path, _Place]:
        """Those of own packs come first, so that the others can replace them."""
        of_packs = {}
        others = {}
        for path in map(Path, names):
            place = self._place(path)
            if not self._is_of_own_pack(place):
                others[path] = place
            elif len(place.folders) == 1 and path.name != PACK_FILE:
                of_packs[path] = place
        return of_packs | others

    def _is_of_own_pack(self, place: _Place) -> bool:
        return place.tenant_id is None and any(name in self.own_packs for name in place.folders[:1])

    def _is_in_place(self, tool: T) -> bool:
        """False once its folder has turned from a tenant's into a pack's."""
        return tool.tenant_id == self._place(tool.path).tenant_id

    def _view(self, tenant_id: str | None) -> dict[str, T]:
        tools = dict(self._built_in if tenant_id is None else self._view(None))
        # With no good version to serve, the tool is withheld. The one that the file was meant to
        # replace may have another scope, or read other tables.
        for path in self.faults.keys() - self._good.keys():
            place = self._place(path)
            if place.tenant_id == tenant_id and not self._is_of_own_pack(place):
                tools.pop(_name_in(path), None)
        own = (tool for tool in self._good.values() if tool.tenant_id == tenant_id)
        return tools | {tool.definition.name: tool for tool in own}

    def _place(self, path: Path) -> _Place:
        folders = list(path.relative_to(self._folder or "").parts[:-1])
        if folders and folders[0] not in self.packs:
            return _Place(folders[0], folders[1:])
        return _Place(None, folders)

    def _load_own(self, path: Path) -> T:
        tenant_id, folders = self._place(path)
        if len(folders) > 1 or not set(folders) <= self.packs:
            packs = ", ".join(sorted(self.packs))
            raise DocumentError(path, [f"must be at [TENANT/][PACK/]name.yaml; packs: {packs}"])
        tool = self._load(path, folders[0] if folders else None, tenant_id)
        name = tool.definition.name
        if name in self._built_in and tool.pack in self.own_packs:
            raise DocumentError(path, [f"name: {name!r} is a built-in tool's; choose another"])
        for other in (*self._built_in.values(), *self._good.values()):
            if other.path != path and other.tenant_id in (None, tenant_id):
                self._refuse_clash(tool, other)
        for warning in tool.definition.warnings():
            log.warning("definition_warning", warning=f"{path}: {warning}")
        return tool

    def _refuse_clash(self, tool: T, other: T) -> None:
        name = tool.definition.name
        operation = tool.definition.operation
        is_peer = other.path in self._good and other.tenant_id == tool.tenant_id
        if other.definition.name == name and is_peer:
            raise DocumentError(tool.path, [f"name: {other.path.name} is called {name!r} too"])
        if other.definition.name != name and other.definition.operation == operation:
            fault = f"operation: {operation!r} is {other.definition.name}'s"
            raise DocumentError(tool.path, [fault])

    def _load(self, path: Path, pack: str | None, tenant_id: str | None) -> T:
        definition = self._read(path)
        if definition.name == WHOAMI:
            raise DocumentError(path, [f"name: {WHOAMI!r} is the server's own tool"])
        replaced = self._built_in.get(definition.name)
        if replaced:
            definition = definition.replacing(replaced.definition)
        elif tenant_id:
            replaced = self._in_own_packs(definition.name)
        if pack is None:
            pack = replaced.pack if replaced else DEFAULT_PACK
        folder = self.own_packs.get(pack)
        return self._build(LoadedTool(definition, pack, path, tenant_id, pack_folder=folder))

    def _in_own_packs(self, name: str) -> T | None:
        tools = (tool for tool in self._good.values() if tool.path.parent == tool.pack_folder)
        return next((tool for tool in tools if tool.definition.name == name), None)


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


def _is_a_tool(path: Path) -> bool:
    """A tenant may have a tool in a file called `pack.yaml`. Every tool has a scope."""
    with suppress(OSError):
        return bool(_SCOPE_KEY.search(path.read_bytes()))
    return False


def _name_in(path: Path) -> str:
    """The best guess at which tool a file that cannot be read defines."""
    with suppress(OSError):
        match = _NAME_LINE.search(path.read_bytes())
        if match:
            return match[1].decode()
    return path.stem
