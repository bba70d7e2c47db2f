"""A small sales table, the dataset over it, and a company that has both."""

from datetime import datetime

import psycopg
import yaml

from tests.support.stores import run_sql

SALES = yaml.safe_load("""
name: sales
title: Vendas
description: Pedidos faturados, sem os cancelados.
scope: billed_orders
dataset:
  source: |
    SELECT branch_id, billed_at, order_id, customer_id, customer, seller_id, seller, amount
    FROM sales WHERE cancelled_at IS NULL
  branch: branch_id
  time: billed_at
  dimensions:
    cliente: {key: customer_id, label: customer, words: [comprador]}
    vendedor: {key: seller_id, label: seller}
  measures:
    faturamento: {sum: amount, unit: BRL, words: [vendas, receita]}
    pedidos: {countDistinct: order_id, unit: count}
    ticket: {ratio: [faturamento, pedidos], unit: BRL, title: Ticket médio}
    clientes: {countDistinct: customer_id}
    linhas: {count: "*"}
  segments:
    grandes: {where: "amount >= 90", words: [grande]}
""")

COLUMNS = {
    "branch_id": "text",
    "billed_at": "timestamp",
    "order_id": "integer",
    "customer_id": "text",
    "customer": "text",
    "seller_id": "text",
    "seller": "text",
    "amount": "numeric",
    "cancelled_at": "timestamp",
}
BRANCHES = [
    {"code": "SP01", "description": "São Paulo"},
    {"code": "RJ02", "description": "Rio de Janeiro"},
]


def sale(branch, day, customer, order_id, amount, **others):
    return {
        "branch_id": branch,
        "billed_at": datetime.fromisoformat(day),
        "order_id": order_id,
        "customer_id": customer,
        "customer": customer,
        "seller_id": "000005",
        "seller": "Vera",
        "amount": amount,
        "cancelled_at": None,
        **others,
    }


def sales_with(name, **changes):
    """The file under another name, with keys of its dataset replaced, or members added."""
    dataset = dict(SALES["dataset"])
    for key, value in changes.items():
        is_members = key in ("measures", "dimensions", "segments")
        dataset[key] = dataset[key] | value if is_members else value
    return SALES | {"name": name, "dataset": dataset}


async def load_table(url, table, columns, rows):
    declared = ", ".join(f"{name} {type_}" for name, type_ in columns.items())
    await run_sql(url, f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({declared})")
    async with (
        await psycopg.AsyncConnection.connect(url) as connection,
        connection.cursor().copy(f"COPY {table} FROM STDIN") as copy,
    ):
        for row in rows:
            await copy.write_row([row[name] for name in columns])
