"""A result as a reply in the form that was asked for: text, a chart or a spreadsheet."""

import asyncio
import gc
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from functools import cache

import structlog

from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.charts.datasets import chart_of_dataset, tests_a_measure
from channel_bridge.assistant.replies.charts.lists import chart_of_list, is_one_figure_over_time
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.replies.tables import Table, table_of
from channel_bridge.assistant.replies.text import render_caption, render_result
from channel_bridge.clients.results import Report
from channel_bridge.language import phrases
from channel_bridge.messages import File, Reply
from shared.text.formats import format_moment
from shared.text.words import fold
from shared.wire import GRAINS, Form, Identity

log = structlog.get_logger()

SPREADSHEETS_AT_ONCE = 2
"""Each may hold tens of megabytes, from its call until it is written."""

_PNG = "image/png"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MANY_ROWS = 2000
_LONG_SERIES = 15
_LONGEST_SUBJECT = 60


async def present(
    form: Form, fetched: Fetched, identity: Identity, *, now: datetime, asked: str = ""
) -> Reply:
    """It never fails for the file's sake: the text then goes alone, and says why.

    `asked` are the sender's words, which may say which of a list's figures to draw.
    """
    text = render_result(fetched.tool, fetched.result, identity)
    if form == "text" or fetched.result.envelope.outcome != "ok":
        return Reply(text=text)
    try:
        file = await asyncio.get_running_loop().run_in_executor(
            _thread_for(form), _make_file, form, fetched, identity, now, asked
        )
    except Exception:
        log.exception("file_not_made", form=form)
        return Reply(text=f"{text}\n\n{phrases.NOT_MADE[form]}")
    if file is None:
        return Reply(text=f"{text}\n\n{phrases.NOTHING_TO_SHOW[form]}")
    return Reply(text=text, file=file)


def is_a_long_series(fetched: Fetched, identity: Identity, *, now: datetime) -> bool:
    """Whether it is too long to read as text, and a chart would leave none of it out."""
    arguments = fetched.arguments
    if len(fetched.result.rows) < _LONG_SERIES or _is_cut(fetched):
        return False
    if not fetched.tool.hints.dataset:
        return is_one_figure_over_time(table_of(fetched, identity, now))
    is_by_time = len(arguments.get("by", ())) == 1 and arguments["by"][0] in GRAINS
    has_one_measure = len(analysis_of(fetched.result).metrics) == 1
    is_ranked = arguments.get("orderBy") not in (None, *GRAINS) or tests_a_measure(fetched)
    return is_by_time and has_one_measure and not (is_ranked or arguments.get("offset"))


@cache
def _thread_for(form: Form) -> ThreadPoolExecutor:
    """One each, so that no chart waits for a spreadsheet. Every thread keeps the memory it used."""
    return ThreadPoolExecutor(max_workers=1, thread_name_prefix=form)


def _make_file(
    form: Form, fetched: Fetched, identity: Identity, now: datetime, asked: str
) -> File | None:
    table = table_of(fetched, identity, now)
    if form == "chart":
        return _chart(fetched, table, identity, asked)
    return _spreadsheet(fetched, table, identity)


def _chart(fetched: Fetched, table: Table, identity: Identity, asked: str) -> File | None:
    # Imported here, so that a worker that draws nothing does not hold Pillow.
    from channel_bridge.assistant.replies.charts.drawing import draw_chart

    dataset = fetched.tool.hints.dataset
    if dataset:
        chart = chart_of_dataset(dataset, fetched)
    else:
        chart = chart_of_list(table, is_cut=_is_cut(fetched), asked=asked)
    if chart is None:
        return None
    footer = [f"Consultado em {format_moment(table.consulted_at)}", identity.tenant_name]
    return File(
        kind="chart",
        name=f"{_file_name(fetched, table)}.png",
        media_type=_PNG,
        caption=render_caption(fetched.tool, fetched.result, identity, notes=chart.notes),
        content=draw_chart(replace(chart, footer=" · ".join(filter(None, footer)))),
    )


def _spreadsheet(fetched: Fetched, table: Table, identity: Identity) -> File | None:
    from channel_bridge.assistant.replies.sheets import write_workbook

    if not (table.columns or table.totals):
        return None
    warning = ""
    is_dataset = fetched.tool.hints.dataset is not None
    # A "top 10" is as long as it was asked to be, and its reading says so.
    is_a_top = is_dataset and table.row_count == fetched.arguments.get("limit")
    if _is_cut(fetched) and not is_a_top:
        groups = analysis_of(fetched.result).groups
        warning = phrases.spreadsheet_cut(table.row_count, of=groups)
    notes = [warning] if warning else []
    content = write_workbook(table, warning=warning)
    if table.row_count >= _MANY_ROWS:
        # A workbook's cells are held in a cycle, and would pile up between full collections.
        gc.collect()
    return File(
        kind="spreadsheet",
        name=f"{_file_name(fetched, table)}.xlsx",
        media_type=_XLSX,
        caption=render_caption(fetched.tool, fetched.result, identity, notes=notes),
        content=content,
    )


def _is_cut(fetched: Fetched) -> bool:
    return fetched.result.envelope.truncated


def _file_name(fetched: Fetched, table: Table) -> str:
    """Such as `faturamento-por-cliente-2026-03-01-a-2026-03-31`."""
    subject = re.split(r"[,(]", table.reading)[0]
    words = re.findall(r"[a-z0-9]+", fold(subject)[:_LONGEST_SUBJECT]) or ["consulta"]
    report = fetched.result.content
    days = [table.consulted_at.date()]
    if isinstance(report, Report) and report.period:
        days = sorted({report.period.first, report.period.last})
    return "-".join([*words, "-a-".join(day.isoformat() for day in days)])
