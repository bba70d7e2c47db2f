"""PostgreSQL's types, from and to their text.

A type with no reader here stays as PostgreSQL writes it, which covers those of extensions too.
"""

import json
import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache, partial

from psycopg import postgres, pq
from psycopg.adapt import Transformer

from shared.sql.engines.postgres.encodings import LATIN_BYTES, Encoding
from shared.sql.engines.postgres.pipeline import Parameter
from shared.sql.source import InLatin, Null
from shared.sql.tables import ColumnType

Reader = Callable[[str], object]

_INFERRED = 0
_NULL_TYPES = {bool: "bool", int: "int2", float: "numeric", date: "date"}
_NOT_A_DIGIT = re.compile(r"[^0-9]")
_TYPE_NAMES: dict[ColumnType, tuple[str, ...]] = {
    "number": ("int2", "int4", "int8", "float4", "float8", "numeric"),
    "money": ("money",),
    "text": ("text", "varchar", "name"),
    "padded text": ("bpchar",),
    "date": ("date", "timestamp", "timestamptz"),
    "boolean": ("bool",),
}
_COLUMN_TYPES = {
    postgres.types[name].oid: type_ for type_, names in _TYPE_NAMES.items() for name in names
}


def column_type(oid: int) -> ColumnType:
    return _COLUMN_TYPES.get(oid, "other")


def to_parameter(value: object, encoding: Encoding) -> Parameter:
    """Text has no type, so that it can be compared with a number, a date or an enum."""
    if value is None:
        return Parameter(_INFERRED, None)
    if isinstance(value, Null):
        return Parameter(postgres.types[_NULL_TYPES[value.type]].oid, None)
    if isinstance(value, InLatin):
        return to_parameter(value.text, LATIN_BYTES if encoding.is_undeclared else encoding)
    if isinstance(value, str):
        return Parameter(_INFERRED, encoding.encode_value(value))
    return Parameter(postgres.types[_type_of(value)].oid, str(value).encode())


@lru_cache(maxsize=1024)
def reader_for(oid: int, *, one_in_money: str) -> Reader:
    """`one_in_money` is how the database writes one unit of its currency, such as `R$ 1,00`."""
    known = postgres.types.get(oid)
    if known is None:
        return str
    read = _READERS.get(known.name, str)
    if known.name == "money":
        read = partial(_money, one=one_in_money)
    if oid == known.oid:
        return read
    if known.name in ("json", "jsonb"):
        read = partial(json.loads, parse_float=Decimal, parse_int=Decimal)
    return partial(_array, read_item=read) if known.delimiter == "," else str


def _type_of(value: object) -> str:
    match value:
        case bool():
            return "bool"
        case int():
            return _integer_type(value)
        case float():
            return "float8"
        case datetime():
            return "timestamptz" if value.tzinfo else "timestamp"
        case date():
            return "date"
    return "numeric"


def _integer_type(number: int) -> str:
    """The smallest: PostgreSQL widens by itself, but has no `date + bigint`."""
    for size in (2, 4, 8):
        if number.bit_length() < 8 * size:
            return f"int{size}"
    return "numeric"


def _in_calendar(text: str, *, parse: Reader) -> object:
    """`None` for the infinities, dates before Christ and years past 9999."""
    if not text[-1].isdigit():
        return None
    try:
        return parse(text)
    except ValueError:
        return None


def _money(text: str, *, one: str) -> Decimal:
    decimals = len(_NOT_A_DIGIT.sub("", one)) - 1
    sign = "-" if "-" in text or "(" in text else ""
    return Decimal(sign + _NOT_A_DIGIT.sub("", text)).scaleb(-decimals)


def _array(text: str, *, read_item: Reader) -> object:
    def read(item: object) -> object:
        if isinstance(item, list):
            return [read(each) for each in item]
        return read_item(item) if isinstance(item, str) else None

    loader = Transformer().get_loader(postgres.types["text"].array_oid, pq.Format.TEXT)
    return read(loader.load(text.encode()))


_READERS: dict[str, Reader] = {
    "bool": lambda text: text == "t",
    **dict.fromkeys(["int2", "int4", "int8", "oid"], int),
    **dict.fromkeys(["float4", "float8"], float),
    "numeric": Decimal,
    "date": partial(_in_calendar, parse=date.fromisoformat),
    "timestamp": partial(_in_calendar, parse=datetime.fromisoformat),
    "timestamptz": partial(_in_calendar, parse=datetime.fromisoformat),
}
