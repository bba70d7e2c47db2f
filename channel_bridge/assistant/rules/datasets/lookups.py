"""Asking the server, as the sender, whether leftover words name a customer or the like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from channel_bridge.assistant.conversation.calls import make_call
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.rules.datasets.query import MOST_GROUPINGS, Query
from channel_bridge.assistant.rules.names import as_stored, halves, without_quantity
from channel_bridge.assistant.rules.readings import Doubt, Reading, Reason
from channel_bridge.assistant.rules.tags import Hours
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Row
from channel_bridge.language.inflections import base_form
from channel_bridge.language.words import keys_of
from shared.wire import CallError, DatasetHints, DimensionHints, ErrorCode

_MOST_NAMES = 3
_MOST_LOOKUPS = 20
_MOST_WORDS = 8
_SHORTEST_INEXACT = 6
_SHORTEST_BARE_KEY = 4
_HOUR = "hora"
_MATCHES = ("slip", "prefix", "words", "name", "key")


@dataclass(frozen=True)
class Ambiguous:
    """The words name something in more than one dimension."""

    text: str
    readings: Mapping[str, Reading]
    """By the title of the dimension."""


class _Name(NamedTuple):
    doubt: Doubt
    dimensions: Sequence[DimensionHints]
    """Those that match it best."""


class Lookups:
    """One turn's. A dimension that several datasets have is asked about once."""

    def __init__(self, dialog: Dialog) -> None:
        self._dialog = dialog
        self._found: dict[tuple[str, str], int] = {}

    async def resolve(self, reading: Reading) -> Reading | Ambiguous:
        """The reading with a filter for each name, if names are all that it doubts."""
        if reading.tool.hints.dataset is None:
            return reading
        if not all(_text(doubt) or _hours_in(doubt) for doubt in reading.doubts):
            return reading
        reading = await self._with_hours(reading, reading.tool.hints.dataset)
        if not all(map(_text, reading.doubts)):
            return reading
        if not 0 < len(reading.doubts) <= _MOST_NAMES:
            return reading
        names: list[_Name] = []
        for doubt in reading.doubts:
            found = await self._names(reading.tool, doubt)
            if not found:
                return reading
            names += found
        settled = [name for name in names if len(name.dimensions) == 1]
        match [name for name in names if name not in settled]:
            case []:
                return _filtered(reading, names)
            case [name]:
                each = {
                    one.title: _filtered(reading, [*settled, name._replace(dimensions=[one])])
                    for one in name.dimensions
                }
                is_clear = not any(one.doubts for one in each.values())
                return Ambiguous(_text(name.doubt), each) if is_clear else reading
            case _:
                return reading

    def sought_in(self, doubt: Doubt) -> list[str]:
        """The titles of the dimensions that were searched for it, if none of them has it."""
        name = _text(doubt)
        asked = {title: found for (title, text), found in self._found.items() if text == name}
        return [] if any(asked.values()) else list(asked)

    async def _with_hours(self, reading: Reading, dataset: DatasetHints) -> Reading:
        """ "até as 10h" keeps those values of the dimension `hora` that start with 0 to 9."""
        said = [doubt for doubt in reading.doubts if _hours_in(doubt)]
        if len(said) != 1 or not any(one.name == _HOUR for one in dataset.dimensions):
            return reading
        rows = await self._look_up(reading.tool, field=_HOUR)
        keys = [str(row[f"{_HOUR}Key"]) for row in rows or ()]
        kept = [key for key in keys if key[:2].isdecimal() and int(key[:2]) in _hours_in(said[0])]
        if not kept or not all(key[:2].isdecimal() for key in keys):
            return reading
        query = Query.model_validate(reading.arguments).filtered(_HOUR, kept)
        others = tuple(doubt for doubt in reading.doubts if doubt not in said)
        return replace(reading, arguments={**reading.arguments, **query.arguments()}, doubts=others)

    async def _look_up(self, tool: RemoteTool, **lookup: str) -> list[Row] | None:
        """`None` from a dataset whose optional table is missing."""
        try:
            result = await make_call(self._dialog.turn, tool, {"lookup": lookup}, None)
        except CallError as error:
            if error.code is ErrorCode.SOURCE_NOT_CONFIGURED:
                return None
            raise
        return result.rows if result.envelope.outcome == "ok" else []

    async def _names(self, tool: RemoteTool, doubt: Doubt) -> list[_Name]:
        """The words as one name, or else as two."""
        # In "sem a Vera de cimento", the cement may not be left out.
        for parts in [(doubt.tags,), *halves(doubt.tags, only_listed=doubt.is_excluded)]:
            names = []
            for part in parts:
                one = replace(doubt, tags=tuple(part))
                dimensions = await self._best(tool, _text(one))
                if not dimensions:
                    break
                names.append(_Name(one, dimensions))
            else:
                return names
        return []

    async def _best(self, tool: RemoteTool, text: str) -> list[DimensionHints]:
        dimensions = tool.hints.dataset.dimensions if tool.hints.dataset else ()
        is_code = any(map(str.isdigit, text)) and " " not in text
        strengths = {
            dimension: await self._strength(tool, dimension, text)
            for dimension in dimensions
            if not dimension.ordered and (is_code or not dimension.records)
        }
        best = max(strengths.values(), default=0)
        return [dimension for dimension, strength in strengths.items() if strength == best > 0]

    async def _strength(self, tool: RemoteTool, dimension: DimensionHints, text: str) -> int:
        key = (dimension.title, text)
        if key not in self._found and len(self._found) < _MOST_LOOKUPS:
            rows = await self._look_up(tool, field=dimension.name, text=text)
            if rows is None:
                return 0
            self._found[key] = max(
                (_strength(text, str(row[dimension.name]), row["match"]) for row in rows), default=0
            )
        return self._found.get(key, 0)


def _hours_in(doubt: Doubt) -> range:
    found = (tag.meaning.hours for tag in doubt.tags if isinstance(tag.meaning, Hours))
    return next(found, range(0)) if len(doubt.tags) == 1 else range(0)


def _text(doubt: Doubt) -> str:
    if doubt.reason is not Reason.UNKNOWN or len(doubt.words) > _MOST_WORDS:
        return ""
    return as_stored(without_quantity(doubt.tags))


def _strength(text: str, name: str, match: str) -> int:
    """0 for a likeness that any short word could have. "cimento" is not "Cimentos Pedra Mansa"."""
    if text.isdecimal() and (match != "key" or len(text) < _SHORTEST_BARE_KEY):
        return 0
    said = keys_of(text)
    written = keys_of(name)
    has_every_word = set(map(base_form, said)) <= set(map(base_form, written))
    if match in ("slip", "prefix") and len(text) < _SHORTEST_INEXACT and not has_every_word:
        return 0
    return 2 * (_MATCHES.index(match) + 1) + (set(said) <= set(written))


def _can_leave_out(dataset: DatasetHints, query: Query, names: Sequence[_Name]) -> bool:
    """A dimension has one filter. And "pedidos sem cimento" are not the other items of each."""
    left_out = {name.dimensions[0].name for name in names if name.doubt.is_excluded}
    kept = {name.dimensions[0].name for name in names if not name.doubt.is_excluded}
    lists_records = any(one.records and one.name in query.by for one in dataset.dimensions)
    goods = {one.same_unit_by for one in dataset.measures if lists_records}
    return left_out.isdisjoint(kept | goods)


def _filtered(reading: Reading, names: Sequence[_Name]) -> Reading:
    """Each name becomes a filter on its dimension. Two names of one are shown side by side."""
    query = Query.model_validate(reading.arguments)
    said: dict[tuple[str, str], list[str]] = {}
    for one in query.filters:
        # A name that was kept from the last call is replaced, unless it was left out.
        values = [str(value) for value in one.values]
        is_left_out = one.op == "not_in"
        said[one.field, one.op] = [v for v in values if is_left_out or v in reading.subject]
    dataset = reading.tool.hints.dataset
    if dataset is None or not _can_leave_out(dataset, query, names):
        return reading
    for doubt, [dimension] in names:
        op = "not_in" if doubt.is_excluded else "in"
        values = said.setdefault((dimension.name, op), [])
        if _text(doubt) not in values:
            values.append(_text(doubt))
        query = query.filtered(dimension.name, values, op)
        if len(values) > 1 and op == "in" and dimension.name not in query.by:
            query = query.but(by=(*query.by, dimension.name)[-MOST_GROUPINGS:])
    if reading.compares_names and len(names) > 1 and max(map(len, said.values())) < 2:
        return reading
    query = query.with_quantities(dataset)
    return replace(reading, arguments={**reading.arguments, **query.arguments()}, doubts=())
