"""The members of a dataset: measures, dimensions, the columns of lists, and segments."""

import re
from functools import cached_property
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from shared.definitions.database import (
    CLOCK_BINDS_IN_WORDS,
    SqlByDialect,
    each_variant,
    in_dialect,
    is_clock_bind,
)
from shared.definitions.dialects import respell, why_not_read_only_on
from shared.definitions.statements import Dialect, binds_of, mask_text
from shared.definitions.tool import FieldName
from shared.models import FileModel
from shared.text.formats import MOST_DECIMALS
from shared.wire import Aggregate, DefaultPeriod

EVERY_ROW = "*"

_COLUMN_NAME = re.compile(r'[^\W\d][\w$#]{0,127}|"[^"\x00]{1,128}"')
_WORD = re.compile(r'"[^"]+"|[\w$#]+')
_AGGREGATES: dict[str, Aggregate] = {
    "sum": "sum",
    "count": "count",
    "count_distinct": "countDistinct",
    "min": "min",
    "max": "max",
    "mean": "mean",
    "ratio": "ratio",
}


def _check_column_name(name: str) -> str:
    if not _COLUMN_NAME.fullmatch(name):
        raise ValueError("must be the name of a column of `source`. Put any expression there")
    return name


def _check_condition(variants: SqlByDialect) -> SqlByDialect:
    for dialect, text in each_variant(variants):
        fault = why_not_read_only_on(f"SELECT {text}", dialect)
        condition = respell(f"SELECT {text}", dialect)
        if fault or ";" in mask_text(condition):
            raise ValueError(f"must be one condition, as after WHERE; it {fault or 'has a ;'}")
        for name in binds_of(condition):
            if not is_clock_bind(name):
                raise ValueError(f"has the bind {name!r}; it may have {CLOCK_BINDS_IN_WORDS}")
    return variants


ColumnName = Annotated[str, AfterValidator(_check_column_name)]
Condition = Annotated[SqlByDialect, AfterValidator(_check_condition)]
Decimals = Annotated[int, Field(ge=0, le=MOST_DECIMALS)]
_Counted = Annotated[
    str,
    BeforeValidator(
        lambda value: EVERY_ROW if value is True else value, json_schema_input_type=str | bool
    ),
]


class Member(FileModel):
    title: str = ""
    """By default, made from its name."""
    description: str | None = None
    words: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    info_level: int | None = Field(default=None, ge=1)

    @property
    def columns_read(self) -> list[str]:
        """The source's columns that it may tell something about."""
        return []


class Measure(Member):
    sum: ColumnName | None = None
    count: _Counted | None = None
    count_distinct: ColumnName | None = None
    min: ColumnName | None = None
    max: ColumnName | None = None
    mean: ColumnName | None = None
    ratio: tuple[FieldName, FieldName] | None = None

    where: Condition | None = None
    balance: bool = False
    """Over each branch's last position in the period, and not over all of the period's rows."""
    unit: str | None = None
    decimals: Decimals | None = None
    same_unit_by: FieldName | None = None
    """The dimension, such as the product, whose values may each have a unit of their own."""

    @cached_property
    def aggregate(self) -> Aggregate:
        return next(name for key, name in _AGGREGATES.items() if getattr(self, key))

    @property
    def column(self) -> str | None:
        """`None` for a ratio, and for a count of rows."""
        counted = None if self.count == EVERY_ROW else self.count
        return self.sum or counted or self.count_distinct or self.min or self.max or self.mean

    @property
    def is_count(self) -> bool:
        return self.aggregate in ("count", "countDistinct")

    @property
    def columns_read(self) -> list[str]:
        own = [self.column] if self.column else []
        return own + _words_in(self.where or {})

    def condition(self, dialect: Dialect) -> str | None:
        return in_dialect(self.where, dialect) if self.where else None

    @field_validator("count")
    @classmethod
    def _check_counted(cls, counted: str) -> str:
        return counted if counted == EVERY_ROW else _check_column_name(counted)

    @model_validator(mode="after")
    def _check_aggregate(self) -> Self:
        if len([key for key in _AGGREGATES if getattr(self, key)]) != 1:
            raise ValueError(f"a measure has exactly one of {', '.join(_AGGREGATES.values())}")
        if self.ratio and (self.where or self.balance):
            raise ValueError("a ratio has no `where` or `balance` of its own; give its parts one")
        return self


class Dimension(Member):
    key: ColumnName
    label: ColumnName | None = None
    restricted_by: ColumnName | None = None
    """The column that holds a restriction's keys, where `key` has the company in it as well."""
    show: tuple[FieldName, ...] = ()
    """The columns and other dimensions that are shown beside it, which makes a list of records."""
    per_branch: bool = False
    """Each branch numbers its own, as it may its orders."""
    ordered: bool = False
    """Its keys have an order of their own, as hours do."""

    @property
    def columns_read(self) -> list[str]:
        return [self.key, self.label] if self.label else [self.key]

    @model_validator(mode="after")
    def _check_label(self) -> Self:
        # A name would lead to a key, and the key to another branch's owner of it.
        if self.per_branch and self.label:
            raise ValueError(
                "a `perBranch` dimension has no label. Build a key that includes the branch"
            )
        return self


class Column(Member):
    """Shown in a list, and neither grouped nor filtered by."""

    column: ColumnName
    unit: str | None = None
    decimals: Decimals | None = None

    @property
    def columns_read(self) -> list[str]:
        return [self.column]


class Segment(Member):
    where: Condition
    default_period: DefaultPeriod | None = None
    """Replaces the dataset's: what is still open is asked for whenever it was opened."""

    @property
    def columns_read(self) -> list[str]:
        return _words_in(self.where)

    def condition(self, dialect: Dialect) -> str:
        return in_dialect(self.where, dialect)


def _words_in(variants: SqlByDialect) -> list[str]:
    """Every word, which is sure to include every column."""
    return [word for condition in variants.values() for word in _WORD.findall(condition)]
