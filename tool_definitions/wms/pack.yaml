instructions: >-
  No armazém, diga sempre a filial e o período da resposta. `metricas` vale para o total;
  `rows` pode vir cortado, e então `truncated` avisa.

vocabulary:
  fillers: [armazém, galpão, barracão, cd, wms]
  afterName: [disponível, disponíveis, sobrando]
  notTypos: [perdido, perdidos, pedindo, produtor, fechado]
  counted: [pedido, nota, produto, caixa, peça]
  numbered: [pedido, protocolo]

prompts:
  - name: resumo_do_dia
    title: Resumo do dia
    description: O dia de uma filial, em poucas linhas, com o que pede atenção.
    tools: [get_inbound_status, get_stock_summary, get_picking_status, get_orders_flow_by_date, get_billed_orders_count]
    arguments:
      - {name: filial, description: Código ou nome da filial., default: em que trabalho}
    text: >-
      Faça o resumo de hoje da filial {filial}, consultando {tools}. Comece pelo que pede atenção,
      como atrasos e divergências; depois, uma linha por assunto. Use só os números dos resultados
      e diga a hora da consulta.

resources:
  - name: glossario
    title: Glossário do armazém
    description: O que significa cada número das consultas do armazém.
    tools: [get_inbound_status, get_stock_summary, get_picking_status, get_orders_flow_by_date, get_billed_orders_count]
    text: |
      # Glossário do armazém

      - **Protocolo**: uma entrega de fornecedor, com os seus produtos a conferir.
      - **Em estoque**: a quantidade na última posição diária da filial.
      - **Disponível**: o que está em estoque menos o que está reservado.
      - **Separação atrasada**: ainda não concluída, com o prazo vencido.
      - **Pedido faturado**: com nota emitida no período, e não cancelado.
      - **Período**: inclui o primeiro e o último dia, no fuso da empresa.
