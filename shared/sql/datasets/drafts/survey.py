"""What a source's columns are called and what kind of values they hold. No value is kept."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from shared.definitions.dialects import why_not_read_only_on
from shared.sql.cells import Cell
from shared.sql.datasets.drafts.vocabulary import CODE, KNOWN, words_in
from shared.sql.datasets.probe import Probe
from shared.sql.fragments import Fragments
from shared.sql.tables import ColumnType
from shared.text.words import fold

_SAMPLE_ROWS = 500
_LONGEST_NAME = 80
# With room for a suffix, in the 30 characters of Oracle before 12.2.
_LONGEST_ALIAS = 24
_LONGEST_PREFIX = 3
_YYYYMMDD = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_WRITTEN_DATE = re.compile(r"(?:\d\d?/\d\d?/\d{2,4}|\d{4}-\d\d-\d\d)(?:[ T]\d\d:.*)?")
_WRITTEN_AMOUNT = re.compile(r"-?R\$\s*-?[\d.,]+|-?[\d.]*\d,\d+|-?[\d,]*\d\.\d\d?")
_UNQUOTED = {
    "postgres": r"[a-z_][a-z0-9_]*",
    "oracle": r"[A-Z][A-Z0-9_]*",
    "sqlserver": r"[A-Za-z_][A-Za-z0-9_]*",
    "mysql": r"[A-Za-z_][A-Za-z0-9_]*",
    "sqlite": r"[a-z_]\w*",
}


@dataclass(frozen=True, kw_only=True)
class SourceColumn:
    name: str
    sql: str
    """Its name in a statement, with quotes if it needs them."""
    alias: str
    """A name that needs no quotes."""
    words: tuple[str, ...]
    type: ColumnType | None
    is_empty: bool = True
    has_days: bool = False
    """Every value is a day such as 20261130."""
    has_written_dates: bool = False
    has_written_amounts: bool = False
    """Some text is such as 1.234,50."""
    has_fractions: bool = False
    is_within_one: bool = False
    has_long_texts: bool = False
    has_trailing_spaces: bool = False
    pattern: tuple[int | None, ...] = field(default=(), compare=False)
    """A number for each row that was read, equal where the values are. `None` is a blank."""


@dataclass(frozen=True)
class Survey:
    columns: Sequence[SourceColumn]
    unusable: Sequence[str]
    """Names that the source has twice, or that no statement of Guarita's may hold."""


async def survey_source(probe: Probe) -> Survey:
    headings = await probe.headings()
    counts = Counter(heading.name for heading in headings)
    prefix = _common_prefix(list(counts))
    columns: list[SourceColumn] = []
    unusable = []
    for name, type_ in dict(headings).items():
        sql = await _spelt(name, probe)
        fault = why_not_read_only_on(f"SELECT {sql}", probe.dialect)
        if counts[name] > 1 or not name.isprintable() or fault:
            unusable.append(name)
            continue
        column = SourceColumn(
            name=name,
            sql=sql,
            alias=await _alias(name, [each.alias for each in columns], probe),
            words=tuple(words_in(name.removeprefix(prefix))),
            type=type_ or await probe.type_of(sql),
        )
        columns.append(column)
    cells = [
        f", {_sampled(each, probe.sql)} AS cell_{position}" for position, each in enumerate(columns)
    ]
    sample = f"SELECT 1 AS one{''.join(cells)} FROM {probe.table}"
    rows = (await probe.read(sample, max_rows=_SAMPLE_ROWS)).rows
    described = [
        _with_values(column, [row[position] for row in rows])
        for position, column in enumerate(columns, start=1)
    ]
    return Survey(described, unusable)


def _sampled(column: SourceColumn, sql: Fragments) -> str:
    if column.type in ("text", "padded text"):
        # A cell loses its trailing spaces.
        return sql.joined(sql.part(f"s.{column.sql}", 1, 2 * _LONGEST_NAME), "'|'")
    if column.type == "other" and not CODE.isdisjoint(column.words):
        return sql.cast_to_text(f"s.{column.sql}")
    return f"s.{column.sql}" if column.type in ("number", "money") else "0"


def _with_values(column: SourceColumn, values: Sequence[Cell]) -> SourceColumn:
    numbers = [value for value in values if isinstance(value, int | Decimal)]
    texts = [value.removesuffix("|") for value in values if isinstance(value, str)]
    filled = [str(each).strip() for each in (*numbers, *texts) if str(each).strip(" 0")]
    return replace(
        column,
        is_empty=not filled,
        has_days=bool(filled) and all(map(_YYYYMMDD.fullmatch, filled)),
        has_written_dates=any(map(_WRITTEN_DATE.fullmatch, filled)),
        has_written_amounts=any(map(_WRITTEN_AMOUNT.fullmatch, filled)),
        has_fractions=any(number != int(number) for number in numbers),
        is_within_one=all(0 <= number < 1 for number in numbers),
        has_long_texts=any(len(text.strip()) > _LONGEST_NAME for text in texts),
        has_trailing_spaces=column.type == "text" and any(text.endswith(" ") for text in texts),
        pattern=_pattern(values),
    )


def _pattern(values: Sequence[Cell]) -> tuple[int | None, ...]:
    texts = ["" if value is None else str(value).removesuffix("|").rstrip() for value in values]
    numbers = {text: number for number, text in enumerate(texts) if text}
    return tuple(numbers.get(text) for text in texts)


async def _spelt(name: str, probe: Probe) -> str:
    if re.fullmatch(_UNQUOTED[probe.dialect], name) and not await _is_reserved(name, probe):
        # Under a binary collation, such as that of Protheus, SQL Server tells names apart by case.
        return name if probe.dialect == "sqlserver" else name.lower()
    return probe.sql.quoted(name)


async def _alias(name: str, taken: Sequence[str], probe: Probe) -> str:
    alias = "_".join(re.findall(r"[a-z0-9]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
    if not alias[:1].isalpha() or await _is_reserved(alias[:_LONGEST_ALIAS], probe):
        alias = f"col_{alias}"
    return unused(alias[:_LONGEST_ALIAS].rstrip("_"), taken)


def unused(name: str, taken: Sequence[str]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


async def _is_reserved(word: str, probe: Probe) -> bool:
    """Each engine has its own list, so it is asked: a reserved word cannot name a table."""
    one = "SELECT 1 AS one FROM dual" if probe.dialect == "oracle" else "SELECT 1 AS one"
    named = Probe(probe.database, f"SELECT {word}.one FROM ({one}) {word}", probe.local_now)
    return await named.refusal("1") is not None


def _common_prefix(names: Sequence[str]) -> str:
    """Such as the F2_ of Protheus, which says only which table the columns are in."""
    starts = Counter(name.partition("_")[0] for name in names if "_" in name)
    for start, count in starts.most_common(1):
        is_meaningless = len(start) <= _LONGEST_PREFIX and start.lower() not in KNOWN
        if is_meaningless and 2 * count > len(names):
            return f"{start}_"
    return ""
