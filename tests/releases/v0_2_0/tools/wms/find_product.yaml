# yaml-language-server: $schema=../tool.schema.json
name: find_product
operation: find_product
title: Produto
description: >-
  Procura produtos por código ou por palavras do nome, em qualquer ordem, e dá o saldo de cada um
  na posição de estoque mais recente da filial. Se só há nomes parecidos, `message` avisa.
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

sql:
  default: |
    SELECT data_date,
           COUNT(*) OVER () AS matches,
           product_code,
           product_name,
           on_hand_qty AS on_hand,
           reserved_qty AS reserved,
           on_hand_qty - reserved_qty AS available,
           stock_value
    FROM (
      -- Because of its window, this is not merged into the outer query, where `words` would be
      -- worked out again for each word that is searched for.
      SELECT MAX(summary_date) OVER () AS data_date,
             product_code, product_name, on_hand_qty, reserved_qty, stock_value,
             LOWER(TRANSLATE(COALESCE(product_name, '') || ' ' || product_code,
                             'ÁÀÂÃÉÊÍÓÔÕÚÜÇÑáàâãéêíóôõúüçñ²³ºª',
                             'AAAAEEIOOOUUCNaaaaeeiooouucn23oa')) AS words
      FROM stock_daily_summary
      WHERE branch_id = :branch_id
        AND summary_date = (
          SELECT MAX(summary_date) FROM stock_daily_summary WHERE branch_id = :branch_id)
    ) products
    WHERE guarita_matches(words, :query)
    ORDER BY CASE WHEN LOWER(product_code || '') = LOWER(:query) THEN 0
                  WHEN guarita_starts(words, :query) THEN 1
                  ELSE 2 END,
             LENGTH(RTRIM(product_name)),
             product_code
  sqlserver: |
    SELECT data_date,
           COUNT(*) OVER () AS matches,
           product_code,
           product_name,
           on_hand_qty AS on_hand,
           reserved_qty AS reserved,
           on_hand_qty - reserved_qty AS available,
           stock_value
    FROM (
      SELECT MAX(summary_date) OVER () AS data_date,
             product_code, product_name, on_hand_qty, reserved_qty, stock_value,
             CONCAT(product_name, ' ', product_code) AS words
      FROM stock_daily_summary
      WHERE branch_id = :branch_id
        AND summary_date = (
          SELECT MAX(summary_date) FROM stock_daily_summary WHERE branch_id = :branch_id)
    ) products
    WHERE guarita_matches(words, :query)
    ORDER BY CASE WHEN LOWER(CONCAT(product_code, '')) = LOWER(:query) THEN 0
                  WHEN guarita_starts(words, :query) THEN 1
                  ELSE 2 END,
             LEN(product_name),
             product_code
  mysql: |
    SELECT data_date,
           COUNT(*) OVER () AS matches,
           product_code,
           product_name,
           on_hand_qty AS on_hand,
           reserved_qty AS reserved,
           on_hand_qty - reserved_qty AS available,
           stock_value
    FROM (
      SELECT MAX(summary_date) OVER () AS data_date,
             product_code, product_name, on_hand_qty, reserved_qty, stock_value,
             CONCAT_WS(' ', product_name, product_code) AS words
      FROM stock_daily_summary
      WHERE branch_id = :branch_id
        AND summary_date = (
          SELECT MAX(summary_date) FROM stock_daily_summary WHERE branch_id = :branch_id)
    ) products
    WHERE guarita_matches(words, :query)
    ORDER BY CASE WHEN LOWER(product_code) = LOWER(:query) THEN 0
                  WHEN guarita_starts(words, :query) THEN 1
                  ELSE 2 END,
             CHAR_LENGTH(RTRIM(product_name)),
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
  keywords: [produto, disponível venda]
  example: produto <nome ou código>
  summary: saldo de um produto
  arguments:
    query: {take: text, prompt: "Qual produto? Mande o código ou parte do nome."}
  row: ["{productName}", "{productCode}", "{available} disponíveis de {onHand}"]
  alerts:
    - {field: onHand, words: [saldo, unidades]}
  notFound: Não achei nenhum produto com esse nome ou código.
  vocabulary:
    withValue: [tem, temos, tinha, há, estoque, estoq, estq, saldo, procura, procurar, busca, buscar,
                pesquisa, pesquisar, acha, achar, localiza, quanto, quantos, quantidade, sobrou,
                sobraram, sobrando, sobra, resta, restam, restou, restando, restaram,
                acabou, acabaram, zerou,
                zerado, falta, faltando, disponível, disponibilidade, reservado, reserva, vender, atender, sku, item,
                código, cod, posição, preciso, precisando, consulta, situação, almoxarifado]
    covers: [livre, prateleira, pronta, entrega, depósito, cliente, pedindo, pediu, querendo,
             perguntando, perguntou, ligou, guardado, balcão,  suficiente, físico,
             material, mercadoria, trabalha, empenhado, obra, transferir, orçamento, retirar]
