"""Which of an HTTP or Python tool's fields a reply shows, however deep they stand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from channel_bridge.clients.results import Envelope, is_list_of_rows


class Entry(NamedTuple):
    name: str
    label: str
    value: Any


def entries_of(values: Mapping[str, Any], labels: Mapping[str, str]) -> list[Entry]:
    """Objects are opened. A field says whose it is if that has a label, or if two share a name."""
    leaves = list(_leaves(values, None))
    uses = Counter(name for _, name, _ in leaves)
    entries = []
    for owner, name, value in leaves:
        label = labels.get(name, name)
        if owner and (owner in labels or uses[name] > 1):
            label += f" ({labels.get(owner, owner)})"
        entries.append(Entry(name, label, value))
    return entries


def single_values(values: Mapping[str, Any], envelope: Envelope) -> list[Entry]:
    """Where some have labels, those with neither label nor unit are for programs, as ids are."""
    entries = entries_of(values, envelope.labels)
    singles = [each for each in entries if each.value != [] and not is_list_of_rows(each.value)]
    labels = envelope.labels
    if not any(each.name in labels for each in singles):
        return singles
    return [each for each in singles if each.name in labels or each.name in envelope.units]


def lists_of_rows(values: Mapping[str, Any], envelope: Envelope) -> list[Entry]:
    return [each for each in entries_of(values, envelope.labels) if is_list_of_rows(each.value)]


def _leaves(values: Mapping[str, Any], owner: str | None) -> Iterator[tuple[str | None, str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, name)
        else:
            yield owner, name, value
