# yaml-language-server: $schema=../tool.schema.json
name: get_picking_status
operation: picking
title: Separação
description: >-
  Situação da separação (picking) de uma filial agora: pedidos aguardando, em separação, atrasados
  (em aberto e com o prazo vencido) e concluídos (destes, só os abertos hoje).
scope: picking_status

sql: |
  SELECT COUNT(CASE WHEN status = 'pending' THEN 1 END) AS pending,
         COUNT(CASE WHEN status = 'in_progress' THEN 1 END) AS in_progress,
         COUNT(CASE WHEN status <> 'done' AND due_at < :local_now THEN 1 END) AS overdue,
         COUNT(CASE WHEN status = 'done' THEN 1 END) AS done_today
  FROM picking_orders
  WHERE branch_id = :branch_id AND (status <> 'done' OR created_at >= :today_start)

metrics: [pending, inProgress, overdue, doneToday]
labels:
  pending: Aguardando
  inProgress: Em separação
  overdue: Com prazo vencido
  doneToday: Abertos e concluídos hoje
units: {pending: count, inProgress: count, overdue: count, doneToday: count}

chat:
  keywords: [separação, picking, piking, pick, separar, separado, separou, separamos, separaram,
             separando, pedido separ*, pedido atras*, pedido picking, pedido prazo, atrasados,
             atrasos, atrasado quantos, prazo vencido, prazo estourado, fora prazo, prazos,
             fila, fila pedidos, onda, sep, separadores, pedido fila, pedido vencido, pedido estour*,
             backlog]
  example: separação
  summary: fila e atrasos
  alerts:
    - {field: overdue, words: [atrasados, atrasos, vencidos, fora do prazo, separações atrasadas]}
    - {field: pending, words: [fila de separação, fila de pedidos, pendentes, esperando]}
  vocabulary:
    covers: [pedido, fila, aberto, andamento, aguardando, esperando, pendente, pendência,
             atrasado, atraso, prazo, vencido, estourado, concluído, finalizado, pronto, terminou,
             falta, faltam, faltando, tarefa, algo, nada, grande, cheio, lotado, acumulado,
             zerou, terminar, acabou, acabar, enrolado, setor, área, ritmo, fechado, venceu, estourou, passou, ordem,
             tamanho, frente]
