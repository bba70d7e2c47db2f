# yaml-language-server: $schema=../tool.schema.json
name: analyze_cancellations
title: Análise dos cancelamentos
description: Pedidos cancelados, pela data do cancelamento. A taxa está em analyze_orders.
scope: orders_flow

dataset:
  source: |
    SELECT branch_id, order_id, customer, amount, created_at, billed_at, cancelled_at
    FROM orders
    WHERE cancelled_at IS NOT NULL
  key: [branch_id, order_id]
  branch: branch_id
  time: cancelled_at
  defaultPeriod: month

  measures:
    cancelados: {count: "*", title: Pedidos cancelados, words: [cancelamentos, cancelou]}
    valor: {sum: amount, unit: BRL, title: Valor cancelado, words: [perdemos, valor perdido, perda, prejuízo]}
    clientes: {countDistinct: customer, title: Clientes com pedido cancelado}

  dimensions:
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, criado_em, cancelado_em]}

  columns:
    criado_em: {column: created_at, unit: datetime}
    cancelado_em: {column: cancelled_at, unit: datetime}

  segments:
    apos_faturar: {where: billed_at IS NOT NULL, title: Cancelados depois de faturados}

chat:
  example: valor cancelado por cliente
  summary: quem cancelou, e quanto
