"""Working out what a sheet would make of a tenant's people. Nothing here touches the database."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import UUID

from mcp_server.auth.people import Person, blank_person
from mcp_server.auth.restrictions import lifted
from mcp_server.manage.matching import could_be_same_name
from mcp_server.manage.roster.cells import Cells
from mcp_server.manage.roster.exporting import cells_of
from mcp_server.manage.roster.holders import Holders
from mcp_server.manage.roster.phones import whatsapp_id
from mcp_server.manage.roster.remarks import CellError, remark
from mcp_server.manage.roster.unread import UnreadCells
from mcp_server.sheets import Remark, Row, quoted
from shared.identities import WHATSAPP, match_key
from shared.text.spreadsheets import undefuse

ChangeKind = Literal["created", "updated", "deactivated"]


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    person: Person
    phone: str
    columns: tuple[str, ...] = ()
    row: int | None = None
    tab: str | None = None


@dataclass
class Outcome:
    """With any fault, there are no changes."""

    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    faults: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    encoding: str | None = None
    """In which a CSV file was read."""
    is_saved: bool = False

    @property
    def needs_acceptance(self) -> bool:
        return any(warning.is_serious for warning in self.warnings)

    @property
    def digest(self) -> str:
        """Of all that a preview shows. A newcomer's id, which is drawn each time, is left out."""
        changes = [
            (
                each.kind,
                None if each.kind == "created" else each.person.id,
                each.columns,
                cells_of(each.person),
            )
            for each in self.changes
        ]
        return hashlib.sha256(repr((changes, self.warnings)).encode()).hexdigest()


class Planner:
    def __init__(self, tenant_id: str, people: Sequence[Person], cells: Cells) -> None:
        self._tenant_id = tenant_id
        self._people = people
        self._cells = cells
        self._rows_of: dict[UUID | str, Row] = {}
        self._rows_of_newcomers: list[Row] = []
        self._outcome = Outcome()

    def plan(self, rows: Sequence[Row], unread: UnreadCells, *, sync: bool) -> Outcome:
        outcome = self._outcome
        holders = Holders(self._tenant_id, self._people, rows)
        for row in rows:
            self._plan_row(row, holders)
        if outcome.faults or not rows:
            return Outcome(faults=outcome.faults or [remark(None, "nobody")])
        for name in ("filiais", "escopos"):
            if any(name not in row.cells for row in self._rows_of_newcomers):
                outcome.warnings.append(remark(None, "column_absent", name))
        lacks_restrictions = any("restricoes" not in row.cells for row in self._rows_of_newcomers)
        if lacks_restrictions and any(person.only for person in self._people):
            outcome.warnings.append(remark(None, "restrictions_absent"))
        if sync:
            self._deactivate_those_without_a_row(unread)
        return outcome

    def _deactivate_those_without_a_row(self, unread: UnreadCells) -> None:
        for person in self._people:
            phone = whatsapp_id(person)
            if not phone or not person.active or person.id in self._rows_of:
                continue
            mention = unread.mention_of(person)
            if mention:
                who = quoted(person.name or phone)
                self._outcome.warnings.append(remark(mention, "spared", who, is_serious=True))
            else:
                change = Change("deactivated", replace(person, active=False), phone)
                self._outcome.changes.append(change)

    def _plan_row(self, row: Row, holders: Holders) -> None:
        texts = {name: undefuse(text) for name, text in row.cells.items()}
        try:
            phone, stored = self._identify(row, texts["telefone"], holders)
        except CellError as error:
            # The row goes on as a newcomer's, so that its other faults are named too.
            self._fault(row, error)
            phone = ""
            stored = None
        person = holders.after(stored) if stored else self._newcomer(phone)
        held = cells_of(stored or person)
        for column, text in texts.items():
            # What an export wrote is not read again, so it comes back the same whatever it holds.
            if text == held[column]:
                continue
            try:
                person = self._cells.change(person, column, text)
            except CellError as error:
                self._fault(row, error)
        if not person.active and not texts.get("ativo"):
            self._outcome.warnings.append(remark(row, "stays_inactive"))
        if stored and not could_be_same_name(stored.name, person.name):
            self._outcome.warnings.append(remark(row, "renamed", quoted(stored.name or "")))
        for name in lifted(stored.only if stored else {}, person.only):
            warning = remark(row, "restriction_lifted", quoted(name), is_serious=True)
            self._outcome.warnings.append(warning)
        if stored is None:
            self._rows_of_newcomers.append(row)
            self._outcome.changes.append(Change("created", person, phone, (), row.number, row.tab))
        elif person == stored:
            self._outcome.unchanged += 1
        else:
            columns = tuple(name for name, text in cells_of(person).items() if text != held[name])
            kind: ChangeKind = "deactivated" if stored.active and not person.active else "updated"
            change = Change(kind, person, phone, columns, row.number, row.tab)
            self._outcome.changes.append(change)

    def _identify(self, row: Row, text: str, holders: Holders) -> tuple[str, Person | None]:
        phone = holders.read_phone(text)
        key = match_key(WHATSAPP, phone)
        stored = holders.holder(phone)
        first = self._rows_of.setdefault(stored.id if stored else key, row)
        if first.tab and first.tab != row.tab:
            raise CellError("duplicate_on_tab", quoted(text), first.number, quoted(first.tab))
        if first is not row:
            raise CellError("duplicate", quoted(text), first.number)
        return phone, stored

    def _newcomer(self, phone: str) -> Person:
        person = blank_person(self._tenant_id)
        return replace(person, identities=frozenset({(WHATSAPP, phone)}))

    def _fault(self, row: Row, error: CellError) -> None:
        self._outcome.faults.append(Remark(row.number, error.english, error.portuguese, row.tab))
