"""The rows of a dataset that one call may read: its branches, restrictions and days.

Statements are put together from the file's own fragments, with no parser and no date function.
Python works out each day, and the database only compares.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from shared.definitions.dataset import Dataset
from shared.definitions.statements import Dialect, bare
from shared.sql.datasets.requests import Span
from shared.sql.fragments import FRAGMENTS
from shared.sql.source import InLatin

# Oracle takes no more in one list.
_KEYS_IN_A_LIST = 1000
_MOST_BRANCHES_SOUGHT_APART = 16


@dataclass
class Facts:
    """Gives fragments in which the source is called `s`, and gathers their binds."""

    dataset: Dataset
    source: str
    dialect: Dialect
    branches: Sequence[str]
    only: Mapping[str, Sequence[str]]
    binds: dict[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.sql = FRAGMENTS[self.dialect]
        self.table = f"(\n{bare(self.source)}\n) s"
        self._branch_binds = [
            self.bind(code, name=f"branch_id_{number}") for number, code in enumerate(self.branches)
        ]
        self._restrictions = []
        for name, keys in self.only.items():
            dimension = self.dataset.dimensions[name]
            self._restrictions.append(self.has_key(dimension.restricted_by or dimension.key, keys))

    def bind(self, value: object, *, name: str | None = None) -> str:
        name = name or f"v{len(self.binds)}"
        self.binds[name] = value
        return f":{name}"

    def has_key(self, column: str, keys: Sequence[str]) -> str:
        # SQLite would not read the text of a key as the number that a column holds.
        key = f"s.{column} || ''" if self.dialect == "sqlite" else f"s.{column}"
        binds = [self.bind(each) for each in keys]
        if self.dialect == "postgres":
            binds += [self.bind(InLatin(each)) for each in keys if not each.isascii()]
        return is_among(key, binds)

    def allowed(self) -> list[str]:
        """The conditions that keep a caller to what they may see. Every read has them."""
        if self.dataset.branch is None:
            return list(self._restrictions)
        return [is_among(f"s.{self.dataset.branch}", self._branch_binds), *self._restrictions]

    def within(self, span: Span) -> list[str]:
        """On the bare column, so that its index is used."""
        conditions = []
        if span.start:
            conditions.append(f"{self.time} >= {self._bind_day(span.start)}")
        if span.end:
            conditions.append(f"{self.time} < {self._bind_day(span.end)}")
        return conditions

    def bucket(self, span: Span) -> str:
        """The number of a row's time bucket, found by halving."""
        cuts = [self._bind_day(day) for day in span.cuts]
        time = self.time

        def among(first: int, last: int) -> str:
            if first == last:
                return str(first)
            middle = (first + last) // 2
            before = among(first, middle)
            after = among(middle + 1, last)
            return f"CASE WHEN {time} < {cuts[middle]} THEN {before} ELSE {after} END"

        return among(0, len(cuts))

    def join_last_positions(self, span: Span) -> str:
        """A join, as `l`, to the moment of each branch's last position in each bucket.

        Filters play no part in it: what is missing from the last position is no longer there.
        """
        branch = self.dataset.branch
        matching = [f"l.last_moment = {self.time}"]
        if branch:
            matching.append(f"l.last_branch = s.{branch}")
        positions = (
            "SELECT last_branch, last_moment, "
            "COUNT(last_moment) OVER (PARTITION BY last_bucket) AS last_count "
            f"FROM ({self._last_positions(span)}) p"
        )
        return f"JOIN ({positions}) l ON {' AND '.join(matching)}"

    @property
    def time(self) -> str:
        if self.dataset.time is None:
            raise LookupError("time")
        return f"s.{self.dataset.time.column}"

    def _last_positions(self, span: Span) -> str:
        days = self.within(span)
        branch = f"s.{self.dataset.branch}" if self.dataset.branch else "0"
        if not span.cuts and 0 < len(self.branches) <= _MOST_BRANCHES_SOUGHT_APART:
            # An index gives one branch's last moment at once, where GROUP BY reads its history.
            return " UNION ALL ".join(
                f"SELECT MAX({branch}) AS last_branch, MAX({self.time}) AS last_moment, "
                "0 AS last_bucket "
                f"FROM {self.table}{where([f'{branch} = {code}', *self._restrictions, *days])}"
                for code in self._branch_binds
            )
        moments = (
            f"SELECT {branch} AS last_branch, {self.time} AS moment, "
            f"{self.bucket(span)} AS last_bucket "
            f"FROM {self.table}{where([*self.allowed(), *days])}"
        )
        return (
            f"SELECT last_branch, MAX(moment) AS last_moment, last_bucket FROM ({moments}) m "
            "GROUP BY last_branch, last_bucket"
        )

    def _bind_day(self, day: date) -> str:
        is_text = self.dataset.time is not None and self.dataset.time.stored == "yyyymmdd"
        return self.bind(f"{day:%Y%m%d}" if is_text else day)


def is_among(value: str, binds: Sequence[str]) -> str:
    lists = [binds[at : at + _KEYS_IN_A_LIST] for at in range(0, len(binds), _KEYS_IN_A_LIST)]
    tests = " OR ".join(f"{value} IN ({', '.join(each)})" for each in lists)
    return f"({tests or '1 = 0'})"


def where(conditions: Iterable[str]) -> str:
    joined = " AND ".join(conditions)
    return f" WHERE {joined}" if joined else ""
