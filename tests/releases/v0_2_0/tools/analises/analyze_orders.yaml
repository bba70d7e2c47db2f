# yaml-language-server: $schema=../tool.schema.json
name: analyze_orders
title: Análise dos pedidos
description: >-
  Pedidos pela data em que foram criados, com os cancelados: situação, taxas, tempo entre as etapas
  e o que segue em aberto.
scope: orders_flow

dataset:
  source:
    default: |
      SELECT o.branch_id, o.order_id, o.customer, o.amount,
             o.created_at, o.billed_at, o.shipped_at, o.cancelled_at,
             CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelado'
                  WHEN o.shipped_at IS NOT NULL THEN 'expedido'
                  WHEN o.billed_at IS NOT NULL THEN 'faturado'
                  WHEN p.status = 'done' THEN 'separado'
                  WHEN p.status = 'in_progress' THEN 'em separação'
                  ELSE 'aguardando separação' END AS stage,
             EXTRACT(EPOCH FROM o.billed_at - o.created_at) / 3600 AS hours_to_bill,
             EXTRACT(EPOCH FROM o.shipped_at - o.created_at) / 3600 AS hours_to_ship,
             EXTRACT(EPOCH FROM :local_now - o.created_at) / 86400 AS days_old,
             TO_CHAR(o.created_at, 'HH24') || 'h' AS hour_name,
             MOD(CAST(TO_CHAR(o.created_at, 'J') AS INTEGER), 7) + 1 AS weekday_number,
             CASE MOD(CAST(TO_CHAR(o.created_at, 'J') AS INTEGER), 7) + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders o
      LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    oracle: |
      SELECT o.branch_id, o.order_id, o.customer, o.amount,
             o.created_at, o.billed_at, o.shipped_at, o.cancelled_at,
             CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelado'
                  WHEN o.shipped_at IS NOT NULL THEN 'expedido'
                  WHEN o.billed_at IS NOT NULL THEN 'faturado'
                  WHEN p.status = 'done' THEN 'separado'
                  WHEN p.status = 'in_progress' THEN 'em separação'
                  ELSE 'aguardando separação' END AS stage,
             (CAST(o.billed_at AS DATE) - CAST(o.created_at AS DATE)) * 24 AS hours_to_bill,
             (CAST(o.shipped_at AS DATE) - CAST(o.created_at AS DATE)) * 24 AS hours_to_ship,
             CAST(:local_now AS DATE) - CAST(o.created_at AS DATE) AS days_old,
             TO_CHAR(o.created_at, 'HH24') || 'h' AS hour_name,
             MOD(CAST(TO_CHAR(o.created_at, 'J') AS INTEGER), 7) + 1 AS weekday_number,
             CASE MOD(CAST(TO_CHAR(o.created_at, 'J') AS INTEGER), 7) + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders o
      LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    sqlserver: |
      SELECT o.branch_id, o.order_id, o.customer, o.amount,
             o.created_at, o.billed_at, o.shipped_at, o.cancelled_at,
             CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelado'
                  WHEN o.shipped_at IS NOT NULL THEN 'expedido'
                  WHEN o.billed_at IS NOT NULL THEN 'faturado'
                  WHEN p.status = 'done' THEN 'separado'
                  WHEN p.status = 'in_progress' THEN 'em separação'
                  ELSE 'aguardando separação' END AS stage,
             DATEDIFF(second, o.created_at, o.billed_at) / 3600.0 AS hours_to_bill,
             DATEDIFF(second, o.created_at, o.shipped_at) / 3600.0 AS hours_to_ship,
             DATEDIFF(second, o.created_at, :local_now) / 86400.0 AS days_old,
             CONVERT(char(2), CAST(o.created_at AS datetime2), 108) + 'h' AS hour_name,
             DATEDIFF(day, '19000101', o.created_at) % 7 + 1 AS weekday_number,
             CASE DATEDIFF(day, '19000101', o.created_at) % 7 + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders o
      LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    mysql: |
      SELECT o.branch_id, o.order_id, o.customer, o.amount,
             o.created_at, o.billed_at, o.shipped_at, o.cancelled_at,
             CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelado'
                  WHEN o.shipped_at IS NOT NULL THEN 'expedido'
                  WHEN o.billed_at IS NOT NULL THEN 'faturado'
                  WHEN p.status = 'done' THEN 'separado'
                  WHEN p.status = 'in_progress' THEN 'em separação'
                  ELSE 'aguardando separação' END AS stage,
             TIMESTAMPDIFF(SECOND, o.created_at, o.billed_at) / 3600 AS hours_to_bill,
             TIMESTAMPDIFF(SECOND, o.created_at, o.shipped_at) / 3600 AS hours_to_ship,
             TIMESTAMPDIFF(SECOND, o.created_at, :local_now) / 86400 AS days_old,
             DATE_FORMAT(o.created_at, '%Hh') AS hour_name,
             WEEKDAY(o.created_at) + 1 AS weekday_number,
             CASE WEEKDAY(o.created_at) + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders o
      LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    sqlite: |
      SELECT o.branch_id, o.order_id, o.customer, o.amount,
             o.created_at, o.billed_at, o.shipped_at, o.cancelled_at,
             CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelado'
                  WHEN o.shipped_at IS NOT NULL THEN 'expedido'
                  WHEN o.billed_at IS NOT NULL THEN 'faturado'
                  WHEN p.status = 'done' THEN 'separado'
                  WHEN p.status = 'in_progress' THEN 'em separação'
                  ELSE 'aguardando separação' END AS stage,
             (julianday(o.billed_at) - julianday(o.created_at)) * 24 AS hours_to_bill,
             (julianday(o.shipped_at) - julianday(o.created_at)) * 24 AS hours_to_ship,
             julianday(:local_now) - julianday(o.created_at) AS days_old,
             strftime('%H', o.created_at) || 'h' AS hour_name,
             (strftime('%w', o.created_at) + 6) % 7 + 1 AS weekday_number,
             CASE (strftime('%w', o.created_at) + 6) % 7 + 1
               WHEN 1 THEN 'segunda' WHEN 2 THEN 'terça' WHEN 3 THEN 'quarta' WHEN 4 THEN 'quinta'
               WHEN 5 THEN 'sexta' WHEN 6 THEN 'sábado' WHEN 7 THEN 'domingo' END AS weekday_name
      FROM orders o
      LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
  key: [branch_id, order_id]
  branch: branch_id
  time: created_at
  defaultPeriod: month

  measures:
    pedidos:
      count: "*"
      title: Pedidos criados
      words: [pedidos novos, pedidos recebidos, pedidos entraram, pedidos caíram, pedidos chegaram,
              cai pedido, entra pedido, chega pedido, entrada de pedidos, movimento]
    valor: {sum: amount, unit: BRL, title: Valor dos pedidos criados, words: [valor dos pedidos]}
    ticket: {ratio: [valor, pedidos], unit: BRL, title: Valor médio dos pedidos criados}
    clientes: {countDistinct: customer, title: Clientes que fizeram pedido}
    depois_cancelados: {count: cancelled_at, title: Pedidos criados e depois cancelados}
    taxa_de_cancelamento:
      ratio: [depois_cancelados, pedidos]
      unit: "%"
      title: Taxa de cancelamento dos pedidos criados
      words: [percentual de cancelamento, índice de cancelamento]
    depois_faturados:
      count: billed_at
      where: cancelled_at IS NULL
      title: Pedidos criados e já faturados
    taxa_de_faturamento:
      ratio: [depois_faturados, pedidos]
      unit: "%"
      title: Parte já faturada dos pedidos criados
      words: [taxa de conversão]
    horas_ate_faturar:
      mean: hours_to_bill
      where: billed_at IS NOT NULL AND cancelled_at IS NULL
      unit: h
      decimals: 1
      title: Tempo médio até faturar os pedidos criados
      words: [tempo de faturamento, tempo para faturar, tempo faturado, demora para faturar]
    horas_ate_expedir:
      mean: hours_to_ship
      where: shipped_at IS NOT NULL
      unit: h
      decimals: 1
      title: Tempo médio até expedir os pedidos criados
    dias_em_aberto:
      max: days_old
      where: shipped_at IS NULL AND cancelled_at IS NULL
      unit: dias
      decimals: 1
      title: Maior tempo de pedido em aberto
      description: use com em_aberto
      words: [dias parado]

  dimensions:
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, situacao, criado_em]}
    situacao: {key: stage, title: Situação, words: [status, etapa]}
    hora: {key: hour_name, ordered: true, description: de 00h a 23h, words: [horário]}
    dia_da_semana: {key: weekday_number, label: weekday_name, ordered: true}

  columns:
    criado_em: {column: created_at, unit: datetime}

  segments:
    em_aberto:
      where: shipped_at IS NULL AND cancelled_at IS NULL
      defaultPeriod: all
      description: nem expedidos nem cancelados
      words: [abertos, pendentes, parados, carteira, não expedidos, não saiu, não saíram]
    a_faturar:
      where: billed_at IS NULL AND shipped_at IS NULL AND cancelled_at IS NULL
      defaultPeriod: all
      words: [não faturados, não faturou, sem faturar, falta faturar, aguardando faturamento,
              pendentes de faturamento, sem nota, esperando faturamento]
    a_expedir:
      where: billed_at IS NOT NULL AND shipped_at IS NULL AND cancelled_at IS NULL
      defaultPeriod: all
      title: Faturados e não expedidos
      words: [aguardando expedição, falta expedir, faturados não saíram, pra sair,
              falta sair, a despachar, falta despachar, pedidos faturados não expedidos,
              faturados não despachados]
    sem_cancelados: {where: cancelled_at IS NULL, title: Não cancelados}
    manha: {where: hour_name < '12h', title: Antes das 12h, words: [até meio-dia, até o almoço]}
    tarde: {where: hour_name >= '12h' AND hour_name < '18h', title: Das 12h às 18h}

chat:
  example: pedidos em aberto por cliente
  summary: situação, taxas e prazos dos pedidos
