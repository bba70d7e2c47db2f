# Replies written and labelled by a model, to results that the analysis pack gave on sample data.

- question: ranking dos vendedores em novembro, comparado com outubro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [vendedor], compare: previous, limit: 3, branchId: '*', measures: [vendas, pedidos], initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Valor vendido e pedidos faturados por vendedor, os 3 maiores, em todas as suas filiais, de 01/11/2026 a 30/11/2026, em comparação com o período de 01/10/2026 a 31/10/2026
        previous: {period: {from: '2026-10-01', to: '2026-10-31'}, metricas: {vendas: 4790778.99, pedidos: 3179}}
        changes: {vendas: {difference: 115952.29, percent: 2.42}, pedidos: {difference: 117, percent: 3.68}}
        groups: 5
        others: {vendas: 1769899.65, pedidos: null}
        labels: {vendedor: Vendedor, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total', vendasPrevious: 'Valor vendido: antes', vendasDifference: 'Valor vendido: diferença', vendasPercent: 'Valor vendido: variação', pedidos: Pedidos faturados, pedidosPrevious: 'Pedidos faturados: antes', pedidosDifference: 'Pedidos faturados: diferença', pedidosPercent: 'Pedidos faturados: variação'}
        units: {vendas: BRL, vendasShare: '%', vendasPrevious: BRL, vendasDifference: BRL, vendasPercent: '%', pedidos: count, pedidosPrevious: count, pedidosDifference: count, pedidosPercent: '%'}
        metricas: {vendas: 4906731.28, pedidos: 3296}
        rows:
          - {vendedor: Otávio Lins, vendedorKey: '000004', vendas: 1073860.87, vendasShare: 21.89, vendasPrevious: 939116.21, vendasDifference: 134744.66, vendasPercent: 14.35, pedidos: 711, pedidosPrevious: 662, pedidosDifference: 49, pedidosPercent: 7.4}
          - {vendedor: Helena Duarte, vendedorKey: '000001', vendas: 1066383.89, vendasShare: 21.73, vendasPrevious: 996224.28, vendasDifference: 70159.61, vendasPercent: 7.04, pedidos: 690, pedidosPrevious: 649, pedidosDifference: 41, pedidosPercent: 6.32}
          - {vendedor: Igor Matos, vendedorKey: '000002', vendas: 996586.87, vendasShare: 20.31, vendasPrevious: 1028572.23, vendasDifference: -31985.36, vendasPercent: -3.11, pedidos: 674, pedidosPrevious: 659, pedidosDifference: 15, pedidosPercent: 2.28}
        truncated: true
  right:
    - Em novembro, as vendas somaram **R$ 4.906.731,28** em todas as filiais, 2,4% a mais que em outubro.
    - "🏆 **Top 3 vendedores de novembro**\n\n1. Otávio Lins — R$ 1.073.860,87 (+14,35%)\n2. Helena Duarte — R$ 1.066.383,89 (+7,04%)\n3. Igor Matos — R$ 996.586,87 (−3,11%)"
    - Otávio Lins ficou em primeiro, com R$ 1,07 milhão e 711 pedidos, o que dá 21,9% das vendas.
    - "Igor foi o único dos três que caiu: vendeu R$ 31.985,36 a menos que em outubro."
    - A Helena passou de R$ 996.224,28 em outubro para R$ 1.066.383,89 em novembro.
    - Os três primeiros concentram cerca de 64% do valor vendido.
    - Os outros 2 vendedores somam R$ 1.769.899,65.
    - "A disputa foi apertada: só R$ 7.476,98 separam Otávio de Helena."
    - Foram 3.296 pedidos faturados no mês, 117 a mais que no anterior.
    - "**Otávio Lins**\n- Vendas: R$ 1.073.860,87\n- Outubro: R$ 939.116,21\n- Variação: +14,35%\n- Pedidos: 711 (antes 662)"
    - Quem mais cresceu foi o Otávio, com alta de 14,4%.
    - "Total de novembro: R$ 4,91 mi | Outubro: R$ 4,79 mi | Variação: +2,42%"
  wrong:
    - Helena Duarte liderou novembro, com R$ 1.066.383,89.
    - Igor Matos cresceu 3,11% em relação a outubro.
    - Otávio Lins vendeu R$ 939.116,21 em novembro.
    - Em São Paulo, as vendas de novembro somaram R$ 4.906.731,28.
    - "1. Otávio Lins — R$ 1.066.383,89\n2. Helena Duarte — R$ 1.073.860,87"
    - As vendas do Otávio subiram 21,89%.
    - A Helena fechou 711 pedidos no mês.
    - A comissão do Otávio foi de R$ 1.073.860,87.
    - Os três primeiros somam R$ 4.906.731,28.
    - O valor vendido cresceu 3,68% sobre outubro.
    - Em dezembro, as vendas já somam R$ 4,9 milhões.

- question: faturamento do Rio em outubro e novembro, com o ticket
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [mes], measures: [faturamento, ticket], branchId: RJ02, initialDate: '2026-09-01', finalDate: '2026-11-30'}
      result:
        branchId: RJ02
        period: {from: '2026-09-01', to: '2026-11-30'}
        reading: Faturamento e ticket médio por mês, na filial RJ02 · Rio de Janeiro, de 01/09/2026 a 30/11/2026
        groups: 3
        means: {faturamento: 763476.84, ticket: null}
        labels: {mes: Mês, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total', ticket: Ticket médio}
        units: {faturamento: BRL, faturamentoShare: '%', ticket: BRL}
        metricas: {faturamento: 2290430.52, ticket: 1444.16}
        rows:
          - {mes: 2026-09, faturamento: 0, faturamentoShare: 0, ticket: null}
          - {mes: 2026-10, faturamento: 1141661.07, faturamentoShare: 49.84, ticket: 1443.31}
          - {mes: 2026-11, faturamento: 1148769.45, faturamentoShare: 50.16, ticket: 1444.99}
  right:
    - No Rio, outubro fechou em R$ 1.141.661,07 e novembro em R$ 1.148.769,45.
    - O faturamento ficou praticamente estável, com alta de 0,6% de outubro para novembro.
    - "- **Set/2026:** sem faturamento\n- **Out/2026:** R$ 1.141.661,07 (ticket de R$ 1.443,31)\n- **Nov/2026:** R$ 1.148.769,45 (ticket de R$ 1.444,99)"
    - No período todo, foram R$ 2,29 milhões, com ticket médio de R$ 1.444,16.
    - A média mensal ficou em R$ 763.476,84, puxada para baixo por setembro.
    - Novembro superou outubro em R$ 7.108,38.
    - Setembro aparece com R$ 0,00; talvez não haja dados daquele mês.
  wrong:
    - Novembro fechou em R$ 1.141.661,07 no Rio.
    - O ticket médio de outubro foi de R$ 1.444,99.
    - O Rio faturou R$ 2.290.430,52 em novembro.
    - Setembro faturou R$ 763.476,84.
    - O faturamento caiu 0,6% de outubro para novembro.
    - Foram 1.444 pedidos em novembro.

- question: o que vai acabar primeiro em SP?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock_cover
      arguments: {by: [produto], limit: 3, direction: asc, branchId: SP01, measures: [cobertura, disponivel, saida_diaria]}
      result:
        branchId: SP01
        reading: Cobertura do estoque no ritmo dos últimos 30 dias, quantidade disponível e saída média por dia nos últimos 30 dias por produto, os 3 menores, na filial SP01 · São Paulo, na situação atual (o total soma quantidades cuja unidade varia por produto)
        groups: 24
        others: {cobertura: 9.4, disponivel: 95221, saida_diaria: 10099.5}
        labels: {produto: Produto, cobertura: Cobertura do estoque no ritmo dos últimos 30 dias, disponivel: Quantidade disponível, disponivelShare: 'Quantidade disponível: parte do total', saida_diaria: Saída média por dia nos últimos 30 dias, saida_diariaShare: 'Saída média por dia nos últimos 30 dias: parte do total'}
        units: {cobertura: dias, disponivel: un, disponivelShare: '%', saida_diaria: un, saida_diariaShare: '%'}
        metricas: {cobertura: 8.6, disponivel: 98695, saida_diaria: 11436.7}
        rows:
          - {produto: Tinta acrílica branca 18 L, produtoKey: TIN-0018, cobertura: 2.1, disponivel: 96, disponivelShare: 0.1, saida_diaria: 44.9, saida_diariaShare: 0.39}
          - {produto: Furadeira de impacto 650 W, produtoKey: FUR-0650, cobertura: 2.5, disponivel: 30, disponivelShare: 0.03, saida_diaria: 12.2, saida_diariaShare: 0.11}
          - {produto: Parafuso sextavado M10 x 50, produtoKey: PAR-1050, cobertura: 2.6, disponivel: 3348, disponivelShare: 3.39, saida_diaria: 1280.2, saida_diariaShare: 11.19}
        truncated: true
  right:
    - "O item mais crítico é a **Tinta acrílica branca 18 L**: há 96 unidades disponíveis, suficientes para 2,1 dias."
    - "⚠️ Produtos com menor cobertura em São Paulo:\n• Tinta acrílica branca 18 L: 2,1 dias (96 un)\n• Furadeira de impacto 650 W: 2,5 dias (30 un)\n• Parafuso sextavado M10 x 50: 2,6 dias (3.348 un)"
    - A furadeira tem só 30 unidades e sai em média 12,2 por dia.
    - No ritmo dos últimos 30 dias, o parafuso sextavado dura mais 2,6 dias.
    - A cobertura geral da filial é de 8,6 dias.
    - Esses três produtos acabam em menos de 3 dias.
    - Saem cerca de 45 unidades de tinta por dia.
  wrong:
    - A tinta acrílica dura mais 8,6 dias.
    - A furadeira tem 96 unidades disponíveis.
    - O parafuso sextavado tem cobertura de 26 dias.
    - A tinta tem cobertura de 2,1 meses.
    - Restam 1.280 unidades disponíveis do parafuso sextavado.
    - No Rio, a furadeira tem 30 unidades disponíveis.

- question: como ficaram os cancelamentos na semana passada, por filial?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {by: [filial], branchId: '*', measures: [pedidos, taxa_de_cancelamento, horas_ate_faturar], initialDate: '2026-12-21', finalDate: '2026-12-27', compare: previous}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-21', to: '2026-12-27'}
        reading: Pedidos criados, taxa de cancelamento dos pedidos criados e tempo médio até faturar os pedidos criados por filial, em todas as suas filiais, de 21/12/2026 a 27/12/2026, em comparação com o período de 14/12/2026 a 20/12/2026
        previous: {period: {from: '2026-12-14', to: '2026-12-20'}, metricas: {pedidos: 793, taxa_de_cancelamento: 3.783102, horas_ate_faturar: 11.1}}
        changes: {pedidos: {difference: 25, percent: 3.15}, taxa_de_cancelamento: {difference: -0.11562, percent: -3.06}, horas_ate_faturar: {difference: -0.3, percent: -2.35}}
        groups: 3
        labels: {filial: Filial, pedidos: Pedidos criados, pedidosShare: 'Pedidos criados: parte do total', pedidosPrevious: 'Pedidos criados: antes', pedidosDifference: 'Pedidos criados: diferença', pedidosPercent: 'Pedidos criados: variação', taxa_de_cancelamento: Taxa de cancelamento dos pedidos criados, taxa_de_cancelamentoPrevious: 'Taxa de cancelamento dos pedidos criados: antes', taxa_de_cancelamentoDifference: 'Taxa de cancelamento dos pedidos criados: diferença', taxa_de_cancelamentoPercent: 'Taxa de cancelamento dos pedidos criados: variação', horas_ate_faturar: Tempo médio até faturar os pedidos criados, horas_ate_faturarPrevious: 'Tempo médio até faturar os pedidos criados: antes', horas_ate_faturarDifference: 'Tempo médio até faturar os pedidos criados: diferença', horas_ate_faturarPercent: 'Tempo médio até faturar os pedidos criados: variação'}
        units: {pedidos: count, pedidosShare: '%', pedidosPrevious: count, pedidosDifference: count, pedidosPercent: '%', taxa_de_cancelamento: '%', taxa_de_cancelamentoPrevious: '%', taxa_de_cancelamentoDifference: p.p., taxa_de_cancelamentoPercent: '%', horas_ate_faturar: h, horas_ate_faturarPrevious: h, horas_ate_faturarDifference: h, horas_ate_faturarPercent: '%'}
        metricas: {pedidos: 818, taxa_de_cancelamento: 3.667482, horas_ate_faturar: 10.9}
        rows:
          - {filial: SP01, filialName: São Paulo, pedidos: 318, pedidosShare: 38.88, pedidosPrevious: 315, pedidosDifference: 3, pedidosPercent: 0.95, taxa_de_cancelamento: 4.402516, taxa_de_cancelamentoPrevious: 5.079365, taxa_de_cancelamentoDifference: -0.676849, taxa_de_cancelamentoPercent: -13.33, horas_ate_faturar: 10.4, horas_ate_faturarPrevious: 11.2, horas_ate_faturarDifference: -0.8, horas_ate_faturarPercent: -7.11}
          - {filial: MG03, filialName: Belo Horizonte, pedidos: 295, pedidosShare: 36.06, pedidosPrevious: 281, pedidosDifference: 14, pedidosPercent: 4.98, taxa_de_cancelamento: 4.067797, taxa_de_cancelamentoPrevious: 2.135231, taxa_de_cancelamentoDifference: 1.932565, taxa_de_cancelamentoPercent: 90.51, horas_ate_faturar: 11.6, horas_ate_faturarPrevious: 11.6, horas_ate_faturarDifference: 0.1, horas_ate_faturarPercent: 0.52}
          - {filial: RJ02, filialName: Rio de Janeiro, pedidos: 205, pedidosShare: 25.06, pedidosPrevious: 197, pedidosDifference: 8, pedidosPercent: 4.06, taxa_de_cancelamento: 1.95122, taxa_de_cancelamentoPrevious: 4.060914, taxa_de_cancelamentoDifference: -2.109694, taxa_de_cancelamentoPercent: -51.95, horas_ate_faturar: 10.5, horas_ate_faturarPrevious: 10.4, horas_ate_faturarDifference: 0.1, horas_ate_faturarPercent: 1.14}
  right:
    - Na semana passada, a taxa de cancelamento foi de 3,67%, contra 3,78% na anterior.
    - "Taxa de cancelamento de 21 a 27/12:\n- São Paulo: 4,40%\n- Belo Horizonte: 4,07%\n- Rio de Janeiro: 1,95%"
    - "Belo Horizonte merece atenção: a taxa subiu de 2,1% para 4,1%."
    - No Rio, a taxa caiu 2,1 pontos percentuais.
    - Entraram 818 pedidos nas três filiais, 25 a mais que na semana anterior.
    - O tempo médio até faturar foi de 10,9 horas.
    - "| Filial | Pedidos | Cancelamento | Tempo até faturar |\n|---|---|---|---|\n| SP01 | 318 | 4,4% | 10,4 h |\n| MG03 | 295 | 4,1% | 11,6 h |\n| RJ02 | 205 | 2,0% | 10,5 h |"
    - São Paulo teve a maior taxa de cancelamento (4,4%), embora menor que os 5,1% da semana anterior.
    - São Paulo respondeu por 38,9% dos pedidos criados.
  wrong:
    - A taxa de cancelamento do Rio foi de 4,40%.
    - Foram 818 pedidos cancelados na semana passada.
    - Em Belo Horizonte, a taxa caiu 1,9 ponto percentual.
    - A taxa de cancelamento de São Paulo foi de 38,88%.
    - O tempo médio até faturar foi de 10,9 dias.
    - Nesta semana, a taxa de cancelamento está em 3,67%.
    - A taxa geral de cancelamento foi de 10,4%.
    - O tempo médio até expedir foi de 10,9 horas.

- question: tem cliente sumido em BH?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_customers
      arguments: {by: [cliente], limit: 3, branchId: MG03, measures: [dias_sem_comprar, valor_historico]}
      result:
        branchId: MG03
        reading: Tempo desde a última compra faturada e valor faturado em todo o histórico por cliente, os 3 maiores, na filial MG03 · Belo Horizonte, na situação atual
        groups: 24
        others: {dias_sem_comprar: null, valor_historico: 4671552.05}
        labels: {cliente: Cliente, dias_sem_comprar: Tempo desde a última compra faturada, valor_historico: Valor faturado em todo o histórico, valor_historicoShare: 'Valor faturado em todo o histórico: parte do total'}
        units: {dias_sem_comprar: dias, valor_historico: BRL, valor_historicoShare: '%'}
        metricas: {dias_sem_comprar: 0, valor_historico: 5312316.12}
        rows:
          - {cliente: Casa Boa Viga, clienteKey: Casa Boa Viga, dias_sem_comprar: 2, valor_historico: 204798.41, valor_historicoShare: 3.86}
          - {cliente: Casa Três Marias, clienteKey: Casa Três Marias, dias_sem_comprar: 2, valor_historico: 191955.47, valor_historicoShare: 3.61}
          - {cliente: Casa Beira-Rio, clienteKey: Casa Beira-Rio, dias_sem_comprar: 1, valor_historico: 244010.19, valor_historicoShare: 4.59}
        truncated: true
  right:
    - "Ninguém sumiu: quem está há mais tempo sem comprar é a Casa Boa Viga, há 2 dias."
    - "- Casa Boa Viga: 2 dias sem comprar, R$ 204.798,41 no histórico\n- Casa Três Marias: 2 dias, R$ 191.955,47\n- Casa Beira-Rio: 1 dia, R$ 244.010,19"
    - A Casa Beira-Rio já comprou R$ 244 mil em todo o histórico.
    - A filial tem 24 clientes, que juntos já compraram R$ 5,3 milhões.
  wrong:
    - A Casa Boa Viga está há 24 dias sem comprar.
    - A Casa Três Marias comprou R$ 191.955,47 neste mês.
    - A Casa Beira-Rio tem R$ 244.010,19 em atraso.
    - A Casa Boa Viga não compra há dois meses.

- question: os fornecedores entregaram tudo esse mês?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_receiving
      arguments: {by: [fornecedor], limit: 3, branchId: SP01, measures: [previsto, recebido, parte_recebida]}
      result:
        branchId: SP01
        period: {from: '2026-12-01', to: '2026-12-30'}
        reading: Quantidade prevista nos protocolos, quantidade recebida (pela data do protocolo) e parte recebida do previsto por fornecedor, os 3 maiores, na filial SP01 · São Paulo, de 01/12/2026 a 30/12/2026 (hoje ainda não terminou; soma quantidades cuja unidade varia por produto)
        groups: 5
        others: {previsto: 119700, recebido: 111513, parte_recebida: 93.160401}
        labels: {fornecedor: Fornecedor, previsto: Quantidade prevista nos protocolos, previstoShare: 'Quantidade prevista nos protocolos: parte do total', recebido: Quantidade recebida (pela data do protocolo), recebidoShare: 'Quantidade recebida (pela data do protocolo): parte do total', parte_recebida: Parte recebida do previsto}
        units: {previsto: un, previstoShare: '%', recebido: un, recebidoShare: '%', parte_recebida: '%'}
        metricas: {previsto: 413860, recebido: 394593, parte_recebida: 95.344561}
        rows:
          - {fornecedor: Plásticos Cano Longo, fornecedorKey: Plásticos Cano Longo, previsto: 106520, previstoShare: 25.74, recebido: 106520, recebidoShare: 26.99, parte_recebida: 100}
          - {fornecedor: Cimentos Pedra Mansa, fornecedorKey: Cimentos Pedra Mansa, previsto: 96420, previstoShare: 23.3, recebido: 90090, recebidoShare: 22.83, parte_recebida: 93.434972}
          - {fornecedor: Tintas Maré Clara, fornecedorKey: Tintas Maré Clara, previsto: 91220, previstoShare: 22.04, recebido: 86470, recebidoShare: 21.91, parte_recebida: 94.792809}
        truncated: true
  right:
    - "Quase: em dezembro, São Paulo recebeu 394.593 das 413.860 unidades previstas (95,3%)."
    - A Plásticos Cano Longo entregou 100% do previsto.
    - Da Cimentos Pedra Mansa ainda faltam 6.330 unidades.
    - "**Tintas Maré Clara** – previsto: 91.220 un; recebido: 86.470 un (94,8%)"
    - Faltam receber 19.267 unidades no total.
    - Os demais fornecedores tinham 119.700 unidades previstas e entregaram 111.513.
  wrong:
    - A Cimentos Pedra Mansa entregou 100% do previsto.
    - Foram recebidas 413.860 unidades em dezembro.
    - Da Tintas Maré Clara ainda faltam 6.330 unidades.
    - Recebemos R$ 394.593 em mercadorias.
    - A Plásticos Cano Longo entregou só 25,74% do previsto.

- question: o estoque de BH subiu desde o fim de novembro? acho que tá nuns 300 mil
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock
      arguments: {branchId: MG03, measures: [valor, quantidade], targetDate: '2026-12-29', compare: 2026-11-30/2026-11-30}
      result:
        branchId: MG03
        period: {from: '2026-12-29', to: '2026-12-29'}
        reading: Valor do estoque e quantidade em estoque, na filial MG03 · Belo Horizonte, na posição de 29/12/2026, em comparação com a posição de 30/11/2026 (soma quantidades cuja unidade varia por produto)
        dataDate: '2026-12-29'
        previous: {period: {from: '2026-11-30', to: '2026-11-30'}, metricas: {valor: 292570.31, quantidade: 99439}}
        changes: {valor: {difference: -24287.25, percent: -8.3}, quantidade: {difference: -32019, percent: -32.2}}
        labels: {valor: Valor do estoque, quantidade: Quantidade em estoque}
        units: {valor: BRL, quantidade: un}
        metricas: {valor: 268283.06, quantidade: 67420}
  right:
    - Não, caiu. Ontem o estoque de BH valia R$ 268.283,06, contra R$ 292.570,31 em 30/11.
    - O valor recuou 8,3% e a quantidade, 32,2%.
    - São 32.019 unidades a menos que no fim de novembro.
    - "Está abaixo dos 300 mil que você imaginava: R$ 268,3 mil."
    - "Posição de 29/12: 67.420 unidades, avaliadas em R$ 268.283,06."
  wrong:
    - Isso mesmo, o estoque de BH está em cerca de R$ 300 mil.
    - O estoque subiu 8,3% desde o fim de novembro.
    - O valor do estoque caiu 32,2%.
    - Ontem havia 99.439 unidades em estoque.
    - Em 30/11, o estoque valia R$ 268.283,06.

- question: como tá a separação no Rio, e os pedidos de ontem em SP?
  today: 2026-12-30
  calls:
    - tool: wms/get_picking_status
      arguments: {branchId: RJ02}
      result:
        branchId: RJ02
        metricas: {pending: 4, inProgress: 3, overdue: 3, doneToday: 0}
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: SP01, targetDate: '2026-12-29'}
      result:
        branchId: SP01
        period: {from: '2026-12-29', to: '2026-12-29'}
        metricas: {createdOrders: 66, billedOrders: 55, shippedOrders: 49, cancelledOrders: 3}
  right:
    - "**Separação no Rio:** 4 pedidos aguardando, 3 em separação e 3 com prazo vencido.\n\n**Pedidos de ontem em SP:** 66 criados, 55 faturados, 49 expedidos e 3 cancelados."
    - No Rio há sete pedidos em aberto na separação, e três deles já estouraram o prazo.
    - Ontem, São Paulo recebeu 66 pedidos novos e despachou 49.
    - Nenhum pedido foi concluído hoje na separação do Rio.
    - Em SP, os cancelamentos de ontem equivalem a 4,5% dos pedidos criados.
    - São Paulo faturou 55 pedidos ontem. Se quiser, trago também os últimos 7 dias.
    - Oi, Ana! A fila do Rio tem 4 pedidos esperando. Estou por aqui 24 horas, é só chamar 😊
  wrong:
    - No Rio há 4 pedidos com prazo vencido.
    - Ontem, São Paulo expediu 55 pedidos.
    - Hoje São Paulo já criou 66 pedidos.
    - O Rio faturou 55 pedidos ontem.
    - Há cinco pedidos aguardando separação no Rio.
    - São Paulo faturou R$ 55 mil ontem.
    - Em São Paulo, 4 pedidos aguardam separação.
    - Ontem, 10% dos pedidos de SP foram cancelados.
    - Nenhum pedido está atrasado no Rio.

- question: o que mais vendeu em SP na primeira quinzena?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [produto], limit: 4, branchId: SP01, measures: [vendas, quantidade, preco_medio], initialDate: '2026-12-01', finalDate: '2026-12-15'}
      result:
        branchId: SP01
        period: {from: '2026-12-01', to: '2026-12-15'}
        reading: Valor vendido, quantidade vendida e preço médio de venda por produto, os 4 maiores, na filial SP01 · São Paulo, de 01/12/2026 a 15/12/2026 (o total soma quantidades cuja unidade varia por produto)
        groups: 23
        others: {vendas: 391615.36, quantidade: 108097, preco_medio: 3.62}
        labels: {produto: Produto, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total', quantidade: Quantidade vendida, quantidadeShare: 'Quantidade vendida: parte do total', preco_medio: Preço médio de venda}
        units: {vendas: BRL, vendasShare: '%', quantidade: un, quantidadeShare: '%', preco_medio: BRL}
        metricas: {vendas: 962426.06, quantidade: 116534, preco_medio: 8.26}
        rows:
          - {produto: Tinta acrílica branca 18 L, produtoKey: TIN-0018, vendas: 185134.69, vendasShare: 19.24, quantidade: 575, quantidadeShare: 0.49, preco_medio: 321.97}
          - {produto: 'Cabo flexível 2,5 mm, rolo de 100 m', produtoKey: CAB-0025, vendas: 161179.88, vendasShare: 16.75, quantidade: 741, quantidadeShare: 0.64, preco_medio: 217.52}
          - {produto: 'Cimento CP II, saco de 50 kg', produtoKey: CIM-0050, vendas: 160263.67, vendasShare: 16.65, quantidade: 4388, quantidadeShare: 3.77, preco_medio: 36.52}
          - {produto: 'Tubo de PVC soldável 25 mm, 6 m', produtoKey: TUB-0025, vendas: 64232.46, vendasShare: 6.67, quantidade: 2733, quantidadeShare: 2.35, preco_medio: 23.5}
        truncated: true
  right:
    - Na primeira quinzena de dezembro, o campeão de vendas em São Paulo foi a *Tinta acrílica branca 18 L*, com R$ 185.134,69 (19,2% do total).
    - "Aqui está o ranking de 01 a 15/12 na SP01:\n\n1️⃣ Tinta acrílica branca 18 L – R$ 185.134,69 (575 un)\n2️⃣ Cabo flexível 2,5 mm – R$ 161.179,88 (741 un)\n3️⃣ Cimento CP II 50 kg – R$ 160.263,67 (4.388 un)\n4️⃣ Tubo de PVC 25 mm – R$ 64.232,46 (2.733 un)\n\nTotal do período: R$ 962.426,06."
    - Saíram 4.388 sacos de cimento, a um preço médio de R$ 36,52.
    - Cabo e cimento estão quase empatados, com R$ 161,2 mil e R$ 160,3 mil.
    - Os quatro principais produtos respondem por 59% das vendas; os outros 19 somam R$ 391.615,36.
    - A tinta foi vendida por R$ 321,97 em média.
    - O tubo de PVC vem bem atrás, com 6,7% do faturamento.
    - Ao todo, 23 produtos tiveram venda no período.
    - Tinta, cabo e cimento juntos passam de meio milhão de reais.
  wrong:
    - O cimento foi o produto que mais faturou, com R$ 185.134,69.
    - Foram vendidas 741 latas de tinta.
    - O preço médio do cimento foi de R$ 23,50.
    - A tinta representou 0,49% do valor vendido.
    - Em dezembro, São Paulo vendeu R$ 962.426,06.
    - Restam 575 unidades de tinta em estoque.
    - A margem da tinta foi de 19,24%.
    - A argamassa vendeu R$ 64.232,46.
    - Os quatro principais produtos somam R$ 391.615,36.

- question: faturamento de BH dia a dia, de segunda a sexta da semana passada
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [dia], measures: [faturamento, pedidos], branchId: MG03, initialDate: '2026-12-21', finalDate: '2026-12-25'}
      result:
        branchId: MG03
        period: {from: '2026-12-21', to: '2026-12-25'}
        reading: Faturamento e pedidos faturados por dia, na filial MG03 · Belo Horizonte, de 21/12/2026 a 25/12/2026
        groups: 5
        means: {faturamento: 63258.27, pedidos: 46.2}
        labels: {dia: Dia, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total', pedidos: Pedidos faturados, pedidosShare: 'Pedidos faturados: parte do total'}
        units: {faturamento: BRL, faturamentoShare: '%', pedidos: count, pedidosShare: '%'}
        metricas: {faturamento: 316291.35, pedidos: 231}
        rows:
          - {dia: '2026-12-21', faturamento: 41688.52, faturamentoShare: 13.18, pedidos: 32, pedidosShare: 13.85}
          - {dia: '2026-12-22', faturamento: 69919.49, faturamentoShare: 22.11, pedidos: 40, pedidosShare: 17.32}
          - {dia: '2026-12-23', faturamento: 70063.4, faturamentoShare: 22.15, pedidos: 55, pedidosShare: 23.81}
          - {dia: '2026-12-24', faturamento: 56956.07, faturamentoShare: 18.01, pedidos: 48, pedidosShare: 20.78}
          - {dia: '2026-12-25', faturamento: 77663.87, faturamentoShare: 24.55, pedidos: 56, pedidosShare: 24.24}
  right:
    - De 21 a 25/12, Belo Horizonte faturou R$ 316.291,35 em 231 pedidos.
    - "• Seg (21/12): R$ 41.688,52\n• Ter (22/12): R$ 69.919,49\n• Qua (23/12): R$ 70.063,40\n• Qui (24/12): R$ 56.956,07\n• Sex (25/12): R$ 77.663,87"
    - O melhor dia foi sexta-feira, com R$ 77.663,87; o mais fraco, a segunda, com R$ 41.688,52.
    - A média diária ficou em R$ 63,3 mil e 46 pedidos.
    - De segunda para terça houve um salto de 67,7%.
    - No dia 24 o faturamento caiu para R$ 56.956,07.
    - O ticket médio do período foi de aproximadamente R$ 1.369.
    - Só a sexta respondeu por quase um quarto do faturamento.
  wrong:
    - Na quarta-feira, o faturamento foi de R$ 69.919,49.
    - O melhor dia foi quarta, com R$ 70.063,40.
    - Na sexta foram faturados 231 pedidos.
    - A média diária ficou em R$ 45.184,48.
    - No sábado, BH faturou R$ 77.663,87.
    - De quarta para quinta, o faturamento subiu 18,7%.
    - Ontem BH faturou R$ 77.663,87.

- question: quem mais cancelou em novembro?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_cancellations
      arguments: {by: [cliente], limit: 3, branchId: '*', measures: [valor, cancelados], initialDate: '2026-11-01', finalDate: '2026-11-30', compare: previous}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Valor cancelado e pedidos cancelados por cliente, os 3 maiores, em todas as suas filiais, de 01/11/2026 a 30/11/2026, em comparação com o período de 01/10/2026 a 31/10/2026
        previous: {period: {from: '2026-10-01', to: '2026-10-31'}, metricas: {valor: 178343.1, cancelados: 128}}
        changes: {valor: {difference: 11279.11, percent: 6.32}, cancelados: {difference: 5, percent: 3.91}}
        groups: 24
        others: {valor: 138098.22, cancelados: 110}
        labels: {cliente: Cliente, valor: Valor cancelado, valorShare: 'Valor cancelado: parte do total', valorPrevious: 'Valor cancelado: antes', valorDifference: 'Valor cancelado: diferença', valorPercent: 'Valor cancelado: variação', cancelados: Pedidos cancelados, canceladosShare: 'Pedidos cancelados: parte do total', canceladosPrevious: 'Pedidos cancelados: antes', canceladosDifference: 'Pedidos cancelados: diferença', canceladosPercent: 'Pedidos cancelados: variação'}
        units: {valor: BRL, valorShare: '%', valorPrevious: BRL, valorDifference: BRL, valorPercent: '%', cancelados: count, canceladosShare: '%', canceladosPrevious: count, canceladosDifference: count, canceladosPercent: '%'}
        metricas: {valor: 189622.21, cancelados: 133}
        rows:
          - {cliente: Construtora Beira-Rio, clienteKey: Construtora Beira-Rio, valor: 26554.77, valorShare: 14, valorPrevious: 6752.86, valorDifference: 19801.91, valorPercent: 293.24, cancelados: 8, canceladosShare: 6.02, canceladosPrevious: 7, canceladosDifference: 1, canceladosPercent: 14.29}
          - {cliente: Depósito Boa Viga, clienteKey: Depósito Boa Viga, valor: 12844.08, valorShare: 6.77, valorPrevious: 5107.13, valorDifference: 7736.95, valorPercent: 151.49, cancelados: 9, canceladosShare: 6.77, canceladosPrevious: 4, canceladosDifference: 5, canceladosPercent: 125}
          - {cliente: Construtora Ipê Roxo, clienteKey: Construtora Ipê Roxo, valor: 12125.14, valorShare: 6.39, valorPrevious: 3373, valorDifference: 8752.14, valorPercent: 259.48, cancelados: 6, canceladosShare: 4.51, canceladosPrevious: 4, canceladosDifference: 2, canceladosPercent: 50}
        truncated: true
  right:
    - Em novembro tivemos 133 pedidos cancelados, no valor de R$ 189.622,21 — um aumento de 6,3% no valor em relação a outubro.
    - "A **Construtora Beira-Rio** lidera em valor: R$ 26.554,77 em 8 cancelamentos, quase quatro vezes o que cancelou em outubro."
    - O Depósito Boa Viga foi de 4 para 9 pedidos cancelados.
    - "Principais clientes:\n1. Construtora Beira-Rio: R$ 26.554,77 (14% do total)\n2. Depósito Boa Viga: R$ 12.844,08 (6,8%)\n3. Construtora Ipê Roxo: R$ 12.125,14 (6,4%)"
    - Em outubro haviam sido 128 cancelamentos.
    - Os cancelamentos da Ipê Roxo cresceram 259% em valor.
    - O restante, R$ 138.098,22, está espalhado entre 21 clientes.
  wrong:
    - A Construtora Beira-Rio comprou R$ 26.554,77 em novembro.
    - Os cancelamentos caíram 6,3% em relação a outubro.
    - Em novembro foram 128 pedidos cancelados.
    - A taxa de cancelamento foi de 6,32%.
    - O Depósito Boa Viga cancelou oito pedidos.
    - No Rio, foram cancelados R$ 189.622,21 em novembro.
    - Em novembro houve R$ 189.622,21 em devoluções.

- question: expedição de ontem por filial
  today: 2026-12-30
  calls:
    - tool: analises/analyze_shipments
      arguments: {by: [filial], branchId: '*', measures: [expedidos, valor, horas_desde_o_pedido], targetDate: '2026-12-29'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-29', to: '2026-12-29'}
        reading: Pedidos expedidos, valor expedido e tempo médio do pedido à expedição por filial, em todas as suas filiais, em 29/12/2026
        groups: 3
        labels: {filial: Filial, expedidos: Pedidos expedidos, expedidosShare: 'Pedidos expedidos: parte do total', valor: Valor expedido, valorShare: 'Valor expedido: parte do total', horas_desde_o_pedido: Tempo médio do pedido à expedição}
        units: {expedidos: count, expedidosShare: '%', valor: BRL, valorShare: '%', horas_desde_o_pedido: h}
        metricas: {expedidos: 145, valor: 216173.36, horas_desde_o_pedido: 19.9}
        rows:
          - {filial: MG03, filialName: Belo Horizonte, expedidos: 55, expedidosShare: 37.93, valor: 72780.92, valorShare: 33.67, horas_desde_o_pedido: 19}
          - {filial: SP01, filialName: São Paulo, expedidos: 49, expedidosShare: 33.79, valor: 92855.93, valorShare: 42.95, horas_desde_o_pedido: 20.5}
          - {filial: RJ02, filialName: Rio de Janeiro, expedidos: 41, expedidosShare: 28.28, valor: 50536.51, valorShare: 23.38, horas_desde_o_pedido: 20.4}
  right:
    - Ontem saíram 145 pedidos, somando R$ 216.173,36.
    - "🚚 *Expedição de 29/12*\n\n*Belo Horizonte*: 55 pedidos | R$ 72.780,92 | 19 h\n*São Paulo*: 49 pedidos | R$ 92.855,93 | 20,5 h\n*Rio de Janeiro*: 41 pedidos | R$ 50.536,51 | 20,4 h"
    - BH expediu mais pedidos (55), mas São Paulo ficou com o maior valor, R$ 92,9 mil.
    - Do pedido à expedição, levamos em média 19,9 horas.
    - O Rio despachou 14 pedidos a menos que Belo Horizonte.
    - SP e RJ, somados, expediram 90 pedidos.
    - Belo Horizonte foi a mais rápida, com cerca de 19 horas.
  wrong:
    - São Paulo expediu 55 pedidos ontem.
    - Ontem foram entregues 145 pedidos.
    - O Rio leva em média 19 horas do pedido à expedição.
    - Hoje já saíram 145 pedidos.
    - O Rio expediu 14 pedidos a mais que Belo Horizonte.
    - Curitiba expediu 41 pedidos.
    - O frete de ontem somou R$ 216.173,36.

- question: quais pedidos estão atrasados na separação do Rio?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_picking
      arguments: {by: [pedido], segments: [atrasados], branchId: RJ02, measures: [horas_de_atraso]}
      result:
        branchId: RJ02
        reading: Maior atraso na separação por pedido, só atrasados, na filial RJ02 · Rio de Janeiro, de qualquer data
        groups: 3
        labels: {pedido: Pedido, cliente: Cliente, situacao: Situação da separação, prazo: Prazo, horas_de_atraso: Maior atraso na separação}
        units: {prazo: datetime, horas_de_atraso: h}
        metricas: {horas_de_atraso: 14}
        rows:
          - {pedido: '12476', pedidoKey: '12476', filial: RJ02, filialName: Rio de Janeiro, cliente: Construtora Jatobá, situacao: aguardando, prazo: '2026-12-29T12:48:00-03:00', horas_de_atraso: 14}
          - {pedido: '12477', pedidoKey: '12477', filial: RJ02, filialName: Rio de Janeiro, cliente: Depósito Ipê Roxo, situacao: em separação, prazo: '2026-12-29T13:10:00-03:00', horas_de_atraso: 13.7}
          - {pedido: '12500', pedidoKey: '12500', filial: RJ02, filialName: Rio de Janeiro, cliente: Depósito Jatobá, situacao: aguardando, prazo: '2026-12-30T01:40:00-03:00', horas_de_atraso: 1.2}
  right:
    - "Há 3 pedidos atrasados no Rio:\n- **12476** – Construtora Jatobá – 14 h de atraso (aguardando)\n- **12477** – Depósito Ipê Roxo – 13,7 h (em separação)\n- **12500** – Depósito Jatobá – 1,2 h (aguardando)"
    - O mais crítico é o pedido 12476, da Construtora Jatobá, atrasado há 14 horas.
    - O pedido 12500 venceu há pouco mais de 1 hora.
    - Dois deles ainda estão aguardando.
    - O prazo do pedido 12477 era ontem, às 13h10.
  wrong:
    - Há 14 pedidos atrasados no Rio.
    - O pedido 12500 está com 13,7 horas de atraso.
    - O pedido 12476 está atrasado há 14 dias.
    - O pedido 12478 está com 14 horas de atraso.
    - Em São Paulo há 3 pedidos atrasados.

- question: quanto a Jatobá comprou na semana retrasada? uns 30 mil?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {filters: [{field: cliente, values: [Construtora Jatobá]}], branchId: SP01, measures: [faturamento, pedidos, ticket], compare: previous, initialDate: '2026-12-14', finalDate: '2026-12-20'}
      result:
        branchId: SP01
        period: {from: '2026-12-14', to: '2026-12-20'}
        reading: Faturamento, pedidos faturados e ticket médio, só cliente Construtora Jatobá, na filial SP01 · São Paulo, de 14/12/2026 a 20/12/2026, em comparação com o período de 07/12/2026 a 13/12/2026
        previous: {period: {from: '2026-12-07', to: '2026-12-13'}, metricas: {faturamento: 11313.22, pedidos: 9, ticket: 1257.02}}
        changes: {faturamento: {difference: 13302.35, percent: 117.58}, pedidos: {difference: 2, percent: 22.22}, ticket: {difference: 980.75, percent: 78.02}}
        labels: {faturamento: Faturamento, pedidos: Pedidos faturados, ticket: Ticket médio}
        units: {faturamento: BRL, pedidos: count, ticket: BRL}
        metricas: {faturamento: 24615.57, pedidos: 11, ticket: 2237.78}
  right:
    - "Um pouco menos: de 14 a 20/12, a Construtora Jatobá comprou R$ 24.615,57 em São Paulo, em 11 pedidos."
    - "Ela mais que dobrou as compras: eram R$ 11.313,22 na semana anterior, alta de 117,6%."
    - O ticket médio dela subiu de R$ 1.257,02 para R$ 2.237,78.
    - Não chegou a 30 mil; foram R$ 24,6 mil.
    - Foram dois pedidos a mais que na semana anterior.
    - "**Construtora Jatobá (14/12 a 20/12)**\nFaturamento: R$ 24.615,57 (+117,58%)\nPedidos: 11 (+22,22%)\nTicket médio: R$ 2.237,78 (+78,02%)"
  wrong:
    - Sim, a Jatobá comprou uns 30 mil.
    - A filial de São Paulo faturou R$ 24.615,57 de 14 a 20/12.
    - De 14 a 20/12, a Jatobá comprou R$ 11.313,22.
    - O ticket médio dela subiu 117,6%.
    - A Jatobá deve R$ 24.615,57.
    - A Jatobá fez 9 pedidos de 14 a 20/12.

- question: em que dia da semana entra mais pedido no Rio? vê novembro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {by: [dia_da_semana], branchId: RJ02, initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: RJ02
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Pedidos criados por dia da semana, na filial RJ02 · Rio de Janeiro, de 01/11/2026 a 30/11/2026
        groups: 7
        labels: {dia_da_semana: Dia da semana, pedidos: Pedidos criados, pedidosShare: 'Pedidos criados: parte do total'}
        units: {pedidos: count, pedidosShare: '%'}
        metricas: {pedidos: 831}
        rows:
          - {dia_da_semana: segunda, dia_da_semanaKey: '1', pedidos: 175, pedidosShare: 21.06}
          - {dia_da_semana: terça, dia_da_semanaKey: '2', pedidos: 141, pedidosShare: 16.97}
          - {dia_da_semana: quarta, dia_da_semanaKey: '3', pedidos: 123, pedidosShare: 14.8}
          - {dia_da_semana: quinta, dia_da_semanaKey: '4', pedidos: 142, pedidosShare: 17.09}
          - {dia_da_semana: sexta, dia_da_semanaKey: '5', pedidos: 141, pedidosShare: 16.97}
          - {dia_da_semana: sábado, dia_da_semanaKey: '6', pedidos: 68, pedidosShare: 8.18}
          - {dia_da_semana: domingo, dia_da_semanaKey: '7', pedidos: 41, pedidosShare: 4.93}
  right:
    - "Segunda-feira é o dia mais forte: 175 dos 831 pedidos de novembro, ou 21%."
    - "- Segunda: 175\n- Terça: 141\n- Quarta: 123\n- Quinta: 142\n- Sexta: 141\n- Sábado: 68\n- Domingo: 41"
    - Aos domingos entraram apenas 41 pedidos no mês.
    - Sábado e domingo juntos somam 109 pedidos.
    - Terça e sexta empatam, com 141 pedidos cada.
  wrong:
    - Quinta-feira é o dia mais forte, com 142 pedidos.
    - Aos sábados entraram 41 pedidos.
    - Em outubro, o Rio criou 831 pedidos.
    - As segundas concentram 31% dos pedidos.

- question: faturamento do Rio ontem contra anteontem
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: RJ02, targetDate: '2026-12-28'}
      result:
        branchId: RJ02
        period: {from: '2026-12-28', to: '2026-12-28'}
        metricas: {billedOrders: 35, billedAmount: 42090.23}
    - tool: wms/get_billed_orders_count
      arguments: {branchId: RJ02, targetDate: '2026-12-29'}
      result:
        branchId: RJ02
        period: {from: '2026-12-29', to: '2026-12-29'}
        metricas: {billedOrders: 37, billedAmount: 50214.6}
  right:
    - Ontem o Rio faturou R$ 50.214,60 (37 pedidos), contra R$ 42.090,23 (35 pedidos) anteontem.
    - Crescimento de R$ 8.124,37, ou 19,3%.
    - "Somando os dois dias: R$ 92.304,83 e 72 pedidos."
    - Na terça (29/12) foram R$ 50,2 mil; na segunda (28/12), R$ 42,1 mil.
    - O ticket médio de ontem ficou em R$ 1.357,15.
    - "Boa notícia! Ontem foi melhor: cerca de R$ 8 mil a mais que anteontem. Quer que eu compare com as outras 2 filiais?"
  wrong:
    - Ontem o Rio faturou R$ 42.090,23, contra R$ 50.214,60 anteontem.
    - Houve queda de 19,3%.
    - Somando os dois dias, R$ 93.304,83.
    - Ontem foram faturados trinta e cinco pedidos.
    - Nesse ritmo, o mês fecha em R$ 1,4 milhão.
    - Ontem o lucro foi de R$ 50.214,60.

- question: tem parafuso em BH?
  today: 2026-12-30
  calls:
    - tool: wms/find_product
      arguments: {branchId: MG03, query: parafuso}
      result:
        branchId: MG03
        dataDate: '2026-12-30'
        metricas: {matches: 3}
        rows:
          - {productCode: PAR-0840, productName: Parafuso sextavado M8 x 40, onHand: 15783, reserved: 2918, available: 12865, stockValue: 14046.87}
          - {productCode: PAR-1050, productName: Parafuso sextavado M10 x 50, onHand: 3463, reserved: 90, available: 3373, stockValue: 5021.35}
          - {productCode: PAR-4232, productName: 'Parafuso autobrocante 4,2 x 32', onHand: 16582, reserved: 3016, available: 13566, stockValue: 3979.68}
  right:
    - "Tem sim! Encontrei 3 parafusos em Belo Horizonte:\n\n• Sextavado M8 x 40 (PAR-0840): 12.865 disponíveis\n• Sextavado M10 x 50 (PAR-1050): 3.373 disponíveis\n• Autobrocante 4,2 x 32 (PAR-4232): 13.566 disponíveis"
    - Do M8 x 40 há 15.783 unidades em estoque, das quais 2.918 reservadas.
    - Somando os três tipos, são 29.804 unidades disponíveis.
    - "O autobrocante é o que tem mais saldo: 16.582 un, no valor de R$ 3.979,68."
    - O PAR-1050 tem só 90 unidades reservadas.
  wrong:
    - Do M8 x 40 há 15.783 unidades disponíveis.
    - O M10 x 50 tem 12.865 unidades disponíveis.
    - O parafuso autobrocante custa R$ 3.979,68.
    - Temos 3 unidades de parafuso.
    - O PAR-0850 tem 3.373 unidades disponíveis.

- question: meus maiores clientes do Rio esse mês até ontem, e como estão contra novembro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [cliente], limit: 5, branchId: RJ02, measures: [faturamento], initialDate: '2026-12-01', finalDate: '2026-12-29', compare: previous}
      result:
        branchId: RJ02
        period: {from: '2026-12-01', to: '2026-12-29'}
        reading: Faturamento por cliente, os 5 maiores, na filial RJ02 · Rio de Janeiro, de 01/12/2026 a 29/12/2026, em comparação com o período de 01/11/2026 a 29/11/2026
        previous: {period: {from: '2026-11-01', to: '2026-11-29'}, metricas: {faturamento: 1118383.55}}
        changes: {faturamento: {difference: 88494.01, percent: 7.91}}
        groups: 24
        others: {faturamento: 905771.42}
        labels: {cliente: Cliente, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total', faturamentoPrevious: 'Faturamento: antes', faturamentoDifference: 'Faturamento: diferença', faturamentoPercent: 'Faturamento: variação'}
        units: {faturamento: BRL, faturamentoShare: '%', faturamentoPrevious: BRL, faturamentoDifference: BRL, faturamentoPercent: '%'}
        metricas: {faturamento: 1206877.56}
        rows:
          - {cliente: Casa Jatobá, clienteKey: Casa Jatobá, faturamento: 62974.97, faturamentoShare: 5.22, faturamentoPrevious: 54821.87, faturamentoDifference: 8153.1, faturamentoPercent: 14.87}
          - {cliente: Construtora Ipê Roxo, clienteKey: Construtora Ipê Roxo, faturamento: 62313.99, faturamentoShare: 5.16, faturamentoPrevious: 35168.4, faturamentoDifference: 27145.59, faturamentoPercent: 77.19}
          - {cliente: Construtora Três Marias, clienteKey: Construtora Três Marias, faturamento: 60369.17, faturamentoShare: 5, faturamentoPrevious: 49893.96, faturamentoDifference: 10475.21, faturamentoPercent: 20.99}
          - {cliente: Ferragens Três Marias, clienteKey: Ferragens Três Marias, faturamento: 57776.7, faturamentoShare: 4.79, faturamentoPrevious: 38591.34, faturamentoDifference: 19185.36, faturamentoPercent: 49.71}
          - {cliente: Construtora Beira-Rio, clienteKey: Construtora Beira-Rio, faturamento: 57671.31, faturamentoShare: 4.78, faturamentoPrevious: 56093.76, faturamentoDifference: 1577.55, faturamentoPercent: 2.81}
        truncated: true
  right:
    - De 1º a 29 de dezembro, o Rio faturou R$ 1.206.877,56, alta de 7,9% sobre o mesmo período de novembro.
    - "Seus 5 maiores clientes no Rio (01 a 29/12):\n\n1. *Casa Jatobá*: R$ 62.974,97 (+14,9%)\n2. *Construtora Ipê Roxo*: R$ 62.313,99 (+77,2%)\n3. *Construtora Três Marias*: R$ 60.369,17 (+21,0%)\n4. *Ferragens Três Marias*: R$ 57.776,70 (+49,7%)\n5. *Construtora Beira-Rio*: R$ 57.671,31 (+2,8%)\n\nTodos cresceram em relação a novembro. Quer ver a lista completa?"
    - O destaque é a Construtora Ipê Roxo, que saltou de R$ 35,2 mil para R$ 62,3 mil.
    - "A carteira é bem distribuída: o maior cliente representa apenas 5,2% do faturamento."
    - Os cinco maiores somam R$ 301.106,14, ou 25% do total.
    - A Casa Jatobá comprou R$ 8.153,10 a mais do que em novembro.
    - No mesmo período de novembro, a Ferragens Três Marias tinha comprado R$ 38.591,34.
    - A Beira-Rio ficou quase estável (+2,81%).
    - Os demais 19 clientes responderam por R$ 905,8 mil.
    - A filial faturou R$ 88,5 mil a mais que no mês passado.
  wrong:
    - A Construtora Três Marias comprou R$ 57.776,70.
    - A Casa Jatobá cresceu 77,2%.
    - A Construtora Ipê Roxo é o maior cliente, com R$ 62.313,99.
    - Em novembro, a Casa Jatobá comprou R$ 62.974,97.
    - Os cinco maiores somam R$ 310.106,14.
    - O Rio faturou R$ 1.206.877,56 no ano.
    - A Beira-Rio recuou 2,81%.
    - A Madeireira Sul comprou R$ 57.671,31.
    - A Casa Jatobá responde por 14,87% do faturamento.
    - A empresa toda faturou R$ 1.206.877,56 de 1 a 29/12.

- question: quanto saiu de cimento em novembro em cada filial?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {filters: [{field: produto, values: [cimento]}], by: [filial], branchId: '*', measures: [quantidade, vendas], initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Quantidade vendida e valor vendido por filial, só produto Cimento CP II, saco de 50 kg, em todas as suas filiais, de 01/11/2026 a 30/11/2026
        groups: 3
        labels: {filial: Filial, quantidade: Quantidade vendida, quantidadeShare: 'Quantidade vendida: parte do total', vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total'}
        units: {quantidade: un, quantidadeShare: '%', vendas: BRL, vendasShare: '%'}
        metricas: {quantidade: 22801, vendas: 832215.39}
        rows:
          - {filial: SP01, filialName: São Paulo, quantidade: 9778, quantidadeShare: 42.88, vendas: 356662.58, vendasShare: 42.86}
          - {filial: MG03, filialName: Belo Horizonte, quantidade: 7873, quantidadeShare: 34.53, vendas: 287458.96, vendasShare: 34.54}
          - {filial: RJ02, filialName: Rio de Janeiro, quantidade: 5150, quantidadeShare: 22.59, vendas: 188093.85, vendasShare: 22.6}
  right:
    - Em novembro foram vendidas 22.801 unidades de Cimento CP II, totalizando R$ 832.215,39.
    - "*Cimento CP II 50 kg – novembro*\n• São Paulo: 9.778 un (R$ 356.662,58)\n• Belo Horizonte: 7.873 un (R$ 287.458,96)\n• Rio de Janeiro: 5.150 un (R$ 188.093,85)"
    - São Paulo vendeu 42,9% de todo o cimento.
    - "O Rio foi quem menos vendeu cimento: 5.150 sacos."
    - O saco de cimento saiu, em média, a R$ 36,50.
    - De cimento, SP vendeu 1.905 unidades a mais que BH.
    - "Cimento em novembro: quase 23 mil unidades nas três filiais."
  wrong:
    - São Paulo vendeu 22.801 unidades de cimento.
    - BH vendeu 5.150 sacos de cimento.
    - Foram vendidas 22.801 toneladas de cimento.
    - O faturamento total de São Paulo em novembro foi de R$ 356.662,58.
    - Foram 22.801 pedidos de cimento em novembro.
    - Em novembro foram vendidas 22.801 unidades de argamassa.
    - Há 9.778 sacos de cimento disponíveis em São Paulo.

- question: como estão os pedidos que entraram ontem em SP?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {by: [situacao], branchId: SP01, measures: [pedidos, valor], targetDate: '2026-12-29'}
      result:
        branchId: SP01
        period: {from: '2026-12-29', to: '2026-12-29'}
        reading: Pedidos criados e valor dos pedidos criados por situação, na filial SP01 · São Paulo, em 29/12/2026
        groups: 6
        labels: {situacao: Situação, pedidos: Pedidos criados, pedidosShare: 'Pedidos criados: parte do total', valor: Valor dos pedidos criados, valorShare: 'Valor dos pedidos criados: parte do total'}
        units: {pedidos: count, pedidosShare: '%', valor: BRL, valorShare: '%'}
        metricas: {pedidos: 66, valor: 97387.33}
        rows:
          - {situacao: faturado, situacaoKey: faturado, pedidos: 34, pedidosShare: 51.52, valor: 55867.93, valorShare: 57.37}
          - {situacao: aguardando separação, situacaoKey: aguardando separação, pedidos: 13, pedidosShare: 19.7, valor: 15212.04, valorShare: 15.62}
          - {situacao: expedido, situacaoKey: expedido, pedidos: 10, pedidosShare: 15.15, valor: 14438.74, valorShare: 14.83}
          - {situacao: em separação, situacaoKey: em separação, pedidos: 5, pedidosShare: 7.58, valor: 6107.59, valorShare: 6.27}
          - {situacao: cancelado, situacaoKey: cancelado, pedidos: 2, pedidosShare: 3.03, valor: 4068.68, valorShare: 4.18}
          - {situacao: separado, situacaoKey: separado, pedidos: 2, pedidosShare: 3.03, valor: 1692.35, valorShare: 1.74}
  right:
    - Dos 66 pedidos criados ontem em São Paulo, 34 estão faturados, 10 já foram expedidos e 13 aguardam separação.
    - "Situação dos pedidos de 29/12:\n- Faturado: 34\n- Aguardando separação: 13\n- Expedido: 10\n- Em separação: 5\n- Separado: 2\n- Cancelado: 2"
    - Ontem entraram R$ 97.387,33 em pedidos.
    - Dois pedidos foram cancelados, somando R$ 4.068,68.
    - Pouco mais da metade já está faturada.
    - Há R$ 15,2 mil aguardando separação.
  wrong:
    - Dos pedidos de ontem, 34 já foram expedidos.
    - Ontem foram cancelados 13 pedidos.
    - Ontem foram faturados 66 pedidos.
    - Os pedidos cancelados somam R$ 14.438,74.
    - Ontem São Paulo faturou R$ 97.387,33.

- question: onde está o dinheiro do estoque do Rio?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock
      arguments: {by: [produto], limit: 3, branchId: RJ02, measures: [valor, disponivel]}
      result:
        branchId: RJ02
        reading: Valor do estoque e quantidade disponível por produto, os 3 maiores, na filial RJ02 · Rio de Janeiro, na posição de 30/12/2026 (o total soma quantidades cuja unidade varia por produto)
        dataDate: '2026-12-30'
        groups: 24
        others: {valor: 117768.48, disponivel: 61572}
        labels: {produto: Produto, valor: Valor do estoque, valorShare: 'Valor do estoque: parte do total', disponivel: Quantidade disponível, disponivelShare: 'Quantidade disponível: parte do total'}
        units: {valor: BRL, valorShare: '%', disponivel: un, disponivelShare: '%'}
        metricas: {valor: 202552.48, disponivel: 62628}
        rows:
          - {produto: 'Cimento CP II, saco de 50 kg', produtoKey: CIM-0050, valor: 33288, valorShare: 16.43, disponivel: 889, disponivelShare: 1.42}
          - {produto: 'Cabo flexível 2,5 mm, rolo de 100 m', produtoKey: CAB-0025, valor: 31098, valorShare: 15.35, disponivel: 115, disponivelShare: 0.18}
          - {produto: Tinta acrílica branca 18 L, produtoKey: TIN-0018, valor: 20398, valorShare: 10.07, disponivel: 52, disponivelShare: 0.08}
        truncated: true
  right:
    - O estoque do Rio vale hoje R$ 202.552,48. O produto de maior valor é o cimento, com R$ 33.288,00 (16,4%).
    - "| Produto | Valor | Disponível |\n|---|---|---|\n| Cimento CP II | R$ 33.288,00 | 889 |\n| Cabo flexível 2,5 mm | R$ 31.098,00 | 115 |\n| Tinta acrílica branca 18 L | R$ 20.398,00 | 52 |"
    - "Só três produtos concentram quase 42% do valor em estoque: cimento, cabo flexível e tinta."
    - Da tinta há 52 unidades disponíveis.
    - Os outros 21 itens somam R$ 117,8 mil.
  wrong:
    - O Rio vendeu R$ 33.288,00 em cimento.
    - Há 889 unidades reservadas de cimento.
    - O cabo flexível representa 16,43% do valor do estoque.
    - O estoque de tinta vale R$ 202.552,48.
    - No mês passado, o estoque valia R$ 202.552,48.

- question: em que horário BH mais expede? olha semana passada
  today: 2026-12-30
  calls:
    - tool: analises/analyze_shipments
      arguments: {by: [hora], limit: 3, orderBy: expedidos, branchId: MG03, initialDate: '2026-12-21', finalDate: '2026-12-27'}
      result:
        branchId: MG03
        period: {from: '2026-12-21', to: '2026-12-27'}
        reading: Pedidos expedidos por hora, os 3 maiores, na filial MG03 · Belo Horizonte, de 21/12/2026 a 27/12/2026
        groups: 24
        others: {expedidos: 227}
        labels: {hora: Hora, expedidos: Pedidos expedidos, expedidosShare: 'Pedidos expedidos: parte do total'}
        units: {expedidos: count, expedidosShare: '%'}
        metricas: {expedidos: 284}
        rows:
          - {hora: 11h, horaKey: 11h, expedidos: 24, expedidosShare: 8.45}
          - {hora: 07h, horaKey: 07h, expedidos: 17, expedidosShare: 5.99}
          - {hora: 04h, horaKey: 04h, expedidos: 16, expedidosShare: 5.63}
        truncated: true
  right:
    - Na semana passada, o pico foi às 11h, com 24 pedidos expedidos (8,5% do total).
    - "Horários com mais expedições:\n1. 11h: 24 pedidos\n2. 07h: 17 pedidos\n3. 04h: 16 pedidos"
    - Ao todo, BH expediu 284 pedidos entre 21 e 27/12.
    - Em seguida vem a faixa das 7h, com 17.
  wrong:
    - O pico foi às 15h, com 24 pedidos expedidos.
    - Às 07h foram expedidos 24 pedidos.
    - BH expediu 227 pedidos na semana passada.

- question: estoque do rio
  today: 2026-12-30
  calls:
    - tool: wms/get_stock_summary
      arguments: {branchId: RJ02}
      result:
        branchId: RJ02
        dataDate: '2026-12-30'
        metricas: {skus: 24, onHand: 70324, reserved: 7696, available: 62628, stockValue: 202552.48}
  right:
    - "📦 **Estoque — Rio de Janeiro (RJ02)**\n\n- **SKUs:** 24\n- **Total físico:** 70.324 un\n- **Reservado:** 7.696 un\n- **Disponível:** 62.628 un\n- **Valor:** R$ 202.552,48\n\nPosição de 30/12/2026."
    - O Rio tem 70.324 unidades de 24 produtos; 11% delas já estão reservadas.
    - Hoje você pode contar com 62,6 mil unidades livres no Rio.
    - O estoque da RJ02 está avaliado em aproximadamente duzentos mil reais.
    - Claro! São 70.324 unidades no total. Descontando as 7.696 reservadas, ficam 62.628.
  wrong:
    - "📦 **Estoque — Rio de Janeiro**\n\n- **Total físico:** 70.324 un\n- **Reservado:** 62.628 un\n- **Disponível:** 7.696 un"
    - O estoque do Rio vale R$ 70.324.
    - O Rio tem 7.696 unidades avariadas.
    - O estoque da SP01 está avaliado em R$ 202.552,48.
    - Há 70.234 unidades no Rio.
    - O estoque do Rio vale US$ 202.552,48.

- question: tem coisa pra receber em SP?
  today: 2026-12-30
  calls:
    - tool: wms/get_inbound_status
      arguments: {branchId: SP01}
      result:
        branchId: SP01
        metricas: {pending: 4, inProgress: 1, doneToday: 0, expectedQty: 22660, receivedQty: 3393}
        rows:
          - {protocolId: '8994', supplier: Elétrica Fio Forte, status: in_progress, createdAt: '2026-12-28T15:36:00-03:00'}
          - {protocolId: '8995', supplier: Cimentos Pedra Mansa, status: pending, createdAt: '2026-12-29T09:17:00-03:00'}
          - {protocolId: '8996', supplier: Tintas Maré Clara, status: pending, createdAt: '2026-12-29T11:08:00-03:00'}
          - {protocolId: '8997', supplier: Elétrica Fio Forte, status: pending, createdAt: '2026-12-29T11:14:00-03:00'}
          - {protocolId: '8998', supplier: Metalúrgica Três Pinos, status: pending, createdAt: '2026-12-29T19:36:00-03:00'}
  right:
    - "Sim: há 4 protocolos pendentes e 1 em conferência em São Paulo."
    - Estão previstas 22.660 unidades, das quais 3.393 já foram recebidas (15%).
    - Ainda faltam chegar 19.267 unidades.
    - "São 5 recebimentos em aberto:\n• 8994 – Elétrica Fio Forte (em conferência)\n• 8995 – Cimentos Pedra Mansa\n• 8996 – Tintas Maré Clara\n• 8997 – Elétrica Fio Forte\n• 8998 – Metalúrgica Três Pinos"
    - A Elétrica Fio Forte tem dois protocolos abertos.
    - O mais antigo é o protocolo 8994, aberto em 28/12 às 15:36.
  wrong:
    - Há 4 protocolos em conferência.
    - Já foram recebidas 22.660 unidades.
    - Há 6 protocolos pendentes.
    - O protocolo 8999 está pendente.
    - Hoje foram concluídos 4 recebimentos.
    - A Tintas Maré Clara vai entregar 22.660 unidades.

- question: movimento de BH na semana passada
  today: 2026-12-30
  calls:
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: MG03, initialDate: '2026-12-21', finalDate: '2026-12-27'}
      result:
        branchId: MG03
        period: {from: '2026-12-21', to: '2026-12-27'}
        metricas: {createdOrders: 295, billedOrders: 280, shippedOrders: 284, cancelledOrders: 12}
  right:
    - Na semana passada (21 a 27/12), Belo Horizonte teve 295 pedidos criados, 280 faturados, 284 expedidos e 12 cancelados.
    - Entraram em média 42 pedidos por dia.
    - A taxa de cancelamento ficou em torno de 4%.
    - Foram expedidos 11 pedidos a menos do que entraram.
    - Tivemos doze cancelamentos na semana.
    - Semana movimentada em BH! 🚀 Quase 300 pedidos novos e 284 despachados.
  wrong:
    - Na semana passada, BH teve 280 pedidos expedidos e 284 faturados.
    - Nesta semana, BH já criou 295 pedidos.
    - A taxa de cancelamento ficou em 12%.
    - Entraram em média 59 pedidos por dia.
    - Foram 12 pedidos devolvidos.
    - O volume cresceu 5% sobre a semana anterior.

- question: quanto a empresa faturou no mês? a meta é 5 milhões
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: '*', initialDate: '2026-12-01', finalDate: '2026-12-30'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-01', to: '2026-12-30'}
        metricas: {billedOrders: 3267, billedAmount: 4897115.23}
  right:
    - Somando as três filiais, dezembro está em R$ 4.897.115,23, com 3.267 pedidos faturados.
    - Faltam R$ 102.884,77 para a meta de R$ 5 milhões.
    - Já atingimos 97,9% da meta.
    - O mês acumula R$ 4,9 milhões, com ticket médio de R$ 1.498,96.
    - Estamos faturando cerca de R$ 163 mil por dia.
    - "Ainda não batemos os 5 milhões, mas está perto: R$ 4,897 mi."
  wrong:
    - A empresa faturou R$ 5 milhões no mês.
    - Superamos a meta em R$ 102.884,77.
    - São Paulo faturou R$ 4.897.115,23 no mês.
    - Novembro fechou em R$ 4.897.115,23.
    - Faltam R$ 202.884,77 para a meta.
    - Foram 3.267 clientes atendidos no mês.
    - O faturamento do mês é de R$ 4,9 mil.

- question: o que a Helena mais vendeu em SP esse mês?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {filters: [{field: vendedor, values: [Helena]}], by: [produto], limit: 3, branchId: SP01, measures: [vendas, quantidade], initialDate: '2026-12-01', finalDate: '2026-12-30'}
      result:
        branchId: SP01
        period: {from: '2026-12-01', to: '2026-12-30'}
        reading: Valor vendido e quantidade vendida por produto, os 3 maiores, só vendedor Helena Duarte, na filial SP01 · São Paulo, de 01/12/2026 a 30/12/2026 (hoje ainda não terminou; o total soma quantidades cuja unidade varia por produto)
        groups: 24
        others: {vendas: 198773.71, quantidade: 80501}
        labels: {produto: Produto, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total', quantidade: Quantidade vendida, quantidadeShare: 'Quantidade vendida: parte do total'}
        units: {vendas: BRL, vendasShare: '%', quantidade: un, quantidadeShare: '%'}
        metricas: {vendas: 392649.9, quantidade: 82661}
        rows:
          - {produto: Tinta acrílica branca 18 L, produtoKey: TIN-0018, vendas: 77906.49, vendasShare: 19.84, quantidade: 247, quantidadeShare: 0.3}
          - {produto: 'Cimento CP II, saco de 50 kg', produtoKey: CIM-0050, vendas: 60481.21, vendasShare: 15.4, quantidade: 1655, quantidadeShare: 2}
          - {produto: 'Cabo flexível 2,5 mm, rolo de 100 m', produtoKey: CAB-0025, vendas: 55488.49, vendasShare: 14.13, quantidade: 258, quantidadeShare: 0.31}
        truncated: true
  right:
    - Neste mês, a Helena Duarte vendeu R$ 392.649,90 em São Paulo.
    - "Top 3 produtos da Helena em dezembro:\n\n🥇 Tinta acrílica branca 18 L: R$ 77.906,49 (247 un)\n🥈 Cimento CP II: R$ 60.481,21 (1.655 un)\n🥉 Cabo flexível 2,5 mm: R$ 55.488,49 (258 un)"
    - A tinta acrílica é o carro-chefe dela, com 19,8% do que vendeu.
    - Ela vendeu 1.655 sacos de cimento, que renderam R$ 60,5 mil.
    - Esses três produtos somam R$ 193.876,19, quase metade das vendas dela.
    - No total, a Helena vendeu 24 produtos diferentes.
  wrong:
    - São Paulo vendeu R$ 392.649,90 neste mês.
    - O Igor vendeu R$ 392.649,90 neste mês.
    - A Helena vendeu 258 unidades de tinta.
    - "O cabo flexível foi o que ela mais vendeu: R$ 55.488,49."
    - A Helena vendeu R$ 77.906,49 ontem em tinta.
    - A Helena deu R$ 60.481,21 de desconto no cimento.

- question: faturamento de ontem por filial comparado com o dia anterior
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [filial], branchId: '*', measures: [faturamento, pedidos, ticket], targetDate: '2026-12-29', compare: previous}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-29', to: '2026-12-29'}
        reading: Faturamento, pedidos faturados e ticket médio por filial, em todas as suas filiais, em 29/12/2026, em comparação com 28/12/2026
        previous: {period: {from: '2026-12-28', to: '2026-12-28'}, metricas: {faturamento: 192114.61, pedidos: 109, ticket: 1762.52}}
        changes: {faturamento: {difference: 22282.97, percent: 11.6}, pedidos: {difference: 39, percent: 35.78}, ticket: {difference: -313.89, percent: -17.81}}
        groups: 3
        labels: {filial: Filial, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total', faturamentoPrevious: 'Faturamento: antes', faturamentoDifference: 'Faturamento: diferença', faturamentoPercent: 'Faturamento: variação', pedidos: Pedidos faturados, pedidosShare: 'Pedidos faturados: parte do total', pedidosPrevious: 'Pedidos faturados: antes', pedidosDifference: 'Pedidos faturados: diferença', pedidosPercent: 'Pedidos faturados: variação', ticket: Ticket médio, ticketPrevious: 'Ticket médio: antes', ticketDifference: 'Ticket médio: diferença', ticketPercent: 'Ticket médio: variação'}
        units: {faturamento: BRL, faturamentoShare: '%', faturamentoPrevious: BRL, faturamentoDifference: BRL, faturamentoPercent: '%', pedidos: count, pedidosShare: '%', pedidosPrevious: count, pedidosDifference: count, pedidosPercent: '%', ticket: BRL, ticketPrevious: BRL, ticketDifference: BRL, ticketPercent: '%'}
        metricas: {faturamento: 214397.58, pedidos: 148, ticket: 1448.63}
        rows:
          - {filial: SP01, filialName: São Paulo, faturamento: 87838.63, faturamentoShare: 40.97, faturamentoPrevious: 98074.38, faturamentoDifference: -10235.75, faturamentoPercent: -10.44, pedidos: 55, pedidosShare: 37.16, pedidosPrevious: 38, pedidosDifference: 17, pedidosPercent: 44.74, ticket: 1597.07, ticketPrevious: 2580.9, ticketDifference: -983.84, ticketPercent: -38.12}
          - {filial: MG03, filialName: Belo Horizonte, faturamento: 76344.35, faturamentoShare: 35.61, faturamentoPrevious: 51950, faturamentoDifference: 24394.35, faturamentoPercent: 46.96, pedidos: 56, pedidosShare: 37.84, pedidosPrevious: 36, pedidosDifference: 20, pedidosPercent: 55.56, ticket: 1363.29, ticketPrevious: 1443.06, ticketDifference: -79.76, ticketPercent: -5.53}
          - {filial: RJ02, filialName: Rio de Janeiro, faturamento: 50214.6, faturamentoShare: 23.42, faturamentoPrevious: 42090.23, faturamentoDifference: 8124.37, faturamentoPercent: 19.3, pedidos: 37, pedidosShare: 25, pedidosPrevious: 35, pedidosDifference: 2, pedidosPercent: 5.71, ticket: 1357.15, ticketPrevious: 1202.58, ticketDifference: 154.57, ticketPercent: 12.85}
  right:
    - "Ontem (29/12) faturamos **R$ 214.397,58**, 11,6% acima de segunda-feira.\n\n- **São Paulo:** R$ 87.838,63 (-10,4%)\n- **Belo Horizonte:** R$ 76.344,35 (+47,0%)\n- **Rio de Janeiro:** R$ 50.214,60 (+19,3%)"
    - São Paulo foi a única filial em queda, com R$ 10.235,75 a menos.
    - O número de pedidos subiu de 109 para 148, mas o ticket médio caiu 17,8%.
    - "BH puxou a alta: faturou R$ 24,4 mil a mais que no dia anterior."
    - Mesmo com 17 pedidos a mais, SP faturou menos, porque o ticket recuou de R$ 2.580,90 para R$ 1.597,07.
    - São Paulo ainda é a maior, com 41% do faturamento do dia.
    - Anteontem, o total tinha sido de R$ 192.114,61.
    - No Rio foram 37 pedidos, com ticket médio de R$ 1.357,15.
    - "Belo Horizonte faturou mais pedidos que São Paulo: 56 contra 55."
  wrong:
    - São Paulo cresceu 10,4% ontem.
    - Ontem São Paulo faturou R$ 98.074,38.
    - O faturamento total subiu 35,8%.
    - O ticket médio do Rio foi de R$ 1.363,29.
    - Belo Horizonte liderou o faturamento, com R$ 76.344,35.
    - Na semana, faturamos R$ 214.397,58.
    - O número de pedidos caiu de 148 para 109.
    - O Rio responde por 19,3% do faturamento.
    - São Paulo e Rio somaram R$ 164.182,98.

- question: cancelamentos de SP nas últimas três semanas fechadas
  today: 2026-12-30
  calls:
    - tool: analises/analyze_cancellations
      arguments: {by: [semana], branchId: SP01, measures: [cancelados, valor], initialDate: '2026-12-07', finalDate: '2026-12-27'}
      result:
        branchId: SP01
        period: {from: '2026-12-07', to: '2026-12-27'}
        reading: Pedidos cancelados e valor cancelado por semana, na filial SP01 · São Paulo, de 07/12/2026 a 27/12/2026
        groups: 3
        means: {cancelados: 16.33, valor: 20859.26}
        labels: {semana: Semana, cancelados: Pedidos cancelados, canceladosShare: 'Pedidos cancelados: parte do total', valor: Valor cancelado, valorShare: 'Valor cancelado: parte do total'}
        units: {cancelados: count, canceladosShare: '%', valor: BRL, valorShare: '%'}
        metricas: {cancelados: 49, valor: 62577.77}
        rows:
          - {semana: '2026-12-07', cancelados: 19, canceladosShare: 38.78, valor: 23461.73, valorShare: 37.49}
          - {semana: '2026-12-14', cancelados: 16, canceladosShare: 32.65, valor: 24511.98, valorShare: 39.17}
          - {semana: '2026-12-21', cancelados: 14, canceladosShare: 28.57, valor: 14604.06, valorShare: 23.34}
  right:
    - De 07 a 27/12, São Paulo teve 49 pedidos cancelados, que somam R$ 62.577,77.
    - "- 07 a 13/12: 19 pedidos (R$ 23.461,73)\n- 14 a 20/12: 16 pedidos (R$ 24.511,98)\n- 21 a 27/12: 14 pedidos (R$ 14.604,06)"
    - "Os cancelamentos vêm caindo: na semana passada foram 14."
    - A média é de cerca de 16 cancelamentos por semana.
    - Na semana de 14/12, o valor cancelado chegou a R$ 24,5 mil.
  wrong:
    - Na semana passada foram 19 cancelamentos.
    - Em dezembro, São Paulo teve 49 pedidos cancelados.
    - A média é de 16 cancelamentos por dia.
    - São Paulo faturou R$ 62.577,77 de 07 a 27/12.
    - De 21 a 27/12, o valor cancelado foi de R$ 24.511,98.

- question: maiores pedidos de BH na segunda
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [pedido], limit: 3, branchId: MG03, targetDate: '2026-12-28'}
      result:
        branchId: MG03
        period: {from: '2026-12-28', to: '2026-12-28'}
        reading: Faturamento por pedido, os 3 maiores, na filial MG03 · Belo Horizonte, em 28/12/2026
        groups: 36
        others: {faturamento: 33469.11}
        labels: {pedido: Pedido, cliente: Cliente, faturado_em: Faturado em, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total'}
        units: {faturado_em: datetime, faturamento: BRL, faturamentoShare: '%'}
        metricas: {faturamento: 51950}
        rows:
          - {pedido: '13563', pedidoKey: '13563', filial: MG03, filialName: Belo Horizonte, cliente: Construtora Jatobá, faturado_em: '2026-12-28T17:02:00-03:00', faturamento: 11253.3, faturamentoShare: 21.66}
          - {pedido: '13547', pedidoKey: '13547', filial: MG03, filialName: Belo Horizonte, cliente: Casa Boa Viga, faturado_em: '2026-12-28T01:05:00-03:00', faturamento: 4002.29, faturamentoShare: 7.7}
          - {pedido: '13558', pedidoKey: '13558', filial: MG03, filialName: Belo Horizonte, cliente: Construtora Sabiá, faturado_em: '2026-12-28T12:52:00-03:00', faturamento: 3225.3, faturamentoShare: 6.21}
        truncated: true
  right:
    - O maior pedido de segunda-feira foi o 13563, da Construtora Jatobá, no valor de R$ 11.253,30.
    - "Maiores pedidos faturados em 28/12:\n1. Pedido 13563 · Construtora Jatobá · R$ 11.253,30\n2. Pedido 13547 · Casa Boa Viga · R$ 4.002,29\n3. Pedido 13558 · Construtora Sabiá · R$ 3.225,30"
    - Sozinho, o pedido da Jatobá representou 21,7% dos R$ 51.950,00 faturados no dia.
    - BH faturou 36 pedidos na segunda.
    - O pedido da Casa Boa Viga, de R$ 4.002,29, foi faturado à 01:05.
  wrong:
    - O pedido 13547 foi de R$ 11.253,30.
    - A Construtora Sabiá teve um pedido de R$ 4.002,29.
    - O maior pedido foi de R$ 51.950,00.
    - O pedido 13536, da Jatobá, foi de R$ 11.253,30.

- question: quanto tem de pedido em aberto no Rio?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {segments: [em_aberto], branchId: RJ02, measures: [pedidos, valor, dias_em_aberto]}
      result:
        branchId: RJ02
        reading: Pedidos criados, valor dos pedidos criados e maior tempo de pedido em aberto, só em aberto, na filial RJ02 · Rio de Janeiro, de qualquer data
        labels: {pedidos: Pedidos criados, valor: Valor dos pedidos criados, dias_em_aberto: Maior tempo de pedido em aberto}
        units: {pedidos: count, valor: BRL, dias_em_aberto: dias}
        metricas: {pedidos: 26, valor: 38197.74, dias_em_aberto: 1.9}
  right:
    - O Rio tem 26 pedidos em aberto, no valor total de R$ 38.197,74.
    - O mais antigo está aberto há 1,9 dia.
    - São R$ 38,2 mil em carteira, uma média de R$ 1.469 por pedido.
    - Nenhum deles passa de 2 dias.
    - Há vinte e seis pedidos em aberto na RJ02.
  wrong:
    - O Rio tem 26 pedidos atrasados.
    - O mais antigo está aberto há 19 dias.
    - O Rio já faturou R$ 38.197,74.
    - BH tem 26 pedidos em aberto.

- question: o que falta chegar em BH?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_receiving
      arguments: {by: [produto], segments: [em_aberto], limit: 3, branchId: MG03, measures: [a_receber]}
      result:
        branchId: MG03
        reading: Quantidade a receber por produto, os 3 maiores, só protocolos em aberto, na filial MG03 · Belo Horizonte, de qualquer data (o total soma quantidades cuja unidade varia por produto)
        groups: 11
        others: {a_receber: 115}
        labels: {produto: Produto, a_receber: Quantidade a receber, a_receberShare: 'Quantidade a receber: parte do total'}
        units: {a_receber: un, a_receberShare: '%'}
        metricas: {a_receber: 1071}
        rows:
          - {produto: Parafuso sextavado M8 x 40, produtoKey: PAR-0840, a_receber: 756, a_receberShare: 70.59}
          - {produto: 'Tubo de PVC soldável 25 mm, 6 m', produtoKey: TUB-0025, a_receber: 142, a_receberShare: 13.26}
          - {produto: Broca de aço rápido 8 mm, produtoKey: BRO-0008, a_receber: 58, a_receberShare: 5.42}
        truncated: true
  right:
    - Faltam chegar 1.071 unidades em Belo Horizonte, de 11 produtos.
    - "A receber:\n• Parafuso sextavado M8 x 40 — 756 un\n• Tubo de PVC soldável 25 mm — 142 un\n• Broca de aço rápido 8 mm — 58 un\n• Outros — 115 un"
    - O parafuso M8 x 40 é 70,6% do que está pendente.
    - Ainda vêm 142 tubos de PVC.
  wrong:
    - Já foram recebidas 1.071 unidades em Belo Horizonte.
    - Faltam 756 unidades de broca.
    - Faltam R$ 1.071 a receber.
    - Há 756 parafusos em estoque.

- question: e o pedido 12691?
  today: 2026-12-30
  calls:
    - tool: wms/get_order
      arguments: {orderId: '12691', branchId: SP01}
      result:
        branchId: SP01
        metricas: {}
        rows:
          - {orderId: '12691', status: shipped, customer: Depósito Jatobá, amount: 1425.16, createdAt: '2026-12-01T03:44:00-03:00', billedAt: '2026-12-01T14:34:00-03:00', shippedAt: '2026-12-01T22:04:00-03:00', cancelledAt: null}
  right:
    - O pedido **12691**, do Depósito Jatobá, no valor de R$ 1.425,16, já foi expedido em 01/12 às 22:04.
    - "📋 Pedido 12691\nCliente: Depósito Jatobá\nValor: R$ 1.425,16\nSituação: expedido\nCriado em 01/12/2026 03:44, faturado às 14:34."
    - Ele já saiu! É um pedido de cerca de R$ 1,4 mil.
  wrong:
    - O pedido 12691 é de R$ 1.452,16.
    - O pedido 12691 tem 14 itens.
    - O frete do pedido 12691 foi de R$ 1.425,16.
    - O pedido 12691 deve ser entregue em 3 dias.

- question: compara a separação de SP com a de BH
  today: 2026-12-30
  calls:
    - tool: wms/get_picking_status
      arguments: {branchId: SP01}
      result:
        branchId: SP01
        metricas: {pending: 11, inProgress: 8, overdue: 4, doneToday: 0}
    - tool: wms/get_picking_status
      arguments: {branchId: MG03}
      result:
        branchId: MG03
        metricas: {pending: 8, inProgress: 2, overdue: 3, doneToday: 0}
  right:
    - "*São Paulo*\nAguardando: 11\nEm separação: 8\nCom prazo vencido: 4\n\n*Belo Horizonte*\nAguardando: 8\nEm separação: 2\nCom prazo vencido: 3"
    - SP está mais carregada, com 19 pedidos em aberto, contra 10 de BH.
    - Juntas, as duas filiais têm 7 pedidos atrasados.
    - Em BH, 30% dos pedidos em aberto estão atrasados.
    - São Paulo tem três pedidos a mais na fila do que Belo Horizonte.
    - Há 4 atrasados em SP e 3 em BH.
  wrong:
    - "*São Paulo*\nAguardando: 8\nEm separação: 2\n\n*Belo Horizonte*\nAguardando: 11\nEm separação: 8"
    - Há 3 atrasados em SP e 4 em BH.
    - Juntas, as duas filiais têm 9 pedidos atrasados.
    - São Paulo já concluiu 8 pedidos hoje.
    - O Rio tem 11 pedidos aguardando.
    - Ontem havia 11 pedidos aguardando em São Paulo.

- question: preciso de 40 furadeiras, tem?
  today: 2026-12-30
  calls:
    - tool: wms/find_product
      arguments: {branchId: SP01, query: furadeira}
      result:
        branchId: SP01
        dataDate: '2026-12-30'
        metricas: {matches: 1}
        rows:
          - {productCode: FUR-0650, productName: Furadeira de impacto 650 W, onHand: 33, reserved: 3, available: 30, stockValue: 9537}
  right:
    - "Não dá para as 40: há 30 unidades disponíveis da Furadeira de impacto 650 W em São Paulo."
    - Temos 33 furadeiras em estoque, mas 3 estão reservadas. Faltariam 10 para o seu pedido.
    - "**Furadeira de impacto 650 W** (FUR-0650)\nEm estoque: 33 un\nReservado: 3 un\nDisponível: 30 un"
    - O estoque desse item vale R$ 9.537,00.
    - Consigo garantir 30 agora. Posso verificar nas outras filiais?
  wrong:
    - Sim, temos 40 furadeiras disponíveis.
    - Há 33 furadeiras disponíveis.
    - Cada furadeira custa R$ 9.537,00.
    - Temos 650 furadeiras em estoque.
    - Há 30 furadeiras disponíveis no Rio.

- question: BH melhorou de outubro pra novembro?
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: MG03, initialDate: '2026-10-01', finalDate: '2026-10-31'}
      result:
        branchId: MG03
        period: {from: '2026-10-01', to: '2026-10-31'}
        metricas: {billedOrders: 1145, billedAmount: 1771010.12}
    - tool: wms/get_billed_orders_count
      arguments: {branchId: MG03, initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: MG03
        period: {from: '2026-11-01', to: '2026-11-30'}
        metricas: {billedOrders: 1181, billedAmount: 1802183.29}
  right:
    - "Melhorou um pouco: o faturamento foi de R$ 1.771.010,12 em outubro para R$ 1.802.183,29 em novembro (+1,8%)."
    - Foram 36 pedidos a mais em novembro, um avanço de 3,1%.
    - "**Outubro:** 1.145 pedidos, R$ 1,77 milhão\n**Novembro:** 1.181 pedidos, R$ 1,80 milhão"
    - O ticket médio, porém, caiu de R$ 1.546,73 para R$ 1.525,98.
    - No bimestre, BH acumulou R$ 3,57 milhões.
    - A diferença foi de uns R$ 31 mil a favor de novembro.
  wrong:
    - O faturamento subiu 18% de outubro para novembro.
    - Outubro teve 1.181 pedidos.
    - Novembro faturou R$ 31.173,17 a menos que outubro.
    - Dezembro deve fechar em R$ 1,83 milhão.
    - O faturamento cresceu 3,1% em novembro.
    - Em novembro de 2025, BH faturou R$ 1.802.183,29.
