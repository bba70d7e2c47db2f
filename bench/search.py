"""`find_product` on 50,000 products, beside the statement of 0.1.0. Every answer is checked."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import click
import psycopg
import uvloop
import yaml

from bench.calls import call_tool, headers_for
from bench.lab import Lab, open_lab
from bench.load import Link
from bench.sites import new_site, tenant, token_of
from shared.process.logs import silence_logs
from shared.sql.samples import load_samples

_RELEASED = Path(__file__).parents[1] / "tests/releases/v0_1_0/tools/wms/find_product.yaml"
_CALLS = 7

_THINGS = """
    Parafuso Porca Arruela Bucha Prego Cimento Argamassa Tinta Tubo Joelho Registro Cabo Disjuntor
    Lâmpada Fita Broca Luva Anel Rebite Porta
    """.split()
_KINDS = "sextavado liso flexível soldável reforçado simples duplo curto longo térmico".split()
_FINISHES = "branco preto azul verde zincado inox latão cinza fosco polido".split()
_SIZES = [
    *(f"M{width} x {length}" for width, length in product((6, 8, 10), (4, 40, 400))),
    *(f"{kilos} kg" for kilos in (5, 25, 50, 150)),
    *("2,5 mm", "25 mm", "12,5 mm", "5 mm", "18 L", "3,6 L", "8 L", "1/2", "1 1/2", "3/4"),
    *("20 A", "100 m"),
]


class _Product(NamedTuple):
    thing: str
    kind: str
    finish: str
    size: str


_PRODUCTS = [_Product(*parts) for parts in product(_THINGS, _KINDS, _FINISHES, _SIZES)]
_QUESTIONS: dict[str, Callable[[_Product], bool]] = {
    "parafuso sextavado": lambda one: one[:2] == ("Parafuso", "sextavado"),
    "P12345": lambda one: one is _PRODUCTS[12345],
    "m8x40 parafusos inox": lambda one: (one.thing, *one[2:]) == ("Parafuso", "inox", "M8 x 40"),
    "cimento de 50kg": lambda one: (one.thing, one.size) == ("Cimento", "50 kg"),
    "cabos flexíveis 2.5mm": lambda one: (*one[:2], one.size) == ("Cabo", "flexível", "2,5 mm"),
    "tinta 8 litros": lambda one: (one.thing, one.size) == ("Tinta", "8 L"),
    "registro 1/2": lambda one: (one.thing, one.size) == ("Registro", "1/2"),
    "simento 25 quilos": lambda one: (one.thing, one.size) == ("Cimento", "25 kg"),
    "3 caixas de parafuzo zincado": lambda one: (one.thing, one.finish) == ("Parafuso", "zincado"),
    "porca amarela": lambda _: False,
}


class _Answer(NamedTuple):
    median_ms: float
    is_right: bool


async def _fill(lab: Lab) -> str:
    url = await lab.new_database("products")
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as db:
        await db.execute(load_samples()["wms"].schema.encode())
        async with db.cursor().copy("COPY stock_daily_summary FROM STDIN") as copy:
            for number, one in enumerate(_PRODUCTS):
                await copy.write_row(("SP01", "2026-01-01", f"P{number}", " ".join(one), 9, 1, 5))
        await db.execute("VACUUM ANALYZE")
    return url


async def _ask(link: Link, tenant_index: int, query: str) -> _Answer:
    headers = headers_for(token_of(tenant_index, 0))
    times = []
    for _ in range(_CALLS):
        started = time.perf_counter()
        result = json.loads(await call_tool(link, headers, "find_product", {"query": query}))
        times.append(1000 * (time.perf_counter() - started))
    wanted = {f"P{number}" for number, one in enumerate(_PRODUCTS) if _QUESTIONS[query](one)}
    shown = {row["productCode"] for row in result["rows"]}
    is_right = shown <= wanted and (result["metricas"]["matches"] or 0) == len(wanted)
    return _Answer(statistics.median(times), is_right)


async def _measure() -> bool:
    async with open_lab() as lab:
        url = await _fill(lab)
        queries = {"find_product": yaml.safe_load(_RELEASED.read_text())["sql"]}
        released = tenant(1, url, wms={"type": "postgres", "url": url, "queries": queries})
        site = await new_site(lab, "search", [tenant(0, url), released], people=1, tools=0)
        link = await Link.to((await site.serve("server")).port)
        answers = {one: (await _ask(link, 0, one), await _ask(link, 1, one)) for one in _QUESTIONS}
        link.writer.close()
    click.echo(f"| Query, of {len(_PRODUCTS):,} products | Right | Right in 0.1.0 | ms | ÷ 0.1.0 |")
    click.echo("|---|---|---|---|---|")
    for query, (now, before) in answers.items():
        rights = " | ".join("yes" if answer.is_right else "no" for answer in (now, before))
        ratio = now.median_ms / before.median_ms
        click.echo(f"| {query} | {rights} | {now.median_ms:.0f} | {ratio:.1f} |")
    return all(now.is_right for now, _ in answers.values())


if __name__ == "__main__":
    silence_logs()
    sys.exit(0 if uvloop.run(_measure()) else 1)
