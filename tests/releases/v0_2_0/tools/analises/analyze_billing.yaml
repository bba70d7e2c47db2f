# yaml-language-server: $schema=../tool.schema.json
name: analyze_billing
title: Análise do faturamento
description: Pedidos faturados, pela data do faturamento e sem os cancelados.
scope: billed_orders

dataset:
  # Julian day 0 was a Monday, whatever the database's language.
  source:
    default: |
      SELECT branch_id, order_id, customer, amount, billed_at,
             TO_CHAR(billed_at, 'HH24') || 'h' AS hour_name,
             MOD(CAST(TO_CHAR(billed_at, 'J') AS INTEGER), 7) + 1 AS weekday_number,
             CASE MOD(CAST(TO_CHAR(billed_at, 'J') AS INTEGER), 7) + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL
    sqlserver: |
      SELECT branch_id, order_id, customer, amount, billed_at,
             CONVERT(char(2), CAST(billed_at AS datetime2), 108) + 'h' AS hour_name,
             DATEDIFF(day, '19000101', billed_at) % 7 + 1 AS weekday_number,
             CASE DATEDIFF(day, '19000101', billed_at) % 7 + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL
    mysql: |
      SELECT branch_id, order_id, customer, amount, billed_at,
             DATE_FORMAT(billed_at, '%Hh') AS hour_name,
             WEEKDAY(billed_at) + 1 AS weekday_number,
             CASE WEEKDAY(billed_at) + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL
    sqlite: |
      SELECT branch_id, order_id, customer, amount, billed_at,
             strftime('%H', billed_at) || 'h' AS hour_name,
             (strftime('%w', billed_at) + 6) % 7 + 1 AS weekday_number,
             CASE (strftime('%w', billed_at) + 6) % 7 + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL
  key: [branch_id, order_id]
  branch: branch_id
  time: billed_at
  defaultPeriod: month

  measures:
    faturamento:
      sum: amount
      unit: BRL
      words: [vendas, receita, valor faturado, faturamos, faturou, vendemos, vendeu, comprou, gastou]
    pedidos: {count: "*", title: Pedidos faturados, words: [notas]}
    ticket:
      ratio: [faturamento, pedidos]
      unit: BRL
      title: Ticket médio
      words: [média de compra, compra média, pedido médio]
    clientes:
      countDistinct: customer
      title: Clientes com faturamento
      words: [clientes diferentes, clientes atendidos, clientes ativos]
    maior_pedido: {max: amount, unit: BRL, title: Maior pedido faturado, words: [maior venda]}

  dimensions:
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, faturado_em]}
    hora: {key: hour_name, ordered: true, description: de 00h a 23h, words: [horário]}
    dia_da_semana: {key: weekday_number, label: weekday_name, ordered: true}

  columns:
    faturado_em: {column: billed_at, unit: datetime}

  segments:
    manha: {where: hour_name < '12h', title: Antes das 12h, words: [até meio-dia, até o almoço]}
    tarde: {where: hour_name >= '12h' AND hour_name < '18h', title: Das 12h às 18h}

chat:
  keywords: [vendas]
  example: 5 maiores clientes do mês
  summary: rankings e comparações do faturamento
