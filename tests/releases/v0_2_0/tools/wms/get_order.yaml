# yaml-language-server: $schema=../tool.schema.json
name: get_order
operation: order
title: Pedido
description: >-
  Situação de um pedido pelo número: cliente, valor e quando foi criado, faturado, expedido ou
  cancelado. status é cancelled, shipped, billed, picked, picking ou created.
scope: orders_flow
inputSchema:
  type: object
  properties:
    orderId: {type: string, minLength: 1, maxLength: 64, description: Número do pedido.}
  required: [orderId]

# The cast lets the column be a number too. Oracle has no TEXT, and converts by itself.
sql:
  default: |
    SELECT o.order_id, o.customer, o.amount,
           CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelled'
                WHEN o.shipped_at IS NOT NULL THEN 'shipped'
                WHEN o.billed_at IS NOT NULL THEN 'billed'
                WHEN p.status = 'done' THEN 'picked'
                WHEN p.status = 'in_progress' THEN 'picking'
                ELSE 'created' END AS status,
           o.created_at, o.billed_at, o.shipped_at, o.cancelled_at
    FROM orders o
    LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    WHERE o.branch_id = :branch_id AND CAST(o.order_id AS TEXT) = :order_id
  oracle: |
    SELECT o.order_id, o.customer, o.amount,
           CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelled'
                WHEN o.shipped_at IS NOT NULL THEN 'shipped'
                WHEN o.billed_at IS NOT NULL THEN 'billed'
                WHEN p.status = 'done' THEN 'picked'
                WHEN p.status = 'in_progress' THEN 'picking'
                ELSE 'created' END AS status,
           o.created_at, o.billed_at, o.shipped_at, o.cancelled_at
    FROM orders o
    LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    WHERE o.branch_id = :branch_id AND o.order_id = :order_id
  sqlserver: |
    SELECT o.order_id, o.customer, o.amount,
           CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelled'
                WHEN o.shipped_at IS NOT NULL THEN 'shipped'
                WHEN o.billed_at IS NOT NULL THEN 'billed'
                WHEN p.status = 'done' THEN 'picked'
                WHEN p.status = 'in_progress' THEN 'picking'
                ELSE 'created' END AS status,
           o.created_at, o.billed_at, o.shipped_at, o.cancelled_at
    FROM orders o
    LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    WHERE o.branch_id = :branch_id AND CAST(o.order_id AS varchar(100)) = :order_id
  mysql: |
    SELECT o.order_id, o.customer, o.amount,
           CASE WHEN o.cancelled_at IS NOT NULL THEN 'cancelled'
                WHEN o.shipped_at IS NOT NULL THEN 'shipped'
                WHEN o.billed_at IS NOT NULL THEN 'billed'
                WHEN p.status = 'done' THEN 'picked'
                WHEN p.status = 'in_progress' THEN 'picking'
                ELSE 'created' END AS status,
           o.created_at, o.billed_at, o.shipped_at, o.cancelled_at
    FROM orders o
    LEFT JOIN picking_orders p ON p.branch_id = o.branch_id AND p.order_id = o.order_id
    WHERE o.branch_id = :branch_id AND CONCAT(o.order_id) = :order_id

columns: [orderId, status, customer, amount, createdAt, billedAt, shippedAt, cancelledAt]
labels:
  orderId: Número
  status: Situação
  customer: Cliente
  amount: Valor
  createdAt: Criado em
  billedAt: Faturado em
  shippedAt: Expedido em
  cancelledAt: Cancelado em
units:
  orderId: text
  amount: BRL
  createdAt: datetime
  billedAt: datetime
  shippedAt: datetime
  cancelledAt: datetime

chat:
  keywords: [pedido, ped]
  example: pedido <número>
  summary: onde está um pedido
  arguments:
    orderId: {take: code, prompt: "Qual é o número do pedido?"}
  words:
    cancelled: cancelado
    shipped: expedido
    billed: faturado
    picked: separado
    picking: em separação
    created: aguardando separação
  # An order may pass through a state between two checks, so the later ones count too.
  alerts:
    - {field: status, values: [shipped], words: [sair para entrega, sair, expedido, despachado,
                                                 enviado, embarcado, ir embora]}
    - {field: status, values: [billed, shipped], words: [faturado, sair a nota, emitir a nota]}
    - {field: status, values: [picked, billed, shipped], words: [separado, pronto, sair da separação]}
    - {field: status, values: [picking, picked, billed, shipped], words: [entrar em separação,
                                                                          começar a separação]}
  notFound: Não achei esse pedido.
  vocabulary:
    withValue: [cadê, onde, status, situação, saiu, sai, rastreia, rastrear, rastreio, localiza,
                acha, procura, faturado, faturou, expedido, despachado, cancelado, separado,
                enviado, entregue, anda, pé, pv]
    covers: [cliente, quem, quando, valor, reais, criado, entrou, cobrando, perguntando,
             reclamando, querendo, ligou, aconteceu, pronto, liberado, parado, andamento, aberto,
             embora, data, dia, hora, nota, venda, detalhes, não, ou, caminhão, emitido,
             cobrou, perguntou, reclamou, telefone, esperando, dono, nome, etapa, fase, deu,
             vai, sair, chegou, recebeu, nada, embarcou, carregado, confirmado, nf, notícia, direto, ligando, rua, rota, transportadora,
             atualização]
