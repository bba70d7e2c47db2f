# yaml-language-server: $schema=../tool.schema.json
name: analyze_receiving
title: Análise do recebimento
description: Entregas de fornecedores, pela data em que o protocolo foi aberto.
scope: receiving_status
sameFor: [vendedor]

dataset:
  # A row is one item of a protocol. `p` has the protocols with an item that is not done.
  source:
    default: |
      SELECT t.branch_id, t.protocol_id, t.branch_id || '/' || t.protocol_id AS protocol_key,
             t.supplier, t.product_code, t.product_name, t.status, t.created_at, t.expected_qty,
             COALESCE(t.received_qty, 0) AS received_qty,
             t.expected_qty - COALESCE(t.received_qty, 0) AS missing_qty,
             p.opened_at, COALESCE(p.stage, 'concluído') AS stage,
             EXTRACT(EPOCH FROM :local_now - p.opened_at) / 86400 AS days_open
      FROM inbound_tasks t
      LEFT JOIN (
        SELECT branch_id, protocol_id, MIN(created_at) AS opened_at,
               CASE WHEN MIN(status) = 'pending' THEN 'pendente' ELSE 'em conferência' END AS stage
        FROM inbound_tasks
        WHERE (branch_id, protocol_id) IN (
          SELECT branch_id, protocol_id FROM inbound_tasks WHERE status <> 'done')
        GROUP BY branch_id, protocol_id
      ) p ON p.branch_id = t.branch_id AND p.protocol_id = t.protocol_id
    oracle: |
      SELECT t.branch_id, t.protocol_id, t.branch_id || '/' || t.protocol_id AS protocol_key,
             t.supplier, t.product_code, t.product_name, t.status, t.created_at, t.expected_qty,
             COALESCE(t.received_qty, 0) AS received_qty,
             t.expected_qty - COALESCE(t.received_qty, 0) AS missing_qty,
             p.opened_at, COALESCE(p.stage, 'concluído') AS stage,
             CAST(:local_now AS DATE) - CAST(p.opened_at AS DATE) AS days_open
      FROM inbound_tasks t
      LEFT JOIN (
        SELECT branch_id, protocol_id, MIN(created_at) AS opened_at,
               CASE WHEN MIN(status) = 'pending' THEN 'pendente' ELSE 'em conferência' END AS stage
        FROM inbound_tasks
        WHERE (branch_id, protocol_id) IN (
          SELECT branch_id, protocol_id FROM inbound_tasks WHERE status <> 'done')
        GROUP BY branch_id, protocol_id
      ) p ON p.branch_id = t.branch_id AND p.protocol_id = t.protocol_id
    sqlserver: |
      SELECT t.branch_id, t.protocol_id, CONCAT(t.branch_id, '/', t.protocol_id) AS protocol_key,
             t.supplier, t.product_code, t.product_name, t.status, t.created_at, t.expected_qty,
             COALESCE(t.received_qty, 0) AS received_qty,
             t.expected_qty - COALESCE(t.received_qty, 0) AS missing_qty,
             p.opened_at, COALESCE(p.stage, 'concluído') AS stage,
             DATEDIFF(second, p.opened_at, :local_now) / 86400.0 AS days_open
      FROM inbound_tasks t
      LEFT JOIN (
        SELECT branch_id, protocol_id, MIN(created_at) AS opened_at,
               CASE WHEN MIN(status) = 'pending' THEN 'pendente' ELSE 'em conferência' END AS stage
        FROM inbound_tasks
        GROUP BY branch_id, protocol_id
        HAVING COUNT(CASE WHEN status <> 'done' THEN 1 END) > 0
      ) p ON p.branch_id = t.branch_id AND p.protocol_id = t.protocol_id
    mysql: |
      SELECT t.branch_id, t.protocol_id, CONCAT(t.branch_id, '/', t.protocol_id) AS protocol_key,
             t.supplier, t.product_code, t.product_name, t.status, t.created_at, t.expected_qty,
             COALESCE(t.received_qty, 0) AS received_qty,
             t.expected_qty - COALESCE(t.received_qty, 0) AS missing_qty,
             p.opened_at, COALESCE(p.stage, 'concluído') AS stage,
             TIMESTAMPDIFF(SECOND, p.opened_at, :local_now) / 86400 AS days_open
      FROM inbound_tasks t
      LEFT JOIN (
        SELECT branch_id, protocol_id, MIN(created_at) AS opened_at,
               CASE WHEN MIN(status) = 'pending' THEN 'pendente' ELSE 'em conferência' END AS stage
        FROM inbound_tasks
        WHERE (branch_id, protocol_id) IN (
          SELECT branch_id, protocol_id FROM inbound_tasks WHERE status <> 'done')
        GROUP BY branch_id, protocol_id
      ) p ON p.branch_id = t.branch_id AND p.protocol_id = t.protocol_id
    sqlite: |
      SELECT t.branch_id, t.protocol_id, t.branch_id || '/' || t.protocol_id AS protocol_key,
             t.supplier, t.product_code, t.product_name, t.status, t.created_at, t.expected_qty,
             COALESCE(t.received_qty, 0) AS received_qty,
             t.expected_qty - COALESCE(t.received_qty, 0) AS missing_qty,
             p.opened_at, COALESCE(p.stage, 'concluído') AS stage,
             julianday(:local_now) - julianday(p.opened_at) AS days_open
      FROM inbound_tasks t
      LEFT JOIN (
        SELECT branch_id, protocol_id, MIN(created_at) AS opened_at,
               CASE WHEN MIN(status) = 'pending' THEN 'pendente' ELSE 'em conferência' END AS stage
        FROM inbound_tasks
        WHERE (branch_id, protocol_id) IN (
          SELECT branch_id, protocol_id FROM inbound_tasks WHERE status <> 'done')
        GROUP BY branch_id, protocol_id
      ) p ON p.branch_id = t.branch_id AND p.protocol_id = t.protocol_id
  branch: branch_id
  time: created_at
  defaultPeriod: month

  measures:
    protocolos:
      countDistinct: protocol_key
      title: Protocolos de recebimento
      words: [recebimentos, entregas, cargas]
    recebido:
      sum: received_qty
      unit: un
      sameUnitBy: produto
      title: Quantidade recebida (pela data do protocolo)
      words: [quantidade recebida, recebemos, recebeu, entregou, chegou, entrou, entrada, veio,
              mandou, enviou, trouxe]
    previsto:
      sum: expected_qty
      unit: un
      sameUnitBy: produto
      title: Quantidade prevista nos protocolos
      words: [quantidade prevista, esperado]
    a_receber:
      sum: missing_qty
      where: status <> 'done' AND (missing_qty > 0 OR missing_qty IS NULL)
      unit: un
      sameUnitBy: produto
      title: Quantidade a receber
      description: use com em_aberto
      words: [falta receber, falta chegar, falta entregar, pra chegar, vai chegar, chegando]
    parte_recebida:
      ratio: [recebido, previsto]
      unit: "%"
      sameUnitBy: produto
      title: Parte recebida do previsto
    itens: {count: "*", title: Itens de recebimento}
    fornecedores: {countDistinct: supplier, title: Fornecedores com protocolo}
    dias_em_aberto:
      max: days_open
      where: opened_at IS NOT NULL
      unit: dias
      decimals: 1
      title: Maior tempo de protocolo em aberto
      description: use com em_aberto
      words: [dias parado]

  dimensions:
    fornecedor: {key: supplier, words: [fabricante]}
    produto: {key: product_code, label: product_name, words: [item, mercadoria, material, sku]}
    protocolo: {key: protocol_id, perBranch: true, show: [fornecedor, situacao, aberto_em]}
    situacao: {key: stage, title: Situação do protocolo, words: [status]}

  columns:
    aberto_em: {column: created_at, unit: datetime}

  segments:
    em_aberto:
      where: opened_at IS NOT NULL
      defaultPeriod: all
      title: Protocolos em aberto
      words: [abertos, pendentes, não concluídos, não conferidos, pra conferir, pra descarregar,
              protocolo parado, recebimento parado, carga parada]
    concluidos: {where: opened_at IS NULL, title: Protocolos concluídos, words: [finalizados]}
    divergentes:
      where: status = 'done' AND missing_qty <> 0
      title: Itens concluídos com divergência
      words: [divergência, diferença, veio faltando, veio errado]

chat:
  example: recebimentos por fornecedor
  summary: entregas por fornecedor e produto
