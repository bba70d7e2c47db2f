# yaml-language-server: $schema=../tool.schema.json
name: buscar_tabela
title: Buscar tabela
description: >-
  Encontra tabelas do Protheus pelo código (SD1, SD1010, ou o início, SD) ou pelo nome (clientes).
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    termo: {type: string, minLength: 1, maxLength: 200, description: "Código ou palavras do nome."}
    limite: {type: integer, minimum: 1, maximum: 200, default: 20, description: Resultados por página.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [termo]

python: searches:tables
result: markdown
