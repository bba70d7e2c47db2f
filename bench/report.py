"""A run as Markdown tables and a chart, and their places in docs/performance.md."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from bench.calls import MODERN
from bench.results import Results
from bench.targets import Reading, Target, readings

PAGE = Path(__file__).parents[1] / "docs/performance.md"

_CHARTED = {
    "Toolbox": "Toolbox (Go): no auth",
    "Bare SDK": "Bare SDK: bearer check",
    "Guarita": "Guarita: the whole gate",
    "FastMCP tuned": "FastMCP tuned: bearer check",
    "FastMCP as shipped": "FastMCP as shipped: bearer check",
}


class Noise(NamedTuple):
    """What else the machine was doing."""

    load_before: float
    stolen_percent: float


def sections(results: Results, noise: Noise) -> dict[str, str]:
    cases = [
        (
            c.name,
            c.connections,
            c.cpu_ms,
            c.database_ms,
            c.per_second,
            *map(c.latency_ms, (50, 99)),
            c.resident_mb,
        )
        for c in sorted(results.cases.values(), key=lambda case: case.name.lower())
    ]
    case_heads = [
        "Case",
        "Connections",
        "CPU ms",
        "Own database ms",
        "Per second",
        "p50 ms",
        "p99 ms",
        "MB",
    ]
    targets = [_target_row(*pair) for pair in readings(results)]
    warehouse = [(name, *times) for name, times in results.warehouse.items()]
    return {
        "machine": f"{_processor()}, {os.cpu_count()} cores shared with PostgreSQL and the load; "
        f"Python {platform.python_version()}. Load average before the run: "
        f"{noise.load_before:.1f}. CPU time taken by the host: {noise.stolen_percent:.0f}%.",
        "targets": _table(["Measure", "Result (95%)", "Must", "Goal", ""], targets),
        "cases": _table(case_heads, cases),
        "warehouse": _table(["Tool", "`schema.sql`, ms", "With `indexes.sql`, ms"], warehouse),
    }


def publish(results: Results, noise: Noise) -> None:
    page = PAGE.read_text()
    for name, text in sections(results, noise).items():
        start, end = f"<!-- {name} -->", "<!-- end -->"
        before, rest = page.split(start)
        page = f"{before}{start}\n\n{text}\n\n{rest[rest.index(end) :]}"
    PAGE.write_text(page)
    bars = {label: results.cases[f"{name}, {MODERN}"].cpu_ms for name, label in _CHARTED.items()}
    PAGE.with_suffix(".svg").write_text(
        chart(f"Server CPU for one SQL tool call, MCP {MODERN}", bars)
    )


def chart(title: str, bars: dict[str, float]) -> str:
    left, longest, height = 250, 380, 56 + 32 * len(bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" width="720" role="img"'
        ' font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        f'<text x="16" y="28" font-weight="600">{escape(title)}</text>',
    ]
    for row, (label, ms) in enumerate(sorted(bars.items(), key=lambda bar: bar[1])):
        top, width = 46 + 32 * row, round(longest * ms / max(bars.values()))
        color = "#0b7a5b" if label.startswith("Guarita") else "#afb8c1"
        lines += [
            f'<text x="{left - 10}" y="{top + 16}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{left}" y="{top}" width="{width}" height="22" fill="{color}"/>',
            f'<text x="{left + width + 8}" y="{top + 16}">{ms:.2f} ms</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])


def _target_row(target: Target, reading: Reading) -> Sequence[str]:
    result = f"{_cell(reading.value)} {target.unit}".strip()
    if reading.interval:
        result += " ({:.2f} to {:.2f})".format(*reading.interval)
    sign = "≥" if target.is_floor else "≤"
    must = "" if target.must is None else f"{sign} {target.must:g}"
    goal = "" if target.goal is None else f"{target.goal:g}"
    return target.label, result, must, goal, target.verdict(reading.value)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]]) if lines[1:] else ""


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()
