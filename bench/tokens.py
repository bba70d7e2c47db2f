"""The prompt tokens of each turn of one conversation, as a llama.cpp server counts them.

The model's part is scripted, and the server only applies its chat template and tokenizes.
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import click
import httpx2
import uvloop

from bench.lab import SECRET, open_lab
from shared.process.logs import silence_logs
from shared.web.serving import listen, local_url, serving
from tests.support.model_server import ModelServer, call, calls, says
from tests.support.world import World, open_world

_TURNS = {
    "como está o estoque?": call("get_stock_summary"),
    "e a separação?": call("get_picking_status"),
    "quanto faturamos hoje?": call("get_billed_orders_count"),
    "tem cimento?": call("find_product", {"query": "cimento"}),
}
_WAREHOUSE = ["wms", "calculadora"]
_WITH_DATASETS = [*_WAREHOUSE, "analises"]


class _Setup(NamedTuple):
    label: str
    packs: list[str]
    mode: str = "llm-mcp"
    max_tools: int | None = None


_SETUPS = [
    _Setup("Warehouse and calculator", _WAREHOUSE),
    _Setup("The same, `LLM_MAX_TOOLS=99`", _WAREHOUSE, max_tools=99),
    _Setup("With the analysis pack", _WITH_DATASETS),
    _Setup("The same, `LLM_MAX_TOOLS=99`", _WITH_DATASETS, max_tools=99),
    _Setup("The same, in `rules-first`", _WITH_DATASETS, mode="rules-first"),
]


@dataclass
class _Counter:
    llama: httpx2.AsyncClient
    last: tuple[int, ...] = ()

    async def count(self, requests: list[dict[str, Any]]) -> str:
        """All of their tokens, and in brackets those past what each shares with the one before."""
        total = 0
        new = 0
        for request in requests:
            prompt = (await self._post("/apply-template", request))["prompt"]
            tokens = tuple((await self._post("/tokenize", {"content": prompt}))["tokens"])
            total += len(tokens)
            pairs = zip(self.last, tokens, strict=False)
            new += len(tokens) - len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            self.last = tokens
        return f"{total:,} ({new:,})" if total else "0"

    async def _post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return (await self.llama.post(path, json=body)).raise_for_status().json()


async def _converse(world: World, model: ModelServer, setup: _Setup, counter: _Counter) -> str:
    company = await world.company(
        packs=setup.packs, orchestration={"mode": setup.mode}, llm=model.settings()
    )
    chat = await company.chat()
    tools = await world.tool_names(await company.token_of(chat.handset.wa_id))
    cells = [setup.label, str(len(tools))]
    overrides = {"llm_max_tools": setup.max_tools} if setup.max_tools else {}
    async with world.worker(**overrides):
        for text, its_call in _TURNS.items():
            model.reset()
            model.script(calls(its_call), says("Aqui está o que você pediu."))
            await chat.ask(text)
            cells.append(await counter.count(model.requests))
    return f"| {' | '.join(cells)} |"


async def _measure(url: str) -> None:
    model = ModelServer()
    with listen("127.0.0.1", 0) as socket:
        model.url = local_url(socket)
        async with open_lab() as lab, serving(model.routes, socket):
            variables = {
                "DATABASE_URL": await lab.new_database("tokens"),
                "REDIS_URL": lab.new_redis(),
                "GUARITA_SECRET_KEY": SECRET,
            }
            async with (
                open_world(variables, worker=False) as world,
                httpx2.AsyncClient(base_url=url, timeout=300, trust_env=False) as llama,
            ):
                click.echo(f"| Packs | Tools | {' | '.join(_TURNS)} |")
                click.echo("|---" * (len(_TURNS) + 2) + "|")
                for setup in _SETUPS:
                    click.echo(await _converse(world, model, setup, _Counter(llama)))


@click.command()
@click.argument("llama_server_url")
def main(llama_server_url: str) -> None:
    silence_logs()
    uvloop.run(_measure(llama_server_url))


if __name__ == "__main__":
    main()
