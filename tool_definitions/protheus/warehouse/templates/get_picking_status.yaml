{% if options.picking == "handhelds" %}
description: >-
  Situação da separação (picking) de uma filial agora: ordens de separação aguardando, em andamento,
  atrasadas (não concluídas e com a entrega vencida) e concluídas hoje, sem as de produção.

sql: |
  SELECT COUNT(CASE WHEN CB7_STATUS = '0' THEN 1 END) AS pending,
         COUNT(CASE WHEN CB7_STATUS = '1' THEN 1 END) AS in_progress,
         COUNT(CASE WHEN CB7_STATUS IN ('0', '1') AND due < :today_ymd THEN 1 END) AS overdue,
         COUNT(CASE WHEN CB7_STATUS > '1' THEN 1 END) AS done_today
  FROM (
    SELECT CB7_STATUS,
           -- A blank date would sort before every other
           (SELECT MIN(C9_DATENT) FROM {{ SC9 }}
            WHERE {{ SC9.own_rows }}
              AND C9_ORDSEP = CB7.CB7_ORDSEP AND C9_DATENT > ' ') AS due
    FROM {{ CB7 }}
    LEFT JOIN {{ SC5 }} ON {{ SC5.rows_for(":branch_id") }} AND C5_NUM = CB7_PEDIDO
      AND C5_TIPO NOT IN ('D', 'B')
    WHERE {{ CB7.own_rows }} AND CB7_ORIGEM <> '3'  -- Not for production
      AND (CB7_STATUS IN ('0', '1'){{ sql.recent("CB7_DTEMIS") }} OR CB7_DTFIMS = :today_ymd)
      {{ sql.restricted("C5_VEND1", "C5_CLIENTE") | indent(6) }}
  ) picking

labels:
  pending: Ordens aguardando{{ sql.of_recent_days() }}
  doneToday: Concluídas hoje
{% else %}
description: >-
  Pedidos de uma filial que estão liberados e ainda sem nota, e quantos deles têm a entrega vencida.
  Em separação e concluídos são nulos: sem coletores, o Protheus não os registra.

sql: |
  SELECT COUNT(*) AS pending,
         NULL AS in_progress,
         COUNT(CASE WHEN due < :today_ymd THEN 1 END) AS overdue,
         NULL AS done_today
  FROM (
    -- A blank date would sort before every other
    SELECT C9_PEDIDO, MIN(CASE WHEN C9_DATENT > ' ' THEN C9_DATENT END) AS due
    FROM {{ SC9 }}
    LEFT JOIN {{ SC5 }} ON {{ SC5.rows_for(":branch_id") }} AND C5_NUM = C9_PEDIDO
      AND C5_TIPO NOT IN ('D', 'B')
    WHERE {{ SC9.own_rows }}{{ sql.recent("C9_DATALIB") }}
      AND C9_BLCRED = ' ' AND C9_BLEST = ' ' AND C9_NFISCAL = ' '
      {{ sql.restricted("C5_VEND1", "C5_CLIENTE") | indent(6) }}
    GROUP BY C9_PEDIDO
  ) released

labels:
  pending: Liberados e sem nota{{ sql.of_recent_days() }}
  doneToday: Concluídos hoje
{% endif %}
