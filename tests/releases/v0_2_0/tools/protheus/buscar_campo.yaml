# yaml-language-server: $schema=../tool.schema.json
name: buscar_campo
title: Buscar campo
description: >-
  Em quais tabelas do Protheus um campo existe. D1_COD traz o campo, com máscara e validação, e os
  que começam assim; D1_ traz todo o SD1; COD traz esse sufixo em todas as tabelas.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    campo: {type: string, minLength: 1, maxLength: 200, description: "Nome, prefixo ou sufixo."}
    limite: {type: integer, minimum: 1, maximum: 200, default: 100, description: Resultados por página.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [campo]

python: searches:fields
result: markdown
