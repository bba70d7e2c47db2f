# yaml-language-server: $schema=../tool.schema.json
name: get_user
title: Perfil do cliente
description: "Traz o perfil de um cliente do CRM: nome, e-mail, categoria e quanto já comprou."
scope: crm
inputSchema:
  type: object
  properties:
    user_id: {type: string, minLength: 1, maxLength: 128, description: Código do cliente.}
  required: [user_id]

http:
  path: /v2/users/{user_id}
  notFoundOn: [404]
outputSchema:
  properties:
    id: {type: [string, integer]}
    name: {type: string}
    email: {type: string}
    tier: {type: string}
    lifetime_value: {type: [number, string]}
labels: {name: Nome, email: E-mail, tier: Categoria, lifetime_value: Total comprado}
units: {lifetime_value: BRL}

chat:
  keywords: [perfil cliente, cadastro cliente, ficha cliente]
  example: perfil do cliente 42
  summary: cadastro no CRM
  arguments:
    user_id: {take: code, prompt: "Qual é o código do cliente?"}
  notFound: Não há cliente com esse código.
