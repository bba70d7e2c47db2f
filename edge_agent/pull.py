"""`guarita-edge pull`: the one way in for the server's files, each read and approved by the DBA."""

import difflib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from edge_agent.link import Link, LinkError
from edge_agent.operations import Operations
from edge_agent.settings import EdgeSettings
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.parsing import read_definition
from shared.definitions.sql import SqlDefinition
from shared.documents import DocumentError
from shared.errors import SetupError
from shared.sql.edge_wire import ProposedFile
from shared.text.encodings import decode_text
from shared.text.words import did_you_mean


@dataclass(frozen=True)
class Change:
    proposed: ProposedFile
    path: Path
    """Chosen here. The server has no say in where a file goes."""
    replaced: Path | None
    """The file in force now, which may be a built-in one."""
    notes: Sequence[str]

    def difference(self) -> Iterator[str]:
        before = _lines(decode_text(self.replaced.read_bytes())) if self.replaced else []
        after = _lines(self.proposed.text)
        old_name = str(self.replaced or "(no such tool here)")
        lines = difflib.unified_diff(before, after, old_name, str(self.path), lineterm="")
        return map(_visible, lines)

    def apply(self) -> None:
        """A running agent sees the whole file or none of it. The old one is kept beside it."""
        unfinished = self.path.with_name(f".{self.path.name}")
        try:
            unfinished.write_text("\n".join(_lines(self.proposed.text)) + "\n", encoding="utf-8")
            if self.path.exists():
                shutil.copyfile(self.path, f"{self.path}.old")
            unfinished.replace(self.path)
        except OSError as error:
            raise SetupError(f"Cannot write {self.path}: {error.strerror}.") from error


class Fetched(NamedTuple):
    changes: list[Change]
    refusals: list[str]
    """Why each of the other files cannot be taken."""


async def fetch_changes(settings: EdgeSettings, names: Sequence[str]) -> Fetched:
    """Writes nothing. With `names`, only those tools, even if the DBA has switched them off."""
    folder = settings.tool_definitions_dir
    if folder is None:
        raise SetupError("TOOL_DEFINITIONS_DIR is not set, so there is nowhere to put the files.")
    operations = Operations(settings)
    async with aclosing(Link(settings)) as link:
        try:
            proposal = await link.fetch_files(operations.report())
        except LinkError as error:
            hint = ". The server must be of 0.2.0 or later" if error.status == 404 else ""
            raise SetupError(f"Cannot fetch the files: {error}{hint}.") from error
    offered = [file.name for file in proposal.files]
    for name in names:
        if name not in offered:
            raise SetupError(f"The server proposes no tool {name}. {did_you_mean(name, offered)}")

    changes = []
    refusals: list[str] = []
    for file in proposal.files:
        standing = proposal.standings.get(file.operation)
        # The agent has the built-in files too, and the DBA's statements for them are to stay.
        is_unusable_here = standing is not None and standing.state in ("missing", "conflict")
        is_needed = is_unusable_here or not file.is_built_in
        is_wanted = file.name in names if names else is_needed and not operations.is_off(file.name)
        if not is_wanted:
            continue
        try:
            change = _change(file, folder, operations)
        except SetupError as error:
            refusals += map(_visible, _lines(str(error)))
            continue
        if any(change.difference()):
            changes.append(change)
    return Fetched(changes, refusals)


def _change(file: ProposedFile, folder: Path, operations: Operations) -> Change:
    _require_sound(file)
    current = operations.tools.get(file.name)
    for tool in operations.tools.values():
        if tool is not current and tool.definition.operation == file.operation:
            raise SetupError(f"{file.name}: its operation is that of {tool.path}")
    if current and not current.is_built_in:
        path = current.path
    else:
        path = folder / f"{file.name}.yaml"
        if path.exists() and path not in operations.library.faults:
            raise SetupError(f"{file.name}: {path} is another tool's file. Rename it")
    notes = []
    variable = operations.variable_of(file.operation)
    if variable and not (current and current.tenant_id):
        notes.append(f"{variable} stays in force, in place of this file's statement.")
    replaced = current.path if current else None
    if path.exists():
        replaced = path
    return Change(file, path, replaced, notes)


def _require_sound(file: ProposedFile) -> None:
    """By the rules of any file here: among them, that its statements only read."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{file.name}.yaml")
        path.write_text("\n".join(_lines(file.text)), encoding="utf-8")
        try:
            definition = read_definition(path, [SqlDefinition, DatasetDefinition])
        except DocumentError as error:
            raise SetupError(str(error).replace(str(path), file.name)) from error
    if (definition.name, definition.operation) != (file.name, file.operation):
        raise SetupError(f"{file.name}: its file defines {definition.name}. Try again")


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _visible(line: str) -> str:
    """A control character could hide from the terminal a line that the DBA is approving."""
    return "".join(
        each if each.isprintable() or each == "\t" else ascii(each).strip("'") for each in line
    )
