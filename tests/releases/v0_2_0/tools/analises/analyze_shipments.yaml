# yaml-language-server: $schema=../tool.schema.json
name: analyze_shipments
title: Análise da expedição
description: Pedidos expedidos, pela data da expedição.
scope: orders_flow

dataset:
  source:
    default: |
      SELECT branch_id, order_id, customer, amount, billed_at, shipped_at,
             EXTRACT(EPOCH FROM shipped_at - created_at) / 3600 AS hours_from_order,
             EXTRACT(EPOCH FROM shipped_at - billed_at) / 3600 AS hours_from_billing,
             TO_CHAR(shipped_at, 'HH24') || 'h' AS hour_name
      FROM orders
      WHERE shipped_at IS NOT NULL
    oracle: |
      SELECT branch_id, order_id, customer, amount, billed_at, shipped_at,
             (CAST(shipped_at AS DATE) - CAST(created_at AS DATE)) * 24 AS hours_from_order,
             (CAST(shipped_at AS DATE) - CAST(billed_at AS DATE)) * 24 AS hours_from_billing,
             TO_CHAR(shipped_at, 'HH24') || 'h' AS hour_name
      FROM orders
      WHERE shipped_at IS NOT NULL
    sqlserver: |
      SELECT branch_id, order_id, customer, amount, billed_at, shipped_at,
             DATEDIFF(second, created_at, shipped_at) / 3600.0 AS hours_from_order,
             DATEDIFF(second, billed_at, shipped_at) / 3600.0 AS hours_from_billing,
             CONVERT(char(2), CAST(shipped_at AS datetime2), 108) + 'h' AS hour_name
      FROM orders
      WHERE shipped_at IS NOT NULL
    mysql: |
      SELECT branch_id, order_id, customer, amount, billed_at, shipped_at,
             TIMESTAMPDIFF(SECOND, created_at, shipped_at) / 3600 AS hours_from_order,
             TIMESTAMPDIFF(SECOND, billed_at, shipped_at) / 3600 AS hours_from_billing,
             DATE_FORMAT(shipped_at, '%Hh') AS hour_name
      FROM orders
      WHERE shipped_at IS NOT NULL
    sqlite: |
      SELECT branch_id, order_id, customer, amount, billed_at, shipped_at,
             (julianday(shipped_at) - julianday(created_at)) * 24 AS hours_from_order,
             (julianday(shipped_at) - julianday(billed_at)) * 24 AS hours_from_billing,
             strftime('%H', shipped_at) || 'h' AS hour_name
      FROM orders
      WHERE shipped_at IS NOT NULL
  key: [branch_id, order_id]
  branch: branch_id
  time: shipped_at
  defaultPeriod: month

  measures:
    expedidos:
      count: "*"
      title: Pedidos expedidos
      words: [expedição, expedimos, despachados, enviados, embarques, pedidos saíram]
    valor: {sum: amount, unit: BRL, title: Valor expedido}
    clientes: {countDistinct: customer, title: Clientes com pedido expedido}
    horas_desde_o_pedido:
      mean: hours_from_order
      unit: h
      decimals: 1
      title: Tempo médio do pedido à expedição
      words: [lead time, tempo de ciclo, tempo de expedição, tempo para expedir, tempo para sair,
              tempo para despachar, tempo expedido, prazo médio de expedição, tempo do pedido à expedição,
              tempo médio da entrada do pedido à expedição]
    horas_desde_o_faturamento:
      mean: hours_from_billing
      where: billed_at IS NOT NULL
      unit: h
      decimals: 1
      title: Tempo médio do faturamento à expedição

  dimensions:
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, expedido_em]}
    hora: {key: hour_name, ordered: true, description: de 00h a 23h, words: [horário]}

  columns:
    expedido_em: {column: shipped_at, unit: datetime}

chat:
  example: pedidos expedidos por dia
  summary: o que saiu, e em quanto tempo
