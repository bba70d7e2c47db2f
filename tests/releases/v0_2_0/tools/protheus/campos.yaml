# yaml-language-server: $schema=../tool.schema.json
name: campos
title: Campos de uma tabela
description: >-
  A estrutura SX3 de uma tabela do Protheus: campo, título, descrição, tipo, tamanho, contexto e
  opções. Um campo virtual não tem coluna no banco e não pode ir em SQL.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    tabela: {type: string, minLength: 1, maxLength: 200, description: "Código ou nome físico: SD1, SD1010."}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [tabela]

python: tables:fields
result: markdown
