"""Charts and a spreadsheet of 20,000 rows, each asked for on WhatsApp and checked on arrival."""

import asyncio
import statistics
import time
from dataclasses import dataclass

import psutil

from bench.lab import Lab
from bench.load import Link, WrongReplyError, resident_mb
from bench.messages import Bridge, handsets, post_webhook
from bench.outside import Outside
from bench.sites import Site, new_site, tenant
from channel_bridge.simulator.handsets import Handset
from tests.support.files import open_picture, open_sheets, table_in
from tests.support.stores import run_sql

ROWS = 20_000
ORDERS = 22_000

_CHARTS = (
    "gráfico do faturamento por dia no mês passado",
    "gráfico do faturamento por dia nos últimos 400 dias",
    "gráfico dos 10 maiores clientes do mês passado comparado com o mês anterior",
)
_SPREADSHEET = "planilha do faturamento por pedido nos últimos 730 dias"
_CHART_REPEATS = 7
_SPREADSHEET_REPEATS = 3
_SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class _Phone:
    bridge: Bridge
    link: Link
    handset: Handset

    async def ask(self, text: str, kind: str) -> bytes:
        outside = self.bridge.outside
        reply = outside.next_message_to(self.handset.wa_id)
        message = self.handset.compose("text", {"body": text})
        await post_webhook(self.link, self.handset, messages=[message])
        sent = await reply
        if sent["type"] != kind:
            raise WrongReplyError(f"{text!r} came back as {sent}")
        return outside.uploads.pop(sent[kind]["id"])


async def time_files(lab: Lab, outside: Outside, url: str) -> dict[str, float]:
    """With a server and a worker of their own, whose memory nothing else has grown."""
    site = await new_site(lab, "files", [tenant(0, url, packs=["wms", "analises"])], people=4)
    bridge = await Bridge.start(site, await site.serve("server"), outside)
    link = await Link.to(bridge.ingress.port)
    *lookers, reader = (_Phone(bridge, link, each) for each in handsets([0], range(4)))
    charts_ms = [await _chart_ms(site, *pair) for pair in zip(lookers, _CHARTS, strict=True)]

    processes = {"server": bridge.server.process, "worker": bridge.worker}
    before = {name: resident_mb(process) for name, process in processes.items()}
    peaks = dict(before)
    sampling = asyncio.create_task(_keep_peaks(processes, peaks))
    seconds = [await _spreadsheet_seconds(reader) for _ in range(_SPREADSHEET_REPEATS)]
    sampling.cancel()
    link.writer.close()
    return {
        "chart ms": max(charts_ms),
        "spreadsheet s": statistics.median(seconds),
        **{f"spreadsheet {name} MB": peaks[name] - before[name] for name in processes},
    }


async def _chart_ms(site: Site, phone: _Phone, text: str) -> float:
    """From the result to the PNG, as the turn's trace has it."""
    for _ in range(_CHART_REPEATS):
        open_picture(await phone.ask(text, "image"))
    latest = "SELECT duration_ms FROM trace_events WHERE kind = 'file' ORDER BY id DESC"
    rows = await run_sql(site.database_url, latest)
    return statistics.median(ms for (ms,) in rows[:_CHART_REPEATS])


async def _spreadsheet_seconds(phone: _Phone) -> float:
    began = time.perf_counter()
    content = await phone.ask(_SPREADSHEET, "document")
    seconds = time.perf_counter() - began
    count = len(table_in(open_sheets(content)["Dados"])) - 1
    if count != ROWS:
        raise WrongReplyError(f"The spreadsheet has {count} rows.")
    return seconds


async def _keep_peaks(processes: dict[str, psutil.Process], peaks: dict[str, float]) -> None:
    while True:
        for name, process in processes.items():
            peaks[name] = max(peaks[name], resident_mb(process))
        await asyncio.sleep(_SAMPLE_SECONDS)
