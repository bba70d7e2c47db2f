"""The sentences that say what a subscription sends and when."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any

from mcp_server.tools.coverage import Coverage
from shared.definitions.tool import ToolDefinition
from shared.subscriptions.periods import describe_period
from shared.subscriptions.saved import Saved, SavedAlert, SavedReport
from shared.subscriptions.schedules import describe_schedule
from shared.subscriptions.watches import Watch
from shared.subscriptions.wire import Action, SavedCall, Schedule, Subscription
from shared.tenants.tenant import Tenant
from shared.text.formats import format_date, format_moment, format_value
from shared.text.words import in_a_sentence, listed
from shared.wire import BRANCH_ARGUMENT, Form

HOW_TO_CONFIRM = (
    "Nada foi criado. Mostre os termos à pessoa e, só se ela os aceitar, "
    "repita a chamada com confirmationId."
)
NOTHING_TO_WATCH = "Não encontrei o que acompanhar."
ONLY_NEAR_NAMES = "Não achei exatamente esse nome. Consulte primeiro, e use o nome ou o código."
NO_SUCH_SUBSCRIPTION = "Não encontrei esse aviso. Ele pode ter sido cancelado."
PAUSED_BY_OPERATOR = "Esse aviso foi pausado pelo administrador, e só ele pode retomá-lo."
ALREADY_THERE = "Você já tem esse aviso."
HOLDS_ALREADY = "A condição já vale agora, então o primeiro aviso vai em seguida."
DONE: dict[Action, str] = {
    "pause": "Aviso pausado.",
    "resume": "Aviso retomado.",
    "cancel": "Aviso cancelado.",
    "send_now": "Já vou mandar no seu WhatsApp.",
}

_FORMS: dict[Form, str] = {"text": "", "chart": ", em gráfico", "spreadsheet": ", em planilha"}
_COMPARED = {"previous": "o período anterior", "year": "o mesmo período do ano anterior"}
_LONGEST_LABEL = 40
_ZONES = {"America/Sao_Paulo": "Brasília"}


def name_call(definition: ToolDefinition, arguments: Mapping[str, Any]) -> str:
    """A tool's title with its own arguments, as in "Pedido 12345"."""
    own = {
        name: _show_argument(arguments[name], definition.chat.words)
        for name in definition.arguments
        if name in arguments and name != BRANCH_ARGUMENT
    }
    if list(own) == definition.required_arguments and len(own) <= 1:
        return " ".join([definition.title, *own.values()])
    named = [f"{_label_of(name, definition)}: {value}" for name, value in own.items()]
    return f"{definition.title} ({'; '.join(named)})" if named else definition.title


def name_branches(coverage: Coverage) -> list[str]:
    if coverage.asked_for_all:
        return ["em todas as suas filiais"]
    if coverage.only_branch:
        return [f"na filial {coverage.only_branch.label}"]
    codes = [branch.code for branch in coverage.branches]
    return [f"nas filiais {listed(codes)}"] if codes else []


def name_dates(call: SavedCall) -> Iterator[str]:
    arguments = call.arguments
    first = arguments.get("targetDate") or arguments.get("initialDate")
    last = arguments.get("targetDate") or arguments.get("finalDate")
    if call.period:
        yield describe_period(call.period)
    elif first:
        yield f"sempre {_span(first, last)}"


def name_comparison(compare: str) -> str:
    first, _, last = compare.partition("/")
    other = _COMPARED.get(compare) or f"o período {_span(first, last or first)}"
    return f"em comparação com {other}"


def describe_report(schedule: Schedule, reading: str, form: Form) -> str:
    when = describe_schedule(schedule)
    return f"{when[0].upper()}{when[1:]}: {reading}{_FORMS[form]}"


def describe_alert(watch: Watch, reading: str, form: Form, *, once: bool) -> str:
    opening = "Uma vez, quando" if once else "Quando"
    return f"{opening} {watch.describe()} em: {reading}{_FORMS[form]}"


def terms_of(saved: Saved, tenant: Tenant, *, check_interval: timedelta, note: str = "") -> str:
    """Meta asks that an opt-in name the business, and say that messages will follow."""
    match saved:
        case SavedReport():
            city = _ZONES.get(tenant.timezone) or tenant.timezone.split("/")[-1].replace("_", " ")
            when = f"{describe_schedule(saved.schedule)} (horário de {city})"
            form = _FORMS[saved.call.form]
            promise = f"Vou mandar no seu WhatsApp, {when}: {saved.reading}{form}"
            details = []
        case SavedAlert():
            promise = f"Vou avisar no seu WhatsApp {in_a_sentence(saved.description)}"
            details = [f"Confiro a cada {_duration(check_interval)}{_afterwards(saved)}.", note]
    sender = f"As mensagens vêm de {tenant.name}. Para não receber mais, mande “parar”."
    return f"{promise}.\n\n{' '.join(filter(None, [*details, sender]))}"


def rows_note(watch: Watch, *, row_count: int, is_cut: bool) -> str:
    if watch.rows is None or row_count == 1:
        return ""
    if is_cut and not watch.rows.worst_first:
        return f"Cada linha conta à parte, e só vejo as {row_count} primeiras."
    return "Cada linha conta à parte."


def created(subscription: Subscription) -> str:
    if subscription.next_at:
        return f"Combinado. O primeiro vai em {format_moment(subscription.next_at)}."
    return "Combinado. Vou acompanhar e aviso você."


def stopped(count: int) -> str:
    if count == 0:
        return "Você não tem nenhum aviso ativo."
    return "Parei o seu aviso." if count == 1 else f"Parei os seus {count} avisos."


def _afterwards(alert: SavedAlert) -> str:
    if alert.once:
        return ", e paro depois de avisar"
    if alert.watch.condition.op == "changes":
        return ""
    return ", e aviso também quando isso deixar de valer"


def _duration(length: timedelta) -> str:
    seconds = max(round(length.total_seconds()), 1)
    if seconds % 60:
        return "segundo" if seconds == 1 else f"{seconds} segundos"
    return "minuto" if seconds == 60 else f"{seconds // 60} minutos"


def _span(first: str, last: str | None) -> str:
    start = format_date(date.fromisoformat(first))
    if last is None:
        return f"desde {start}"
    end = format_date(date.fromisoformat(last))
    return f"de {start}" if last == first else f"de {start} a {end}"


def _label_of(argument: str, definition: ToolDefinition) -> str:
    schema = definition.arguments[argument]
    said = (schema.get("title") or schema.get("description")) if isinstance(schema, dict) else None
    opening = re.split(r"[.,;:(]", said or "")[0].strip()
    fallback = opening if 0 < len(opening) <= _LONGEST_LABEL else argument
    return definition.labels.get(argument, fallback)


def _show_argument(value: object, words: Mapping[str, str]) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    text = words.get(str(value)) or format_value(value, None)
    return f"“{text}”" if isinstance(value, str) and not text.isdecimal() else text
