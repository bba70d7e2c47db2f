# yaml-language-server: $schema=../tool.schema.json
name: marcar_avaliado
title: Marcar exemplo como avaliado
description: >-
  Promove um exemplo de nao-avaliada para avaliada, em um commit no repositório. Use só depois que o
  código foi de fato compilado e executado em um Protheus.
scope: protheus
guests: true
sameFor: [vendedor]
annotations: {readOnlyHint: false, openWorldHint: true}
inputSchema:
  type: object
  properties:
    slug: {type: string, maxLength: 80, description: "Letras minúsculas, dígitos, - e _: saldo-por-filial."}
    como_testou: {type: string, maxLength: 2000, description: "Como o código foi testado, e qual foi o resultado."}
    versao:
      {type: string, maxLength: 12, description: "A versão testada, como ler_exemplo a mostra. Recusa se o código mudou depois."}
    chave:
      {type: string, maxLength: 200, writeOnly: true, description: "A chave de escrita, se você não tem o escopo protheus_write."}
  required: [slug, como_testou]

python: example_writes:mark_tested
result: markdown
