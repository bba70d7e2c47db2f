"""Opening the charts and spreadsheets that replies carry."""

import io
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
from PIL import Image

from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.clients.results import parse_result
from shared.wire import Identity, ToolHints

NOW = datetime(2026, 3, 31, 9, 30, tzinfo=ZoneInfo("America/Sao_Paulo"))
IDENTITY = Identity(
    kind="person",
    credential_id="ana",
    tenant_ids=("acme",),
    scopes=(),
    tenant_name="Acme",
    timezone="America/Sao_Paulo",
)
HEADER_ROW = 4


def listing(rows, *, hints=None, arguments=None, **wire):
    """What a SQL tool gives, or with `hints` a dataset."""
    tool = RemoteTool(
        name="lista",
        title="Lista",
        description="",
        input_schema={},
        output_names=(),
        hints=ToolHints.model_validate(hints or {}),
        is_read_only=True,
    )
    wire = {"outcome": "ok", "asOf": NOW.isoformat(), "rows": rows, **wire}
    return Fetched(tool, arguments or {}, parse_result(wire, listed=(), in_journey=False))


def open_sheets(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def table_in(sheet):
    """The header, and then each row."""
    return [list(row) for row in sheet.iter_rows(min_row=HEADER_ROW, values_only=True)]


def open_picture(content):
    picture = Image.open(io.BytesIO(content))
    picture.load()
    return picture
