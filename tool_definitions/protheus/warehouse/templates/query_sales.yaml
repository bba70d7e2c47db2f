name: query_sales
title: Vendas por cliente, produto e vendedor
description: >-
  Rankings, séries e comparações das vendas ({{ sql.of_revenue() }}), pela emissão da nota, e das
  devoluções de clientes (mercadorias), pela entrada. Só contam operações que geram duplicata. As
  lojas de um cliente somam juntas.
scope: billed_orders

dataset:
  source: |
    -- The lines of invoices out
    SELECT {{ SD2.branch }} AS branch_id, D2_EMISSAO AS posted_on, 'S' AS direction,
           D2_DOC AS invoice, D2_SERIE AS series, D2_LOJA AS store, D2_ITEM AS item,
           CASE WHEN D2_PEDIDO > ' ' THEN CONCAT(D2_FILIAL, D2_PEDIDO) END AS order_key,
           CONCAT(D2_FILIAL, CONCAT(D2_SERIE, D2_DOC)) AS invoice_key,
           {{ sql.keyed("customer", SA1, SD2.branch, "D2_CLIENTE", "A1_NOME") | indent(11) }},
           {{ sql.keyed("seller", SA3, SD2.branch, "F2_VEND1", "A3_NOME") | indent(11) }},
           {{ sql.product_columns(SD2.branch, "D2_COD") | indent(11) }},
           CASE WHEN D2_EST > ' ' THEN D2_EST WHEN A1_EST > ' ' THEN A1_EST END AS state,
           {{ sql.money(options.revenue) }} AS sold, 0 AS returned,
           {{ sql.money(options.revenue) }} AS net,
           {{ sql.quantity("D2_QUANT") }} AS sold_qty, 0 AS returned_qty
    {{ sql.sales_lines() | indent(4) }}
    {{ sql.customer(SD2.branch, "D2_CLIENTE", "D2_LOJA") | indent(4) }}
    {{ sql.seller(SD2.branch, "F2_VEND1") }}
    {{ sql.product(SD2.branch, "D2_COD") }}
    {{ sql.group(SD2.branch) }}
    WHERE {{ SD2.rows_for(SD2.branch) }} AND D2_TIPO = 'N'

    UNION ALL

    -- What customers returned. The salesperson is that of the original invoice
    SELECT {{ SD1.branch }} AS branch_id, D1_DTDIGIT AS posted_on, 'D' AS direction,
           D1_DOC AS invoice, D1_SERIE AS series, D1_LOJA AS store, D1_ITEM AS item,
           NULL AS order_key,
           CONCAT(CONCAT(D1_FILIAL, D1_FORNECE), CONCAT(CONCAT(D1_LOJA, D1_SERIE), D1_DOC)) AS invoice_key,
           {{ sql.keyed("customer", SA1, SD1.branch, "D1_FORNECE", "A1_NOME") | indent(11) }},
           {{ sql.keyed("seller", SA3, SD1.branch, "F2_VEND1", "A3_NOME") | indent(11) }},
           {{ sql.product_columns(SD1.branch, "D1_COD") | indent(11) }},
           CASE WHEN A1_EST > ' ' THEN A1_EST END AS state,
           0 AS sold, {{ sql.money("D1_TOTAL - D1_VALDESC") }} AS returned,
           {{ sql.money("D1_VALDESC - D1_TOTAL") }} AS net,
           0 AS sold_qty, {{ sql.quantity("D1_QUANT") }} AS returned_qty
    FROM {{ SD1 }}
    JOIN {{ SF4 }} ON {{ SF4.rows_for(SD1.branch) }}
      AND F4_CODIGO = D1_TES AND F4_DUPLIC = 'S'
    LEFT JOIN {{ SF2 }} ON {{ SF2.rows_for(SD1.branch) }}
      AND F2_DOC = D1_NFORI AND F2_SERIE = D1_SERIORI
      AND F2_CLIENTE = D1_FORNECE AND F2_LOJA = D1_LOJA
    {{ sql.customer(SD1.branch, "D1_FORNECE", "D1_LOJA") | indent(4) }}
    {{ sql.seller(SD1.branch, "F2_VEND1") }}
    {{ sql.product(SD1.branch, "D1_COD") }}
    {{ sql.group(SD1.branch) }}
    WHERE {{ SD1.rows_for(SD1.branch) }} AND D1_TIPO = 'D'
  key: [branch_id, direction, invoice, series, customer_id, store, item, product_id]
  branch: branch_id
  time: {column: posted_on, stored: yyyymmdd}
  defaultPeriod: month

  measures:
    faturamento:
      sum: sold
      unit: BRL
      title: Faturamento bruto ({{ sql.of_revenue() }})
      description: sem descontar as devoluções
      words: [vendas, vendas brutas, faturamento bruto, receita, receita bruta, valor faturado,
              valor vendido, faturamos, faturou, faturei, vendemos, vendeu, vendi, comprou]
    devolucoes:
      sum: returned
      unit: BRL
      title: Devoluções
      words: [devolução, devoluções de venda, devolvido, devolveu, devolveram, valor devolvido]
    liquido:
      sum: net
      unit: BRL
      title: Vendas líquidas de devoluções
      words: [vendas líquidas, faturamento líquido, receita líquida, valor líquido]
    taxa_de_devolucao:
      ratio: [devolucoes, faturamento]
      unit: "%"
      title: Taxa de devolução
      words: [percentual de devolução, índice de devolução]
    quantidade:
      sum: sold_qty
      sameUnitBy: produto
      title: Quantidade vendida
      words: [unidades vendidas, mais vendido, mais vende]
    quantidade_devolvida: {sum: returned_qty, sameUnitBy: produto, words: [unidades devolvidas]}
    pedidos: {countDistinct: order_key, title: Pedidos faturados}
    notas:
      countDistinct: invoice_key
      where: direction = 'S'
      title: Notas de venda
      words: [notas fiscais, notas emitidas, quantas notas]
    notas_de_devolucao:
      countDistinct: invoice_key
      where: direction = 'D'
      title: Notas de devolução
      words: [quantas devoluções, número de devoluções]
    ticket: {ratio: [faturamento, notas], unit: BRL, title: Ticket médio por nota, words: [ticket médio]}
    preco_medio:
      ratio: [faturamento, quantidade]
      unit: BRL
      sameUnitBy: produto
      title: Preço médio de venda
      words: [preço médio]
    clientes:
      countDistinct: customer_{{ "key" if SA1.prefix_length else "id" }}
      where: direction = 'S'
      title: Clientes com faturamento
      words: [clientes diferentes, clientes atendidos, clientes ativos, positivação]

  dimensions:
    {{ sql.customer_and_seller() | indent(4) }}
    {{ sql.product_and_group() | indent(4) }}
    estado: {key: state, description: "a sigla, como SP", words: [uf]}

chat:
  example: vendas líquidas por vendedor
  summary: rankings de vendas e devoluções
