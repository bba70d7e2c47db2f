name: query_stock
title: Estoque por produto, grupo e armazém
description: >-
  O estoque de agora{{ sql.of_warehouses() }}, com o valor a custo: rankings, o que acabou e o que está
  abaixo do ponto de pedido. Não há posições de dias passados.
scope: stock_summary
sameFor: [vendedor]

dataset:
  source: |
    SELECT {{ SB2.branch }} AS branch_id,
           {{ sql.product_columns(SB2.branch, "B2_COD") | indent(11) }},
           {{ sql.keyed("warehouse", NNR, SB2.branch, "B2_LOCAL", "NNR_DESCRI") | indent(11) }},
           {{ sql.money("B2_VATU1") }} AS cost,
           {{ sql.quantity("B2_QATU") }} AS on_hand,
           {{ sql.quantity(sql.reserved()) }} AS reserved,
           {{ sql.quantity("B2_QATU - (" ~ sql.reserved() ~ ")") }} AS available,
           SUM({{ sql.quantity("B2_QATU") }}) OVER (PARTITION BY B2_FILIAL, B2_COD) AS in_the_branch,
           {{ "COALESCE(BZ_EMIN, B1_EMIN)" if options.reorder_point == "BZ_EMIN" else "B1_EMIN" }} AS reorder_point
    FROM {{ SB2 }}
    {{ sql.product(SB2.branch, "B2_COD") }}
    {{ sql.group(SB2.branch) }}
    LEFT JOIN {{ NNR }} ON {{ NNR.rows_for(SB2.branch) }} AND NNR_CODIGO = B2_LOCAL
    {% if options.reorder_point == "BZ_EMIN" %}
    LEFT JOIN {{ SBZ }} ON {{ SBZ.rows_for(SB2.branch) }} AND BZ_COD = B2_COD
    {% endif %}
    WHERE {{ SB2.rows_for(SB2.branch) }}{{ sql.in_warehouses() }}
  key: [branch_id, product_id, warehouse_id]
  branch: branch_id

  measures:
    valor:
      sum: cost
      unit: BRL
      title: Valor do estoque a custo
      words: [valor do estoque, valor em estoque, custo do estoque]
    quantidade:
      sum: on_hand
      sameUnitBy: produto
      title: Quantidade em estoque
      words: [saldo, unidades]
    reservado:
      sum: reserved
      sameUnitBy: produto
      title: Quantidade reservada
      words: [reserva, empenhado]
    disponivel:
      sum: available
      sameUnitBy: produto
      title: Quantidade disponível
      words: [livre]
    produtos:
      countDistinct: product_{{ "key" if SB1.prefix_length else "id" }}
      title: Produtos com ou sem saldo

  dimensions:
    {{ sql.product_and_group() | indent(4) }}
    armazem:
      {{ sql.dimension("warehouse", NNR) | indent(6) }}
      title: Armazém
      words: [local, depósito, almoxarifado]

  segments:
    com_saldo: {where: on_hand <> 0}
    zerados:
      where: in_the_branch <= 0
      title: Sem estoque na filial
      words: [sem estoque, sem saldo, esgotados, em falta, ruptura]
    negativos: {where: on_hand < 0, title: Com saldo negativo, words: [saldo negativo]}
    abaixo_do_ponto:
      where: reorder_point > 0 AND in_the_branch < reorder_point
      title: Abaixo do ponto de pedido
      words: [abaixo do mínimo, estoque baixo, acabando, repor]

chat:
  example: valor do estoque por grupo
  summary: estoque por produto, grupo e armazém
