# yaml-language-server: $schema=../tool.schema.json
name: buscar_wiki
title: Buscar no wiki
description: >-
  Trechos do wiki de Protheus, AdvPL e TLPP, cada um com o caminho da página para ler_pagina.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    termo: {type: string, minLength: 1, maxLength: 200, description: "Palavras, funções ou campos."}
    limite: {type: integer, minimum: 1, maximum: 40, default: 10, description: Resultados por página.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [termo]

python: wiki:search
result: markdown
