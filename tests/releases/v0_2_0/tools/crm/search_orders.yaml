# yaml-language-server: $schema=../tool.schema.json
name: search_orders
title: Pedidos do cliente
description: Lista os pedidos de um cliente do CRM, por situação. Traz no máximo `limit`.
scope: crm
inputSchema:
  type: object
  properties:
    customer_id: {type: string, minLength: 1, maxLength: 128, description: Código do cliente.}
    status: {type: string, enum: [open, paid, shipped, all], default: open, description: Situação dos pedidos.}
    limit: {type: integer, minimum: 1, maximum: 100, default: 20, description: Quantos trazer.}
  required: [customer_id]

http:
  path: /v2/orders
  query: {customer: "{customer_id}", status: "{status}", limit: "{limit}"}
  result: {orders: "{response.data}"}
outputSchema:
  properties:
    orders:
      type: array
      items:
        type: object
        properties:
          id: {type: [string, integer]}
          status: {type: string}
          total: {type: [number, string]}
          created_at: {type: string}
  required: [orders]
labels: {id: Pedido, status: Situação, total: Total, created_at: Criado em}
units: {id: text, total: BRL}

chat:
  keywords: [compras cliente, pedidos cliente crm, pedidos abertos cliente]
  patterns: ["pedidos cliente {customer_id}"]
  example: compras do cliente 42
  summary: pedidos em aberto no CRM
  arguments:
    customer_id: {take: code, prompt: "Qual é o código do cliente?"}
  row: ["#{id}", "{status}", "{total}"]
  words: {open: em aberto, paid: pago, shipped: enviado}
  notFound: Esse cliente não tem pedidos nessa situação.
