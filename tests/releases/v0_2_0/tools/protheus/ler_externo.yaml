# yaml-language-server: $schema=../tool.schema.json
name: ler_externo
title: Ler página externa
description: >-
  O conteúdo principal de uma página, em Markdown limpo. Só lê os sites que o operador permite: por
  padrão TDN, Central de Atendimento e fórum da TOTVS, e Terminal de Informação.
scope: protheus
guests: true
sameFor: [vendedor]
annotations: {openWorldHint: true}
inputSchema:
  type: object
  properties:
    url: {type: string, minLength: 1, maxLength: 2000, description: "O endereço da página."}
    parte: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Parte de um texto longo.}
  required: [url]

python: external:read
result: markdown
