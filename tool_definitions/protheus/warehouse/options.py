"""What companies differ on. It is light, because `--help` shows the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ENGINES = ("postgres", "oracle", "sqlserver")
LEVELS = ("all", "company", "unit", "branch")
"""Who has the same rows of a table."""
REVENUE_COLUMNS = ("D2_TOTAL", "D2_VALBRUT")
PICKING = ("releases", "handhelds")
INBOUND = ("pre-invoices", "purchase-orders")
USUAL_COMMITMENTS = ("B2_RESERVA", "B2_QEMP", "B2_QACLASS", "B2_QEMPSA", "B2_QEMPPRJ")
REORDER_POINTS = ("B1_EMIN", "BZ_EMIN")


@dataclass(frozen=True, kw_only=True)
class Options:
    group: str
    layout: str
    sharing: Mapping[str, str] = field(default_factory=dict)
    """One of `LEVELS`, by a table's alias."""
    names: Mapping[str, str] = field(default_factory=dict)
    """A table's name in the database, by its alias."""
    engine: str | None = None
    warehouses: tuple[str, ...] = ()
    """With none, all of them count."""
    reserved: tuple[str, ...] = USUAL_COMMITMENTS
    reorder_point: str = REORDER_POINTS[0]
    revenue: str = REVENUE_COLUMNS[0]
    picking: str = PICKING[0]
    inbound: str = INBOUND[0]
    look_back_days: int | None = None
