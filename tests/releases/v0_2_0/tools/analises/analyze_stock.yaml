# yaml-language-server: $schema=../tool.schema.json
name: analyze_stock
title: Análise do estoque
description: Estoque por produto, na última posição ou na de qualquer dia passado.
scope: stock_summary
sameFor: [vendedor]

dataset:
  source: |
    SELECT branch_id, summary_date, product_code, product_name, on_hand_qty, reserved_qty,
           on_hand_qty - reserved_qty AS available_qty, stock_value
    FROM stock_daily_summary
  key: [branch_id, summary_date, product_code]
  branch: branch_id
  time: {column: summary_date, stored: date}

  measures:
    valor:
      sum: stock_value
      balance: true
      unit: BRL
      title: Valor do estoque
      words: [valor em estoque, valor parado, dinheiro parado, capital parado, vale]
    quantidade:
      sum: on_hand_qty
      balance: true
      unit: un
      sameUnitBy: produto
      title: Quantidade em estoque
      words: [saldo, unidades]
    reservado:
      sum: reserved_qty
      balance: true
      unit: un
      sameUnitBy: produto
      title: Quantidade reservada
      words: [reserva, empenhado]
    disponivel:
      sum: available_qty
      balance: true
      unit: un
      sameUnitBy: produto
      title: Quantidade disponível
      words: [livre]
    parte_reservada:
      ratio: [reservado, quantidade]
      unit: "%"
      sameUnitBy: produto
      title: Parte reservada do estoque
    produtos: {countDistinct: product_code, balance: true, title: Produtos na posição de estoque}

  dimensions:
    produto: {key: product_code, label: product_name, words: [item, mercadoria, material, sku]}

  segments:
    zerados:
      where: on_hand_qty <= 0
      title: Sem estoque na filial
      words: [sem estoque, sem saldo, estoque zerado, saldo zero, esgotados, ruptura, acabou,
              produto em falta, item em falta, falta no estoque, faltando no estoque]
    indisponiveis:
      where: available_qty <= 0
      title: Sem quantidade disponível na filial

chat:
  keywords: [tinha, tínhamos, havia]
  example: valor do estoque por produto
  summary: estoque por produto, hoje ou em outra data
