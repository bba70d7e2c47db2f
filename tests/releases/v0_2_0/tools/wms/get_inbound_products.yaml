# yaml-language-server: $schema=../tool.schema.json
name: get_inbound_products
operation: inbound_products
title: Produtos a receber
description: >-
  Produtos de um protocolo de recebimento, com a quantidade prevista e a recebida. Sem protocolId,
  lista os itens ainda não concluídos de todos os protocolos da filial.
scope: receiving_status
sameFor: [vendedor]
inputSchema:
  type: object
  properties:
    protocolId: {type: string, minLength: 1, maxLength: 64, description: Número do protocolo.}

# The cast lets the column be a number too. Oracle has no TEXT, and converts by itself.
sql:
  default: |
    SELECT COUNT(*) OVER () AS items,
           CASE WHEN COUNT(expected_qty) OVER () = COUNT(*) OVER ()
                THEN SUM(expected_qty) OVER () END AS expected_qty,
           COALESCE(SUM(received_qty) OVER (), 0) AS received_qty,
           protocol_id,
           supplier,
           product_code,
           product_name,
           expected_qty AS expected,
           received_qty AS received,
           status
    FROM inbound_tasks
    WHERE branch_id = :branch_id
      AND (CAST(protocol_id AS TEXT) = :protocol_id
           OR (CAST(:protocol_id AS TEXT) IS NULL AND status <> 'done'))
    ORDER BY created_at, protocol_id, product_code
  oracle: |
    SELECT COUNT(*) OVER () AS items,
           CASE WHEN COUNT(expected_qty) OVER () = COUNT(*) OVER ()
                THEN SUM(expected_qty) OVER () END AS expected_qty,
           COALESCE(SUM(received_qty) OVER (), 0) AS received_qty,
           protocol_id,
           supplier,
           product_code,
           product_name,
           expected_qty AS expected,
           received_qty AS received,
           status
    FROM inbound_tasks
    WHERE branch_id = :branch_id
      AND (protocol_id = :protocol_id
           OR (:protocol_id IS NULL AND status <> 'done'))
    ORDER BY created_at, protocol_id, product_code
  sqlserver: |
    SELECT COUNT(*) OVER () AS items,
           CASE WHEN COUNT(expected_qty) OVER () = COUNT(*) OVER ()
                THEN SUM(expected_qty) OVER () END AS expected_qty,
           COALESCE(SUM(received_qty) OVER (), 0) AS received_qty,
           protocol_id,
           supplier,
           product_code,
           product_name,
           expected_qty AS expected,
           received_qty AS received,
           status
    FROM inbound_tasks
    WHERE branch_id = :branch_id
      AND (CAST(protocol_id AS varchar(100)) = :protocol_id
           OR (:protocol_id IS NULL AND status <> 'done'))
    ORDER BY created_at, protocol_id, product_code
  mysql: |
    SELECT COUNT(*) OVER () AS items,
           CASE WHEN COUNT(expected_qty) OVER () = COUNT(*) OVER ()
                THEN SUM(expected_qty) OVER () END AS expected_qty,
           COALESCE(SUM(received_qty) OVER (), 0) AS received_qty,
           protocol_id,
           supplier,
           product_code,
           product_name,
           expected_qty AS expected,
           received_qty AS received,
           status
    FROM inbound_tasks
    WHERE branch_id = :branch_id
      AND (CONCAT(protocol_id) = :protocol_id
           OR (:protocol_id IS NULL AND status <> 'done'))
    ORDER BY created_at, protocol_id, product_code

metrics: [items, expectedQty, receivedQty]
columns: [protocolId, supplier, productCode, productName, expected, received, status]
labels:
  items: Itens
  expectedQty: Total previsto
  receivedQty: Total recebido
  protocolId: Protocolo
  supplier: Fornecedor
  productCode: Código
  productName: Produto
  expected: Previsto
  received: Recebido
  status: Situação
units:
  {items: count, expectedQty: un, receivedQty: un, protocolId: text, productCode: text,
   expected: un, received: un}

chat:
  keywords: [protocolo, produtos protocolo, produtos receb*, produtos cheg*, itens receb*,
             itens cheg*, material receb*, material cheg*, mercadoria receb*, mercadoria cheg*,
             falta receber, falta chegar, falta conferir, itens conferir, produtos conferir,
             itens pendentes, itens faltam, falta entrar, produtos entrar, lista receber]
  patterns: ["recebimento {protocolId}"]
  example: protocolo <número>
  summary: itens de um recebimento
  arguments:
    protocolId: {take: code}
  row: ["{productName}", "previsto {expected}", "recebido {received}", "protocolo {protocolId}"]
  notFound: Não achei itens de recebimento.
  vocabulary:
    withValue: [recebimento, prot, carga, entrada, conferência]
    covers: [produto, item, itens, material, mercadoria, veio, vieram, vem, chegou, chegaram,
             chegar, receber, conferido, conferir, falta, faltam, faltando, pendente, aberto,
             fornecedor, quem, concluído, terminou, finalizado, divergência, dentro, descarregado,
             vai, vão, vindo, batendo, bateu, faltou, certo, fechado, nota, conteúdo, esperando, previsto, entrar]
