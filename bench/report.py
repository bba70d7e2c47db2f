"""A run as Markdown tables and a chart, and their places in docs/design/performance.md."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from bench.calls import MODERN
from bench.load import Case
from bench.results import Results
from bench.targets import Reading, Target, readings

PAGE = Path(__file__).parents[1] / "docs/design/performance.md"

_CHARTED = {
    "Toolbox": "Toolbox (Go): no auth",
    "Bare SDK": "Bare SDK: bearer check",
    "Guarita": "Guarita: the whole gate",
    "FastMCP tuned": "FastMCP tuned: bearer check",
    "FastMCP as shipped": "FastMCP as shipped: bearer check",
}
_TARGET_HEADS = ["Measure", "Result (95%)", "Must", "Goal", ""]
_CASE_HEADS = [
    "Case",
    "Connections",
    "CPU ms",
    "Own database ms",
    "Per second",
    "p50 ms",
    "p99 ms",
    "MB",
]
_WAREHOUSE_HEADS = ["Tool", "`schema.sql`, ms", "With `indexes.sql`, ms"]
_DATASET_HEADS = ["Question", "The call, ms", "By hand, ms", "Composing, ms", "Again, ms"]


class Noise(NamedTuple):
    """What else the machine was doing."""

    load_before: float
    stolen_percent: float


def sections(results: Results, noise: Noise) -> dict[str, str]:
    """The text for each marked place of the page. A part that did not run has none."""
    cases = sorted(results.cases.values(), key=lambda case: case.name.lower())
    targets = [_target_row(target, reading) for target, reading in readings(results)]
    warehouse = [(name, *times) for name, times in results.warehouse.items()]
    datasets = [(name.capitalize(), *times) for name, times in results.datasets.items()]
    return {
        "machine": f"{_processor()}, {os.cpu_count()} cores shared with PostgreSQL and the load; "
        f"Python {platform.python_version()}. Load average before the run: "
        f"{noise.load_before:.1f}. CPU time taken by the host: {noise.stolen_percent:.0f}%.",
        "targets": _table(_TARGET_HEADS, targets),
        "cases": _table(_CASE_HEADS, [_case_row(case) for case in cases]),
        "warehouse": _table(_WAREHOUSE_HEADS, warehouse),
        "datasets": _table(_DATASET_HEADS, datasets),
    }


def publish(results: Results, noise: Noise) -> None:
    page = PAGE.read_text()
    for name, text in sections(results, noise).items():
        start = f"<!-- {name} -->"
        before, rest = page.split(start)
        after = rest[rest.index("<!-- end -->") :]
        page = f"{before}{start}\n\n{text}\n\n{after}"
    PAGE.write_text(page)
    bars = {label: results.cases[f"{name}, {MODERN}"].cpu_ms for name, label in _CHARTED.items()}
    PAGE.with_suffix(".svg").write_text(
        chart(f"Server CPU for one SQL tool call, MCP {MODERN}", bars)
    )


def chart(title: str, bars: dict[str, float]) -> str:
    left = 250
    longest = 380
    height = 56 + 32 * len(bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {height}" width="720" role="img"'
        ' font-family="system-ui, sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        f'<text x="16" y="28" font-weight="600">{escape(title)}</text>',
    ]
    for row, (label, ms) in enumerate(sorted(bars.items(), key=lambda bar: bar[1])):
        top = 46 + 32 * row
        width = round(longest * ms / max(bars.values()))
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


def _case_row(case: Case) -> Sequence[object]:
    return [
        case.name,
        case.connections,
        case.cpu_ms,
        case.database_ms,
        case.per_second,
        case.latency_ms(50),
        case.latency_ms(99),
        case.resident_mb,
    ]


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    if not rows:
        return ""
    rule = "|---" * len(heads) + "|"
    return "\n".join([_line(heads), rule, *map(_line, rows)])


def _line(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if value < 10:
        return f"{value:.2f}"
    if value < 100:
        return f"{value:.1f}"
    return f"{value:,.0f}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()
