{% if options.inbound == "purchase-orders" %}
description: >-
  Produtos de um pedido de compra (protocolId), com a quantidade pedida e a entregue. Sem protocolId,
  lista os itens por entregar de todos os pedidos de compra da filial.

sql: |
  SELECT COUNT(*) OVER () AS items,
         SUM({{ sql.quantity("C7_QUANT") }}) OVER () AS expected_qty,
         SUM({{ sql.quantity("C7_QUJE") }}) OVER () AS received_qty,
         C7_NUM AS protocol_id,
         A2_NOME AS supplier,
         C7_PRODUTO AS product_code,
         B1_DESC AS product_name,
         {{ sql.quantity("C7_QUANT") }} AS expected,
         {{ sql.quantity("C7_QUJE") }} AS received,
         CASE WHEN C7_QUJE >= C7_QUANT THEN 'done'
              WHEN C7_RESIDUO <> ' ' THEN 'cancelled'
              WHEN C7_CONAPRO = 'B' THEN 'blocked'
              WHEN C7_QUJE > 0 THEN 'in_progress'
              ELSE 'pending' END AS status
  FROM {{ SC7 }}
  {{ sql.supplier(":branch_id", "C7_FORNECE", "C7_LOJA") | indent(2) }}
  {{ sql.product(":branch_id", "C7_PRODUTO") }}
  WHERE {{ SC7.own_rows }}
    AND (C7_NUM IN (:protocol_id_padded)
         OR COALESCE(:protocol_id, ' ') = ' '{{ sql.recent("C7_DATPRF") }}
            AND C7_QUJE < C7_QUANT AND C7_RESIDUO = ' ' AND C7_CONAPRO <> 'B')
  ORDER BY C7_DATPRF, C7_NUM, C7_ITEM
{% else %}
description: >-
  Produtos de uma nota de compra (protocolId), com a quantidade da nota e a conferida, que é nula se
  nada foi conferido. Dois fornecedores podem ter notas do mesmo número. Sem protocolId, lista os itens
  de todas as pré-notas da filial.

sql: |
  SELECT COUNT(*) OVER () AS items,
         SUM(expected) OVER () AS expected_qty,
         SUM(received) OVER () AS received_qty,
         protocol_id, supplier, product_code, product_name, expected, received, status
  FROM (
    SELECT F1_DTDIGIT, D1_ITEM, F1_DOC AS protocol_id, A2_NOME AS supplier,
           D1_COD AS product_code, B1_DESC AS product_name,
           {{ sql.quantity("D1_QUANT") }} AS expected,
           CASE WHEN F1_STATCON IN ('1', '2', '3', '4') OR D1_QTDCONF > 0
                THEN {{ sql.quantity("D1_QTDCONF") }} END AS received,
           CASE WHEN F1_STATUS = 'A' THEN 'done'
                WHEN F1_STATUS <> ' ' THEN 'blocked'
                WHEN F1_STATCON IN ('2', '3') THEN 'in_progress'
                ELSE 'pending' END AS status
    FROM {{ SF1 }}
    -- Two suppliers can send the same number
    JOIN {{ SD1 }} ON {{ SD1.own_rows }} AND D1_TIPO = F1_TIPO
      AND D1_DOC = F1_DOC AND D1_SERIE = F1_SERIE AND D1_FORNECE = F1_FORNECE AND D1_LOJA = F1_LOJA
    {{ sql.supplier(":branch_id", "F1_FORNECE", "F1_LOJA") | indent(4) }}
    {{ sql.product(":branch_id", "D1_COD") }}
    WHERE {{ SF1.own_rows }} AND F1_TIPO = 'N'
      AND (F1_DOC IN (:protocol_id_padded)
           OR COALESCE(:protocol_id, ' ') = ' ' AND F1_STATUS = ' '{{ sql.recent("F1_DTDIGIT") }})
  ) invoice_lines
  ORDER BY F1_DTDIGIT, protocol_id, supplier, D1_ITEM

labels: {receivedQty: Total conferido, received: Conferido}
chat:
  row: ["{productName}", "previsto {expected}", "conferido {received}", "protocolo {protocolId}",
        "{supplier}"]
{% endif %}
units: {items: count, protocolId: text, productCode: text}
