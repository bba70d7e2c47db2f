# yaml-language-server: $schema=../tool.schema.json
name: listar_exemplos
title: Listar exemplos
description: >-
  Os exemplos e templates de código guardados, cada um com o seu estado de avaliação.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    status: {type: string, enum: [avaliada, nao-avaliada], description: Omita para ver todos.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}

python: examples:list_
result: markdown
