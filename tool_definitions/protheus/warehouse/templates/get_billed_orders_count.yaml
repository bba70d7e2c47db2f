description: >-
  Quantos pedidos uma filial faturou em um dia ou período, e o valor das vendas
  ({{ sql.of_revenue() }}), sem descontar as devoluções. Só contam operações que geram duplicata. Um
  pedido faturado em dois dias conta em cada um.

sql: |
  SELECT COUNT(CASE WHEN D2_PEDIDO <> ' ' THEN 1 END) AS billed_orders,
         COALESCE(SUM(amount), 0) AS billed_amount
  FROM (
    SELECT D2_PEDIDO, SUM({{ sql.money(options.revenue) }}) AS amount
    {{ sql.sales_by_order() | indent(4) }}
  ) orders

labels:
  billedAmount: Valor faturado ({{ sql.of_revenue() }})
