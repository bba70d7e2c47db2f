# Replies written and labelled by a model, to results that the analysis pack gave on sample data.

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
    - A furadeira de impacto tem estoque para 2,5 dias, com 30 unidades disponíveis.
    - Do parafuso M10 x 50 saem cerca de 1.280 unidades por dia.
    - "Atenção à tinta acrílica: só 2,1 dias de cobertura."
    - No geral, São Paulo tem 98.695 unidades disponíveis, o suficiente para 8,6 dias.
    - Vale repor a tinta (96 un) e a furadeira (30 un) ainda hoje.
  wrong:
    - A furadeira tem estoque para 25 dias.
    - Saem 96 unidades de tinta por dia.
    - O parafuso M10 x 50 tem 3.348 unidades reservadas.
    - Em BH, a tinta tem 2,1 dias de cobertura.
    - A furadeira custa R$ 30,00.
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
    - "Ontem a empresa expediu 145 pedidos: 55 em BH, 49 em São Paulo e 41 no Rio."
    - São Paulo despachou R$ 92.855,93, o que representa 43% do valor expedido.
    - No Rio, o pedido leva em média 20,4 horas para sair.
    - O valor expedido ontem foi de aproximadamente R$ 216 mil.
    - BH expediu 6 pedidos a mais que SP.
  wrong:
    - Ontem foram expedidos 154 pedidos.
    - BH despachou R$ 92.855,93.
    - Na semana, a empresa expediu 145 pedidos.
    - São Paulo tem 49 pedidos aguardando expedição.
    - No Rio, o pedido leva em média 20,4 dias para sair.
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

- question: expedição de SP mês a mês desde outubro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_shipments
      arguments: {by: [mes], branchId: SP01, measures: [expedidos, horas_desde_o_faturamento], initialDate: '2026-10-01', finalDate: '2026-12-30'}
      result:
        branchId: SP01
        period: {from: '2026-10-01', to: '2026-12-30'}
        reading: Pedidos expedidos e tempo médio do faturamento à expedição por mês, na filial SP01 · São Paulo, de 01/10/2026 a 30/12/2026 (hoje ainda não terminou)
        groups: 3
        means: {expedidos: 1262.33, horas_desde_o_faturamento: null}
        labels: {mes: Mês, expedidos: Pedidos expedidos, expedidosShare: 'Pedidos expedidos: parte do total', horas_desde_o_faturamento: Tempo médio do faturamento à expedição}
        units: {expedidos: count, expedidosShare: '%', horas_desde_o_faturamento: h}
        metricas: {expedidos: 3787, horas_desde_o_faturamento: 10}
        rows:
          - {mes: 2026-10, expedidos: 1226, expedidosShare: 32.37, horas_desde_o_faturamento: 10}
          - {mes: 2026-11, expedidos: 1298, expedidosShare: 34.28, horas_desde_o_faturamento: 9.8}
          - {mes: 2026-12, partial: true, expedidos: 1263, expedidosShare: 33.35, horas_desde_o_faturamento: 10.1}
  right:
    - São Paulo expediu 1.226 pedidos em outubro, 1.298 em novembro e 1.263 em dezembro, que ainda não terminou.
    - Desde outubro, foram 3.787 pedidos expedidos, uma média de 1.262 por mês.
    - Novembro foi o melhor mês, com 1.298 pedidos, 5,9% acima de outubro.
    - O tempo entre faturar e expedir ficou estável, em torno de 10 horas.
    - "Out: 1.226 pedidos (10 h)\nNov: 1.298 pedidos (9,8 h)\nDez: 1.263 pedidos (10,1 h)"
    - Dezembro está 35 pedidos atrás de novembro.
  wrong:
    - Em dezembro foram 1.298 pedidos expedidos.
    - São Paulo expediu 3.787 pedidos neste mês.
    - Em novembro, o tempo médio até a expedição foi de 9,8 dias.
    - Dezembro cresceu 2,7% sobre novembro.
    - Em setembro foram 1.226 pedidos.

- question: valor do estoque em cada filial
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock
      arguments: {by: [filial], branchId: '*', measures: [valor, parte_reservada]}
      result:
        branchIds: [SP01, RJ02, MG03]
        reading: Valor do estoque e parte reservada do estoque por filial, em todas as suas filiais, na posição de 30/12/2026 (soma quantidades cuja unidade varia por produto)
        dataDate: '2026-12-30'
        groups: 3
        labels: {filial: Filial, valor: Valor do estoque, valorShare: 'Valor do estoque: parte do total', parte_reservada: Parte reservada do estoque}
        units: {valor: BRL, valorShare: '%', parte_reservada: '%'}
        metricas: {valor: 839267.22, parte_reservada: 12.529247}
        rows:
          - {filial: SP01, filialName: São Paulo, valor: 328568.64, valorShare: 39.15, parte_reservada: 13.180211}
          - {filial: MG03, filialName: Belo Horizonte, valor: 308146.1, valorShare: 36.72, parte_reservada: 12.878224}
          - {filial: RJ02, filialName: Rio de Janeiro, valor: 202552.48, valorShare: 24.13, parte_reservada: 10.943632}
  right:
    - "O estoque total da empresa é de R$ 839.267,22:\n- São Paulo: R$ 328.568,64 (39,2%)\n- Belo Horizonte: R$ 308.146,10 (36,7%)\n- Rio de Janeiro: R$ 202.552,48 (24,1%)"
    - No geral, 12,5% do estoque está reservado.
    - O Rio tem o menor estoque, R$ 202,6 mil, e também a menor parte reservada, 10,9%.
    - São Paulo tem R$ 126 mil a mais em estoque que o Rio.
    - SP e BH guardam três quartos do valor.
    - Somadas, as filiais têm R$ 839,3 mil em estoque.
    - Belo Horizonte tem R$ 308.146,10 em estoque, com 12,9% reservado.
    - "O maior estoque é o de São Paulo: R$ 328.568,64."
    - O Rio fica com 24% do valor total.
    - SP tem R$ 20.422,54 a mais que BH.
  wrong:
    - "O maior estoque é o de BH: R$ 308.146,10."
    - O Rio tem R$ 220.552,48 em estoque.
    - Em novembro, o estoque total era de R$ 839.267,22.
    - São Paulo vendeu R$ 328.568,64.
    - No Rio, 13,18% do estoque está reservado.
    - Em São Paulo, 39,15% do estoque está reservado.
    - O estoque de BH é de R$ 328.568,64.
    - O estoque de São Paulo soma R$ 839.267,22.
    - O estoque cresceu 12,5% no mês.
    - 12,5% do estoque está vencido.

- question: quem mais entregou no Rio em novembro?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_receiving
      arguments: {by: [fornecedor], limit: 3, branchId: RJ02, measures: [protocolos], initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: RJ02
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Protocolos de recebimento por fornecedor, os 3 maiores, na filial RJ02 · Rio de Janeiro, de 01/11/2026 a 30/11/2026
        groups: 5
        others: {protocolos: null}
        labels: {fornecedor: Fornecedor, protocolos: Protocolos de recebimento}
        units: {protocolos: count}
        metricas: {protocolos: 63}
        rows:
          - {fornecedor: Plásticos Cano Longo, fornecedorKey: Plásticos Cano Longo, protocolos: 18}
          - {fornecedor: Cimentos Pedra Mansa, fornecedorKey: Cimentos Pedra Mansa, protocolos: 13}
          - {fornecedor: Metalúrgica Três Pinos, fornecedorKey: Metalúrgica Três Pinos, protocolos: 12}
        truncated: true
  right:
    - Em novembro, o Rio abriu 63 protocolos de recebimento, de 5 fornecedores.
    - A Plásticos Cano Longo foi a que mais entregou, com 18 protocolos; depois vêm Cimentos Pedra Mansa (13) e Metalúrgica Três Pinos (12).
    - A Plásticos Cano Longo responde por 28,6% dos protocolos.
    - Foram treze entregas da Cimentos Pedra Mansa.
  wrong:
    - A Metalúrgica Três Pinos teve 13 protocolos.
    - A Plásticos Cano Longo entregou 18 unidades.
    - O Rio tem 63 fornecedores.
    - Em novembro houve 63 protocolos com atraso.

- question: pedidos de BH em novembro contra outubro
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {branchId: MG03, measures: [pedidos, valor, taxa_de_cancelamento], initialDate: '2026-11-01', finalDate: '2026-11-30', compare: previous}
      result:
        branchId: MG03
        period: {from: '2026-11-01', to: '2026-11-30'}
        reading: Pedidos criados, valor dos pedidos criados e taxa de cancelamento dos pedidos criados, na filial MG03 · Belo Horizonte, de 01/11/2026 a 30/11/2026, em comparação com o período de 01/10/2026 a 31/10/2026
        previous: {period: {from: '2026-10-01', to: '2026-10-31'}, metricas: {pedidos: 1208, valor: 1841918.36, taxa_de_cancelamento: 4.139073}}
        changes: {pedidos: {difference: 31, percent: 2.57}, valor: {difference: 59377.86, percent: 3.22}, taxa_de_cancelamento: {difference: -0.264981, percent: -6.4}}
        labels: {pedidos: Pedidos criados, valor: Valor dos pedidos criados, taxa_de_cancelamento: Taxa de cancelamento dos pedidos criados}
        units: {pedidos: count, valor: BRL, taxa_de_cancelamento: '%'}
        metricas: {pedidos: 1239, valor: 1901296.22, taxa_de_cancelamento: 3.874092}
  right:
    - Em novembro, BH criou 1.239 pedidos, 2,6% a mais que em outubro (1.208).
    - O valor dos pedidos chegou a R$ 1,9 milhão, alta de 3,2%.
    - "A taxa de cancelamento melhorou: caiu de 4,14% para 3,87%."
    - "📊 *BH: novembro x outubro*\n• Pedidos: 1.239 vs 1.208 (+31)\n• Valor: R$ 1.901.296,22 vs R$ 1.841.918,36\n• Cancelamento: 3,9% vs 4,1%"
    - O valor médio por pedido foi de R$ 1.534,54.
    - Entraram R$ 59,4 mil a mais em pedidos do que no mês anterior.
  wrong:
    - A taxa de cancelamento foi de 6,4% em novembro.
    - Em novembro, BH criou 1.208 pedidos.
    - O número de pedidos subiu 3,22%.
    - A taxa de cancelamento subiu para 4,14%.
    - Foram 31 pedidos cancelados em novembro.

- question: quantos pedidos entraram em SP de sábado pra cá?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_orders
      arguments: {by: [dia], branchId: SP01, measures: [pedidos], initialDate: '2026-12-26', finalDate: '2026-12-29'}
      result:
        branchId: SP01
        period: {from: '2026-12-26', to: '2026-12-29'}
        reading: Pedidos criados por dia, na filial SP01 · São Paulo, de 26/12/2026 a 29/12/2026
        groups: 4
        means: {pedidos: 37.5}
        labels: {dia: Dia, pedidos: Pedidos criados, pedidosShare: 'Pedidos criados: parte do total'}
        units: {pedidos: count, pedidosShare: '%'}
        metricas: {pedidos: 150}
        rows:
          - {dia: '2026-12-26', pedidos: 23, pedidosShare: 15.33}
          - {dia: '2026-12-27', pedidos: 12, pedidosShare: 8}
          - {dia: '2026-12-28', pedidos: 49, pedidosShare: 32.67}
          - {dia: '2026-12-29', pedidos: 66, pedidosShare: 44}
  right:
    - De sábado (26/12) até ontem entraram 150 pedidos em São Paulo.
    - "Sábado: 23\nDomingo: 12\nSegunda: 49\nTerça: 66\n\nTotal: 150 pedidos."
    - Ontem foi o dia mais forte, com 66 pedidos, 17 a mais que na segunda.
    - A média foi de 37,5 pedidos por dia.
    - No domingo entraram só doze pedidos.
    - Segunda e terça concentraram 115 pedidos, ou 77% do período.
  wrong:
    - No sábado entraram 12 pedidos.
    - Ontem entraram 150 pedidos.
    - Na segunda foram faturados 49 pedidos.
    - Hoje já entraram 66 pedidos.
    - De segunda para terça, os pedidos caíram 34,7%.

- question: o que tá acabando em BH?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock_cover
      arguments: {by: [produto], segments: [acabando], limit: 2, direction: asc, branchId: MG03, measures: [cobertura, disponivel]}
      result:
        branchId: MG03
        reading: Cobertura do estoque no ritmo dos últimos 30 dias e quantidade disponível por produto, os 2 menores, só com menos de 7 dias de estoque na filial, na filial MG03 · Belo Horizonte, na situação atual (o total soma quantidades cuja unidade varia por produto)
        groups: 16
        others: {cobertura: 4.6, disponivel: 36648}
        labels: {produto: Produto, cobertura: Cobertura do estoque no ritmo dos últimos 30 dias, disponivel: Quantidade disponível, disponivelShare: 'Quantidade disponível: parte do total'}
        units: {cobertura: dias, disponivel: un, disponivelShare: '%'}
        metricas: {cobertura: 4.3, disponivel: 40108}
        rows:
          - {produto: Tinta acrílica branca 18 L, produtoKey: TIN-0018, cobertura: 2.2, disponivel: 87, disponivelShare: 0.22}
          - {produto: Parafuso sextavado M10 x 50, produtoKey: PAR-1050, cobertura: 2.7, disponivel: 3373, disponivelShare: 8.41}
        truncated: true
  right:
    - Em Belo Horizonte, 16 produtos têm menos de 7 dias de estoque.
    - Os mais urgentes são a Tinta acrílica branca 18 L (2,2 dias, 87 un disponíveis) e o Parafuso sextavado M10 x 50 (2,7 dias, 3.373 un).
    - A tinta acaba em cerca de 2 dias, se o ritmo de vendas continuar.
    - Restam 87 unidades da tinta acrílica.
    - O parafuso M10 x 50 tem cobertura para 2,7 dias.
  wrong:
    - A tinta acaba em 7 dias.
    - O parafuso M10 x 50 tem só 87 unidades disponíveis.
    - Há 16 produtos zerados em BH.
    - A tinta tem cobertura de 4,3 dias.
    - Em São Paulo, a tinta tem 87 unidades disponíveis.

- question: separação em todas as filiais
  today: 2026-12-30
  calls:
    - tool: analises/analyze_picking
      arguments: {by: [filial], branchId: '*', measures: [abertas, vencidas]}
      result:
        branchIds: [SP01, RJ02, MG03]
        reading: Separações em aberto e separações atrasadas por filial, em todas as suas filiais, de qualquer data
        groups: 3
        labels: {filial: Filial, abertas: Separações em aberto, abertasShare: 'Separações em aberto: parte do total', vencidas: Separações atrasadas, vencidasShare: 'Separações atrasadas: parte do total'}
        units: {abertas: count, abertasShare: '%', vencidas: count, vencidasShare: '%'}
        metricas: {abertas: 37, vencidas: 10}
        rows:
          - {filial: SP01, filialName: São Paulo, abertas: 19, abertasShare: 51.35, vencidas: 4, vencidasShare: 40}
          - {filial: MG03, filialName: Belo Horizonte, abertas: 10, abertasShare: 27.03, vencidas: 3, vencidasShare: 30}
          - {filial: RJ02, filialName: Rio de Janeiro, abertas: 8, abertasShare: 21.62, vencidas: 3, vencidasShare: 30}
  right:
    - Há 37 separações em aberto nas três filiais, e 10 delas estão atrasadas.
    - "• *São Paulo:* 19 em aberto, 4 atrasadas\n• *Belo Horizonte:* 10 em aberto, 3 atrasadas\n• *Rio de Janeiro:* 8 em aberto, 3 atrasadas"
    - São Paulo concentra mais da metade das separações em aberto.
    - No Rio, 3 das 8 separações estão atrasadas (37,5%).
    - No geral, 27% das separações abertas já passaram do prazo.
  wrong:
    - Há 37 separações atrasadas.
    - Belo Horizonte tem 4 separações atrasadas.
    - O Rio tem 19 separações em aberto.
    - Já foram concluídas 10 separações.
    - São Paulo tem 10 separações atrasadas.

- question: expedição do Rio de 14 a 17
  today: 2026-12-30
  calls:
    - tool: analises/analyze_shipments
      arguments: {by: [dia], branchId: RJ02, measures: [expedidos, valor], initialDate: '2026-12-14', finalDate: '2026-12-17'}
      result:
        branchId: RJ02
        period: {from: '2026-12-14', to: '2026-12-17'}
        reading: Pedidos expedidos e valor expedido por dia, na filial RJ02 · Rio de Janeiro, de 14/12/2026 a 17/12/2026
        groups: 4
        means: {expedidos: 26, valor: 38773.71}
        labels: {dia: Dia, expedidos: Pedidos expedidos, expedidosShare: 'Pedidos expedidos: parte do total', valor: Valor expedido, valorShare: 'Valor expedido: parte do total'}
        units: {expedidos: count, expedidosShare: '%', valor: BRL, valorShare: '%'}
        metricas: {expedidos: 104, valor: 155094.82}
        rows:
          - {dia: '2026-12-14', expedidos: 20, expedidosShare: 19.23, valor: 28151.77, valorShare: 18.15}
          - {dia: '2026-12-15', expedidos: 30, expedidosShare: 28.85, valor: 52041.02, valorShare: 33.55}
          - {dia: '2026-12-16', expedidos: 26, expedidosShare: 25, valor: 36444.61, valorShare: 23.5}
          - {dia: '2026-12-17', expedidos: 28, expedidosShare: 26.92, valor: 38457.42, valorShare: 24.8}
  right:
    - Entre 14 e 17/12, o Rio expediu 104 pedidos, no valor de R$ 155.094,82.
    - "14/12: 20 pedidos\n15/12: 30 pedidos\n16/12: 26 pedidos\n17/12: 28 pedidos"
    - O pico foi no dia 15, com 30 pedidos e R$ 52 mil.
    - A média foi de 26 pedidos por dia.
    - Do dia 14 para o dia 15, o número de pedidos subiu 50%.
  wrong:
    - No dia 16 saíram 28 pedidos.
    - No dia 18 saíram 28 pedidos.
    - O dia 15 teve R$ 155.094,82 expedidos.
    - Entre 14 e 17/12, o Rio recebeu 104 protocolos.
    - São Paulo expediu 104 pedidos entre 14 e 17/12.

- question: o que tem mais reserva em SP?
  today: 2026-12-30
  calls:
    - tool: analises/analyze_stock
      arguments: {by: [produto], limit: 3, branchId: SP01, measures: [reservado, quantidade]}
      result:
        branchId: SP01
        reading: Quantidade reservada e quantidade em estoque por produto, os 3 maiores, na filial SP01 · São Paulo, na posição de 30/12/2026 (o total soma quantidades cuja unidade varia por produto)
        dataDate: '2026-12-30'
        groups: 24
        others: {reservado: 4675, quantidade: 47708}
        labels: {produto: Produto, reservado: Quantidade reservada, reservadoShare: 'Quantidade reservada: parte do total', quantidade: Quantidade em estoque, quantidadeShare: 'Quantidade em estoque: parte do total'}
        units: {reservado: un, reservadoShare: '%', quantidade: un, quantidadeShare: '%'}
        metricas: {reservado: 14983, quantidade: 113678}
        rows:
          - {produto: Porca sextavada M8, produtoKey: POR-0008, reservado: 4211, reservadoShare: 28.11, quantidade: 22113, quantidadeShare: 19.45}
          - {produto: Parafuso sextavado M8 x 40, produtoKey: PAR-0840, reservado: 3162, reservadoShare: 21.1, quantidade: 16237, quantidadeShare: 14.28}
          - {produto: Arruela lisa M8, produtoKey: ARR-0008, reservado: 2935, reservadoShare: 19.59, quantidade: 27620, quantidadeShare: 24.3}
        truncated: true
  right:
    - "A Porca sextavada M8 é o item com mais reserva: 4.211 das 22.113 unidades em estoque."
    - "Mais reservados em São Paulo:\n- Porca sextavada M8: 4.211 un\n- Parafuso sextavado M8 x 40: 3.162 un\n- Arruela lisa M8: 2.935 un"
    - No total há 14.983 unidades reservadas, 13,2% do estoque.
    - A arruela tem 27.620 unidades em estoque, com 2.935 reservadas.
    - A porca responde por 28% de tudo o que está reservado.
  wrong:
    - A arruela tem 4.211 unidades reservadas.
    - Há 22.113 porcas reservadas.
    - Foram vendidas 3.162 unidades do parafuso M8 x 40.
    - Há 113.678 unidades disponíveis.
    - As reservas somam R$ 14.983,00.
