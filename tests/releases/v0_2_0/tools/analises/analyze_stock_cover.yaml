# yaml-language-server: $schema=../tool.schema.json
name: analyze_stock_cover
title: Cobertura do estoque
description: >-
  Para quantos dias dá o disponível de cada produto, no ritmo dos 30 dias até ontem: o que está
  acabando e o que está parado.
# No `sameFor`: the pace is that of every salesperson's sales.
scope: stock_summary

dataset:
  optional: true
  source:
    default: |
      SELECT m.branch_id, s.product_code, s.product_name,
             s.on_hand_qty - s.reserved_qty AS available_qty,
             CASE WHEN v.product_code IS NULL THEN 0 ELSE v.quantity / 30.0 END AS daily_qty
      FROM (
        SELECT branch_id, MAX(summary_date) AS summary_date
        FROM stock_daily_summary GROUP BY branch_id
      ) m
      JOIN stock_daily_summary s ON s.branch_id = m.branch_id AND s.summary_date = m.summary_date
      LEFT JOIN (
        SELECT o.branch_id, i.product_code,
               CASE WHEN COUNT(i.quantity) = COUNT(*) THEN SUM(i.quantity) END AS quantity
        FROM orders o
        JOIN order_items i ON i.branch_id = o.branch_id AND i.order_id = o.order_id
        WHERE o.billed_at >= :today_start - INTERVAL '30' DAY AND o.billed_at < :today_start
          AND o.cancelled_at IS NULL
        GROUP BY o.branch_id, i.product_code
      ) v ON v.branch_id = s.branch_id AND v.product_code = s.product_code
    sqlserver: |
      SELECT m.branch_id, s.product_code, s.product_name,
             s.on_hand_qty - s.reserved_qty AS available_qty,
             CASE WHEN v.product_code IS NULL THEN 0 ELSE v.quantity / 30.0 END AS daily_qty
      FROM (
        SELECT branch_id, MAX(summary_date) AS summary_date
        FROM stock_daily_summary GROUP BY branch_id
      ) m
      JOIN stock_daily_summary s ON s.branch_id = m.branch_id AND s.summary_date = m.summary_date
      LEFT JOIN (
        SELECT o.branch_id, i.product_code,
               CASE WHEN COUNT(i.quantity) = COUNT(*) THEN SUM(i.quantity) END AS quantity
        FROM orders o
        JOIN order_items i ON i.branch_id = o.branch_id AND i.order_id = o.order_id
        WHERE o.billed_at >= DATEADD(day, -30, :today_start) AND o.billed_at < :today_start
          AND o.cancelled_at IS NULL
        GROUP BY o.branch_id, i.product_code
      ) v ON v.branch_id = s.branch_id AND v.product_code = s.product_code
    sqlite: |
      SELECT m.branch_id, s.product_code, s.product_name,
             s.on_hand_qty - s.reserved_qty AS available_qty,
             CASE WHEN v.product_code IS NULL THEN 0 ELSE v.quantity / 30.0 END AS daily_qty
      FROM (
        SELECT branch_id, MAX(summary_date) AS summary_date
        FROM stock_daily_summary GROUP BY branch_id
      ) m
      JOIN stock_daily_summary s ON s.branch_id = m.branch_id AND s.summary_date = m.summary_date
      LEFT JOIN (
        SELECT o.branch_id, i.product_code,
               CASE WHEN COUNT(i.quantity) = COUNT(*) THEN SUM(i.quantity) END AS quantity
        FROM orders o
        JOIN order_items i ON i.branch_id = o.branch_id AND i.order_id = o.order_id
        WHERE o.billed_at >= datetime(:today_start, '-30 days') AND o.billed_at < :today_start
          AND o.cancelled_at IS NULL
        GROUP BY o.branch_id, i.product_code
      ) v ON v.branch_id = s.branch_id AND v.product_code = s.product_code
  key: [branch_id, product_code]
  branch: branch_id

  measures:
    cobertura:
      ratio: [disponivel, saida_diaria]
      unit: dias
      decimals: 1
      sameUnitBy: produto
      title: Cobertura do estoque no ritmo dos últimos 30 dias
      words: [dias de estoque, dias de cobertura, quantos dias, quanto tempo, dura, vai durar, aguenta]
    disponivel: {sum: available_qty, unit: un, sameUnitBy: produto, title: Quantidade disponível}
    saida_diaria:
      sum: daily_qty
      unit: un
      decimals: 1
      sameUnitBy: produto
      title: Saída média por dia nos últimos 30 dias
      words: [consumo, saída média]

  dimensions:
    produto: {key: product_code, label: product_name, words: [item, mercadoria, material, sku]}

  segments:
    acabando:
      where: available_qty < 7 * daily_qty
      title: Com menos de 7 dias de estoque na filial
      words: [estoque baixo, pouco estoque, repor, reposição, críticos, vai acabar, acabar, perto de acabar,
              vai faltar, no fim,
              precisa comprar, preciso comprar]
    sem_saida:
      where: daily_qty = 0 AND available_qty > 0
      title: Sem saída na filial há 30 dias
      words: [encalhados, parados, produto parado, item parado, mercadoria parada,
              sem giro, sem movimento, sem venda, não vende, não gira, não sai, não saiu]

chat:
  example: cobertura por produto
  summary: para quantos dias dá o estoque
