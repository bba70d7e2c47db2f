# yaml-language-server: $schema=../tool.schema.json
name: ler_exemplo
title: Ler exemplo
description: >-
  O código de um exemplo, com o seu estado. Ao usar um que está nao-avaliada, avise o usuário de que
  ele nunca foi testado.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    slug: {type: string, minLength: 1, maxLength: 300, description: "O slug que listar_exemplos mostra."}
    parte: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Parte de um texto longo.}
  required: [slug]

python: examples:read
result: markdown
