"""A made-up hardware distributor: 90 days of one branch, up to a given moment.

Each day has its own seed, so its figures stay the same as time goes on.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

Row = dict[str, Any]

DAYS = 90
FIRST_ORDER = 10_001
FIRST_PROTOCOL = 8_701


class _Product(NamedTuple):
    code: str
    name: str
    price_cents: int
    usual_stock: int


_PRODUCTS = [
    _Product("PAR-0840", "Parafuso sextavado M8 x 40", 89, 9000),
    _Product("PAR-1050", "Parafuso sextavado M10 x 50", 145, 6000),
    _Product("PAR-4232", "Parafuso autobrocante 4,2 x 32", 24, 14000),
    _Product("POR-0008", "Porca sextavada M8", 19, 12000),
    _Product("ARR-0008", "Arruela lisa M8", 9, 15000),
    _Product("BUC-0008", "Bucha de nylon 8 mm", 12, 11000),
    _Product("PRG-1727", "Prego com cabeça 17 x 27, 1 kg", 1890, 420),
    _Product("CIM-0050", "Cimento CP II, saco de 50 kg", 3650, 900),
    _Product("ARG-0020", "Argamassa AC II, saco de 20 kg", 2490, 650),
    _Product("TIN-0018", "Tinta acrílica branca 18 L", 32900, 120),
    _Product("ROL-0023", "Rolo de lã 23 cm", 2790, 260),
    _Product("LIX-0120", "Lixa d'água grão 120", 230, 1800),
    _Product("TUB-0025", "Tubo de PVC soldável 25 mm, 6 m", 2350, 540),
    _Product("JOE-0025", "Joelho de PVC 25 mm", 110, 3200),
    _Product("REG-0034", "Registro de pressão 3/4", 4690, 180),
    _Product("CAB-0025", "Cabo flexível 2,5 mm, rolo de 100 m", 21900, 140),
    _Product("DIS-0020", "Disjuntor unipolar 20 A", 1290, 480),
    _Product("LAM-0009", "Lâmpada LED 9 W", 690, 2100),
    _Product("FIT-0020", "Fita isolante 20 m", 590, 950),
    _Product("FUR-0650", "Furadeira de impacto 650 W", 28900, 45),
    _Product("BRO-0008", "Broca de aço rápido 8 mm", 1150, 380),
    _Product("TRE-0005", "Trena de aço 5 m", 1990, 210),
    _Product("LUV-0009", "Luva de proteção nitrílica", 870, 760),
    _Product("OCU-0001", "Óculos de proteção incolor", 950, 430),
]
_SUPPLIERS = [
    "Metalúrgica Três Pinos",
    "Cimentos Pedra Mansa",
    "Tintas Maré Clara",
    "Plásticos Cano Longo",
    "Elétrica Fio Forte",
]
_CUSTOMERS = [
    f"{trade} {name}"
    for trade in ("Construtora", "Depósito", "Ferragens", "Casa")
    for name in ("Ipê Roxo", "Boa Viga", "Sabiá", "Três Marias", "Beira-Rio", "Jatobá")
]
# Orders come round the clock from a web shop, and mostly in office hours.
_HOUR_WEIGHTS = [1] * 7 + [5] * 11 + [2] * 6
_DEMAND_BY_WEEKDAY = (1.15, 1.05, 1.0, 1.0, 1.1, 0.5, 0.25)


def generate(tenant_id: str, branch: str, now: datetime) -> dict[str, list[Row]]:
    seed = f"{tenant_id}/{branch}"
    size = Random(seed).uniform(0.6, 1.4)
    tables: dict[str, list[Row]] = {
        "stock_daily_summary": [],
        "inbound_tasks": [],
        "orders": [],
        "picking_orders": [],
    }
    protocol_id = FIRST_PROTOCOL
    order_id = FIRST_ORDER
    for age in reversed(range(DAYS)):
        day = now.date() - timedelta(days=age)
        random = Random(f"{seed}/{day}")
        tables["stock_daily_summary"] += _stock(random, day, size)
        for opened in _moments(random, day, 3 * size):
            tasks = list(_inbound_tasks(random, opened, now))
            if opened <= now:
                tables["inbound_tasks"] += [{**t, "protocol_id": str(protocol_id)} for t in tasks]
                protocol_id += 1
        for created in _moments(random, day, 40 * size):
            order, picking = _order(random, created, now)
            if created <= now:
                tables["orders"].append({**order, "order_id": str(order_id)})
                if picking:
                    tables["picking_orders"].append({**picking, "order_id": str(order_id)})
                order_id += 1
    return {name: [{"branch_id": branch, **row} for row in rows] for name, rows in tables.items()}


def _moments(random: Random, day: date, usual_count: float) -> list[datetime]:
    count = round(usual_count * _DEMAND_BY_WEEKDAY[day.weekday()] * random.uniform(0.8, 1.2))
    hours = random.choices(range(24), _HOUR_WEIGHTS, k=count)
    return sorted(datetime.combine(day, time(hour, random.randrange(60))) for hour in hours)


def _stock(random: Random, day: date, size: float) -> Iterator[Row]:
    for number, product in enumerate(_PRODUCTS):
        # Each product runs down and is bought again on a cycle of its own.
        cycle = 12 + number % 9
        left = 1.4 - (day.toordinal() + 5 * number) % cycle / cycle
        on_hand = round(product.usual_stock * size * left * random.uniform(0.98, 1.02))
        yield {
            "summary_date": day,
            "product_code": product.code,
            "product_name": product.name,
            "on_hand_qty": on_hand,
            "reserved_qty": round(on_hand * random.uniform(0.02, 0.2)),
            "stock_value": Decimal(on_hand * product.price_cents).scaleb(-2),
        }


def _inbound_tasks(random: Random, opened: datetime, now: datetime) -> Iterator[Row]:
    supplier = random.choice(_SUPPLIERS)
    started = _after(random, opened, hours=(4, 40))
    for product in random.sample(_PRODUCTS, random.randint(2, 5)):
        expected = max(10, round(product.usual_stock * random.uniform(0.2, 0.5), -1))
        finished = _after(random, started, hours=(1, 14))
        progress = min(max((now - started) / (finished - started), 0), 1)
        yield {
            "supplier": supplier,
            "product_code": product.code,
            "product_name": product.name,
            "expected_qty": int(expected),
            "received_qty": int(expected * progress),
            "status": _status(started, finished, now),
            "created_at": opened,
        }


def _order(random: Random, created: datetime, now: datetime) -> tuple[Row, Row | None]:
    started = _after(random, created, hours=(0.5, 9) if random.random() < 0.9 else (20, 40))
    picked = _after(random, started, hours=(0.5, 4))
    billed = _after(random, picked, hours=(0.2, 3))
    shipped = _after(random, billed, hours=(2, 18))
    cancelled = created + (shipped - created) / 2 if random.random() < 0.04 else None
    until = min(now, cancelled or now)
    is_cancelled = cancelled is not None and cancelled <= now
    order = {
        "customer": random.choice(_CUSTOMERS),
        "amount": Decimal(round(random.lognormvariate(11.6, 0.8))).scaleb(-2),
        "created_at": created,
        "billed_at": billed if billed <= until else None,
        "shipped_at": shipped if shipped <= until else None,
        "cancelled_at": cancelled.replace(second=0) if cancelled and is_cancelled else None,
    }
    picking = {
        "status": _status(started, picked, now),
        "due_at": created + timedelta(hours=14),
        "created_at": created,
    }
    return order, None if is_cancelled else picking


def _after(random: Random, moment: datetime, *, hours: tuple[float, float]) -> datetime:
    return moment + timedelta(minutes=round(random.uniform(*hours) * 60))


def _status(started: datetime, finished: datetime, now: datetime) -> str:
    if finished <= now:
        return "done"
    return "in_progress" if started <= now else "pending"
