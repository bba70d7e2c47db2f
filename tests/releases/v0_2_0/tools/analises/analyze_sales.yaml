# yaml-language-server: $schema=../tool.schema.json
name: analyze_sales
title: Vendas por produto e vendedor
description: Itens dos pedidos faturados, pela data do faturamento e sem os cancelados.
scope: billed_orders

dataset:
  optional: true
  source:
    default: |
      SELECT o.branch_id, o.order_id, o.branch_id || '/' || o.order_id AS order_key, o.customer,
             o.billed_at, i.line_number, i.product_code, i.product_name, i.seller_id, i.seller,
             i.quantity, i.amount
      FROM orders o
      JOIN order_items i ON i.branch_id = o.branch_id AND i.order_id = o.order_id
      WHERE o.billed_at IS NOT NULL AND o.cancelled_at IS NULL
    sqlserver: &with_concat |
      SELECT o.branch_id, o.order_id, CONCAT(o.branch_id, '/', o.order_id) AS order_key, o.customer,
             o.billed_at, i.line_number, i.product_code, i.product_name, i.seller_id, i.seller,
             i.quantity, i.amount
      FROM orders o
      JOIN order_items i ON i.branch_id = o.branch_id AND i.order_id = o.order_id
      WHERE o.billed_at IS NOT NULL AND o.cancelled_at IS NULL
    mysql: *with_concat
  key: [branch_id, order_id, line_number]
  branch: branch_id
  time: billed_at
  defaultPeriod: month

  measures:
    vendas:
      sum: amount
      unit: BRL
      title: Valor vendido
      words: [faturamento, receita, vendemos, vendeu, vendi, comprou, levou, gastou]
    quantidade:
      sum: quantity
      unit: un
      sameUnitBy: produto
      title: Quantidade vendida
      words: [unidades vendidas, saída, saiu, sai, giro, gira]
    pedidos: {countDistinct: order_key, title: Pedidos faturados}
    ticket: {ratio: [vendas, pedidos], unit: BRL, title: Valor vendido por pedido}
    preco_medio:
      ratio: [vendas, quantidade]
      unit: BRL
      sameUnitBy: produto
      title: Preço médio de venda
    clientes: {countDistinct: customer, title: Clientes com faturamento}
    produtos: {countDistinct: product_code, title: Produtos diferentes vendidos, words: [mix]}

  dimensions:
    produto: {key: product_code, label: product_name, words: [item, mercadoria, material, sku]}
    vendedor: {key: seller_id, label: seller, words: [vendedora, representante, rca]}
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, vendedor, faturado_em]}

  columns:
    faturado_em: {column: billed_at, unit: datetime}

chat:
  keywords: [atendeu]
  example: vendas por produto
  summary: vendas por produto e vendedor
