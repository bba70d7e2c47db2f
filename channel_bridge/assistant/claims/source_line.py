"""The line under a reply that says where its figures come from. No model writes it."""

from collections.abc import Iterator, Sequence

from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.results import Report
from channel_bridge.language.cuts import cut
from channel_bridge.language.markup import literal
from shared.text.formats import format_date, format_moment, format_value
from shared.text.words import listed
from shared.wire import PERIOD_ARGUMENTS, Branch

_MAX_ARGUMENT = 60


def source_line(fetched: Sequence[Fetched], branches: Sequence[Branch]) -> str:
    readings = dict.fromkeys(_reading(each, branches) for each in fetched)
    return f"_Fonte: {'; '.join(readings)}._"


def _reading(fetched: Fetched, branches: Sequence[Branch]) -> str:
    result = fetched.result
    reading = analysis_of(result).reading
    if reading:
        return literal(" ".join(reading.split()))
    arguments = ", ".join(_arguments(fetched))
    parts = [f"{fetched.tool.title} ({arguments})" if arguments else fetched.tool.title]
    code = result.envelope.branch_id
    if code:
        labels = {branch.code: branch.label for branch in branches}
        parts.append(f"filial {labels.get(code, code)}")
    elif result.envelope.branch_ids:
        parts.append(f"filiais {listed(result.envelope.branch_ids)}")
    if isinstance(result.content, Report):
        parts.append(_when(result.content))
    return ", ".join(parts)


def _arguments(fetched: Fetched) -> Iterator[str]:
    hints = fetched.tool.hints
    said_apart = (hints.branch_argument, hints.cpf_argument, *PERIOD_ARGUMENTS)
    for name, value in fetched.arguments.items():
        if name not in said_apart:
            text = hints.chat.words.get(str(value)) or format_value(value, None)
            yield literal(cut(text, _MAX_ARGUMENT))


def _when(report: Report) -> str:
    if report.period:
        first = format_date(report.period.first)
        last = format_date(report.period.last)
        return f"dia {first}" if first == last else f"de {first} a {last}"
    if report.data_date and report.data_date != report.as_of.date():
        return f"posição de {format_date(report.data_date)}"
    return f"em {format_moment(report.as_of)}"
