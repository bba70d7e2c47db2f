"""What reports and alerts say."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import Report
from channel_bridge.language.cuts import cut
from channel_bridge.language.markup import literal
from channel_bridge.messages import File, Reply
from shared.subscriptions.alerts import News
from shared.subscriptions.failures import explain_failure, is_lasting
from shared.subscriptions.periods import describe_period
from shared.subscriptions.saved import Saved, SavedAlert
from shared.subscriptions.watches import Watch
from shared.text.formats import format_date, format_moment, format_number, format_value
from shared.wire import Identity

NO_FIGURE = "não foi possível consultar"

_MOST_LINES = 10
_MAX_NAME = 120
_MAX_CAPTION = 1000
_INTRODUCTIONS = {"report": "_Relatório agendado_", "alert": "_Situação atual do seu alerta_"}
_KINDS = {"report": "mandar o seu relatório", "alert": "conferir o seu alerta"}


def introduced(reply: Reply, saved: Saved, tool: RemoteTool) -> Reply:
    """Nobody has just asked for it, so it says what it is, and for which product or customer."""
    lines = [_INTRODUCTIONS[saved.kind]]
    if not tool.hints.dataset and saved.subject != tool.title:
        lines.append(literal(cut(saved.subject, _MAX_NAME)))
    opening = "\n".join(lines) + "\n\n"
    file = reply.file
    if file:
        file = file.model_copy(update={"caption": opening + file.caption})
    return Reply(text=opening + reply.text, file=file)


def with_file(reply: Reply, file: File | None) -> Reply:
    if file is None or len(reply.text) + len(file.caption) > _MAX_CAPTION:
        # The file's own caption may warn that it was cut, and the news must go whole.
        return reply
    caption = f"{reply.text}\n\n{file.caption}"
    return Reply(text=reply.text, file=file.model_copy(update={"caption": caption}))


def subject_of(saved: Saved) -> str:
    period = saved.call.period
    return f"{saved.subject} {describe_period(period)}" if period else saved.subject


def branch_of(fetched: Fetched, identity: Identity) -> str | None:
    envelope = fetched.result.envelope
    codes = [envelope.branch_id] if envelope.branch_id else envelope.branch_ids
    labels = {branch.code: branch.label for branch in identity.branches}
    return labels.get(codes[0], codes[0]) if len(codes) == 1 else ", ".join(codes) or None


def main_figure(fetched: Fetched, saved: Saved) -> str:
    """One total, under its own label, since the subject may not say which that is."""
    result = fetched.result
    envelope = result.envelope
    if envelope.outcome != "ok":
        return "nada encontrado"
    if not (isinstance(result.content, Report) and result.content.metrics) or envelope.message:
        return "pronto para ver"
    metrics = result.content.metrics
    name = next(iter(metrics))
    # A dataset's first measure is the one asked for. Of another tool's totals, money says most.
    if not fetched.tool.hints.dataset:
        name = next((each for each in metrics if envelope.units.get(each) == "BRL"), name)
    value = metrics[name]
    figure = format_value(value, envelope.units.get(name), decimals=envelope.decimals.get(name))
    label = envelope.labels.get(name, name)
    return figure if label == saved.subject else f"{label}: {figure}"


def tell_news(alert: SavedAlert, news: Sequence[News], fetched: Fetched, now: datetime) -> str:
    paragraphs = []
    for kinds in (("fired",), ("changed",), ("recovered", "left")):
        group = [one for one in news if one.kind in kinds]
        if group:
            heading = f"*{literal(_heading(alert.watch, group[0]))}*"
            paragraphs.append("\n".join([heading, *_lines(alert.watch, group, now)]))
    # A dataset's own reading has today's dates and restrictions.
    reading = fetched.result.wire["reading"] if fetched.tool.hints.dataset else alert.reading
    footer = f"Consultado em {format_moment(now)}"
    report = fetched.result.content
    if isinstance(report, Report) and report.data_date and report.data_date != now.date():
        footer = f"Posição de {format_date(report.data_date)}. {footer}"
    if alert.once:
        footer += ". Este alerta termina aqui"
    return "\n\n".join([*paragraphs, literal(reading), f"_{footer}_"])


def main_news(alert: SavedAlert, news: Sequence[News]) -> str:
    first = next((one for one in news if one.kind == "fired"), news[0])
    value = _value(alert.watch, first, None)
    told = f"{first.name}: {value}" if first.name else value
    more = f" (e mais {len(news) - 1})" if len(news) > 1 else ""
    return f"{_heading(alert.watch, first)}. {told}{more}"


def tell_failure(saved: Saved, failure: str) -> str:
    if is_lasting(failure):
        what_next = "Fale com o administrador, ou mande *meus avisos* para cancelar."
    else:
        what_next = "Continuo tentando, sem repetir esta mensagem."
    why = f"Não consegui {_KINDS[saved.kind]}: {explain_failure(failure)}."
    return f"{why}\n\n{literal(saved.description)}\n\n{what_next}"


def _heading(watch: Watch, news: News) -> str:
    label = f"“{watch.label}”"
    if news.kind == "changed":
        return f"Alerta: {label} mudou"
    is_fired = news.kind == "fired"
    opening = "Alerta" if is_fired else "Fim do alerta"
    if watch.condition.value is not None:
        verb = "está" if is_fired else "não está mais"
        return f"{opening}: {label} {verb} {watch.describe_limit()}"
    is_listed = is_fired == (watch.condition.op == "in")
    verb = "passou a" if is_listed else "não é mais"
    return f"{opening}: {label} {verb} {watch.describe_states()}"


def _lines(watch: Watch, news: Sequence[News], now: datetime) -> Iterator[str]:
    for one in news[:_MOST_LINES]:
        name = f"• {cut(one.name, _MAX_NAME)}" if one.name else "Agora"
        yield literal(f"{name}: {_value(watch, one, now)}")
    if len(news) > _MOST_LINES:
        yield f"… e mais {format_number(len(news) - _MOST_LINES)}."


def _value(watch: Watch, news: News, now: datetime | None) -> str:
    if news.kind == "left":
        return "saiu da lista"
    zone = now.tzinfo if now else None
    value = cut(watch.show(news.value, zone), _MAX_NAME)
    if news.kind != "changed":
        return value
    return f"{value} (antes, {cut(watch.show(news.before, zone), _MAX_NAME)})"
