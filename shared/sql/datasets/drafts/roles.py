"""What a column is for, guessed from its name, its type and the kind of values in it."""

from collections.abc import Collection
from enum import Enum

from shared.sql.datasets.drafts import vocabulary
from shared.sql.datasets.drafts.survey import SourceColumn


class Role(Enum):
    """The value is what the draft says of such a column if it leaves it out."""

    MOMENT = "another date; a dataset has one time"
    CODE = "a code of nothing that its name tells"
    NAME = "a label of nothing that its name tells"
    MONEY = "money"
    PRICE = "a price"
    QUANTITY = "a quantity"
    AMOUNT = "a number of some other kind"
    RATE = "a rate or a mean, which does not add up; make it a ratio of two sums"
    WHOLE = "a number that may be a code"
    POSITION = "a sequence number, or part of a date"
    PERSONAL = "may be personal or secret"
    FREE_TEXT = "free text"
    TEXT_DATE = "may be a date, written in a way that `source` would have to convert"
    TEXT_NUMBER = "may be a number stored as text, which `source` would have to cast"
    OTHER = "of a type that a dataset cannot group or add"


def says(column: SourceColumn, words: Collection[str]) -> bool:
    return any(word in words for word in column.words)


def role_of(column: SourceColumn) -> Role:
    if says(column, vocabulary.PERSONAL):
        return Role.PERSONAL
    if column.type == "date" or _holds_days(column):
        return Role.MOMENT
    match column.type:
        case "money":
            return Role.PRICE if _is_price(column) else Role.MONEY
        case "boolean":
            return Role.NAME
        case "number" | None:
            return _role_of_number(column)
        case "other":
            return Role.CODE if says(column, vocabulary.CODE | vocabulary.KIND) else Role.OTHER
    return _role_of_text(column)


def _holds_days(column: SourceColumn) -> bool:
    if says(column, vocabulary.CODE):
        return False
    is_text = column.type in ("text", "padded text")
    is_named_so = says(column, vocabulary.DAY | {"emissao"})
    if column.is_empty:
        return is_text and is_named_so
    # An order's number may look like a day.
    return column.has_days and (is_named_so or not says(column, vocabulary.SUBJECTS))


def _role_of_number(column: SourceColumn) -> Role:
    if says(column, vocabulary.CODE | vocabulary.KIND):
        return Role.CODE
    is_a_fraction = column.has_fractions and column.is_within_one
    if says(column, vocabulary.RATE) or "%" in column.name:
        return Role.RATE
    if _is_price(column):
        return Role.PRICE
    if says(column, vocabulary.FOR_EACH):
        return Role.RATE
    is_a_value = says(column, {"valor", "vl", "vlr", "value"})
    counted = {"pedidos", "notas", "clientes", "produtos", "orders", "customers"}
    if says(column, vocabulary.QUANTITY | counted) and not is_a_value:
        return Role.QUANTITY
    if says(column, vocabulary.MONEY | vocabulary.PRICE | vocabulary.CENTS):
        return Role.RATE if is_a_fraction else Role.MONEY
    if says(column, vocabulary.BALANCE) or column.has_fractions:
        return Role.AMOUNT
    if says(column, vocabulary.POSITION):
        return Role.POSITION
    is_a_subject = says(column, frozenset(vocabulary.SUBJECTS).union(*vocabulary.BRANCHES))
    return Role.CODE if is_a_subject else Role.WHOLE


def _is_price(column: SourceColumn) -> bool:
    if says(column, vocabulary.FOR_EACH):
        return says(column, vocabulary.MONEY | vocabulary.PRICE) or column.type == "money"
    is_of_a_line = says(column, {"total", "subtotal", "extended", "tax"})
    return says(column, vocabulary.PRICE) and not is_of_a_line


def _role_of_text(column: SourceColumn) -> Role:
    if says(column, vocabulary.FREE_TEXT) or column.has_long_texts:
        return Role.FREE_TEXT
    if says(column, vocabulary.CODE):
        return Role.CODE
    if says(column, vocabulary.NAME | vocabulary.KIND):
        return Role.NAME
    if says(column, vocabulary.DAY) or column.has_written_dates:
        return Role.TEXT_DATE
    if column.has_written_amounts:
        # As a dimension, it would show money at any level.
        return Role.TEXT_NUMBER
    if set(column.words) <= vocabulary.POSITION:
        return Role.POSITION
    if says(column, vocabulary.MONEY | vocabulary.PRICE | vocabulary.QUANTITY):
        is_a_grouping = says(column, vocabulary.SUBJECTS)
        return Role.NAME if is_a_grouping else Role.TEXT_NUMBER
    return Role.NAME
