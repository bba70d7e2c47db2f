"""Random orders, callers and dataset calls, and the answers that plain Python gives them."""

import operator
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import yaml

from tests.support.warehouse import local_now, order

EVERYTHING = yaml.safe_load("""
name: everything
title: Tudo
description: Um membro de cada tipo.
scope: orders_flow
dataset:
  source:
    default: |
      SELECT branch_id, customer, SUBSTR(order_id, LENGTH(order_id), 1) AS seller, amount,
             created_at, shipped_at
      FROM orders
    sqlserver: |
      WITH sold AS (SELECT o.*, RIGHT([order_id], 1) AS seller FROM dbo.orders o)
      SELECT branch_id, customer, seller, amount, created_at, shipped_at FROM sold
  branch: branch_id
  time: created_at
  dimensions:
    cliente: {key: customer}
    vendedor: {key: seller}
  measures:
    valor: {sum: amount, unit: BRL}
    pedidos: {count: "*"}
    clientes: {countDistinct: customer}
    menor: {min: amount}
    maior: {max: amount}
    medio: {mean: amount}
    enviados: {count: "*", where: shipped_at IS NOT NULL}
    taxa: {ratio: [enviados, pedidos], unit: "%"}
    por_cliente: {ratio: [valor, clientes]}
    saldo: {sum: amount, balance: true}
  segments:
    parados: {where: shipped_at IS NULL}
    grandes: {where: amount >= 500}
""")
MEASURES = list(EVERYTHING["dataset"]["measures"])
OF_LEVEL_1 = ["pedidos", "clientes", "enviados", "taxa"]
BRANCHES = ["SP01", "RJ02", "MG03"]
CUSTOMERS = ["Casa Azul", "Casa Verde", "Depósito Sabiá", "Ferragens d'Oeste", "Zé 100%", None]
GRAINS = ["dia", "semana", "mes"]
TESTS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def random_orders(random, count=150, *, first_id=1):
    """At few moments, so that ties, midnights and last positions all occur."""
    today = local_now().date()
    days = [today - timedelta(random.randrange(1, 80)) for _ in range(25)]
    rows = []
    for number in range(first_id, first_id + count):
        created = datetime.combine(random.choice(days), random.choice([time(), time(23, 59, 59)]))
        amount = random.choice([-100, 0, 500, random.randrange(400_000) * Decimal("0.25")])
        rows.append(
            order(
                number,
                random.choice(BRANCHES),
                amount=None if random.random() < 0.01 else amount,
                customer=random.choice(CUSTOMERS),
                created_at=created,
                shipped_at=random.choice([None, created]),
            )
        )
    return rows


@dataclass
class Rights:
    branches: list
    level: int
    sellers: list | None

    @classmethod
    def random(cls, random, *, level):
        sellers = random.choice([None, random.sample("0123456789", 6)])
        return cls(sorted(random.sample(BRANCHES, random.randint(2, 3))), level, sellers)

    @property
    def person(self):
        only = {} if self.sellers is None else {"only": {"vendedor": self.sellers}}
        return {"branchIds": self.branches, "maxInfoLevel": self.level, **only}

    def shows(self, row):
        is_own = self.sellers is None or value_of(row, "vendedor") in self.sellers
        return is_own and row["branch_id"] in self.branches


def value_of(row, field):
    day = row["created_at"].date()
    match field:
        case "cliente":
            return row["customer"]
        case "vendedor":
            return row["order_id"][-1]
        case "filial":
            return row["branch_id"]
    return bucket_of(day, field)


def bucket_of(day, grain):
    monday = day - timedelta(day.weekday())
    return {"dia": str(day), "semana": str(monday), "mes": f"{day:%Y-%m}"}[grain]


def random_call(random, rights, rows):
    def maybe(chance):
        return random.random() < chance

    names = MEASURES if rights.level > 1 else OF_LEVEL_1
    last = local_now().date() - timedelta(random.randrange(1, 30))
    call = {
        "measures": random.sample(names, random.randint(1, 3)),
        "by": random.sample(
            ["cliente", "vendedor", "filial", random.choice(GRAINS)], random.randint(0, 2)
        ),
        "filters": [],
        "initialDate": str(last - timedelta(random.randrange(45))),
        "finalDate": str(last),
        "branchId": random.choice(["*", "*", rights.branches[0]]),
    }
    if maybe(0.3):
        call["segments"] = [random.choice(["parados", "grandes"][: rights.level])]
    if maybe(0.4):
        field = random.choice(["cliente", "vendedor"])
        own = [row for row in rows if rights.shows(row) and _is_in_branch(row, call)]
        values = sorted({value_of(row, field) for row in own} - {None})
        op = random.choice(["in", "not_in"])
        call["filters"].append({"field": field, "op": op, "values": random.sample(values, 2)})
    if maybe(0.4) and not {"semana", "mes"} & set(call["by"]):
        call["compare"] = random.choice(["previous", f"{last - timedelta(40)}/{last}"])
    if call["by"]:
        if maybe(0.35):
            test = {"op": random.choice(list(TESTS)), "values": [random.choice([0, 2, 50, 500])]}
            call["filters"].append({"field": random.choice(names), **test})
        if maybe(0.6):
            call["orderBy"] = random.choice(call["measures"])
            call["direction"] = random.choice(["asc", "desc"])
        call["limit"] = random.choice([1, 3, 1000])
        call["offset"] = random.choice([0, 0, 2])
    return call


@dataclass
class Expected:
    total: dict
    previous_total: dict | None
    groups: dict
    """By the tuple of a group's keys: its figures, and those of the other period."""


def expected_answer(call, rights, rows, other_period):
    """`other_period` is the server's, whose own tests are elsewhere."""
    by = call["by"]
    grain = next((name for name in by if name in GRAINS), None)
    first, last = (date.fromisoformat(call[name]) for name in ("initialDate", "finalDate"))
    periods = [(first, last)]
    if other_period:
        periods.append(tuple(date.fromisoformat(other_period[end]) for end in ("from", "to")))
    own = [row for row in rows if rights.shows(row) and _is_in_branch(row, call)]
    sides = [[row for row in own if a <= row["created_at"].date() <= b] for a, b in periods]

    groups = _grouped(call, grain, periods, sides)
    thresholds = [each for each in call["filters"] if each["field"] in MEASURES]
    passing = {key: pair for key, pair in groups.items() if _passes(pair[0], thresholds)}
    totals = []
    for side, of_side in enumerate(sides):
        kept = [row for row in _marking_last(of_side, None) if _is_kept(row, call)]
        if thresholds:
            kept = [row for pair in passing.values() for row in pair[side]]
        total = figures_of(kept)
        if thresholds and grain:
            total["saldo"] = None
        elif of_side and not any(row["is_last"] for row in kept):
            total["saldo"] = 0
        totals.append(total)
    figures = {key: [figures_of(each) for each in pair] for key, pair in passing.items()}
    return Expected(totals[0], totals[1] if other_period else None, figures)


def _grouped(call, grain, periods, sides):
    """Each group's rows in each period. The other period's days are moved onto the first's."""
    first, last = periods[0]
    named = {*call["measures"], *(each["field"] for each in call["filters"])}
    is_only_balance = named & set(MEASURES) == {"saldo"}
    groups = defaultdict(lambda: [[], []])
    if call["by"] == [grain]:
        for offset in range((last - first).days + 1):
            groups[(bucket_of(first + timedelta(offset), grain),)] = [[], []]
    for side, (start, _) in enumerate(periods):
        for row in _marking_last(sides[side], grain):
            moved = row | {"created_at": row["created_at"] + (first - start)}
            has_a_match = not grain or moved["created_at"].date() <= last
            if has_a_match and _is_kept(row, call) and (row["is_last"] or not is_only_balance):
                groups[tuple(value_of(moved, name) for name in call["by"])][side].append(row)
    return groups


def figures_of(rows):
    amounts = [row["amount"] for row in rows]
    is_known = None not in amounts
    total = sum(amounts) if is_known else None
    customers = len({row["customer"] for row in rows} - {None})
    shipped = sum(row["shipped_at"] is not None for row in rows)
    held = [row["amount"] for row in rows if row["is_last"]]
    return {
        "valor": total,
        "pedidos": len(rows),
        "clientes": customers,
        "menor": min(amounts) if rows and is_known else None,
        "maior": max(amounts) if rows and is_known else None,
        "medio": total / len(rows) if rows and is_known else None,
        "enviados": shipped,
        "taxa": 100 * shipped / len(rows) if rows else None,
        "por_cliente": total / customers if customers and is_known else None,
        "saldo": sum(held) if held and None not in held else None,
    }


def _is_in_branch(row, call):
    return call["branchId"] in ("*", row["branch_id"])


def _marking_last(rows, grain):
    def place(row):
        return row["branch_id"], grain and value_of(row, grain)

    last = {place(row): row["created_at"] for row in sorted(rows, key=lambda r: r["created_at"])}
    return [row | {"is_last": row["created_at"] == last[place(row)]} for row in rows]


def _is_kept(row, call):
    for each in call["filters"]:
        if each["op"] in ("in", "not_in"):
            is_among = value_of(row, each["field"]) in each["values"]
            if is_among != (each["op"] == "in"):
                return False
    segments = call.get("segments", ())
    if "parados" in segments and row["shipped_at"]:
        return False
    return "grandes" not in segments or (row["amount"] or 0) >= 500


def _passes(rows, thresholds):
    figures = figures_of(rows)
    return all(
        figures[each["field"]] is not None
        and TESTS[each["op"]](figures[each["field"]], each["values"][0])
        for each in thresholds
    )
