# yaml-language-server: $schema=../tool.schema.json
name: salvar_exemplo
title: Salvar exemplo
description: >-
  Guarda código como exemplo ou template, em um commit no repositório. Ele nasce nao-avaliada. Um
  slug que já existe é substituído, e volta a nao-avaliada se o código mudar.
scope: protheus
guests: true
sameFor: [vendedor]
annotations: {readOnlyHint: false, destructiveHint: true, openWorldHint: true}
inputSchema:
  type: object
  properties:
    slug: {type: string, maxLength: 80, description: "Letras minúsculas, dígitos, - e _: saldo-por-filial."}
    titulo: {type: string, pattern: "\\S", maxLength: 120}
    codigo: {type: string, pattern: "\\S", maxLength: 100000, description: "Só o código, sem cercas de Markdown."}
    descricao: {type: string, maxLength: 4000, description: O que faz e quando usar.}
    linguagem: {type: string, pattern: "^[A-Za-z0-9+#-]{1,20}$", default: advpl, description: "advpl, tlpp, sql…"}
    tipo: {type: string, enum: [exemplo, template], default: exemplo}
    chave:
      {type: string, maxLength: 200, writeOnly: true, description: "A chave de escrita, se você não tem o escopo protheus_write."}
  required: [slug, titulo, codigo]

python: example_writes:save
result: markdown
