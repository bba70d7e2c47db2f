"""The definition of a dataset: one source of facts, and the members that a caller combines."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from shared.definitions.database import (
    CLOCK_BINDS_IN_WORDS,
    DatabaseDefinition,
    SqlByDialect,
    each_variant,
    in_dialect,
    is_clock_bind,
)
from shared.definitions.dialects import respell, why_not_read_only_on
from shared.definitions.members import (
    Column,
    ColumnName,
    Dimension,
    Measure,
    Member,
    Segment,
)
from shared.definitions.statements import Dialect, binds_of
from shared.definitions.tool import MONEY_LEVEL, FieldName, refuse_unknown
from shared.models import FileModel
from shared.text.formats import MONEY
from shared.wire import BY_BRANCH, BY_CHANGE, GRAINS, DefaultPeriod

M = TypeVar("M", bound=Member)

# A row of a result holds these beside its members.
_ROW_FIELDS = ("filialName", "partial", "match")
_ROW_SUFFIXES = ("Key", "Share", "Previous", "Difference", "Percent")
RESERVED_NAMES = (BY_BRANCH, BY_CHANGE, *GRAINS, *_ROW_FIELDS)
_ON_THE_MEMBER = ("labels", "units", "decimals", "info_levels")


class Time(FileModel):
    column: ColumnName
    stored: Literal["timestamp", "date", "yyyymmdd"] = "timestamp"


def _expand_lone_column(time: object) -> object:
    return {"column": time} if isinstance(time, str) else time


class Dataset(FileModel):
    source: SqlByDialect
    key: tuple[ColumnName, ...] = ()
    """The columns that tell one fact from another, with which a fan-out is found."""
    branch: ColumnName | None = None
    time: (
        Annotated[Time, BeforeValidator(_expand_lone_column, json_schema_input_type=str | Time)]
        | None
    ) = None
    default_period: DefaultPeriod | None = None
    optional: bool = False
    """A company may lack its tables."""

    dimensions: dict[FieldName, Dimension] = Field(default_factory=dict)
    measures: dict[FieldName, Measure] = Field(min_length=1)
    columns: dict[FieldName, Column] = Field(default_factory=dict)
    segments: dict[FieldName, Segment] = Field(default_factory=dict)

    @cached_property
    def is_of_balances(self) -> bool:
        return all(self.measures[name].balance for name in self.parts_of(self.measures))

    @property
    def usual_period(self) -> DefaultPeriod:
        if self.time is None:
            return "all"
        return self.default_period or ("all" if self.is_of_balances else "today")

    def parts_of(self, measures: Iterable[str]) -> list[str]:
        """What the database adds up for them: each one, or the two parts of a ratio."""
        parts = (part for name in measures for part in self.measures[name].ratio or [name])
        return list(dict.fromkeys(parts))

    def members(self) -> Iterator[Member]:
        for group in (self.measures, self.dimensions, self.columns, self.segments):
            yield from group.values()

    def level_of(self, member: Member) -> int:
        """Unless it has a level of its own, that of the most guarded column that it reads."""
        level = member.info_level
        if level is None:
            columns = map(_spelling, member.columns_read)
            level = max([_own_level(member), *(self._guarded.get(each, 1) for each in columns)])
        if isinstance(member, Measure) and member.ratio:
            return max(level, *(self.level_of(self.measures[part]) for part in member.ratio))
        return level

    def up_to(self, level: int) -> "Dataset":
        """Without the members above `level`, as if the file had never had them."""

        def visible(members: Mapping[str, M]) -> dict[str, M]:
            return {name: each for name, each in members.items() if self.level_of(each) <= level}

        columns = visible(self.columns)
        dimensions = visible(self.dimensions)
        for name, dimension in dimensions.items():
            show = tuple(each for each in dimension.show if each in columns or each in dimensions)
            dimensions[name] = dimension.model_copy(update={"show": show})
        members = {
            "measures": visible(self.measures),
            "dimensions": dimensions,
            "columns": columns,
            "segments": visible(self.segments),
            "default_period": self.usual_period,
        }
        return Dataset.model_construct(**{**dict(self), **members})

    @cached_property
    def _guarded(self) -> dict[str, int]:
        """The level of each column whose values a measure or a list gives away."""
        showing: list[Measure | Column] = list(self.columns.values())
        showing += [each for each in self.measures.values() if not each.is_count]
        levels: dict[str, int] = {}
        for member in showing:
            if member.column:
                column = _spelling(member.column)
                level = member.info_level or _own_level(member)
                levels[column] = max(level, levels.get(column, 1))
        return levels

    @field_validator("measures", "dimensions", "columns", "segments")
    @classmethod
    def _give_titles(cls, members: dict[str, M]) -> dict[str, M]:
        titled = {}
        for name, member in members.items():
            title = member.title or name.replace("_", " ").capitalize()
            titled[name] = member.model_copy(update={"title": title})
        return titled

    @field_validator("source")
    @classmethod
    def _check_source(cls, variants: SqlByDialect) -> SqlByDialect:
        for dialect, statement in each_variant(variants):
            fault = source_fault(statement, dialect)
            if fault:
                raise ValueError(f"{dialect}: {fault}" if dialect else fault)
        return variants

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        self._check_names()
        for name, measure in self.measures.items():
            self._check_measure(f"measures.{name}", measure)
        for name, dimension in self.dimensions.items():
            others = [each for each in (*self.columns, *self.dimensions) if each != name]
            refuse_unknown(f"dimensions.{name}.show", dimension.show, others)
            if dimension.per_branch and not self.branch:
                raise ValueError(f"dimensions.{name}.perBranch: the dataset has no `branch`")
        periods = [self.default_period, *(each.default_period for each in self.segments.values())]
        if self.time is None and any(periods):
            raise ValueError("defaultPeriod: the dataset has no `time`")
        return self

    def _check_names(self) -> None:
        groups: dict[str, Mapping[str, Member]] = {
            "measures": self.measures,
            "dimensions": self.dimensions,
            "columns": self.columns,
        }
        names = [name for members in groups.values() for name in members]
        derived = {name + suffix for name in (*names, *GRAINS) for suffix in _ROW_SUFFIXES}
        for group, members in groups.items():
            for name in members:
                field = f"{group}.{name}"
                if name in RESERVED_NAMES or name in derived:
                    raise ValueError(f"{field}: already has a meaning in every dataset; rename it")
                if names.count(name) > 1:
                    raise ValueError(f"{field}: names more than one measure, dimension or column")

    def _check_measure(self, field: str, measure: Measure) -> None:
        plain = [name for name, each in self.measures.items() if not each.ratio]
        for part in measure.ratio or ():
            if part in self.measures and part not in plain:
                raise ValueError(f"{field}.ratio: {part!r} is a ratio itself")
            refuse_unknown(f"{field}.ratio", [part], plain)
        if measure.balance and self.time is None:
            raise ValueError(f"{field}.balance: the dataset has no `time`")
        if measure.same_unit_by:
            refuse_unknown(f"{field}.sameUnitBy", [measure.same_unit_by], self.dimensions)


class DatasetDefinition(DatabaseDefinition):
    KEY = "dataset"

    dataset: Dataset

    @property
    def lowest_level(self) -> int:
        levels = map(self.dataset.level_of, self.dataset.measures.values())
        return max(self.info_level, min(levels))

    @cached_property
    def by_level(self) -> dict[int, Dataset]:
        """What a caller sees, at each info level from which they see more."""
        levels = {self.dataset.level_of(member) for member in self.dataset.members()}
        steps = sorted({max(level, self.lowest_level) for level in levels})
        return {level: self.dataset.up_to(level) for level in steps}

    def seen_at(self, level: int | None) -> Dataset:
        """`None` is every level."""
        return self.by_level[max(each for each in self.by_level if level is None or each <= level)]

    def applies(self, name: str) -> bool:
        return name in self.dataset.dimensions

    def statement(self, dialect: Dialect) -> str:
        return in_dialect(self.dataset.source, dialect)

    def statement_fault(self, statement: str, dialect: Dialect | None = None) -> str | None:
        return source_fault(statement, dialect)

    def _find_fault(self, dialect: Dialect, statement: str | None) -> str | None:
        members: list[tuple[str, Measure | Segment]] = [
            *self.dataset.measures.items(),
            *self.dataset.segments.items(),
        ]
        for name, member in members:
            condition = member.condition(dialect)
            fault = condition and why_not_read_only_on(f"SELECT {condition}", dialect)
            if fault:
                return f"the condition of {name} {fault}"
        return super()._find_fault(dialect, statement)

    def check_kind(self) -> None:
        if self.per_branch and not self.dataset.branch:
            raise ValueError(
                "dataset.branch: name the branch's column, or write `perBranch: false` on the tool"
            )
        if self.dataset.branch and not self.per_branch:
            raise ValueError("perBranch: is false, and yet the dataset has a `branch`")
        # Were `infoLevels` passed over, a figure would be open to every level.
        misplaced = self._written(*_ON_THE_MEMBER)
        if misplaced:
            raise ValueError(f"{misplaced[0]}: in a dataset, each member states its own")
        if self.arguments:
            raise ValueError("inputSchema: a dataset's arguments come from its members")

    def ignored_keys(self) -> list[str]:
        return self._written("output_schema")

    @model_validator(mode="before")
    @classmethod
    def _refuse_markdown(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("result") == "markdown":
            raise ValueError("result: a dataset's is always structured")
        return data


def source_fault(statement: str, dialect: Dialect | None) -> str | None:
    fault = why_not_read_only_on(statement, dialect)
    if fault:
        return fault
    for name in binds_of(respell(statement, dialect)):
        if not is_clock_bind(name):
            return (
                f"has the bind {name!r}, and may have only {CLOCK_BINDS_IN_WORDS}. "
                "Guarita adds the branch, the period and restrictions itself"
            )
    return None


def _own_level(member: Member) -> int:
    is_money = isinstance(member, Measure | Column) and member.unit == MONEY
    return MONEY_LEVEL if is_money else 1


def _spelling(column: str) -> str:
    return column.strip('"').lower()
