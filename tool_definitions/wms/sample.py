"""A made-up hardware distributor: one branch, day by day up to a given moment.

Each day has its own seed, so its figures stay the same as time goes on.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import accumulate, count, cycle, pairwise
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


class _Seller(NamedTuple):
    code: str
    name: str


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
_FORMER_CUSTOMERS = ["Marcenaria Cedro Alto", "Serralheria Dois Irmãos", "Empreiteira Vale Verde"]
_SELLERS = [
    _Seller("000001", "Helena Duarte"),
    _Seller("000002", "Igor Matos"),
    _Seller("000003", "Júlia Campos"),
    _Seller("000004", "Otávio Lins"),
    _Seller("000005", "Fábio Nogueira"),
]
_SELLER_OF = dict(zip([*_CUSTOMERS, *_FORMER_CUSTOMERS], cycle(_SELLERS)))
# What ties up more money sells more than in proportion, so that days of cover differ.
_POPULARITY = list(accumulate((each.price_cents * each.usual_stock) ** 1.3 for each in _PRODUCTS))
# Orders come round the clock from a web shop, and mostly in office hours.
_HOUR_WEIGHTS = [1] * 7 + [5] * 11 + [2] * 6
_DEMAND_BY_WEEKDAY = (1.15, 1.05, 1.0, 1.0, 1.1, 0.5, 0.25)


def generate(
    tenant_id: str, branch: str, now: datetime, *, days: int = DAYS
) -> dict[str, list[Row]]:
    """The last `DAYS` days are the same, however long the history before them."""
    seed = f"{tenant_id}/{branch}"
    size = Random(seed).uniform(0.6, 1.4)
    tables: dict[str, list[Row]] = {
        "stock_daily_summary": [],
        "inbound_tasks": [],
        "orders": [],
        "picking_orders": [],
        "order_items": [],
    }
    recent_protocol_ids = count(FIRST_PROTOCOL)
    recent_order_ids = count(FIRST_ORDER)
    for age in reversed(range(days)):
        day = now.date() - timedelta(days=age)
        is_recent = age < DAYS
        protocol_ids = recent_protocol_ids if is_recent else _numbered_by_day(day)
        order_ids = recent_order_ids if is_recent else _numbered_by_day(day)
        random = Random(f"{seed}/{day}")
        items_random = Random(f"{seed}/{day}/items")
        tables["stock_daily_summary"] += _stock(random, day, size)
        for opened in _moments(random, day, 3 * size):
            tasks = list(_inbound_tasks(random, opened, now))
            if opened <= now:
                protocol_id = str(next(protocol_ids))
                tables["inbound_tasks"] += [{**task, "protocol_id": protocol_id} for task in tasks]
        for created in _moments(random, day, 40 * size):
            order, picking = _order(random, created, now)
            if created > now:
                continue
            order["order_id"] = str(next(order_ids))
            if not is_recent and items_random.random() < 0.02:
                order["customer"] = items_random.choice(_FORMER_CUSTOMERS)
            tables["orders"].append(order)
            tables["order_items"] += _items(items_random, order)
            if picking:
                tables["picking_orders"].append({**picking, "order_id": order["order_id"]})
    return {name: [{"branch_id": branch, **row} for row in rows] for name, rows in tables.items()}


def _numbered_by_day(day: date) -> Iterator[int]:
    """As in 25113001. There are too few numbers below the first of the recent days."""
    return count(int(f"{day:%y%m%d}01"))


def _moments(random: Random, day: date, usual_count: float) -> list[datetime]:
    number = round(usual_count * _DEMAND_BY_WEEKDAY[day.weekday()] * random.uniform(0.8, 1.2))
    hours = random.choices(range(24), _HOUR_WEIGHTS, k=number)
    return sorted(datetime.combine(day, time(hour, random.randrange(60))) for hour in hours)


def _stock(random: Random, day: date, size: float) -> Iterator[Row]:
    for number, product in enumerate(_PRODUCTS):
        # Each product runs down and is bought again on a cycle of its own.
        length = 12 + number % 9
        left = 1.4 - (day.toordinal() + 5 * number) % length / length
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


def _items(random: Random, order: Row) -> Iterator[Row]:
    """Their amounts add up to the order's, so a unit's price is only near the list's."""
    seller = _SELLER_OF[order["customer"]]
    products = dict.fromkeys(random.choices(_PRODUCTS, cum_weights=_POPULARITY, k=2))
    total_cents = int(order["amount"] * 100)
    cuts = [round(total_cents * random.uniform(0.3, 0.7))] if len(products) > 1 else []
    amounts = [end - start for start, end in pairwise([0, *cuts, total_cents])]
    for number, (product, cents) in enumerate(zip(products, amounts, strict=True), start=1):
        yield {
            "order_id": order["order_id"],
            "line_number": number,
            "product_code": product.code,
            "product_name": product.name,
            "seller_id": seller.code,
            "seller": seller.name,
            "quantity": max(1, round(cents / product.price_cents)),
            "amount": Decimal(cents).scaleb(-2),
        }


def _after(random: Random, moment: datetime, *, hours: tuple[float, float]) -> datetime:
    return moment + timedelta(minutes=round(random.uniform(*hours) * 60))


def _status(started: datetime, finished: datetime, now: datetime) -> str:
    if finished <= now:
        return "done"
    return "in_progress" if started <= now else "pending"
