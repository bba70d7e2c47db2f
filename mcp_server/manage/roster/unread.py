"""What the parts of a sheet that are not imported say about its people."""

import re
from collections.abc import Iterable
from contextlib import suppress

from mcp_server.auth.people import Person
from mcp_server.manage.roster.cells import FLAGS
from mcp_server.manage.roster.phones import read_phone
from mcp_server.manage.roster.remarks import CellError, remark
from mcp_server.sheets import Remark, Row, UnreadCell, quoted
from shared.identities import WHATSAPP
from shared.text.words import fold

_MAX_CHARACTERS_LOOKED_AT = 200
_MAX_COLUMNS_NAMED = 100
_LEFT = re.compile(
    r"\b(inativ|desativad|desligad|desligamento|demitid|demissao|rescisao|bloquead|afastad|suspens"
    r"|cancelad|excluid|removid|ex-|antig[oa]s|inactive|disabled|terminated|blocked|suspended|former)"
)
_STATE = re.compile(r"status|situacao|\bativ(o|a|ad[oa])\b|habilitad|\bactive\b|enabled")
_NAMED_LIST = re.compile(r"[a-z]\w* ?[:=]")
# The last eight digits stay the same however a phone is written.
_PHONE_ENDING = re.compile(r"(?=((?:[0-9]\W{0,2}){7}[0-9])(?![0-9]))")
_PHONE = re.compile(r"\W*(?:[0-9]\W{0,2}){10,15}")


class UnreadCells:
    def __init__(self) -> None:
        self._columns: dict[tuple[str | None, int], Remark] = {}
        self._strays: dict[str | None, Remark] = {}
        self._mentions: dict[str, Row] = {}

    def add(self, cell: UnreadCell) -> None:
        text = cell.text[:_MAX_CHARACTERS_LOOKED_AT]
        for ending in _PHONE_ENDING.findall(text):
            self._mentions.setdefault(_digits(ending), cell.row)
        # Beside somebody's row, a name is likely to be their manager's.
        if not any(cell.row.cells.values()):
            self._mentions.setdefault(fold(text), cell.row)
        if cell.title is None:
            self._note_stray_phone(cell.row, text)
        else:
            self._note_column(cell, cell.title[:_MAX_CHARACTERS_LOOKED_AT], fold(text))

    def warnings(self) -> list[Remark]:
        gravest_first = sorted(self._columns.values(), key=lambda found: not found.is_serious)
        return [*gravest_first[:_MAX_COLUMNS_NAMED], *self._strays.values()]

    def mention_of(self, person: Person) -> Row | None:
        """A row where the person's phone or name stands unread."""
        ids = [user_id for channel, user_id in person.identities if channel == WHATSAPP]
        keys = [*(_digits(user_id)[-8:] for user_id in ids), *map(fold, ids)]
        keys.append(fold(person.name or ""))
        return next((self._mentions[key] for key in keys if key and key in self._mentions), None)

    def _note_stray_phone(self, row: Row, text: str) -> None:
        if row.tab not in self._strays and _PHONE.fullmatch(text):
            with suppress(CellError):
                read_phone(text)
                self._strays[row.tab] = remark(row, "stray_phone", quoted(text))

    def _note_column(self, cell: UnreadCell, title: str, folded_text: str) -> None:
        key = (cell.row.tab, cell.place)
        noted = self._columns.get(key)
        if noted and noted.is_serious:
            return
        column = quoted(title) if title else cell.place + 1
        if _may_have_left(cell.row, fold(title), folded_text):
            value = quoted(cell.text)
            self._columns[key] = remark(cell.row, "unread_state", column, value, is_serious=True)
        elif _may_be_restriction(cell.row, fold(title), folded_text):
            value = quoted(cell.text)
            warning = remark(cell.row, "unread_restriction", column, value, is_serious=True)
            self._columns[key] = warning
        elif noted is None:
            self._columns[key] = remark(cell.row, "unknown_column", column, quoted(cell.text))


def tabs_of_leavers(rows: Iterable[Row]) -> list[Remark]:
    """A warning for each tab whose name says that the people on it have left."""
    first_rows: dict[str, Row] = {}
    for row in rows:
        if row.tab and not _is_switched_off(row):
            first_rows.setdefault(row.tab, row)
    return [
        remark(row, "tab_of_leavers", is_serious=True)
        for tab, row in first_rows.items()
        if _LEFT.search(fold(tab))
    ]


def _may_have_left(row: Row, title: str, text: str) -> bool:
    if not row.cells.get("telefone") or _is_switched_off(row):
        return False
    if _LEFT.search(title):
        return FLAGS.get(text) is not False
    if _STATE.search(title):
        return FLAGS.get(text) is not True
    return bool(_LEFT.match(text))


def _may_be_restriction(row: Row, title: str, text: str) -> bool:
    """In a CSV file, an unquoted `vendedor: 5; cliente: 7` spills into the next column."""
    has_spilt = bool(row.cells.get("restricoes") and _NAMED_LIST.match(text))
    return has_spilt or "restri" in title


def _is_switched_off(row: Row) -> bool:
    return FLAGS.get(fold(row.cells.get("ativo", "")[:_MAX_CHARACTERS_LOOKED_AT])) is False


def _digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)
