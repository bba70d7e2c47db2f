# yaml-language-server: $schema=../tool.schema.json
name: get_orders_flow_by_date
operation: orders_flow_by_date
title: Fluxo de pedidos
description: >-
  Quantos pedidos de uma filial foram criados, faturados, expedidos e cancelados em um dia ou
  período. Cada pedido conta na data de cada evento; um cancelado não conta como faturado.
scope: orders_flow
dated: true

sql: |
  SELECT COUNT(CASE WHEN created_at >= :period_start AND created_at < :period_end
                    THEN 1 END) AS created_orders,
         COUNT(CASE WHEN billed_at >= :period_start AND billed_at < :period_end
                     AND cancelled_at IS NULL THEN 1 END) AS billed_orders,
         COUNT(CASE WHEN shipped_at >= :period_start AND shipped_at < :period_end
                    THEN 1 END) AS shipped_orders,
         COUNT(CASE WHEN cancelled_at >= :period_start AND cancelled_at < :period_end
                    THEN 1 END) AS cancelled_orders
  FROM orders
  WHERE branch_id = :branch_id
    AND (created_at >= :period_start AND created_at < :period_end
         OR billed_at >= :period_start AND billed_at < :period_end
         OR shipped_at >= :period_start AND shipped_at < :period_end
         OR cancelled_at >= :period_start AND cancelled_at < :period_end)

metrics: [createdOrders, billedOrders, shippedOrders, cancelledOrders]
labels:
  createdOrders: Criados
  billedOrders: Faturados
  shippedOrders: Expedidos
  cancelledOrders: Cancelados
units: {createdOrders: count, billedOrders: count, shippedOrders: count, cancelledOrders: count}

chat:
  keywords: [pedidos, fluxo, movimento, movimentação, expedição, expedido, expedimos, expediu,
             despachado, despachamos, despachou, cancelamentos, cancelados, cancelaram, cancelou,
             quantos entraram, quantos saíram, pedido criad*, pedido cancelado, pedido expedido,
             pedido entrou, pedido entraram, pedido entrada, pedido novo, pedido saiu,
             pedido saíram, pedido caiu, pedido caíram, pedido chegou, pedido chegaram,
             pedido receb*, pedido enviado, pedido despachado, pedido entrando, pedido saindo,
             saídas, embarques, quantos enviamos, quantos criados, quantos caíram, outbound,
             pedido mandou embora, pedido mandamos]
  example: pedidos
  summary: criados, faturados e expedidos
  vocabulary:
    covers: [criado, faturado, entraram, saíram, saída, enviado, embarcado, recebemos, lançado,
             gerado, novo, entrega, cai, tiramos, pingou, embora, soltou, liberado,
             vieram, rua]
