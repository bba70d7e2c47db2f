# yaml-language-server: $schema=../tool.schema.json
name: analyze_customers
title: Análise dos clientes
description: >-
  Quem parou de comprar e quem é novo, por todo o histórico faturado. Para quem não comprou desde
  uma data, agrupe por cliente e filtre dias_sem_comprar gt os dias de lá até hoje.
scope: billed_orders

dataset:
  # A row is a customer in one branch. A segment would call idle one who buys in another.
  source:
    default: |
      SELECT branch_id, customer, COUNT(*) AS order_count,
             CASE WHEN COUNT(amount) = COUNT(*) THEN SUM(amount) END AS amount,
             CAST(TO_CHAR(:today_start, 'J') AS INTEGER)
               - CAST(TO_CHAR(MAX(billed_at), 'J') AS INTEGER) AS days_since_last,
             CAST(TO_CHAR(:today_start, 'J') AS INTEGER)
               - CAST(TO_CHAR(MIN(billed_at), 'J') AS INTEGER) AS days_since_first
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL AND customer IS NOT NULL
      GROUP BY branch_id, customer
    sqlserver: |
      SELECT branch_id, customer, COUNT(*) AS order_count,
             CASE WHEN COUNT(amount) = COUNT(*) THEN SUM(amount) END AS amount,
             DATEDIFF(day, MAX(billed_at), :today_start) AS days_since_last,
             DATEDIFF(day, MIN(billed_at), :today_start) AS days_since_first
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL AND customer IS NOT NULL
      GROUP BY branch_id, customer
    mysql: |
      SELECT branch_id, customer, COUNT(*) AS order_count,
             CASE WHEN COUNT(amount) = COUNT(*) THEN SUM(amount) END AS amount,
             DATEDIFF(:today_start, MAX(billed_at)) AS days_since_last,
             DATEDIFF(:today_start, MIN(billed_at)) AS days_since_first
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL AND customer IS NOT NULL
      GROUP BY branch_id, customer
    sqlite: |
      SELECT branch_id, customer, COUNT(*) AS order_count,
             CASE WHEN COUNT(amount) = COUNT(*) THEN SUM(amount) END AS amount,
             julianday(:today_start) - julianday(date(MAX(billed_at))) AS days_since_last,
             julianday(:today_start) - julianday(date(MIN(billed_at))) AS days_since_first
      FROM orders
      WHERE billed_at IS NOT NULL AND cancelled_at IS NULL AND customer IS NOT NULL
      GROUP BY branch_id, customer
  key: [branch_id, customer]
  branch: branch_id

  measures:
    dias_sem_comprar:
      min: days_since_last
      unit: dias
      title: Tempo desde a última compra faturada
      description: 0 é hoje
      words:
        [sem comprar, não compra, não comprou, não compraram, não fez pedido, não fizeram pedido,
         não pediu, sem pedido, sem compra, parou de comprar, deixou de comprar, última compra,
         última vez comprou, inativos, sumidos, sumiu, parados]
    dias_como_cliente:
      max: days_since_first
      unit: dias
      title: Tempo desde a primeira compra faturada
      words: [primeira compra]
    clientes: {countDistinct: customer, title: Clientes que já compraram, words: [base de clientes]}
    valor_historico: {sum: amount, unit: BRL, title: Valor faturado em todo o histórico}
    pedidos_historico: {sum: order_count, unit: count, title: Pedidos faturados em todo o histórico}

  dimensions:
    cliente: {key: customer, words: [comprador]}

chat:
  example: dias sem comprar por cliente
  summary: quem parou de comprar
