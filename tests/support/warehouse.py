"""A customer's warehouse database, filled row by row."""

from datetime import datetime
from zoneinfo import ZoneInfo

from guarita.demo.sample_data import load_tables
from shared.sql.samples import load_samples

SAMPLE = load_samples()["wms"]
TABLES = ("stock_daily_summary", "inbound_tasks", "orders", "picking_orders", "order_items")


def local_now(zone="America/Sao_Paulo"):
    return datetime.now(ZoneInfo(zone)).replace(tzinfo=None, microsecond=0)


class Warehouse:
    def __init__(self, url):
        self.url = url

    @property
    def source(self):
        return {"type": "postgres", "url": self.url}

    async def load(self, *batches, **tables):
        await load_tables(self.url, SAMPLE.schema, [dict.fromkeys(TABLES, ()) | tables, *batches])


def stock(branch="SP01", code="A1", name="Produto", on_hand=10, reserved=0, value=1, day=None):
    return {
        "branch_id": branch,
        "summary_date": day or local_now().date(),
        "product_code": code,
        "product_name": name,
        "on_hand_qty": on_hand,
        "reserved_qty": reserved,
        "stock_value": value,
    }


def order(order_id, branch="SP01", amount=100, customer="Cliente", **moments):
    return {
        "branch_id": branch,
        "order_id": str(order_id),
        "customer": customer,
        "amount": amount,
        "created_at": datetime(2020, 1, 1),
        **dict.fromkeys(["billed_at", "shipped_at", "cancelled_at"]),
        **moments,
    }
