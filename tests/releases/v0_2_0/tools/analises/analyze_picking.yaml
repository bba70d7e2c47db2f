# yaml-language-server: $schema=../tool.schema.json
name: analyze_picking
title: Análise da separação
description: >-
  Pedidos na separação (picking), pela data em que entraram na fila, e os atrasados agora. Não há
  a hora da conclusão, então não diz se um concluído saiu no prazo.
scope: picking_status

dataset:
  source:
    default: |
      SELECT p.branch_id, p.order_id, p.status, p.due_at, p.created_at, o.customer,
             CASE p.status WHEN 'pending' THEN 'aguardando' WHEN 'in_progress' THEN 'em separação'
                           WHEN 'done' THEN 'concluída' ELSE p.status END AS stage,
             EXTRACT(EPOCH FROM :local_now - p.due_at) / 3600 AS hours_late
      FROM picking_orders p
      LEFT JOIN orders o ON o.branch_id = p.branch_id AND o.order_id = p.order_id
    oracle: |
      SELECT p.branch_id, p.order_id, p.status, p.due_at, p.created_at, o.customer,
             CASE p.status WHEN 'pending' THEN 'aguardando' WHEN 'in_progress' THEN 'em separação'
                           WHEN 'done' THEN 'concluída' ELSE p.status END AS stage,
             (CAST(:local_now AS DATE) - CAST(p.due_at AS DATE)) * 24 AS hours_late
      FROM picking_orders p
      LEFT JOIN orders o ON o.branch_id = p.branch_id AND o.order_id = p.order_id
    sqlserver: |
      SELECT p.branch_id, p.order_id, p.status, p.due_at, p.created_at, o.customer,
             CASE p.status WHEN 'pending' THEN 'aguardando' WHEN 'in_progress' THEN 'em separação'
                           WHEN 'done' THEN 'concluída' ELSE p.status END AS stage,
             DATEDIFF(second, p.due_at, :local_now) / 3600.0 AS hours_late
      FROM picking_orders p
      LEFT JOIN orders o ON o.branch_id = p.branch_id AND o.order_id = p.order_id
    mysql: |
      SELECT p.branch_id, p.order_id, p.status, p.due_at, p.created_at, o.customer,
             CASE p.status WHEN 'pending' THEN 'aguardando' WHEN 'in_progress' THEN 'em separação'
                           WHEN 'done' THEN 'concluída' ELSE p.status END AS stage,
             TIMESTAMPDIFF(SECOND, p.due_at, :local_now) / 3600 AS hours_late
      FROM picking_orders p
      LEFT JOIN orders o ON o.branch_id = p.branch_id AND o.order_id = p.order_id
    sqlite: |
      SELECT p.branch_id, p.order_id, p.status, p.due_at, p.created_at, o.customer,
             CASE p.status WHEN 'pending' THEN 'aguardando' WHEN 'in_progress' THEN 'em separação'
                           WHEN 'done' THEN 'concluída' ELSE p.status END AS stage,
             (julianday(:local_now) - julianday(p.due_at)) * 24 AS hours_late
      FROM picking_orders p
      LEFT JOIN orders o ON o.branch_id = p.branch_id AND o.order_id = p.order_id
  key: [branch_id, order_id]
  branch: branch_id
  time: created_at
  # The queue is asked about as it stands, however old its tasks.
  defaultPeriod: all

  measures:
    separacoes: {count: "*", title: Separações, words: [picking, tarefas]}
    abertas: {count: "*", where: status <> 'done', title: Separações em aberto}
    vencidas:
      count: "*"
      where: &late status <> 'done' AND due_at < :local_now
      title: Separações atrasadas
    taxa_de_atraso:
      ratio: [vencidas, abertas]
      unit: "%"
      title: Parte atrasada das separações em aberto
    horas_de_atraso:
      max: hours_late
      where: *late
      unit: h
      decimals: 1
      title: Maior atraso na separação
      words: [tempo de atraso]

  dimensions:
    cliente: {key: customer, words: [comprador]}
    pedido: {key: order_id, perBranch: true, show: [cliente, situacao, prazo]}
    situacao: {key: stage, title: Situação da separação, words: [status]}

  columns:
    prazo: {column: due_at, unit: datetime}

  segments:
    atrasados:
      where: *late
      title: Atrasados agora
      description: em aberto, com o prazo vencido
      words: [em atraso, vencidos, fora do prazo, prazo vencido, prazo estourado, estourados]
    em_aberto: {where: status <> 'done', words: [fila, em separação, na separação, a separar, falta separar, pendentes, não separados]}
    aguardando: {where: status = 'pending', words: [aguardando separação, não começou]}
    vencem_hoje:
      where:
        default: >-
          status <> 'done' AND due_at >= :local_now AND due_at < :today_start + INTERVAL '1' DAY
        sqlserver: >-
          status <> 'done' AND due_at >= :local_now AND due_at < DATEADD(day, 1, :today_start)
        sqlite: status <> 'done' AND due_at >= :local_now AND date(due_at) = date(:today_start)
      title: Em aberto e a vencer hoje
      words: [vence hoje, vencendo, vai vencer]
    concluidos:
      where: status = 'done'
      title: Concluídos (pela data de entrada na fila)
      words: [separados]

chat:
  example: separações atrasadas por cliente
  summary: a lista dos atrasados
