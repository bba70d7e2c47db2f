name: find_product
operation: find_product
title: Produto
description: >-
  Procura produtos por código ou por parte do nome, sem diferenciar maiúsculas nem acentos, e dá
  o saldo de cada um na posição de estoque mais recente da filial.
scope: stock_summary
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    query:
      type: string
      pattern: \S
      maxLength: 100
      description: Código do produto ou palavras do nome, como "parafuso sextavado".
  required: [query]

sql: |
  SELECT summary_date AS data_date,
         COUNT(*) OVER () AS matches,
         product_code,
         product_name,
         on_hand_qty AS on_hand,
         reserved_qty AS reserved,
         on_hand_qty - reserved_qty AS available,
         stock_value
  FROM stock_daily_summary
  WHERE branch_id = :branch_id
    AND summary_date = (
      SELECT MAX(summary_date) FROM stock_daily_summary WHERE branch_id = :branch_id)
    AND LOWER(TRANSLATE(product_code || ' ' || COALESCE(product_name, ''),
                        'ÁÀÂÃÉÊÍÓÔÕÚÜÇÑáàâãéêíóôõúüçñ²³ºª', 'AAAAEEIOOOUUCNaaaaeeiooouucn23oa'))
        LIKE :query_pattern ESCAPE '!'
  ORDER BY CASE WHEN LOWER(product_code || '') = LOWER(:query) THEN 0 ELSE 1 END,
           product_code

metrics: [matches]
columns: [productCode, productName, onHand, reserved, available, stockValue]
labels:
  matches: Produtos encontrados
  productCode: Código
  productName: Produto
  onHand: Em estoque
  reserved: Reservado
  available: Disponível
  stockValue: Valor do estoque
units: {matches: count, productCode: text, onHand: un, reserved: un, available: un, stockValue: BRL}

chat:
  keywords: [produto]
  patterns:
    - "tem|temos|produto|procura|procurar|busca|buscar {query}"
    - "tem|temos|quanto|quantos|quantas {query} estoque"
    - "quanto|quantos|quantas {query} temos"
    - "estoque|saldo de|do|da|dos|das {query}"
    - "estoque|saldo|tem|temos|procura|procurar|busca|buscar produto {query}"
  example: produto <nome ou código>
  summary: saldo de um produto
  arguments:
    query: {take: text, prompt: "Qual produto? Mande o código ou parte do nome."}
  row: ["{productName}", "{productCode}", "{available} disponíveis de {onHand}"]
  notFound: Não achei nenhum produto com esse nome ou código.
