"""Which tables a column of a source is made from, and the same source with their rows numbered."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from shared.definitions.statements import bare, mask_literals
from shared.sql.datasets.checks.selects import (
    NAME,
    FromItem,
    Select,
    read_select,
    spelling,
    split_with,
)
from shared.sql.datasets.probe import Probe
from shared.sql.fragments import Fragments
from shared.wire import CallError, ErrorCode

_REFERENCE = re.compile(rf"(?<![\w$#])(?:(?:{NAME}\.)*(?P<table>{NAME})\.)?(?P<column>{NAME})")
_STAR = re.compile(rf"\s*(?:(?P<table>{NAME})\.)?\*\s*")
# An order's freight may be shared out among its lines in any of these ways.
_MAY_SHARE_OUT = re.compile(r"\b(?:SELECT|OVER)\b|/(?!\s*\d)", re.IGNORECASE)
_JOINS = re.compile(r"\bJOIN\b|\bFROM\s+[\w$#.\"]+(?:\s+[\w$#\"]+){0,2}\s*,", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Relation:
    """A table, view or query in a FROM clause."""

    item: FromItem
    columns: frozenset[str]
    inner: "_Query | None"
    """For a query that is plain enough to be followed."""

    @property
    def title(self) -> str:
        return self.item.alias if self.item.body.startswith("(") else self.item.body


@dataclass(frozen=True)
class _Query:
    select: Select
    relations: Sequence[Relation]

    def leaves(self) -> Iterator[Relation]:
        for relation in self.relations:
            yield from relation.inner.leaves() if relation.inner else [relation]

    def origins(self, column: str) -> list[Relation] | None:
        value = self._value_of(column)
        if value is None or _MAY_SHARE_OUT.search(value):
            return None
        origins = []
        for reference in _REFERENCE.finditer(value):
            name = spelling(reference["column"])
            for relation in self._having(name, reference["table"]):
                found = relation.inner.origins(name) if relation.inner else [relation]
                if found is None or relation.item.is_lateral:
                    return None
                origins += found
        return list(dict.fromkeys(origins))

    def numbered(self, numbers: Mapping[Relation, str], sql: Fragments) -> str:
        """With one more column for each of the tables in `numbers` that it reads."""
        text = self.select.text
        added = ""
        for relation in reversed(self.relations):
            item = relation.item
            leaves = relation.inner.leaves() if relation.inner else [relation]
            names = [numbers[leaf] for leaf in leaves if leaf in numbers]
            if not names:
                continue
            if relation.inner:
                body = relation.inner.numbered(numbers, sql)
            else:
                # Unlike ctid and ROWID, this also serves a view or a partitioned table.
                number = f"{sql.row_number()} AS {names[0]}"
                body = f"SELECT t.*, {number} FROM {item.body} t"
            text = f"{text[: item.start]}({body}\n) {item.alias}{text[item.end :]}"
            if not self._lists_all_of(relation):
                added += "".join(f", {item.alias}.{name}" for name in names)
        end = self.select.list_end
        return f"{text[:end]}\n{added} {text[end:]}"

    def _value_of(self, column: str) -> str | None:
        for item in self.select.items:
            if item.name == column:
                return mask_literals(item.value)
        for relation in self._having(column, None):
            if self._lists_all_of(relation):
                return f'{relation.item.alias}."{column}"'
        return None

    def _having(self, column: str, table: str | None) -> Iterator[Relation]:
        for relation in self.relations:
            is_meant = table is None or spelling(table) == spelling(relation.item.alias)
            if is_meant and (column in relation.columns or (table and relation.item.is_lateral)):
                yield relation

    def _lists_all_of(self, relation: Relation) -> bool:
        stars = (_STAR.fullmatch(mask_literals(item.value)) for item in self.select.items)
        alias = spelling(relation.item.alias)
        return any(star and spelling(star["table"] or alias) == alias for star in stars)


@dataclass(frozen=True)
class Lineage:
    _with_clause: str
    _query: _Query

    @property
    def first_table(self) -> Relation:
        return next(self._query.leaves())

    @property
    def has_join(self) -> bool:
        return len(list(self._query.leaves())) > 1

    def origins(self, column: str) -> list[Relation] | None:
        """`None` if they cannot be told, or if its value may be a share of theirs."""
        return self._query.origins(spelling(column))

    def numbering(self, tables: Sequence[Relation], sql: Fragments) -> tuple[str, list[str]]:
        """The source with a column that numbers each table's rows, and those columns' names."""
        numbers = {table: f"guarita_row_{position}" for position, table in enumerate(tables)}
        return self._with_clause + self._query.numbered(numbers, sql), list(numbers.values())


async def read_lineage(probe: Probe) -> Lineage | None:
    """`None` for a source that groups or unites rows, or is otherwise not a plain SELECT."""
    with_clause, named, rest = split_with(bare(probe.source))

    async def read_query(text: str, named: Mapping[str, str]) -> _Query | None:
        select = read_select(text)
        if select is None:
            return None
        return _Query(select, [await read_relation(item, named) for item in select.tables])

    async def read_relation(item: FromItem, named: Mapping[str, str]) -> Relation:
        if item.is_lateral:
            return Relation(item, frozenset(), None)
        alone = replace(probe, source=f"{with_clause} SELECT * FROM {item.body} t")
        columns = frozenset(heading.name.lower() for heading in await alone.headings())
        name = spelling(item.body)
        body = named.get(name, item.body)
        others = {each: query for each, query in named.items() if each != name}
        inner = await read_query(body[1:-1], others) if body.startswith("(") else None
        return Relation(item, columns, inner)

    try:
        query = await read_query(rest, named)
    except CallError as error:
        if error.code != ErrorCode.SOURCE_FAILED:
            raise
        return None
    return Lineage(with_clause, query) if query else None


def may_join(source: str) -> bool:
    return bool(_JOINS.search(mask_literals(source)))
