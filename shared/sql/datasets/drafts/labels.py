"""Which column names which key, by the rows that were read."""

from collections.abc import Mapping, Sequence

from shared.sql.datasets.drafts import vocabulary
from shared.sql.datasets.drafts.roles import says
from shared.sql.datasets.drafts.survey import SourceColumn


def determines(key: SourceColumn, label: SourceColumn) -> bool:
    """Some key has a label, and none has two."""
    pairs = _seen_together(key, label)
    return bool(pairs) and len(pairs) == len(dict(pairs))


def subject_named_by(
    label: SourceColumn, keys: Mapping[str, SourceColumn], order: Sequence[SourceColumn]
) -> str | None:
    """For a column such as `descricao`, whose own name does not say what it names."""

    def unlikeliness(subject: str) -> tuple[int, bool, int]:
        """The key with the fewest values, and then the nearest one before the label."""
        key = keys[subject]
        distance = order.index(label) - order.index(key)
        return len(_seen_together(key, label)), distance < 0, abs(distance)

    fitting = [each for each in keys if _may_name(label, each) and _tells_apart(label, keys[each])]
    return min(fitting, key=unlikeliness, default=None)


def _may_name(label: SourceColumn, subject: str) -> bool:
    """In a few rows, one column may follow another by chance."""
    if subject in vocabulary.PARTIES:
        return not says(label, vocabulary.DESCRIPTION)
    return not (subject in vocabulary.SUBJECTS and says(label, vocabulary.COMPANY_NAME))


def _tells_apart(label: SourceColumn, key: SourceColumn) -> bool:
    """A product determines its category's name too, but shares it with many others."""
    labels = dict(_seen_together(key, label))
    return determines(key, label) and 2 * len(set(labels.values())) > len(labels)


def _seen_together(key: SourceColumn, label: SourceColumn) -> set[tuple[int, int]]:
    rows = zip(key.pattern, label.pattern, strict=True)
    return {(code, name) for code, name in rows if code is not None and name is not None}
