# yaml-language-server: $schema=../tool.schema.json
name: relacionamentos
title: Relacionamentos de uma tabela
description: >-
  As ligações (SX9) de uma tabela do Protheus com as outras, com a condição de junção em SQL.
scope: protheus
guests: true
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    tabela: {type: string, minLength: 1, maxLength: 200, description: "Código ou nome físico: SD1, SD1010."}
    direcao:
      {type: string, enum: [ambas, pais, filhas], default: ambas, description: "pais são as tabelas que esta referencia; filhas, as que a referenciam."}
    limite: {type: integer, minimum: 1, maximum: 100, default: 50, description: Resultados por página.}
    pagina: {type: integer, minimum: 1, maximum: 1000, default: 1, description: Página dos resultados.}
  required: [tabela]

python: tables:relations
result: markdown
