"""Each table's name and sharing, and the conditions on its rows that follow from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from sqlite3 import Connection, Row

from mcp_server.pack_api import SetupError, did_you_mean
from tool_definitions.protheus.index.search import find_table
from tool_definitions.protheus.warehouse.options import Options

ALIASES = tuple(
    "CB7 NNR SA1 SA2 SA3 SB1 SB2 SBM SBZ SC5 SC6 SC7 SC9 SD1 SD2 SE1 SF1 SF2 SF4".split()
)
TABLE_NAME = re.compile(r"[A-Z][A-Z0-9_]*(?:\.[A-Z][A-Z0-9_]*)?")

_USUALLY_SHARED = ("SA1", "SA2", "SA3", "SB1")
_ORIGIN_FIELDS = {"SE1": "E1_FILORIG", "SC7": "C7_FILENT"}
# In the order of the index's `sharing`: X2_MODO, X2_MODOUN and X2_MODOEMP.
_LETTERS = {"branch": "F", "unit": "U", "company": "E"}

Warn = Callable[[str], None]


class SharedTableError(Exception):
    """Nothing in the table, whose alias this holds, tells one branch's rows from another's."""


@dataclass(frozen=True)
class Table:
    """As the templates use it. A Protheus field names its table, so it needs no alias."""

    alias: str
    name: str
    level: str
    layout: str

    def __str__(self) -> str:
        return f"{self.name} {self.alias}"

    @property
    def prefix_length(self) -> int:
        """How much of a branch's code its branch field holds. The rest is blank."""
        if self.level == "all":
            return 0
        letters = "EUF"[: "EUF".index(_LETTERS[self.level]) + 1]
        return sum(map(self.layout.count, letters))

    @property
    def is_shared(self) -> bool:
        return self.prefix_length < len(self.layout)

    @property
    def branch(self) -> str:
        """The field that holds a row's own branch. Raises `SharedTableError`."""
        if not self.is_shared:
            return self._branch_field
        if self.alias not in _ORIGIN_FIELDS:
            raise SharedTableError(self.alias)
        return _ORIGIN_FIELDS[self.alias]

    @property
    def own_rows(self) -> str:
        """The live rows that belong to the call's branch."""
        rows = self.rows_for(":branch_id")
        return f"{self.branch} = :branch_id AND {rows}" if self.is_shared else rows

    def rows_for(self, branch: str) -> str:
        """The live rows that a branch sees, which others may see too."""
        live = f"{self.alias}.D_E_L_E_T_ = ' '"
        if branch == self._branch_field:
            return live
        return f"{self._branch_field} = {self._stored(branch)} AND {live}"

    def key(self, code: str, branch: str) -> str:
        """One that differs between the companies or branches that each have a register."""
        if self.prefix_length == 0:
            return code
        return f"CONCAT(CONCAT({self._stored(branch)}, '/'), {code})"

    @property
    def _branch_field(self) -> str:
        return f"{self.alias.removeprefix('S')}_FILIAL"

    def _stored(self, branch: str) -> str:
        if self.prefix_length == 0:
            return f"'{' ' * len(self.layout)}'"
        # Unlike SUBSTR it gives CHAR, which every engine compares without the padding.
        return f"CAST({branch} AS CHAR({self.prefix_length}))" if self.is_shared else branch


def find_tables(options: Options, dictionary: Connection | None, warn: Warn) -> dict[str, Table]:
    """What the options say of each, else what the dictionary does, else what is usual."""
    for alias in (*options.sharing, *options.names):
        if alias not in ALIASES:
            raise SetupError(f"The files read no table {alias}. {did_you_mean(alias, ALIASES)}")
    indexed = _indexed(dictionary, options.group) if dictionary else {}
    tables = {}
    for alias in ALIASES:
        row = indexed.get(alias)
        name = options.names.get(alias) or (row and row["physical"]) or f"{alias}{options.group}0"
        if not TABLE_NAME.fullmatch(name):
            raise SetupError(f"{name!r} is no name for the table {alias}. Give --table {alias}=….")
        level = options.sharing.get(alias) or (row and _level(row, options.layout, warn))
        usual = "all" if alias in _USUALLY_SHARED else "branch"
        tables[alias] = Table(alias, name, level or usual, options.layout)
    return tables


def _indexed(dictionary: Connection, group: str) -> dict[str, Row]:
    found = {alias: find_table(dictionary, alias) for alias in ALIASES}
    rows = {alias: row for alias, row in found.items() if row}
    # Groups can share a table, but not all of them.
    names = {alias: row["physical"] for alias, row in rows.items() if row["physical"]}
    if names and not any(name == f"{alias}{group}0" for alias, name in names.items()):
        raise SetupError(
            f"The tenant's index has tables such as {min(names.values())}, so it is not of the "
            f"group {group}. Index that group's dictionary, or give --no-index."
        )
    return rows


def _level(row: Row, layout: str, warn: Warn) -> str | None:
    """The narrowest at which it is exclusive. One that the layout lacks counts as shared."""
    for mode, (level, letter) in zip(row["sharing"], _LETTERS.items(), strict=True):
        if letter not in layout or mode == "C":
            continue
        if mode == "E":
            return level
        alias = row["code"]
        warn(f"The index does not say whether {alias} is shared by {level}. Check --sharing.")
        return None if level == "branch" else "all"
    return "all"
