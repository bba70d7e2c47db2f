"""Dataset calls on a large database, beside hand-written SQL for the same figures."""

import json
import statistics
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from decimal import Decimal
from typing import Any

import psycopg
import yaml

from bench.calls import call_tool, headers_for
from bench.lab import Lab
from bench.load import Link, WrongReplyError
from bench.results import DatasetCost
from bench.sites import new_site, tenant, token_of
from mcp_server.kinds.dataset.answers import find_answer
from mcp_server.kinds.dataset.question import read_question
from mcp_server.kinds.dataset.source import Records
from mcp_server.settings import ServerSettings
from shared.definitions.dataset import DatasetDefinition
from shared.definitions.library import built_in_folder
from shared.definitions.statements import number_binds
from shared.sql.datasets.composing import Statement, compose
from shared.sql.datasets.requests import Request

_TOOL = "analyze_billing"
_BRANCH = "SP01"
_ROUNDS = 25

_BILLED = "FROM orders WHERE branch_id = 'SP01' AND cancelled_at IS NULL"
_RANKING = f"""
    SELECT customer, SUM(amount), SUM(SUM(amount)) OVER (), COUNT(*) OVER ()
    {_BILLED} AND billed_at >= :first AND billed_at < :end
    GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 10"""
_SERIES = f"""
    SELECT billed_at::date, SUM(amount)
    {_BILLED} AND billed_at >= :first AND billed_at < :end
    GROUP BY 1 ORDER BY 1"""
# One pass over both periods would read the whole table, which takes longer.
_COMPARISON = f"""
    SELECT customer, COALESCE(now, 0), before, SUM(now) OVER (), SUM(before) OVER (),
           COUNT(*) OVER ()
    FROM (
        SELECT customer, SUM(amount) AS now
        {_BILLED} AND billed_at >= :first AND billed_at < :end GROUP BY customer
    ) n FULL JOIN (
        SELECT customer, SUM(amount) AS before
        {_BILLED} AND billed_at >= :first_before AND billed_at < :first GROUP BY customer
    ) b USING (customer)
    ORDER BY 2 DESC, 1 LIMIT 10"""  # noqa: S608 - constants only


@dataclass(frozen=True)
class _Question:
    arguments: Mapping[str, Any]
    by_hand: Statement
    figures: tuple[str, ...] = ("faturamento",)
    """The fields of a row that the statement gives after its key."""


def _questions() -> dict[str, _Question]:
    last = date.today() - timedelta(days=2)
    # 89 days make up no whole months, so the period before is as many days.
    first = last - timedelta(days=88)
    period = {"initialDate": str(first), "finalDate": str(last)}
    ranking = {**period, "by": ["cliente"], "limit": 10}
    binds = {
        "first": first,
        "end": last + timedelta(days=1),
        "first_before": first - timedelta(days=89),
    }
    return {
        "ranking": _Question(ranking, Statement(_RANKING, binds)),
        "series": _Question({**period, "by": ["dia"], "limit": 89}, Statement(_SERIES, binds)),
        "comparison": _Question(
            {**ranking, "compare": "previous"},
            Statement(_COMPARISON, binds),
            figures=("faturamento", "faturamentoPrevious"),
        ),
    }


async def time_datasets(lab: Lab, url: str) -> dict[str, DatasetCost]:
    """The whole call over MCP, against the bare statement on an open connection."""
    site = await new_site(lab, "datasets", [tenant(0, url, packs=["wms", "analises"])], people=1)
    server = await site.serve("server")
    link = await Link.to(server.port)
    with psycopg.connect(
        url, autocommit=True, prepare_threshold=None, cursor_factory=psycopg.RawCursor
    ) as database:
        costs = {name: await _cost(link, database, each) for name, each in _questions().items()}
    link.writer.close()
    return costs


async def _cost(link: Link, database: psycopg.Connection, question: _Question) -> DatasetCost:
    headers = headers_for(token_of(0, 0))
    composer = _Composer()
    called = []
    by_hand = []
    composing = []
    composing_again = []
    for _ in range(_ROUNDS):
        with _timed(called):
            result = json.loads(await call_tool(link, headers, _TOOL, question.arguments))
        with _timed(by_hand):
            rows = _run(database, question.by_hand)
        with _timed(composing):
            await composer.compose(question.arguments)
        with _timed(composing_again):
            await composer.compose(question.arguments)

    ours = [[Decimal(str(row[name])) for name in question.figures] for row in result["rows"]]
    theirs = [list(row[1 : 1 + len(question.figures)]) for row in rows]
    if ours != theirs:
        raise WrongReplyError(f"{question.arguments} gave {ours}, and by hand {theirs}.")
    [statement] = composer.statements
    if _scans(database, statement) != _scans(database, question.by_hand):
        raise WrongReplyError(f"{question.arguments} reads {_scans(database, statement)}.")
    return DatasetCost(*map(statistics.median, (called, by_hand, composing, composing_again)))


@contextmanager
def _timed(times_ms: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    times_ms.append(1000 * (time.perf_counter() - started))


def _run(database: psycopg.Connection, statement: Statement) -> list[tuple[Any, ...]]:
    text, names = number_binds(statement.text)
    return database.execute(text, [statement.binds[name] for name in names]).fetchall()


def _scans(database: psycopg.Connection, statement: Statement) -> set[str]:
    """The indexes that the plan reads, and the tables that it reads whole."""
    [(plan,)] = _run(database, statement._replace(text=f"EXPLAIN (FORMAT JSON) {statement.text}"))
    scans = set()
    nodes = [plan[0]["Plan"]]
    while nodes:
        node = nodes.pop()
        nodes += node.get("Plans", [])
        if node["Node Type"] == "Seq Scan":
            scans.add(node["Relation Name"])
        elif "Index Name" in node:
            scans.add(node["Index Name"])
    return scans


class _Composer:
    """The server's way from a call's arguments to its statements, with no database behind it."""

    zone = UTC

    def __init__(self) -> None:
        path = built_in_folder() / f"analises/{_TOOL}.yaml"
        self._dataset = DatasetDefinition.model_validate(yaml.safe_load(path.read_bytes())).dataset
        self._settings = ServerSettings()
        self.statements: list[Statement] = []

    async def compose(self, arguments: Mapping[str, Any]) -> None:
        self.statements = []
        today = date.today()
        question = read_question(arguments, self._dataset, today=today, settings=self._settings)
        await find_answer(self, question, [_BRANCH], [])

    async def read(self, request: Request) -> Records:
        source = self._dataset.source["default"]
        statement = compose(self._dataset, request, source=source, dialect="postgres", only={})
        self.statements.append(statement)
        return Records([], is_cut=False)
