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
    - Novembro fechou com R$ 4,91 milhões em vendas, somando as três filiais. Em outubro tinham sido R$ 4,79 milhões.
    - "Destaques de novembro:\n• 📈 Otávio Lins: R$ 1,07 mi, alta de 14,3%\n• 📈 Helena Duarte: R$ 1,07 mi, alta de 7%\n• 📉 Igor Matos: R$ 997 mil, queda de 3,1%"
    - O Otávio vendeu R$ 134.744,66 a mais do que no mês anterior.
    - Igor Matos faturou 674 pedidos, 15 a mais que em outubro.
    - A Helena tem 21,7% de participação nas vendas.
  wrong:
    - O Igor vendeu R$ 1.028.572,23 em novembro.
    - A Helena caiu 7,04% frente a outubro.
    - O Otávio fechou 690 pedidos.
    - No Rio, o Otávio vendeu R$ 1.073.860,87.
    - As vendas subiram R$ 134.744,66 no total.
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
    - Segunda (21/12) foi o dia mais fraco em BH, com R$ 41.688,52 e 32 pedidos.
    - Na quinta, 24/12, foram 48 pedidos, totalizando R$ 56.956,07.
    - Nos cinco dias, BH somou R$ 316,3 mil.
    - Terça e quarta ficaram praticamente iguais, perto de R$ 70 mil cada.
    - Na sexta, o faturamento subiu R$ 20.707,80 em relação à quinta.
  wrong:
    - Na terça foram 55 pedidos.
    - Nos cinco dias, BH somou R$ 361,3 mil.
    - Em 25/12, São Paulo faturou R$ 77.663,87.
    - A segunda foi o melhor dia, com R$ 41.688,52.
    - Na quinta foram cancelados 48 pedidos.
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
    - Quem lidera no Rio é a Casa Jatobá, com R$ 62.974,97 de 01 a 29/12.
    - A Ferragens Três Marias comprou quase 50% a mais que no mesmo período de novembro.
    - A Construtora Três Marias aparece em terceiro, com R$ 60,4 mil.
    - O faturamento da filial passou de R$ 1,12 milhão para R$ 1,21 milhão.
    - A diferença entre a Casa Jatobá e a Ipê Roxo é de apenas R$ 660,98.
  wrong:
    - A Construtora Beira-Rio aparece em segundo, com R$ 57.671,31.
    - A Ipê Roxo comprou R$ 35.168,40 em dezembro.
    - A Casa Jatobá tem R$ 62.974,97 em atraso.
    - O faturamento do Rio caiu 7,9%.
    - Os demais clientes somam R$ 1.206.877,56.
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

- question: como foi a equipe de BH na semana passada?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [vendedor], branchId: MG03, measures: [vendas, clientes], initialDate: '2026-12-21', finalDate: '2026-12-27'}
      result:
        branchId: MG03
        period: {from: '2026-12-21', to: '2026-12-27'}
        reading: Valor vendido e clientes com faturamento por vendedor, na filial MG03 · Belo Horizonte, de 21/12/2026 a 27/12/2026
        groups: 5
        labels: {vendedor: Vendedor, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total', clientes: Clientes com faturamento}
        units: {vendas: BRL, vendasShare: '%', clientes: count}
        metricas: {vendas: 388646.62, clientes: 24}
        rows:
          - {vendedor: Helena Duarte, vendedorKey: '000001', vendas: 92789.96, vendasShare: 23.88, clientes: 5}
          - {vendedor: Igor Matos, vendedorKey: '000002', vendas: 88935.16, vendasShare: 22.88, clientes: 5}
          - {vendedor: Júlia Campos, vendedorKey: '000003', vendas: 85870.24, vendasShare: 22.09, clientes: 5}
          - {vendedor: Otávio Lins, vendedorKey: '000004', vendas: 65817.69, vendasShare: 16.94, clientes: 5}
          - {vendedor: Fábio Nogueira, vendedorKey: '000005', vendas: 55233.57, vendasShare: 14.21, clientes: 4}
  right:
    - Na semana passada, a equipe de Belo Horizonte vendeu R$ 388.646,62 para 24 clientes.
    - "**Vendas por vendedor — BH, 21 a 27/12**\n\n1. Helena Duarte: R$ 92.789,96 (23,9%)\n2. Igor Matos: R$ 88.935,16 (22,9%)\n3. Júlia Campos: R$ 85.870,24 (22,1%)\n4. Otávio Lins: R$ 65.817,69 (16,9%)\n5. Fábio Nogueira: R$ 55.233,57 (14,2%)\n\n**Total:** R$ 388.646,62"
    - Helena ficou à frente, com R$ 92,8 mil, seguida de perto por Igor (R$ 88,9 mil).
    - "O Fábio teve o menor resultado: R$ 55.233,57, atendendo 4 clientes."
    - Cada vendedor vendeu, em média, R$ 77.729,32.
    - A Júlia vendeu cerca de R$ 20 mil a mais que o Otávio.
    - Helena e Igor, juntos, fizeram 46,8% das vendas da filial.
  wrong:
    - A Júlia vendeu R$ 88.935,16 na semana passada.
    - O Otávio teve o menor resultado, com R$ 65.817,69.
    - O Fábio atendeu 5 clientes.
    - A Helena bateu 23,88% da meta.
    - O Marcos vendeu R$ 65.817,69.
    - Nesta semana, BH vendeu R$ 388.646,62.
    - Helena e Igor, juntos, venderam R$ 191.725,12.

- question: quais clientes mais caíram em novembro em SP?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [cliente], limit: 3, branchId: SP01, orderBy: variacao, direction: asc, compare: previous, initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: SP01
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Faturamento por cliente, os 3 menores em variação de faturamento, na filial SP01 · São Paulo, de 01/11/2026 a 30/11/2026, em comparação com o período de 01/10/2026 a 31/10/2026
        previous: {period: {from: '2026-10-01', to: '2026-10-31'}, metricas: {faturamento: 1878107.8}}
        changes: {faturamento: {difference: 77670.74, percent: 4.14}}
        groups: 24
        others: {faturamento: 1765695.19}
        labels: {cliente: Cliente, faturamento: Faturamento, faturamentoShare: 'Faturamento: parte do total', faturamentoPrevious: 'Faturamento: antes', faturamentoDifference: 'Faturamento: diferença', faturamentoPercent: 'Faturamento: variação'}
        units: {faturamento: BRL, faturamentoShare: '%', faturamentoPrevious: BRL, faturamentoDifference: BRL, faturamentoPercent: '%'}
        metricas: {faturamento: 1955778.54}
        rows:
          - {cliente: Depósito Beira-Rio, clienteKey: Depósito Beira-Rio, faturamento: 55734.46, faturamentoShare: 2.85, faturamentoPrevious: 88115.43, faturamentoDifference: -32380.97, faturamentoPercent: -36.75}
          - {cliente: Ferragens Jatobá, clienteKey: Ferragens Jatobá, faturamento: 77105.15, faturamentoShare: 3.94, faturamentoPrevious: 106989.21, faturamentoDifference: -29884.06, faturamentoPercent: -27.93}
          - {cliente: Ferragens Sabiá, clienteKey: Ferragens Sabiá, faturamento: 57243.74, faturamentoShare: 2.93, faturamentoPrevious: 73359.62, faturamentoDifference: -16115.88, faturamentoPercent: -21.97}
        truncated: true
  right:
    - "A maior queda foi do Depósito Beira-Rio: de R$ 88.115,43 em outubro para R$ 55.734,46 em novembro (−36,75%)."
    - "Clientes que mais recuaram em novembro:\n• Depósito Beira-Rio: -R$ 32.380,97 (-36,8%)\n• Ferragens Jatobá: -R$ 29.884,06 (-27,9%)\n• Ferragens Sabiá: -R$ 16.115,88 (-22,0%)"
    - Apesar dessas quedas, a filial cresceu 4,1% e fechou novembro em R$ 1.955.778,54.
    - A Ferragens Jatobá comprou R$ 77,1 mil, quase R$ 30 mil a menos que em outubro.
    - A Ferragens Sabiá reduziu as compras em 22%.
    - Juntos, os três deixaram de comprar R$ 78.380,91.
  wrong:
    - O Depósito Beira-Rio comprou R$ 32.380,97 em novembro.
    - A Ferragens Jatobá aumentou as compras em 27,9%.
    - O faturamento de São Paulo caiu 4,1% em novembro.
    - A Ferragens Sabiá caiu 36,75%.
    - Em outubro, a Ferragens Sabiá comprou R$ 57.243,74.

- question: o que mais saiu ontem no Rio, em quantidade?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [produto], limit: 3, branchId: RJ02, measures: [quantidade, vendas], targetDate: '2026-12-29'}
      result:
        branchId: RJ02
        period: {from: '2026-12-29', to: '2026-12-29'}
        reading: Quantidade vendida e valor vendido por produto, os 3 maiores, na filial RJ02 · Rio de Janeiro, em 29/12/2026 (o total soma quantidades cuja unidade varia por produto)
        groups: 19
        others: {quantidade: 2301, vendas: 46205.08}
        labels: {produto: Produto, quantidade: Quantidade vendida, quantidadeShare: 'Quantidade vendida: parte do total', vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total'}
        units: {quantidade: un, quantidadeShare: '%', vendas: BRL, vendasShare: '%'}
        metricas: {quantidade: 7568, vendas: 50214.6}
        rows:
          - {produto: 'Parafuso autobrocante 4,2 x 32', produtoKey: PAR-4232, quantidade: 2419, quantidadeShare: 31.96, vendas: 580.49, vendasShare: 1.16}
          - {produto: Parafuso sextavado M10 x 50, produtoKey: PAR-1050, quantidade: 1596, quantidadeShare: 21.09, vendas: 2314.28, vendasShare: 4.61}
          - {produto: Parafuso sextavado M8 x 40, produtoKey: PAR-0840, quantidade: 1252, quantidadeShare: 16.54, vendas: 1114.75, vendasShare: 2.22}
        truncated: true
  right:
    - Ontem, o mais vendido no Rio foi o Parafuso autobrocante 4,2 x 32, com 2.419 unidades.
    - "Em quantidade, só deu parafuso:\n\n1. Autobrocante 4,2 x 32: **2.419 un** (R$ 580,49)\n2. Sextavado M10 x 50: **1.596 un** (R$ 2.314,28)\n3. Sextavado M8 x 40: **1.252 un** (R$ 1.114,75)"
    - No total saíram 7.568 unidades de 19 produtos, somando R$ 50.214,60.
    - O M10 x 50 ficou em segundo lugar, com 21,1% da quantidade vendida.
    - Os três parafusos somam 5.267 unidades.
    - Os demais produtos venderam R$ 46,2 mil.
  wrong:
    - O M8 x 40 vendeu 1.596 unidades.
    - O autobrocante rendeu R$ 2.419,00.
    - O autobrocante representou 31,96% do valor vendido.
    - Hoje saíram 7.568 unidades no Rio.
    - Foram 7.568 pedidos ontem.
    - Os três parafusos somam 7.568 unidades.

- question: como foi a semana passada na empresa?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {branchId: '*', measures: [faturamento, clientes], compare: previous, initialDate: '2026-12-21', finalDate: '2026-12-27'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-21', to: '2026-12-27'}
        reading: Faturamento e clientes com faturamento, em todas as suas filiais, de 21/12/2026 a 27/12/2026, em comparação com o período de 14/12/2026 a 20/12/2026
        previous: {period: {from: '2026-12-14', to: '2026-12-20'}, metricas: {faturamento: 1209081.08, clientes: 24}}
        changes: {faturamento: {difference: -77757.52, percent: -6.43}, clientes: {difference: 0, percent: 0}}
        labels: {faturamento: Faturamento, clientes: Clientes com faturamento}
        units: {faturamento: BRL, clientes: count}
        metricas: {faturamento: 1131323.56, clientes: 24}
  right:
    - Na semana passada (21 a 27/12), a empresa faturou R$ 1.131.323,56, uma queda de 6,4% frente à semana anterior.
    - Foram R$ 77,8 mil a menos que os R$ 1,21 milhão da semana anterior.
    - "O número de clientes não mudou: 24 nas duas semanas."
    - "📉 Faturamento: R$ 1.131.323,56\nSemana anterior: R$ 1.209.081,08\nVariação: -6,43%"
    - Somando todas as filiais, deu pouco mais de R$ 1,1 milhão.
    - Isso equivale a R$ 161,6 mil por dia.
  wrong:
    - A empresa cresceu 6,43% na semana passada.
    - Na semana passada, a empresa faturou R$ 1.209.081,08.
    - O Rio faturou R$ 1.131.323,56 na semana passada.
    - Perdemos 6 clientes na semana.
    - O prejuízo da semana foi de R$ 77.757,52.
    - Em dezembro, o faturamento é de R$ 1,13 milhão.

- question: Igor e Júlia no Rio, outubro e novembro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [vendedor, mes], limit: 4, branchId: RJ02, filters: [{field: vendedor, values: [Igor, Júlia]}], initialDate: '2026-10-01', finalDate: '2026-11-30'}
      result:
        branchId: RJ02
        period: {from: '2026-10-01', to: '2026-11-30'}
        reading: Valor vendido por vendedor e por mês, só vendedor Igor Matos e Júlia Campos, na filial RJ02 · Rio de Janeiro, de 01/10/2026 a 30/11/2026
        groups: 4
        means: {vendas: 490796.93}
        labels: {vendedor: Vendedor, mes: Mês, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total'}
        units: {vendas: BRL, vendasShare: '%'}
        metricas: {vendas: 981593.85}
        rows:
          - {vendedor: Júlia Campos, vendedorKey: '000003', mes: 2026-10, vendas: 289188.63, vendasShare: 29.46}
          - {vendedor: Igor Matos, vendedorKey: '000002', mes: 2026-10, vendas: 251792.87, vendasShare: 25.65}
          - {vendedor: Júlia Campos, vendedorKey: '000003', mes: 2026-11, vendas: 221759.67, vendasShare: 22.59}
          - {vendedor: Igor Matos, vendedorKey: '000002', mes: 2026-11, vendas: 218852.68, vendasShare: 22.3}
  right:
    - "*Júlia Campos*\n- Outubro: R$ 289.188,63\n- Novembro: R$ 221.759,67\n\n*Igor Matos*\n- Outubro: R$ 251.792,87\n- Novembro: R$ 218.852,68"
    - A Júlia vendeu R$ 289,2 mil em outubro e R$ 221,8 mil em novembro, uma queda de 23,3%.
    - Em novembro, o Igor vendeu R$ 218.852,68.
    - Nos dois meses, Igor e Júlia somaram R$ 981.593,85.
    - Em outubro, a Júlia ficou R$ 37.395,76 à frente do Igor.
  wrong:
    - Em outubro, o Igor vendeu R$ 289.188,63.
    - Em novembro, a Júlia vendeu R$ 289.188,63.
    - A Júlia vendeu R$ 981.593,85 nos dois meses.
    - O Igor cresceu 13,1% de outubro para novembro.
    - O Rio vendeu R$ 981.593,85 em outubro e novembro.

- question: quem mais comprou em SP semana passada?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {by: [cliente], limit: 3, branchId: SP01, measures: [vendas, pedidos], initialDate: '2026-12-21', finalDate: '2026-12-27'}
      result:
        branchId: SP01
        period: {from: '2026-12-21', to: '2026-12-27'}
        reading: Valor vendido e pedidos faturados por cliente, os 3 maiores, na filial SP01 · São Paulo, de 21/12/2026 a 27/12/2026
        groups: 24
        others: {vendas: 345768.94, pedidos: null}
        labels: {cliente: Cliente, vendas: Valor vendido, vendasShare: 'Valor vendido: parte do total', pedidos: Pedidos faturados}
        units: {vendas: BRL, vendasShare: '%', pedidos: count}
        metricas: {vendas: 439228.1, pedidos: 301}
        rows:
          - {cliente: Construtora Ipê Roxo, clienteKey: Construtora Ipê Roxo, vendas: 36472.38, vendasShare: 8.3, pedidos: 18}
          - {cliente: Casa Três Marias, clienteKey: Casa Três Marias, vendas: 28891.77, vendasShare: 6.58, pedidos: 19}
          - {cliente: Ferragens Boa Viga, clienteKey: Ferragens Boa Viga, vendas: 28095.01, vendasShare: 6.4, pedidos: 17}
        truncated: true
  right:
    - "A Construtora Ipê Roxo foi quem mais comprou na semana passada em São Paulo: R$ 36.472,38, em 18 pedidos."
    - "Maiores clientes de 21 a 27/12:\n\n1. **Construtora Ipê Roxo** – R$ 36.472,38 (8,3%)\n2. **Casa Três Marias** – R$ 28.891,77 (6,6%)\n3. **Ferragens Boa Viga** – R$ 28.095,01 (6,4%)\n\nNo total, a filial vendeu R$ 439.228,10."
    - A Casa Três Marias fez 19 pedidos, que somaram R$ 28,9 mil.
    - Os três maiores respondem por 21,3% das vendas da semana.
    - A Ipê Roxo comprou R$ 7.580,61 a mais que a Casa Três Marias.
    - Ao todo, 24 clientes fizeram 301 pedidos.
  wrong:
    - A Ferragens Boa Viga comprou R$ 28.891,77.
    - A Construtora Ipê Roxo fez 301 pedidos.
    - A Casa Três Marias foi a que mais comprou, com R$ 28.891,77.
    - Ontem, a Ipê Roxo comprou R$ 36.472,38.
    - A Ipê Roxo cresceu 8,3% na semana.
    - Os três maiores compraram R$ 99.459,16.

- question: cancelamentos de outubro por filial
  today: 2026-12-30
  calls:
    - tool: analises/analyze_cancellations
      arguments: {by: [filial], branchId: '*', measures: [cancelados, valor], initialDate: '2026-10-01', finalDate: '2026-10-31'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-10-01', to: '2026-10-31'}
        reading: Pedidos cancelados e valor cancelado por filial, em todas as suas filiais, de 01/10/2026 a 31/10/2026
        groups: 3
        labels: {filial: Filial, cancelados: Pedidos cancelados, canceladosShare: 'Pedidos cancelados: parte do total', valor: Valor cancelado, valorShare: 'Valor cancelado: parte do total'}
        units: {cancelados: count, canceladosShare: '%', valor: BRL, valorShare: '%'}
        metricas: {cancelados: 128, valor: 178343.1}
        rows:
          - {filial: SP01, filialName: São Paulo, cancelados: 51, canceladosShare: 39.84, valor: 81181.04, valorShare: 45.52}
          - {filial: MG03, filialName: Belo Horizonte, cancelados: 50, canceladosShare: 39.06, valor: 55973.47, valorShare: 31.39}
          - {filial: RJ02, filialName: Rio de Janeiro, cancelados: 27, canceladosShare: 21.09, valor: 41188.59, valorShare: 23.1}
  right:
    - Em outubro foram cancelados 128 pedidos, somando R$ 178.343,10.
    - "• SP01: 51 pedidos (R$ 81.181,04)\n• MG03: 50 pedidos (R$ 55.973,47)\n• RJ02: 27 pedidos (R$ 41.188,59)"
    - São Paulo e Belo Horizonte cancelaram quase o mesmo número de pedidos (51 e 50).
    - "O Rio teve menos cancelamentos: 27, ou 21% do total."
    - Em valor, São Paulo pesa 45,5%.
    - Cada pedido cancelado valia, em média, R$ 1.393,31.
  wrong:
    - O Rio cancelou 50 pedidos em outubro.
    - Em novembro foram cancelados 128 pedidos.
    - São Paulo vendeu R$ 81.181,04 em outubro.
    - A taxa de cancelamento de São Paulo foi de 39,84%.
    - Belo Horizonte cancelou R$ 41.188,59.
    - Foram cancelados cento e trinta e oito pedidos.

- question: furadeira vendeu bem em BH em novembro?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_sales
      arguments: {filters: [{field: produto, values: [furadeira]}], branchId: MG03, measures: [quantidade, vendas, preco_medio], compare: previous, initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: MG03
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Quantidade vendida, valor vendido e preço médio de venda, só produto Furadeira de impacto 650 W, na filial MG03 · Belo Horizonte, de 01/11/2026 a 30/11/2026, em comparação com o período de 01/10/2026 a 31/10/2026
        previous: {period: {from: '2026-10-01', to: '2026-10-31'}, metricas: {quantidade: 392, vendas: 111373.22, preco_medio: 284.12}}
        changes: {quantidade: {difference: -77, percent: -19.64}, vendas: {difference: -22827.34, percent: -20.5}, preco_medio: {difference: -3.02, percent: -1.06}}
        labels: {quantidade: Quantidade vendida, vendas: Valor vendido, preco_medio: Preço médio de venda}
        units: {quantidade: un, vendas: BRL, preco_medio: BRL}
        metricas: {quantidade: 315, vendas: 88545.88, preco_medio: 281.1}
  right:
    - "Vendeu menos: 315 furadeiras em novembro, contra 392 em outubro."
    - As vendas de furadeira em BH caíram 20,5%, de R$ 111.373,22 para R$ 88.545,88.
    - O preço médio ficou em R$ 281,10, cerca de 1% abaixo do de outubro.
    - Foram 77 unidades a menos que no mês anterior.
    - "*Furadeira de impacto 650 W – BH, novembro*\nQuantidade: 315 un (-19,6%)\nValor: R$ 88.545,88 (-20,5%)\nPreço médio: R$ 281,10"
  wrong:
    - Em novembro saíram 392 furadeiras.
    - As vendas de furadeira subiram 20,5%.
    - Belo Horizonte faturou R$ 88.545,88 em novembro.
    - O preço médio caiu 19,64%.
    - Há 315 furadeiras em estoque em BH.
    - O custo médio da furadeira foi de R$ 281,10.

- question: ticket médio por filial em novembro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_billing
      arguments: {by: [filial], branchId: '*', measures: [ticket, maior_pedido], initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Ticket médio e maior pedido faturado por filial, em todas as suas filiais, de 01/11/2026 a 30/11/2026
        groups: 3
        labels: {filial: Filial, ticket: Ticket médio, maior_pedido: Maior pedido faturado}
        units: {ticket: BRL, maior_pedido: BRL}
        metricas: {ticket: 1488.69, maior_pedido: 18408.23}
        rows:
          - {filial: MG03, filialName: Belo Horizonte, ticket: 1525.98, maior_pedido: 14874.82}
          - {filial: SP01, filialName: São Paulo, ticket: 1481.65, maior_pedido: 18408.23}
          - {filial: RJ02, filialName: Rio de Janeiro, ticket: 1444.99, maior_pedido: 12246.83}
  right:
    - O ticket médio de novembro foi de R$ 1.488,69.
    - BH teve o maior ticket médio (R$ 1.525,98), seguida por São Paulo (R$ 1.481,65) e pelo Rio (R$ 1.444,99).
    - O maior pedido do mês foi de R$ 18.408,23, em São Paulo.
    - O ticket de BH é R$ 80,99 maior que o do Rio.
    - No Rio, o maior pedido faturado chegou a R$ 12,2 mil.
  wrong:
    - O ticket médio de São Paulo foi de R$ 1.525,98.
    - O ticket médio do Rio foi de R$ 12.246,83.
    - São Paulo faturou R$ 18.408,23 em novembro.
    - O ticket médio de outubro foi de R$ 1.488,69.
    - O Rio teve o maior ticket médio, R$ 1.444,99.
