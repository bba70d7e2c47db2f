# yaml-language-server: $schema=../tool.schema.json
name: get_inbound_status
operation: inbound
title: Recebimento
description: >-
  Situação do recebimento de uma filial agora: protocolos pendentes, em conferência e concluídos
  (destes, só os abertos hoje), quantidades dos que seguem em aberto e a lista deles.
scope: receiving_status
sameFor: [vendedor]

sql: |
  WITH protocols AS (
    SELECT protocol_id, MIN(supplier) AS supplier, MIN(created_at) AS created_at,
           CASE WHEN COUNT(expected_qty) = COUNT(*) THEN SUM(expected_qty) END AS expected,
           COALESCE(SUM(received_qty), 0) AS received,
           CASE WHEN MIN(status) = MAX(status) THEN MIN(status) ELSE 'in_progress' END AS status
    FROM inbound_tasks
    WHERE branch_id = :branch_id
      AND protocol_id IN (
        SELECT protocol_id FROM inbound_tasks
        WHERE branch_id = :branch_id AND (status <> 'done' OR created_at >= :today_start))
    GROUP BY protocol_id
  ), totals AS (
    SELECT COUNT(CASE WHEN status = 'pending' THEN 1 END) AS pending,
           COUNT(CASE WHEN status = 'in_progress' THEN 1 END) AS in_progress,
           COUNT(CASE WHEN status = 'done' THEN 1 END) AS done_today,
           CASE WHEN COUNT(CASE WHEN status <> 'done' AND expected IS NULL THEN 1 END) = 0
                THEN COALESCE(SUM(CASE WHEN status <> 'done' THEN expected END), 0)
           END AS expected_qty,
           COALESCE(SUM(CASE WHEN status <> 'done' THEN received END), 0) AS received_qty
    FROM protocols
  )
  SELECT t.pending, t.in_progress, t.done_today, t.expected_qty, t.received_qty,
         p.protocol_id, p.supplier, p.status, p.created_at
  FROM totals t LEFT JOIN protocols p ON p.status <> 'done'
  ORDER BY p.created_at, p.protocol_id

metrics: [pending, inProgress, doneToday, expectedQty, receivedQty]
columns: [protocolId, supplier, status, createdAt]
labels:
  pending: Protocolos pendentes
  inProgress: Em conferência
  doneToday: Abertos e concluídos hoje
  expectedQty: Previsto nos abertos
  receivedQty: Já recebido nos abertos
  protocolId: Protocolo
  supplier: Fornecedor
  status: Situação
  createdAt: Aberto em
units:
  pending: count
  inProgress: count
  doneToday: count
  expectedQty: un
  receivedQty: un
  protocolId: text
  createdAt: datetime

chat:
  keywords: [recebimento, receb, receber, recebendo, chegando, chegar, conferência, conferir,
             conferindo, conferiram, conferiu, conferimos, protocolos, protocolo pendente, protocolo aberto, entradas, inbound,
             doca, descarga, descarregar, descarregando, descarregamento,
             entrega fornecedor, carga fornecedor,
             caminhão fornecedor, chegou mercadoria, chegou carga, chegou caminhão, chegou coisa,
             chegou algo, chegou fornecedor, chegou material, chegou entrega, carga pendente, cargas,
             nota entrada, nf entrada, entrada mercadoria, entrada material, caminhão esperando,
             caminhão aguardando, caminhão pátio, carreta pátio, fornecedor esperando,
             fornecedor aguardando, protocolo conferência]
  example: recebimento
  summary: o que está chegando
  row: ["Protocolo {protocolId}", "{supplier}", "{status}"]
  words: {pending: pendente, in_progress: em conferência}
  alerts:
    - {field: pending, words: [pendentes]}
  vocabulary:
    covers: [aberto, andamento, fila, aguardando, esperando, pendência, concluído, finalizado,
             terminou, terminar, acabou, fechado, conferido, recebido, previsto, fornecedor, entrega, carga, caminhão,
             vai, vão, carreta, mercadoria, material, falta, faltam, faltando, algo, nada, pátio, acumulado,
             cheio, parado, grande, movimento, tranquilo, lotado, área, setor]
