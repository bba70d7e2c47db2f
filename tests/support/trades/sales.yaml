name: query_sales
title: Vendas
description: Pedidos faturados, sem os cancelados.
scope: vendas
dataset:
  source: SELECT * FROM sales
  branch: branch_id
  time: billed_at
  dimensions:
    cliente: {key: customer_id, label: customer, words: [comprador]}
    vendedor: {key: seller_id, label: seller}
  measures:
    faturamento: {sum: amount, unit: BRL, words: [vendas, receita]}
    pedidos: {countDistinct: order_id, unit: count}
    ticket: {ratio: [faturamento, pedidos], unit: BRL, title: Ticket médio}
  segments:
    grandes: {where: "amount >= 5000", words: [grande]}
