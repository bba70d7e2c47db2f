# yaml-language-server: $schema=../tool.schema.json
name: get_stock_summary
operation: stock
title: Estoque
description: >-
  Resumo do estoque de uma filial na posição mais recente (dataDate): produtos, quantidade em
  estoque, reservada e disponível, e valor. No total de várias filiais, um produto conta uma vez
  em cada filial. Para um produto específico, use find_product.
scope: stock_summary
sameFor: [vendedor]

# A sum with a missing part is unknown, so it is null and not a smaller number.
sql: |
  SELECT summary_date AS data_date,
         COUNT(DISTINCT product_code) AS skus,
         CASE WHEN COUNT(on_hand_qty) = COUNT(*) THEN SUM(on_hand_qty) END AS on_hand,
         CASE WHEN COUNT(reserved_qty) = COUNT(*) THEN SUM(reserved_qty) END AS reserved,
         CASE WHEN COUNT(on_hand_qty - reserved_qty) = COUNT(*)
              THEN SUM(on_hand_qty - reserved_qty) END AS available,
         CASE WHEN COUNT(stock_value) = COUNT(*) THEN SUM(stock_value) END AS stock_value
  FROM stock_daily_summary
  WHERE branch_id = :branch_id
    AND summary_date = (
      SELECT MAX(summary_date) FROM stock_daily_summary WHERE branch_id = :branch_id)
  GROUP BY summary_date

metrics: [skus, onHand, reserved, available, stockValue]
notAdditive: [skus]
labels:
  skus: Produtos
  onHand: Em estoque
  reserved: Reservado
  available: Disponível
  stockValue: Valor do estoque
units: {skus: count, onHand: un, reserved: un, available: un, stockValue: BRL}

chat:
  keywords: [estoque, estoq, estq, est, stock, saldo, inventário, estocado, armazenado, skus,
             quanto reservado, quantos reservados, unidades reservadas, reservado, reservas,
             quanto disponível, quantos disponíveis, dinheiro parado, dinheiro mercadoria,
             valor mercadoria, quanto mercadoria, quanto material, capital parado, valor parado,
             grana parada, quanto parado estoque, dinheiro empatado, quantos produtos, quantos itens,
             quantas peças, quanto guardado, almoxarifado]
  example: estoque
  summary: saldo da filial
  notFound: Não há posição de estoque registrada.
  vocabulary:
    covers: [reservado, disponível, produto, item, itens, mercadoria, material, valor, reais,
             dinheiro, grana, r, vale, valendo, valorizado, avaliado, financeiro, reserva, livre,
             físico, guardado, cadastrado, depósito, nível, empenhado, imobilizado, investido,
             tamanho, mão, cheio, unidades, peças]
