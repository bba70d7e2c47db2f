description: >-
  Resumo do estoque de uma filial agora{{ sql.of_warehouses() }}: produtos com saldo, quantidade em
  estoque, reservada e disponível, e valor a custo. As quantidades somam unidades de medida
  diferentes. Para um produto específico, use find_product.

sql: |
  SELECT :today_start AS data_date,
         COUNT(DISTINCT CASE WHEN B2_QATU <> 0 THEN B2_COD END) AS skus,
         SUM({{ sql.quantity("B2_QATU") }}) AS on_hand,
         SUM({{ sql.quantity(sql.reserved()) }}) AS reserved,
         SUM({{ sql.quantity("B2_QATU - (" ~ sql.reserved() ~ ")") }}) AS available,
         SUM({{ sql.money("B2_VATU1") }}) AS stock_value
  FROM {{ SB2 }}
  WHERE {{ SB2.rows_for(":branch_id") }}{{ sql.in_warehouses() }}
  HAVING COUNT(*) > 0

{% if not SB2.prefix_length %}
perBranch: false
{% elif SB2.is_shared %}
notAdditive: [skus, onHand, reserved, available, stockValue]
{% endif %}
labels:
  skus: Produtos com saldo
  onHand: Em estoque{{ sql.of_warehouses() }}
  stockValue: Valor do estoque (custo)
units: {skus: count, stockValue: BRL}
