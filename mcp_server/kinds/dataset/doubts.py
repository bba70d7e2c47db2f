"""The result of a call with a name that matches several values, or none."""

from collections import Counter
from collections.abc import Sequence

from mcp_server.kinds.dataset.filters import Doubt
from mcp_server.kinds.dataset.reading import branches_reading, title_of
from mcp_server.kinds.dataset.source import DatasetCall
from mcp_server.kinds.dataset.values import Value
from mcp_server.tools.results import Result
from shared.text.words import in_a_sentence
from shared.wire import BY_BRANCH, Choice, Next

_MOST_CHOICES = 10


def settle_doubt(doubt: Doubt, call: DatasetCall) -> Result:
    """Never a figure: zero for a name that nobody has would answer another question."""
    title = in_a_sentence(title_of(doubt.field, call.definition.dataset))
    if doubt.search.matches:
        return _ask_which(doubt, title, tool=call.definition.name)
    sought = f'{title} "{doubt.search.text}"'
    if doubt.field == BY_BRANCH:
        sought += " entre as suas"
    elif len(doubt.branches) < len(call.view.branches):
        sought = " ".join([sought, *branches_reading(doubt.branches, call.view.branches)])
    message = f"Não encontrei {sought}."
    nearest = _choices(doubt.search.nearest)
    if nearest:
        message += f" O mais parecido: {'; '.join(choice.label for choice in nearest)}."
    about = {"field": doubt.field, "nearest": [choice.to_wire() for choice in nearest]}
    return Result(outcome="not_found", message=message, about=about)


def _ask_which(doubt: Doubt, title: str, *, tool: str) -> Result:
    search = doubt.search
    candidates = search.best if len(search.best) > 1 else [value for value, _ in search.matches]
    prompt = f'Qual {title} você quer dizer com "{search.text}"?'
    if search.is_cut or len(candidates) > _MOST_CHOICES:
        prompt += " Há mais opções do que estas; se não estiver aqui, diga mais do nome."
    question = Next(
        tool=tool,
        argument="filters",
        prompt=prompt,
        choices=tuple(_choices(candidates[:_MOST_CHOICES])),
        field=doubt.field,
        replaces=search.text,
    )
    return Result(outcome="needs_input", next=question)


def _choices(values: Sequence[Value]) -> list[Choice]:
    """Two of one name are told apart by their keys."""
    names = Counter(value.name.casefold() for value in values)
    choices = []
    for value in values:
        is_shared = names[value.name.casefold()] > 1 and value.name != value.key
        label = f"{value.name} ({value.key})" if is_shared else value.name
        choices.append(Choice(value=value.key, label=label))
    return choices
