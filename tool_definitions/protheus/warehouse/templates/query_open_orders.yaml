name: query_open_orders
title: Carteira
description: >-
  O que falta faturar agora dos pedidos de venda, só das operações que geram duplicata. O valor é nulo
  se há pedido em outra moeda; use então o segmento em_reais.
scope: orders_flow

dataset:
  source: |
    SELECT {{ SC5.branch }} AS branch_id, C6_ITEM AS item,
           C5_NUM AS order_id, CONCAT(C5_FILIAL, C5_NUM) AS order_key,
           C5_EMISSAO AS issued_on, C6_ENTREG AS due_on, C5_MOEDA AS currency,
           {{ sql.keyed("customer", SA1, SC5.branch, "C5_CLIENTE", "A1_NOME") | indent(11) }},
           {{ sql.keyed("seller", SA3, SC5.branch, "C5_VEND1", "A3_NOME") | indent(11) }},
           {{ sql.product_columns(SC5.branch, "C6_PRODUTO") | indent(11) }},
           {{ sql.quantity("C6_QTDVEN - C6_QTDENT") }} AS open_qty,
           CASE WHEN C5_MOEDA <= 1
                THEN {{ sql.money("(C6_QTDVEN - C6_QTDENT) * C6_PRCVEN") }} END AS open_amount,
           -- In these two fields, blank is released and 10 is invoiced
           CASE WHEN C5_BLQ <> ' ' THEN 'regra'
    {% for field, reason in [("C9_BLCRED", "credito"), ("C9_BLEST", "estoque")] %}
                WHEN EXISTS (
                  SELECT 1 FROM {{ SC9 }}
                  WHERE {{ SC9.rows_for("SC5." ~ SC5.branch) }}
                    AND C9_PEDIDO = SC6.C6_NUM AND C9_ITEM = SC6.C6_ITEM
                    AND {{ field }} NOT IN (' ', '10')) THEN '{{ reason }}'
    {% endfor %}
           END AS held_for
    FROM {{ SC5 }}
    JOIN {{ SC6 }} ON {{ SC6.rows_for(SC5.branch) }} AND C6_NUM = C5_NUM
    JOIN {{ SF4 }} ON {{ SF4.rows_for(SC5.branch) }}
      AND F4_CODIGO = C6_TES AND F4_DUPLIC = 'S'  -- The operation makes a bill
    {{ sql.customer(SC5.branch, "C5_CLIENTE", "C5_LOJACLI") | indent(4) }}
    {{ sql.seller(SC5.branch, "C5_VEND1") }}
    {{ sql.product(SC5.branch, "C6_PRODUTO") }}
    {{ sql.group(SC5.branch) }}
    WHERE {{ SC5.rows_for(SC5.branch) }} AND C5_TIPO = 'N' AND C5_NOTA = ' '
      AND C6_QTDVEN > C6_QTDENT AND C6_BLQ <> 'R'  -- R: the rest of the line was cancelled
  key: [branch_id, order_id, item, product_id]
  branch: branch_id

  measures:
    valor:
      sum: open_amount
      unit: BRL
      title: Valor a faturar
      words: [valor em carteira, valor da carteira, a faturar, falta faturar, valor dos pedidos em aberto]
    pedidos_em_aberto:
      countDistinct: order_key
      words: [pedidos abertos, pedidos pendentes, pedidos em carteira, pedidos não faturados]
    quantidade:
      sum: open_qty
      sameUnitBy: produto
      title: Quantidade a faturar

  dimensions:
    {{ sql.customer_and_seller() | indent(4) }}
    {{ sql.product_and_group() | indent(4) }}
    pedido: {key: order_id, perBranch: true, show: [cliente, vendedor, emissao]}

  columns:
    emissao: {column: issued_on, unit: date, title: Emitido em}

  segments:
    atrasados:
      where: due_on > ' ' AND due_on < :today_ymd
      title: Com a entrega atrasada
      words: [entrega atrasada, entrega vencida]
    bloqueados: {where: held_for IS NOT NULL, words: [bloqueio, travados]}
    bloqueio_de_credito:
      where: held_for = 'credito'
      title: Bloqueados por crédito
      words: [presos no crédito]
    bloqueio_de_estoque:
      where: held_for = 'estoque'
      title: Bloqueados por estoque
    em_reais: {where: currency <= 1, title: Em moeda nacional}

chat:
  keywords: [carteira de pedidos]
  example: carteira por cliente
  summary: o que falta faturar dos pedidos
