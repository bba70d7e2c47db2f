"""Builds and searches a generated Protheus index at full size and at ten times that.

Run `python -m bench.protheus`. It exits 1 if a target is missed.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from bench.protheus_data import Dictionary
from tool_definitions.protheus import searches, tables, wiki

# At full size, by the unit that ends a figure's name: the build's time and size, and a lookup.
LIMITS = {"s": 30, "MB": 300, "ms": 10}
# Sorting is n log n, and timings on a shared machine are this loose.
GROWTH_SLACK = 1.25
ROUNDS = 41


def build(folder: Path) -> dict[str, float]:
    """Through the command, start-up included."""
    options = ["--tenant", "bench", "--wiki", folder / "wiki", "--data-dir", folder]
    command = [sys.executable, "-m", "guarita", "protheus", "index", folder, *options]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The build failed.")
    return {
        "build s": time.perf_counter() - started,
        "build CPU s": usage.ru_utime + usage.ru_stime,
        "peak memory MB": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        "file MB": (folder / "protheus/bench.sqlite").stat().st_size / 2**20,
    }


async def look_up(folder: Path, data: Dictionary) -> dict[str, float]:
    """Each tool once, from opening the file to the Markdown, on its costliest questions."""
    call = SimpleNamespace(data_dir=folder, tenant_id="bench", is_local=False, wants_sample=False)
    widest = data.tables[0]
    questions = {
        "buscar_tabela, physical name": (searches.tables, {"termo": f"{widest}010"}),
        "buscar_tabela, commonest word": (searches.tables, {"termo": "códigos"}),
        "campos, widest table": (tables.fields, {"tabela": widest}),
        "buscar_campo, prefix": (searches.fields, {"campo": f"{widest}_"}),
        "buscar_campo, in every table": (searches.fields, {"campo": "FILIAL"}),
        "indices": (tables.indexes, {"tabela": widest}),
        "relacionamentos, most linked": (tables.relations, {"tabela": widest}),
        "buscar_texto, commonest word": (searches.text, {"termo": "código"}),
        "buscar_texto, four common words": (searches.text, {"termo": "data valor nota item"}),
        "buscar_texto, nothing found": (searches.text, {"termo": "código clyente"}),
        "buscar_wiki, commonest word": (wiki.search, {"termo": "código"}),
        "ler_pagina": (wiki.read, {"pagina": "pagina-7"}),
    }
    times = {}
    for name, (tool, arguments) in questions.items():
        started = time.perf_counter()
        result = await asyncio.to_thread(tool, call, **arguments)
        times[f"{name} ms"] = 1000 * (time.perf_counter() - started)
        was_found = result["outcome"] == "ok"
        should_be_found = "nothing found" not in name
        if was_found != should_be_found:
            sys.exit(f"{name} answered {result}")
    return times


async def measure(scales: set[int], suffix: str) -> dict[int, dict[str, float]]:
    """The sizes take turns at the lookups, so that drift in the machine's speed affects both."""
    with tempfile.TemporaryDirectory() as name:
        folders = {scale: Path(name, str(scale)) for scale in scales}
        dictionaries = {scale: Dictionary(scale) for scale in scales}
        figures = {}
        for scale in scales:
            dictionaries[scale].write(folders[scale], suffix)
            figures[scale] = build(folders[scale])
        rounds = {scale: [] for scale in scales}
        for _ in range(ROUNDS):
            for scale in scales:
                rounds[scale].append(await look_up(folders[scale], dictionaries[scale]))
    return {scale: figures[scale] | medians(rounds[scale]) for scale in scales}


def medians(rounds: list[dict[str, float]]) -> dict[str, float]:
    return {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=10, help="the larger size; 1 skips it")
    parser.add_argument("--format", choices=["csv", "xlsx"], default="csv")
    options = parser.parse_args()
    figures = asyncio.run(measure({1, options.scale}, options.format))
    small = figures[1]
    large = figures[options.scale]
    lines = [f"{'':36}{'1×':>9}{options.scale:>8}×{'ratio':>9}"]
    missed = False
    for name, figure in small.items():
        unit = name.split()[-1]
        ratio = large[name] / figure
        line = f"{name:36}{figure:9.1f}{large[name]:9.1f}{ratio:9.1f}"
        if figure >= LIMITS[unit] or ratio > options.scale * GROWTH_SLACK:
            line += "  MISSED"
            missed = True
        lines.append(line)
    sys.stdout.write("\n".join(lines) + "\n")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
