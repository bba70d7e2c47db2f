"""The names of the columns of a dataset's statements, by which the server reads them back.

They go by position, because Oracle before 12.2 takes only 30 characters. A side is 0 for the
period and 1 for the one that it is compared with.
"""

from typing import NamedTuple

from shared.wire import Aggregate

PLACE = "place"
GROUP_COUNT = "group_count"
LABEL = "label"
SPELLING = "spelling"
KEY_END = "|"
"""Follows a key in `SPELLING`, so that its trailing spaces survive."""


class TallyAliases(NamedTuple):
    value: str
    known: str
    """How many of the facts have a value."""
    facts: str


def tally(aggregate: Aggregate, position: int, side: int) -> TallyAliases:
    """With the aggregate in it, an agent whose file has another gives no figure."""
    suffix = f"{position}_{side}"
    return TallyAliases(f"{aggregate.lower()}_{suffix}", f"known_{suffix}", f"facts_{suffix}")


def last_moment(side: int) -> str:
    """Of the oldest of the branches' last positions."""
    return f"moment_{side}"


def branches_held(side: int) -> str:
    """How many of the branches have a position."""
    return f"held_{side}"


def key(position: int) -> str:
    return f"key_{position}"


def label(position: int) -> str:
    return f"label_{position}"


def column(position: int) -> str:
    return f"column_{position}"


def overall(alias: str) -> str:
    """The same, over every group and not just this page's."""
    return f"all_{alias}"
