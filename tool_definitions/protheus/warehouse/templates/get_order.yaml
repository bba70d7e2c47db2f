description: >-
  Situação de um pedido pelo número, com ou sem os zeros à esquerda: cliente, valor, quando foi criado
  e a última nota. status é created, released, {{ "picking, picked, " if options.picking == "handhelds" }}held_for_credit, held_for_stock,
  held, partly_billed, billed, rest_cancelled ou cancelled. As datas de expedição e de cancelamento
  são nulas, e também o valor de um pedido em outra moeda.

sql: |
  SELECT C5_NUM AS order_id,
         -- A return or a shipment to a supplier has the supplier in the customer's place
         CASE WHEN C5_TIPO IN ('D', 'B') THEN A2_NOME ELSE A1_NOME END AS customer,
         CASE WHEN C5_MOEDA <= 1 THEN items.amount END AS amount,
         CASE WHEN C5_NOTA LIKE 'XXX%' AND items.invoiced > 0 THEN 'rest_cancelled'
              WHEN C5_NOTA LIKE 'XXX%' THEN 'cancelled'
              WHEN C5_NOTA <> ' ' AND items.cancelled > 0 THEN 'rest_cancelled'
              WHEN C5_NOTA <> ' ' THEN 'billed'
              WHEN C5_BLQ <> ' ' THEN 'held'
              WHEN releases.held_for_credit > 0 THEN 'held_for_credit'
              WHEN releases.held_for_stock > 0 THEN 'held_for_stock'
              WHEN items.invoiced > 0 THEN 'partly_billed'
  {% if options.picking == "handhelds" %}
              WHEN picking.earliest >= '2' THEN 'picked'
              WHEN picking.latest >= '1' THEN 'picking'
  {% endif %}
              WHEN releases.C9_PEDIDO IS NOT NULL OR C5_LIBEROK <> ' ' THEN 'released'
              ELSE 'created' END AS status,
         C5_EMISSAO AS created_at,
         invoices.last_day AS billed_at,
         NULL AS shipped_at,
         NULL AS cancelled_at
  FROM {{ SC5 }}
  {{ sql.customer(":branch_id", "C5_CLIENTE", "C5_LOJACLI") | indent(2) }}
  {{ sql.supplier(":branch_id", "C5_CLIENTE", "C5_LOJACLI") | indent(2) }}
  LEFT JOIN (
    SELECT C6_NUM, SUM({{ sql.money("C6_VALOR") }}) AS amount,
           COUNT(CASE WHEN C6_QTDENT > 0 THEN 1 END) AS invoiced,
           COUNT(CASE WHEN C6_BLQ = 'R' THEN 1 END) AS cancelled
    FROM {{ SC6 }}
    WHERE {{ SC6.own_rows }} AND C6_NUM IN (:order_id_padded)
    GROUP BY C6_NUM
  ) items ON C6_NUM = C5_NUM
  LEFT JOIN (
    -- In these two fields, blank is released and 10 is invoiced
    SELECT C9_PEDIDO,
           COUNT(CASE WHEN C9_BLCRED NOT IN (' ', '10') THEN 1 END) AS held_for_credit,
           COUNT(CASE WHEN C9_BLEST NOT IN (' ', '10') THEN 1 END) AS held_for_stock
    FROM {{ SC9 }}
    WHERE {{ SC9.own_rows }} AND C9_PEDIDO IN (:order_id_padded)
    GROUP BY C9_PEDIDO
  ) releases ON C9_PEDIDO = C5_NUM
  {% if options.picking == "handhelds" %}
  LEFT JOIN (
    SELECT CB7_PEDIDO, MIN(CB7_STATUS) AS earliest, MAX(CB7_STATUS) AS latest
    FROM {{ CB7 }}
    WHERE {{ CB7.own_rows }} AND CB7_PEDIDO IN (:order_id_padded)
    GROUP BY CB7_PEDIDO
  ) picking ON CB7_PEDIDO = C5_NUM
  {% endif %}
  LEFT JOIN (
    SELECT D2_PEDIDO, MAX(D2_EMISSAO) AS last_day
    FROM {{ SD2 }}
    WHERE {{ SD2.own_rows }} AND D2_PEDIDO IN (:order_id_padded)
    GROUP BY D2_PEDIDO
  ) invoices ON D2_PEDIDO = C5_NUM
  WHERE {{ SC5.own_rows }} AND C5_NUM IN (:order_id_padded)
    AND (:only_vendedor IS NULL OR C5_VEND1 IN (:only_vendedor))
    AND (:only_cliente IS NULL OR C5_TIPO NOT IN ('D', 'B') AND C5_CLIENTE IN (:only_cliente))
  ORDER BY C5_NUM

units:
  {orderId: text, amount: BRL, createdAt: date, billedAt: date, shippedAt: date, cancelledAt: date}

chat:
  words:
    created: em aberto
    released: liberado
  {% if options.picking == "handhelds" %}
    picking: em separação
    picked: separado
  {% endif %}
    held_for_credit: bloqueado por crédito
    held_for_stock: bloqueado por estoque
    held: bloqueado por regra
    partly_billed: faturado em parte
    billed: faturado
    rest_cancelled: faturado em parte, com o resto cancelado
    cancelled: cancelado
