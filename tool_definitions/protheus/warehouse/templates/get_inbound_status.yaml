{% if options.inbound == "purchase-orders" %}
description: >-
  Situação do recebimento de uma filial agora: pedidos de compra com algo por entregar, as quantidades
  dos seus itens em aberto e a lista deles. Um protocolo é um pedido de compra, e createdAt é a
  entrega prevista. Concluídos hoje é nulo.

sql: |
  WITH protocols AS (
    SELECT C7_NUM, MAX(A2_NOME) AS supplier,
           MIN(CASE WHEN C7_QUJE < C7_QUANT AND C7_DATPRF > ' ' THEN C7_DATPRF END) AS due,
           SUM(CASE WHEN C7_QUJE < C7_QUANT THEN {{ sql.quantity("C7_QUANT") }} END) AS expected,
           SUM(CASE WHEN C7_QUJE < C7_QUANT THEN {{ sql.quantity("C7_QUJE") }} END) AS received,
           CASE WHEN MAX(C7_QUJE) > 0 THEN 'in_progress' ELSE 'pending' END AS status
    FROM {{ SC7 }}
    {{ sql.supplier(":branch_id", "C7_FORNECE", "C7_LOJA") | indent(4) }}
    WHERE {{ SC7.own_rows }}{{ sql.recent("C7_DATPRF") }}
      AND C7_RESIDUO = ' ' AND C7_CONAPRO <> 'B'  -- Neither cancelled nor awaiting approval
    GROUP BY C7_NUM
    HAVING MAX(C7_QUANT - C7_QUJE) > 0
  ), totals AS (
    SELECT COUNT(CASE WHEN status = 'pending' THEN 1 END) AS pending,
           COUNT(CASE WHEN status = 'in_progress' THEN 1 END) AS in_progress,
           COALESCE(SUM(expected), 0) AS expected_qty,
           COALESCE(SUM(received), 0) AS received_qty
    FROM protocols
  )
  SELECT t.pending, t.in_progress, NULL AS done_today, t.expected_qty, t.received_qty,
         p.C7_NUM AS protocol_id, p.supplier, p.status, p.due AS created_at
  FROM totals t LEFT JOIN protocols p ON 1 = 1
  ORDER BY p.due, p.C7_NUM

labels:
  pending: Pedidos de compra sem entrega{{ sql.of_recent_days() }}
  inProgress: Entregues em parte
  doneToday: Concluídos hoje
  expectedQty: Previsto nos itens em aberto
  receivedQty: Já recebido nesses itens
  protocolId: Pedido de compra
  createdAt: Previsto para
{% else %}
description: >-
  Situação do recebimento de uma filial agora: pré-notas pendentes e em conferência, notas de hoje já
  classificadas, quantidades das pré-notas e a lista delas. Um protocolo é uma nota de compra. O
  recebido é nulo se nada foi conferido.

sql: |
  WITH protocols AS (
    SELECT F1_DOC, F1_DTDIGIT, MAX(A2_NOME) AS supplier,
           SUM({{ sql.quantity("D1_QUANT") }}) AS expected,
           CASE WHEN F1_STATCON IN ('1', '2', '3', '4') OR MAX(D1_QTDCONF) > 0
                THEN SUM({{ sql.quantity("D1_QTDCONF") }}) END AS received,
           CASE WHEN F1_STATUS = 'A' THEN 'done'
                WHEN F1_STATCON IN ('2', '3') THEN 'in_progress'
                ELSE 'pending' END AS status
    FROM {{ SF1 }}
    -- Two suppliers can send the same number
    LEFT JOIN {{ SD1 }} ON {{ SD1.own_rows }} AND D1_TIPO = F1_TIPO
      AND D1_DOC = F1_DOC AND D1_SERIE = F1_SERIE AND D1_FORNECE = F1_FORNECE AND D1_LOJA = F1_LOJA
    {{ sql.supplier(":branch_id", "F1_FORNECE", "F1_LOJA") | indent(4) }}
    WHERE {{ SF1.own_rows }} AND F1_TIPO = 'N'{{ sql.recent("F1_DTDIGIT") }}
      AND (F1_STATUS = ' ' OR F1_STATUS = 'A' AND F1_DTDIGIT = :today_ymd)
    GROUP BY F1_DOC, F1_SERIE, F1_FORNECE, F1_LOJA, F1_DTDIGIT, F1_STATUS, F1_STATCON
  ), totals AS (
    SELECT COUNT(CASE WHEN status = 'pending' THEN 1 END) AS pending,
           COUNT(CASE WHEN status = 'in_progress' THEN 1 END) AS in_progress,
           COUNT(CASE WHEN status = 'done' THEN 1 END) AS done_today,
           COALESCE(SUM(CASE WHEN status <> 'done' THEN expected END), 0) AS expected_qty,
           SUM(CASE WHEN status <> 'done' THEN received END) AS received_qty
    FROM protocols
  )
  SELECT t.pending, t.in_progress, t.done_today, t.expected_qty, t.received_qty,
         p.F1_DOC AS protocol_id, p.supplier, p.status, p.F1_DTDIGIT AS created_at
  FROM totals t LEFT JOIN protocols p ON p.status <> 'done'
  ORDER BY p.F1_DTDIGIT, p.F1_DOC, p.supplier

labels:
  pending: Pré-notas pendentes{{ sql.of_recent_days() }}
  doneToday: Classificadas, com entrada hoje
  expectedQty: Previsto nas pré-notas
  receivedQty: Já conferido nas pré-notas
  createdAt: Entrada em
{% endif %}
units: {pending: count, inProgress: count, doneToday: count, protocolId: text, createdAt: date}

chat:
  # Alone, "a receber" is money.
  keywords: {{ built_in.chat.keywords | reject("eq", "receber") | list | tojson }}
{% if options.inbound == "purchase-orders" %}
  row: ["Protocolo {protocolId}", "{supplier}", "{status}", "previsto para {createdAt}"]
  words: {pending: pendente, in_progress: entregue em parte}
{% endif %}
