# yaml-language-server: $schema=../tool.schema.json
name: indices
title: Índices de uma tabela
description: >-
  As chaves e os nicknames (SIX) de uma tabela do Protheus, na ordem que DbSetOrder usa.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    tabela: {type: string, minLength: 1, maxLength: 200, description: "Código ou nome físico: SD1, SD1010."}
  required: [tabela]

python: tables:indexes
result: markdown
