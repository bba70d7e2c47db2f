# yaml-language-server: $schema=../tool.schema.json
name: ler_pagina
title: Ler página do wiki
description: >-
  O Markdown integral de uma página do wiki.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    pagina:
      {type: string, minLength: 1, maxLength: 300, description: "O caminho que buscar_wiki mostra: sql/filtros."}
    parte: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Parte de um texto longo.}
  required: [pagina]

python: wiki:read
result: markdown
