"""From a source's columns to a dataset's branch, time, dimensions and measures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.definitions.dataset import RESERVED_NAMES
from shared.definitions.tool import MONEY_LEVEL
from shared.sql.datasets.drafts import vocabulary
from shared.sql.datasets.drafts.labels import determines, subject_named_by
from shared.sql.datasets.drafts.roles import Role, role_of, says
from shared.sql.datasets.drafts.survey import SourceColumn, unused
from shared.sql.fragments import Fragments
from shared.text.formats import MONEY

_LONGEST_NAME = 50
_MEASURES = (Role.MONEY, Role.QUANTITY, Role.AMOUNT, Role.PRICE)


class Guess(NamedTuple):
    """A key of the file, and why it is there."""

    name: str
    value: object
    comment: str = ""


class _Pair(NamedTuple):
    key: SourceColumn
    label: SourceColumn | None
    doubted: SourceColumn | None = None
    """What the columns' names alone would make the label."""


@dataclass
class Guesses:
    selected: dict[str, str] = field(default_factory=dict)
    """Each column of `source`, and its expression."""
    branch: Guess | None = None
    time: Guess | None = None
    dimensions: list[Guess] = field(default_factory=list)
    measures: list[Guess] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Each column's name, and why."""

    def drop_label(self, dimension: str) -> None:
        for position, guess in enumerate(self.dimensions):
            if guess.name == dimension and isinstance(guess.value, dict):
                value = dict(guess.value)
                comment = _not_its_label(value.pop("label"))
                self.dimensions[position] = Guess(dimension, value, comment)


def _not_its_label(column: str) -> str:
    return (
        f"The rows do not show one {column} for each key, so it is not the `label`. Join the "
        "present name in `source`, or, if each branch has its own codes, add the branch to the key"
    )


def guess_members(columns: Sequence[SourceColumn], *, table: str, sql: Fragments) -> Guesses:
    """`table` says what a bare `id` or `nome` is of."""
    return _Guesser(columns, table, sql).guess()


class _Guesser:
    def __init__(self, columns: Sequence[SourceColumn], table: str, sql: Fragments) -> None:
        self._sql = sql
        self._unused = {column: role_of(column) for column in columns}
        self._table = [word.removesuffix("s") for word in vocabulary.words_in(table)]
        self._names = list(RESERVED_NAMES)
        self._guesses = Guesses()
        self._branch: SourceColumn | None = None
        self._has_positions = False

    def guess(self) -> Guesses:
        guesses = self._guesses
        self._guess_branch()
        self._guess_time()
        documents = []
        for subject, pair in self._pairs().items():
            if subject in vocabulary.DOCUMENTS.values() and pair.label is None:
                documents.append(self._add_document(subject, pair.key))
            elif subject or pair.label:
                self._add_dimension(subject or "_".join(self._table), pair)
        # The first measure is the one that a question with none gets.
        figures = sorted(self._having(*_MEASURES), key=self._prominence)
        has_money = bool(figures) and self._unused[figures[0]] is Role.MONEY
        guesses.measures = [*map(self._measure, figures), *documents]
        if has_money and documents:
            ratio = {"ratio": [guesses.measures[0].name, documents[0].name], "unit": MONEY}
            guesses.measures.append(Guess(self._name("ticket"), ratio | {"title": "Ticket médio"}))
        count = {"count": "*", "balance": True} if self._has_positions else {"count": "*"}
        guesses.measures.append(Guess(self._name("registros"), count))
        for column, role in self._unused.items():
            guesses.left_out[column.name] = role.value
        return guesses

    def _guess_branch(self) -> None:
        less_likely = () if self._having(Role.QUANTITY) else (vocabulary.BRANCH_OR_UNIT,)
        for words in (*vocabulary.BRANCHES, *less_likely):
            markers = words | vocabulary.CODE | vocabulary.NAME
            named = [each for each in self._having(Role.CODE, Role.NAME) if says(each, words)]
            only_that = [each for each in named if set(each.words) <= markers]
            if only_that:
                self._branch = min(only_that, key=self._likeness_to_a_name)
                comment = "Guessed. It must hold the codes of people's branches"
                self._guesses.branch = Guess("branch", self._select(self._branch), comment)
                for other in only_that:
                    if self._unused.pop(other, None):
                        self._guesses.left_out[other.name] = "branches are named in Guarita"
                return

    def _guess_time(self) -> None:
        unfit = vocabulary.UNDOING | vocabulary.EDITS
        moments = [each for each in self._having(Role.MOMENT) if not says(each, unfit)]
        if not moments:
            return
        column = min(moments, key=_unlikeliness_as_time)
        comment = "Guessed: a question's period is of this date"
        value: object = self._select(column)
        if column.type != "date":
            value = {"column": value, "stored": "yyyymmdd"}
            comment += ", written as 20261130"
        self._guesses.time = Guess("time", value, comment)
        # The balance of an invoice, or after a movement, is not taken again each day.
        figures = [word for each in self._having(*_MEASURES) for word in each.words]
        events = frozenset({"created", "movimentacao", "movement"}).union(*vocabulary.MOMENTS)
        is_of_events = not events.isdisjoint([*self._table, *column.words])
        is_of_balances = not vocabulary.BALANCE.isdisjoint([*self._table, *figures])
        self._has_positions = is_of_balances and not is_of_events

    def _pairs(self) -> dict[str, _Pair]:
        """Two columns of one subject, such as `cod_cli` and `customer_name`, are a pair."""
        by_subject: dict[str, list[SourceColumn]] = {}
        for column in self._having(Role.CODE, Role.NAME):
            by_subject.setdefault(self._subject(column), []).append(column)
        pairs = {}
        for subject, columns in by_subject.items():
            key, *others = sorted(columns, key=self._likeness_to_a_name)
            names = [each for each in reversed(others) if self._is_a_name(each)]
            if subject:
                label = next((each for each in names if determines(key, each)), None)
                pairs[subject] = _Pair(key, label, doubted=names[0] if names else None)
            elif self._unused[key] is Role.CODE:
                pairs[subject] = _Pair(key, None)
        self._place_bare_names(pairs)
        return pairs

    def _place_bare_names(self, pairs: dict[str, _Pair]) -> None:
        """Those such as `razao_social` go to the key that the rows show them to be of."""
        taken = [column for pair in pairs.values() for column in (pair.key, pair.label)]
        for column in self._having(Role.NAME):
            is_bare = vocabulary.NAME.issuperset(column.words)
            if column in taken or not (is_bare and self._is_a_name(column)):
                continue
            keys = {name: pair.key for name, pair in pairs.items() if self._lacks_label(name, pair)}
            subject = subject_named_by(column, keys, list(self._unused))
            if subject is not None:
                pairs[subject] = _Pair(keys[subject], column)

    def _is_a_name(self, column: SourceColumn) -> bool:
        return self._unused[column] is Role.NAME and column.type != "boolean"

    def _lacks_label(self, subject: str, pair: _Pair) -> bool:
        if pair.label or subject in vocabulary.DOCUMENTS.values():
            return False
        return self._unused[pair.key] is Role.CODE or subject in {*vocabulary.PARTIES, "produto"}

    def _subject(self, column: SourceColumn) -> str:
        words = [each for each in column.words if each not in vocabulary.CODE | vocabulary.NAME]
        if words[-1:] in (["no"], ["1"]) and len(words) > 1:
            words.pop()
        if not words:
            # The `id` of a table of sales may be that of a line.
            subjects = vocabulary.SUBJECTS.keys() - vocabulary.DOCUMENTS.keys()
            words = [word for word in self._table[-1:] if word in subjects]
        if "_".join(words) in ("pedido_venda", "sales_order"):
            return "pedido"
        # Half a translation reads worse than none.
        is_known = all(word in vocabulary.IN_PORTUGUESE for word in words)
        return _in_portuguese(words) if is_known else "_".join(words)

    def _likeness_to_a_name(self, column: SourceColumn) -> int:
        if self._unused[column] is Role.CODE:
            return 0
        return 2 if says(column, vocabulary.NAME) else 1

    def _add_dimension(self, subject: str, pair: _Pair) -> None:
        value: dict[str, object] = {"key": self._select(pair.key)}
        comment = ""
        if pair.label:
            value["label"] = self._select(pair.label)
        elif pair.doubted:
            comment = _not_its_label(pair.doubted.name)
            if self._unused.pop(pair.doubted, None):
                self._guesses.left_out[pair.doubted.name] = f"not shown to name {pair.key.name}"
        elif says(pair.key, vocabulary.CODE) or pair.key.type == "number":
            comment = "No name was found for this code. Join one in `source`, as its `label`"
        name = self._name(subject)
        self._guesses.dimensions.append(Guess(name, value | _title(name), comment))

    def _add_document(self, subject: str, column: SourceColumn) -> Guess:
        """Gives the measure that counts them."""
        key = self._select(column)
        name = self._name(subject)
        plural = self._name(subject.removesuffix("m") + ("ns" if subject.endswith("m") else "s"))
        if self._branch is None:
            self._guesses.dimensions.append(Guess(name, {"key": key}))
            return Guess(plural, {"countDistinct": key})
        comment = "Guessed: each branch numbers its own"
        self._guesses.dimensions.append(Guess(name, {"key": key, "perBranch": True}, comment))
        selected = self._guesses.selected
        unique = unused(f"{subject}_na_filial", list(selected))
        # Oracle would join a null as if it were empty text.
        joined = self._sql.compound(selected[self._branch.alias], selected[key])
        selected[unique] = f"CASE WHEN {column.sql} IS NOT NULL THEN {joined} END"
        return Guess(plural, {"countDistinct": unique})

    def _prominence(self, column: SourceColumn) -> tuple[int, bool]:
        is_the_whole = says(column, {"total", "faturamento", "receita", "revenue", "sales"})
        is_a_value = _measure_name(column) in ("valor", "valor_bruto", "valor_liquido")
        return _MEASURES.index(self._unused[column]), not (is_the_whole or is_a_value)

    def _measure(self, column: SourceColumn) -> Guess:
        role = self._unused[column]
        name = _measure_name(column)
        alias = self._select(column)
        value: dict[str, object] = {"mean" if role is Role.PRICE else "sum": alias}
        comments = []
        if says(column, vocabulary.CENTS):
            self._guesses.selected[alias] += " / 100.0"
            comments.append("Guessed: stored in cents, so `source` divides it by 100")
        if role in (Role.MONEY, Role.PRICE):
            value["unit"] = MONEY
        if role is Role.PRICE:
            name = name.removesuffix("_medio") + "_medio"
            comments.append("A price is not added up. This mean is by row, not by quantity")
        if role is Role.AMOUNT:
            value["infoLevel"] = MONEY_LEVEL
            comments.append("Guarded in case it is money. Give it a `unit`, if it adds up at all")
        if role is Role.QUANTITY and "produto" in self._names:
            value["sameUnitBy"] = "produto"
        if self._has_positions:
            value["balance"] = True
            comments.append("Guessed: a balance, taken at the last date and not added over time")
        name = self._name(name)
        return Guess(name, value | _title(name), ". ".join(comments))

    def _having(self, *roles: Role) -> list[SourceColumn]:
        return [column for column, role in self._unused.items() if role in roles]

    def _select(self, column: SourceColumn) -> str:
        expression = column.sql
        if column.type == "money":
            expression = f"CAST({expression} AS numeric)"
        elif column.type == "other":
            expression = self._sql.cast_to_text(expression)
        elif column.has_trailing_spaces and self._unused[column] is not Role.MOMENT:
            expression = f"RTRIM({expression})"
        del self._unused[column]
        self._guesses.selected[column.alias] = expression
        return column.alias

    def _name(self, wanted: str) -> str:
        wanted = wanted[:_LONGEST_NAME] if wanted[:1].isalpha() else f"campo_{wanted}".rstrip("_")
        name = unused(wanted, self._names)
        self._names.append(name)
        return name


def _unlikeliness_as_time(column: SourceColumn) -> tuple[bool, int]:
    rank = next(
        (rank for rank, words in enumerate(vocabulary.MOMENTS) if says(column, words)),
        len(vocabulary.MOMENTS),
    )
    return says(column, vocabulary.LATER_MOMENTS), rank


def _in_portuguese(words: Sequence[str]) -> str:
    return "_".join(vocabulary.IN_PORTUGUESE.get(word, word) for word in words)


def _measure_name(column: SourceColumn) -> str:
    """With the noun first, so that `unit_price` is `preco_unitario`."""
    words = [each for each in column.words if each not in vocabulary.CENTS] or ["valor"]
    if vocabulary.KNOWN.issuperset(words):
        words = _in_portuguese(words).split("_")
    return "_".join(sorted(words, key=lambda word: word not in ("valor", "preco", "quantidade")))


def _title(name: str) -> dict[str, object]:
    """Only where the one that is made from the name would lack an accent."""
    words = name.split("_")
    accented = [vocabulary.ACCENTED.get(word, word) for word in words]
    return {} if accented == words else {"title": " ".join(accented).capitalize()}
