# yaml-language-server: $schema=../tool.schema.json
name: get_billed_orders_count
operation: billed_orders_count
title: Faturamento
description: >-
  Quantidade e valor dos pedidos que uma filial faturou em um dia ou período, sem os cancelados.
scope: billed_orders
dated: true

sql: |
  SELECT COUNT(*) AS billed_orders,
         CASE WHEN COUNT(amount) = COUNT(*) THEN COALESCE(SUM(amount), 0) END AS billed_amount
  FROM orders
  WHERE branch_id = :branch_id
    AND billed_at >= :period_start AND billed_at < :period_end
    AND cancelled_at IS NULL

metrics: [billedOrders, billedAmount]
labels: {billedOrders: Pedidos faturados, billedAmount: Valor faturado}
units: {billedOrders: count, billedAmount: BRL}

chat:
  keywords: [faturamento, fat, fatur, faturado, faturamos, faturou, faturaram, faturei, faturando,
             pedido faturado, pedido faturamos, pedido faturou, pedido faturaram, vendas,
             vendemos, vendeu, vendi, vendido, vendendo, venderam, receita, notas, nfs, nfes,
             quanto nf, quantas nf, quantas nfe, quantas nf-e,
             quanto fechou, quanto fechamos, valor fechou, como fechou, como fechamos,
             fechamento, quanto entrou dinheiro, quanto entrou grana, quanto fizemos, quanto rendeu]
  example: faturamento
  summary: pedidos faturados
  alerts:
    - {field: billedAmount, words: [vendas, receita]}
    - {field: billedOrders, words: [notas, quantidade de vendas, número de vendas]}
  vocabulary:
    covers: [fechou, pedido, valor, reais, dinheiro, grana, r, fiscal, emitido, tiramos, saiu,
             saíram, entrou, bruto, bateu, batemos, soltamos]
