"""Reading CSV and XLSX files the way people save them, a row at a time."""

from mcp_server.sheets.reading import Row, Sheet, UnreadCell, read_sheet
from mcp_server.sheets.remarks import Remark, SheetError, quoted
from mcp_server.sheets.tables import Column

__all__ = ["Column", "Remark", "Row", "Sheet", "SheetError", "UnreadCell", "quoted", "read_sheet"]
