"""The few expressions of Guarita's own statements that engines write differently.

Those for SQL Server keep to what its 2012 version has.
"""

from dataclasses import dataclass

from shared.definitions.statements import Dialect

_ACCENTED = "ÁÀÂÃÄÉÈÊÍÓÔÕÖÚÜÇÑáàâãäéèêíóôõöúüçñ²³ºª"
_UNACCENTED = "AAAAAEEEIOOOOUUCNaaaaaeeeioooouucn23oa"
_PUNCTUATION = "-.,/()&"
_WRITTEN = _ACCENTED + _PUNCTUATION
_PLAIN = _UNACCENTED + " " * len(_PUNCTUATION)

TO_PLAIN = str.maketrans(_WRITTEN, _PLAIN)
"""What `Fragments.folded` does, for `str.translate`."""


@dataclass(frozen=True)
class Fragments:
    """As PostgreSQL and Oracle write them."""

    def joined(self, *texts: str) -> str:
        return " || ".join(texts)

    def as_text(self, value: str) -> str:
        return self.joined(value, "''")

    def spelled(self, value: str, end: str) -> str:
        """As text, followed by the text `end`."""
        return self.joined(value, f"'{end}'")

    def compound(self, one: str, other: str) -> str:
        """A key made of two values."""
        return self.joined(one, "'/'", other)

    def cast_to_text(self, value: str) -> str:
        """Of a value of any type."""
        return f"CAST({value} AS varchar(200))"

    def length(self, text: str) -> str:
        return f"LENGTH({text})"

    def part(self, text: str, start: int, length: int) -> str:
        return f"SUBSTR({text}, {start}, {length})"

    def without_leading_zeros(self, text: str) -> str:
        return f"LTRIM({text}, '0')"

    def folded(self, text: str) -> str:
        """It compares without case or accents, and has spaces for its punctuation."""
        return f"LOWER(TRANSLATE({text}, '{_WRITTEN}', '{_PLAIN}'))"

    def same(self, one: str, other: str) -> str:
        """True of two nulls too. Without the equality of texts, the join could use no hash."""
        return (
            f"COALESCE({one} || '', '-') = COALESCE({other} || '', '-') "
            f"AND ({one} = {other} OR {one} IS NULL AND {other} IS NULL)"
        )

    def addend(self, number: str) -> str:
        return number

    def nulls_last(self, value: str, *, descending: bool) -> str:
        """For ORDER BY."""
        return f"{value} {'DESC' if descending else 'ASC'} NULLS LAST"

    def quoted(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def row_number(self) -> str:
        """In no particular order."""
        return "ROW_NUMBER() OVER (ORDER BY 1)"

    def trimmed(self, statement: str, *, order: str, count: str) -> str:
        """It has at least its first `count` rows in that order. Dropping the rest is for speed."""
        return statement

    def planned_alone(self, statement: str) -> str:
        """The same rows, with none of the enclosing statement's work moved into it."""
        return statement


class _Postgres(Fragments):
    def trimmed(self, statement: str, *, order: str, count: str) -> str:
        # With a limit the sort keeps only that many rows.
        return f"{statement} ORDER BY {order} LIMIT {count}"

    def planned_alone(self, statement: str) -> str:
        return f"{statement} OFFSET 0"


class _Sqlite(Fragments):
    def same(self, one: str, other: str) -> str:
        return f"{one} IS {other}"


class _SqlServer(Fragments):
    def joined(self, *texts: str) -> str:
        return " + ".join(texts)

    def as_text(self, value: str) -> str:
        # Without the style, a float keeps six digits and a datetime loses its seconds.
        return f"CONVERT(nvarchar(4000), {value}, 126)"

    def spelled(self, value: str, end: str) -> str:
        return super().spelled(self.as_text(value), end)

    def compound(self, one: str, other: str) -> str:
        return super().compound(self.as_text(one), self.as_text(other))

    def length(self, text: str) -> str:
        return f"LEN({text})"

    def part(self, text: str, start: int, length: int) -> str:
        return f"SUBSTRING({text}, {start}, {length})"

    def without_leading_zeros(self, text: str) -> str:
        return f"SUBSTRING({text}, PATINDEX('%[^0]%', {text} + '.'), 4000)"

    def folded(self, text: str) -> str:
        # REPLACE is several times quicker under a binary collation.
        spaced = _without_punctuation(f"({text}) COLLATE Latin1_General_BIN")
        return f"{spaced} COLLATE Latin1_General_CI_AI"

    def same(self, one: str, other: str) -> str:
        return f"({one} = {other} OR {one} IS NULL AND {other} IS NULL)"

    def addend(self, number: str) -> str:
        # The SUM of an int is an int, and fails past two billion.
        return f"{number} + CAST(0 AS bigint)"

    def nulls_last(self, value: str, *, descending: bool) -> str:
        return _nulls_last_by_case(value, descending=descending)

    def row_number(self) -> str:
        return "ROW_NUMBER() OVER (ORDER BY (SELECT NULL))"


class _MySql(Fragments):
    def joined(self, *texts: str) -> str:
        return f"CONCAT({', '.join(texts)})"

    def cast_to_text(self, value: str) -> str:
        return f"CAST({value} AS char(200))"

    def length(self, text: str) -> str:
        return f"CHAR_LENGTH({text})"

    def without_leading_zeros(self, text: str) -> str:
        return f"TRIM(LEADING '0' FROM {text})"

    def folded(self, text: str) -> str:
        return f"CONVERT({_without_punctuation(text)} USING utf8mb4) COLLATE utf8mb4_unicode_ci"

    def same(self, one: str, other: str) -> str:
        return f"{one} <=> {other}"

    def nulls_last(self, value: str, *, descending: bool) -> str:
        return _nulls_last_by_case(value, descending=descending)

    def quoted(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def row_number(self) -> str:
        return "ROW_NUMBER() OVER ()"


def _nulls_last_by_case(value: str, *, descending: bool) -> str:
    ordered = f"{value} DESC" if descending else value
    return f"CASE WHEN {value} IS NULL THEN 1 ELSE 0 END, {ordered}"


def _without_punctuation(text: str) -> str:
    for mark in _PUNCTUATION:
        text = f"REPLACE({text}, '{mark}', ' ')"
    return text


FRAGMENTS: dict[Dialect, Fragments] = {
    "postgres": _Postgres(),
    "oracle": Fragments(),
    "sqlserver": _SqlServer(),
    "mysql": _MySql(),
    "sqlite": _Sqlite(),
}
