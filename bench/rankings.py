"""One dataset question: as a call, as a whole turn, and as fixed SQL in Google's Toolbox."""

import itertools
import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from bench.calls import call_tool, headers_for, start_toolbox
from bench.lab import SECRET, Lab
from bench.load import Ask, Case, Link, WrongReplyError
from bench.messages import Bridge, handsets, post_webhook
from bench.outside import Outside
from bench.sites import new_site, tenant, token_of
from shared.definitions.library import built_in_folder
from shared.text.formats import format_money
from tests.support.stores import run_sql

ORDERS = 100_000

_QUESTION = "10 maiores clientes do mês passado"
_PEOPLE = 400
_STATEMENT = """
    SELECT customer, SUM(amount) AS faturamento, SUM(SUM(amount)) OVER () AS total
    FROM orders
    WHERE branch_id = 'SP01' AND cancelled_at IS NULL
      AND billed_at >= {first}::date AND billed_at < {last}::date + 1
    GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10"""
_TOOLBOX_RANKING = {
    "description": "The ten largest customers of a period.",
    "parameters": [
        {"name": "initialDate", "type": "string", "description": "Its first day."},
        {"name": "finalDate", "type": "string", "description": "Its last day."},
    ],
    "statement": _STATEMENT.format(first="$1", last="$2"),
}


@dataclass(frozen=True)
class _Ranking:
    """What every reply must show."""

    period: dict[str, str]
    amounts: list[Decimal]
    total: Decimal

    def check(self, rows: list[dict[str, object]]) -> None:
        if [Decimal(str(row["faturamento"])) for row in rows] != self.amounts:
            raise WrongReplyError(f"The ranking came back as {rows}")


async def ranking_cases(lab: Lab, outside: Outside, url: str) -> list[Case]:
    await run_sql(url, (built_in_folder() / "wms/indexes.sql").read_text() + "ANALYZE")
    ranking = await _last_month(url)
    tenants = [tenant(0, url, packs=["wms", "analises"])]
    site = await new_site(lab, "rankings", tenants, people=_PEOPLE)
    server = await site.serve("server")
    bridge = await Bridge.start(site, server, outside)
    toolbox = await start_toolbox(lab, url, "ranking", _TOOLBOX_RANKING)

    ours = _asking_guarita(ranking)
    theirs = _asking_toolbox(ranking)
    turn = _asking_on_whatsapp(ranking, outside)
    return [
        Case("Ranking", server.port, [server.process], ours),
        Case("Ranking, alone", server.port, [server.process], ours, connections=1),
        Case("Ranking, Toolbox", toolbox.port, [toolbox.process], theirs),
        Case("Ranking, Toolbox, alone", toolbox.port, [toolbox.process], theirs, connections=1),
        bridge.case("Ranking turn", turn),
        bridge.case("Ranking turn, alone", turn, connections=1, warm_up=3, pause_seconds=0.05),
    ]


async def _last_month(url: str) -> _Ranking:
    today = datetime.now(ZoneInfo("America/Sao_Paulo")).date()
    last = today.replace(day=1) - timedelta(days=1)
    period = {"initialDate": str(last.replace(day=1)), "finalDate": str(last)}
    statement = _STATEMENT.format(first="%(initialDate)s", last="%(finalDate)s")
    rows = await run_sql(url, statement, period)
    return _Ranking(period, amounts=[amount for _, amount, _ in rows], total=rows[0][2])


def _asking_guarita(ranking: _Ranking) -> Ask:
    headers = headers_for(token_of(0, 0))
    arguments = {**ranking.period, "by": ["cliente"], "limit": 10}

    async def ask(link: Link) -> None:
        text = await call_tool(link, headers, "analyze_billing", arguments)
        ranking.check(json.loads(text)["rows"])

    return ask


def _asking_toolbox(ranking: _Ranking) -> Ask:
    headers = headers_for(SECRET)

    async def ask(link: Link) -> None:
        text = await call_tool(link, headers, "ranking", ranking.period)
        ranking.check([json.loads(line) for line in text.splitlines()])

    return ask


def _asking_on_whatsapp(ranking: _Ranking, outside: Outside) -> Ask:
    senders = itertools.cycle(handsets([0], range(0, _PEOPLE, 2)))
    figures = [format_money(float(amount)) for amount in (ranking.total, *ranking.amounts)]

    async def ask(link: Link) -> None:
        handset = next(senders)
        reply = outside.next_message_to(handset.wa_id)
        await post_webhook(link, handset, messages=[handset.compose("text", {"body": _QUESTION})])
        sent = json.dumps(await reply, ensure_ascii=False)
        if not all(figure in sent for figure in figures):
            raise WrongReplyError(f"The ranking came back as {sent}")

    return ask
