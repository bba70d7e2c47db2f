description: >-
  Quantos pedidos de uma filial foram criados e faturados em um dia ou período. Expedidos e
  cancelados são nulos: o Protheus não guarda essas datas nos pedidos.

sql: |
  SELECT created.orders AS created_orders,
         billed.orders AS billed_orders,
         NULL AS shipped_orders,
         NULL AS cancelled_orders
  FROM (
    SELECT COUNT(*) AS orders
    FROM {{ SC5 }}
    WHERE {{ SC5.own_rows }} AND C5_TIPO = 'N'
      AND C5_EMISSAO >= :period_start_ymd AND C5_EMISSAO < :period_end_ymd
      {{ sql.restricted("C5_VEND1", "C5_CLIENTE") | indent(6) }}
  ) created
  CROSS JOIN (
    SELECT COUNT(*) AS orders
    FROM (
      SELECT D2_PEDIDO
      {{ sql.sales_by_order() | indent(6) }}
    ) invoiced
    WHERE D2_PEDIDO <> ' '
  ) billed

chat:
  summary: criados e faturados
