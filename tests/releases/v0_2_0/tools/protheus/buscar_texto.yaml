# yaml-language-server: $schema=../tool.schema.json
name: buscar_texto
title: Buscar no dicionário
description: >-
  Procura um assunto nos nomes das tabelas e nos títulos e descrições dos campos do Protheus, como
  "data de vencimento". Ignora maiúsculas, acentos e plurais.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    termo: {type: string, minLength: 1, maxLength: 200, description: "Palavras em português."}
    limite: {type: integer, minimum: 1, maximum: 200, default: 20, description: Resultados por página.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [termo]

python: searches:text
result: markdown
