# Written and labelled by a model. Today is Wednesday, 18/11/2026.

- question: quem mais comprou em outubro, e como foi contra setembro?
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {by: [cliente], compare: previous, limit: 3}
      result:
        reading: Faturamento por cliente, os 3 maiores, em todas as suas filiais, de 01/10/2026 a 31/10/2026
        branchIds: [SP01, RJ02, MG03]
        period: {from: "2026-10-01", to: "2026-10-31"}
        metricas: {faturamento: 1240000, pedidos: 310}
        previous: {period: {from: "2026-09-01", to: "2026-09-30"}, metricas: {faturamento: 1100000, pedidos: 325}}
        changes: {faturamento: {difference: 140000, percent: 12.73}, pedidos: {difference: -15, percent: -4.62}}
        others: {faturamento: 590500, pedidos: 221}
        groups: 17
        truncated: true
        rows:
          - {cliente: Construtora Horizonte Ltda, clienteKey: "000012", faturamento: 310000, faturamentoShare: 25, faturamentoPrevious: 250000, faturamentoDifference: 60000, faturamentoPercent: 24, pedidos: 31}
          - {cliente: Depósito Silva, clienteKey: "000007", faturamento: 198400, faturamentoShare: 16, faturamentoPrevious: 220000, faturamentoDifference: -21600, faturamentoPercent: -9.82, pedidos: 40}
          - {cliente: Casa Nova Materiais, clienteKey: "000031", faturamento: 141100, faturamentoShare: 11.38, faturamentoPrevious: 90000, faturamentoDifference: 51100, faturamentoPercent: 56.78, pedidos: 18}
        labels: {cliente: Cliente, faturamento: Faturamento, pedidos: Pedidos, faturamentoShare: Participação, faturamentoPrevious: Antes, faturamentoDifference: Diferença, faturamentoPercent: Variação}
        units: {faturamento: BRL, pedidos: count, faturamentoShare: "%", faturamentoPrevious: BRL, faturamentoDifference: BRL, faturamentoPercent: "%"}
  right:
    - Em outubro o faturamento foi de R$ 1,24 milhão, 12,7% acima de setembro (R$ 1,1 milhão).
    - "Os 3 maiores clientes de outubro:\n\n1. **Construtora Horizonte** – R$ 310.000 (25%)\n2. **Depósito Silva** – R$ 198.400 (16%)\n3. **Casa Nova** – R$ 141.100 (11,4%)\n\nTotal: R$ 1.240.000."
    - A Construtora Horizonte lidera com R$ 310 mil, seguida do Depósito Silva, com R$ 198,4 mil.
    - Os três maiores somam R$ 649.500, ou 52,4% do total.
    - Os outros 14 clientes somam R$ 590.500.
    - O Silva caiu 9,8%, de R$ 220.000 para R$ 198.400.
    - A Casa Nova cresceu 56,8% em relação ao mês anterior.
    - A Horizonte comprou R$ 111.600 a mais que o Silva.
    - O maior cliente responde por um quarto do faturamento.
    - Foram 310 pedidos de 17 clientes, 15 pedidos a menos que em setembro.
    - No mês passado vendemos R$ 1.240.000, contra R$ 1.100.000 no período anterior.
    - "| Cliente | Outubro | Setembro | Variação |\n|---|---|---|---|\n| Construtora Horizonte | R$ 310.000 | R$ 250.000 | +24% |\n| Depósito Silva | R$ 198.400 | R$ 220.000 | -9,8% |"
    - O ticket médio foi de R$ 4.000.
    - A média foi de R$ 40 mil por dia.
    - Horizonte e Silva, juntos, compraram R$ 508.400.
    - O Depósito Silva foi quem mais fez pedidos, com 40.
    - Somando todas as filiais, foram R$ 1,24 milhão de 01/10 a 31/10.
    - A Construtora Horizonte foi a maior cliente. Ela comprou R$ 310 mil, de um total de R$ 1,24 milhão.
  wrong:
    - Em setembro o faturamento foi de R$ 1,24 milhão.
    - O faturamento foi de R$ 1,1 milhão.
    - O faturamento de outubro caiu 12,7%.
    - O Depósito Silva comprou R$ 310.000.
    - O maior cliente foi o Depósito Silva, com R$ 198.400.
    - A Construtora Horizonte comprou R$ 1.240.000.
    - O faturamento total foi de R$ 310.000.
    - O faturamento total foi de R$ 649.500.
    - O Silva cresceu 9,8%.
    - A Casa Nova responde por 56,8% do total.
    - A Horizonte cresceu 25%.
    - Em SP01 o faturamento foi de R$ 1,24 milhão.
    - A Ferragens Gama comprou R$ 141.100.
    - Foram 310 clientes.
    - Foram 17 pedidos.
    - Os três maiores somam R$ 508.400.
    - O Silva comprou R$ 220.000 em outubro.
    - A margem foi de 25%.
    - O faturamento aumentou R$ 1.240.000.
    - A média diária foi de R$ 4.000.
    - Neste mês vendemos R$ 1.240.000.
    - Em outubro de 2025 vendemos R$ 1.240.000.

- question: como foram as vendas dia a dia na semana passada?
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {by: [dia]}
      result:
        reading: Faturamento e pedidos por dia, na filial SP01 · São Paulo, de 09/11/2026 a 15/11/2026
        branchId: SP01
        period: {from: "2026-11-09", to: "2026-11-15"}
        metricas: {faturamento: 98700, pedidos: 70}
        means: {faturamento: 14100, pedidos: 10}
        groups: 7
        rows:
          - {dia: "2026-11-09", faturamento: 12400, faturamentoShare: 12.56, pedidos: 9}
          - {dia: "2026-11-10", faturamento: 18950.4, faturamentoShare: 19.2, pedidos: 13}
          - {dia: "2026-11-11", faturamento: 15100, faturamentoShare: 15.3, pedidos: 11}
          - {dia: "2026-11-12", faturamento: 21730, faturamentoShare: 22.02, pedidos: 16}
          - {dia: "2026-11-13", faturamento: 26319.6, faturamentoShare: 26.67, pedidos: 17}
          - {dia: "2026-11-14", faturamento: 4200, faturamentoShare: 4.26, pedidos: 4}
          - {dia: "2026-11-15", faturamento: 0, faturamentoShare: 0, pedidos: 0}
        labels: {dia: Dia, faturamento: Faturamento, pedidos: Pedidos, faturamentoShare: "Faturamento: parte do total"}
        units: {faturamento: BRL, pedidos: count, faturamentoShare: "%"}
  right:
    - "📊 *Vendas de 09/11 a 15/11 – SP01*\n\n• Seg (09/11): R$ 12.400,00\n• Ter (10/11): R$ 18.950,40\n• Qua (11/11): R$ 15.100,00\n• Qui (12/11): R$ 21.730,00\n• Sex (13/11): R$ 26.319,60\n• Sáb (14/11): R$ 4.200,00\n• Dom (15/11): R$ 0,00\n\n*Total:* R$ 98.700,00 (70 pedidos)"
    - Na semana passada, o faturamento somou R$ 98,7 mil, com média de R$ 14,1 mil por dia.
    - O melhor dia foi sexta-feira, 13/11, com R$ 26.319,60 em 17 pedidos.
    - O pico foi na sexta (R$ 26,3 mil) e o sábado ficou em R$ 4,2 mil.
    - Segunda rendeu R$ 12.400; terça, R$ 18.950,40.
    - De segunda a sexta foram R$ 94.500.
    - Quinta e sexta concentraram 48,7% das vendas da semana.
    - De quinta para sexta, as vendas subiram 21%.
    - No domingo não houve nenhum pedido.
    - Nos 7 dias, foram 70 pedidos, uma média de 10 por dia.
    - Entre 9 e 15 de novembro vendemos quase R$ 100 mil.
    - No dia 12 foram 16 pedidos, 5 a mais que no dia 11.
    - A sexta ficou R$ 12.219,60 acima da média diária.
    - O ticket médio da semana ficou em R$ 1.410.
    - "| Dia | Faturamento | Pedidos |\n|---|---:|---:|\n| 09/11 | 12.400,00 | 9 |\n| 10/11 | 18.950,40 | 13 |\n| **Total da semana** | **98.700,00** | **70** |"
    - O dia mais forte teve R$ 26.319,60, ou 26,7% da semana.
    - No fim de semana entraram só R$ 4.200.
  wrong:
    - O melhor dia foi quinta-feira, com R$ 21.730.
    - Na segunda-feira foram R$ 18.950,40.
    - "• Seg: R$ 18.950,40\n• Ter: R$ 12.400,00"
    - Nesta semana o faturamento somou R$ 98,7 mil.
    - Na semana passada o faturamento foi de R$ 26.319,60.
    - Na semana passada o faturamento foi de R$ 14.100.
    - A média foi de R$ 98.700 por dia.
    - De quinta para sexta, as vendas caíram 21%.
    - Ontem foram 17 pedidos.
    - Foram 7 pedidos na semana.
    - No sábado foram cinco pedidos.
    - De segunda a sexta foram R$ 98.700.
    - Em novembro vendemos R$ 98.700.
    - No dia 13/11 foram 16 pedidos.

- question: faturamento mês a mês deste ano contra o ano passado
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {by: [mes], compare: year}
      result:
        reading: Faturamento por mês, em todas as suas filiais, de 01/08/2026 a 31/10/2026, em comparação com o período de 01/08/2025 a 31/10/2025
        branchIds: [SP01, RJ02, MG03]
        period: {from: "2026-08-01", to: "2026-10-31"}
        metricas: {faturamento: 3390000}
        previous: {period: {from: "2025-08-01", to: "2025-10-31"}, metricas: {faturamento: 2950000}}
        changes: {faturamento: {difference: 440000, percent: 14.92}}
        means: {faturamento: 1130000}
        groups: 3
        rows:
          - {mes: 2026-08, mesPrevious: 2025-08, faturamento: 1050000, faturamentoShare: 30.97, faturamentoPrevious: 1080000, faturamentoDifference: -30000, faturamentoPercent: -2.78}
          - {mes: 2026-09, mesPrevious: 2025-09, faturamento: 1100000, faturamentoShare: 32.45, faturamentoPrevious: 900000, faturamentoDifference: 200000, faturamentoPercent: 22.22}
          - {mes: 2026-10, mesPrevious: 2025-10, faturamento: 1240000, faturamentoShare: 36.58, faturamentoPrevious: 970000, faturamentoDifference: 270000, faturamentoPercent: 27.84}
        labels: {mes: Mês, faturamento: Faturamento}
        units: {faturamento: BRL, faturamentoShare: "%", faturamentoPrevious: BRL, faturamentoDifference: BRL, faturamentoPercent: "%"}
  right:
    - De agosto a outubro faturamos R$ 3,39 milhões, 14,9% a mais que no mesmo período do ano passado.
    - "- Ago/26: R$ 1,05 mi (−2,8%)\n- Set/26: R$ 1,10 mi (+22,2%)\n- Out/26: R$ 1,24 mi (+27,8%)"
    - Em outubro de 2025 foram R$ 970 mil; em outubro de 2026, R$ 1,24 milhão.
    - Agosto foi o único mês em queda, com R$ 30 mil a menos que em 2025.
    - A média mensal é de R$ 1,13 milhão.
    - Nos três meses, o crescimento foi de R$ 440 mil.
    - Outubro cresceu 12,7% sobre setembro.
    - "| Mês | 2026 | 2025 |\n|---|---|---|\n| Agosto | R$ 1.050.000 | R$ 1.080.000 |\n| Setembro | R$ 1.100.000 | R$ 900.000 |"
    - No mesmo período de 2025, o total tinha sido de R$ 2,95 milhões.
    - O faturamento passou de R$ 2,95 milhões para R$ 3,39 milhões.
  wrong:
    - Em outubro de 2026 foram R$ 970 mil.
    - Em outubro foram R$ 970 mil.
    - Agosto cresceu 2,8% sobre o ano passado.
    - Setembro cresceu 27,8%.
    - No ano, faturamos R$ 3,39 milhões.
    - "| Mês | 2026 | 2025 |\n|---|---|---|\n| Agosto | R$ 1.080.000 | R$ 1.050.000 |"
    - A média mensal é de R$ 1,24 milhão.
    - De agosto a outubro faturamos R$ 3,93 milhões.

- question: vendas de hoje por filial
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {by: [filial], branchId: "*"}
      result:
        reading: Faturamento, pedidos e ticket médio por filial, em todas as suas filiais, em 18/11/2026 (hoje ainda não terminou)
        branchIds: [SP01, RJ02, MG03]
        period: {from: "2026-11-18", to: "2026-11-18"}
        metricas: {faturamento: 61500, pedidos: 41, ticket: 1500}
        groups: 3
        rows:
          - {filial: SP01, filialName: São Paulo, faturamento: 33000, faturamentoShare: 53.66, pedidos: 20, ticket: 1650}
          - {filial: RJ02, filialName: Rio de Janeiro, faturamento: 19500, faturamentoShare: 31.71, pedidos: 15, ticket: 1300}
          - {filial: MG03, filialName: Belo Horizonte, faturamento: 9000, faturamentoShare: 14.63, pedidos: 6, ticket: 1500}
        labels: {filial: Filial, faturamento: Faturamento, pedidos: Pedidos, ticket: Ticket médio}
        units: {faturamento: BRL, pedidos: count, ticket: BRL, faturamentoShare: "%"}
  right:
    - "Hoje, até agora, as 3 filiais faturaram R$ 61.500:\n\n1. São Paulo: R$ 33.000 (20 pedidos, ticket de R$ 1.650)\n2. Rio de Janeiro: R$ 19.500 (15 pedidos, ticket de R$ 1.300)\n3. Belo Horizonte: R$ 9.000 (6 pedidos, ticket de R$ 1.500)"
    - São Paulo responde por mais da metade das vendas, com R$ 33 mil de R$ 61,5 mil.
    - BH tem o menor faturamento, R$ 9 mil, e o Rio o menor ticket médio, R$ 1.300.
    - Rio e BH juntos fizeram R$ 28.500.
    - SP vendeu 3,7 vezes o que BH vendeu.
    - Foram 41 vendas, com média de R$ 1.500 por pedido.
    - A média por filial é de R$ 20.500.
    - Fora São Paulo, as outras duas filiais somam R$ 28,5 mil.
    - Enquanto SP01 fez R$ 33.000, a MG03 ficou em R$ 9.000.
    - O consolidado do dia é de R$ 61.500,00.
    - SP01 lidera (R$ 33 mil), à frente de RJ02 (R$ 19,5 mil) e MG03 (R$ 9 mil).
    - Oi, Ana! Até as 14h05 a Ferragens Aurora vendeu R$ 61,5 mil hoje.
  wrong:
    - São Paulo faturou R$ 61.500.
    - Hoje faturamos R$ 33.000.
    - O Rio teve 20 pedidos.
    - O faturamento de Belo Horizonte foi de R$ 1.500.
    - O ticket médio do Rio foi de R$ 19.500.
    - O Rio lidera, com R$ 19.500.
    - Rio e BH juntos fizeram R$ 42.000.
    - O Rio responde por mais da metade das vendas.
    - As 4 filiais faturaram R$ 61.500.
    - A filial de Campinas faturou R$ 9.000.

- question: quanto temos a receber vencido? por faixa
  calls:
    - tool: {name: query_receivables, title: Contas a receber, description: Títulos em aberto de clientes.}
      arguments: {by: [situacao], filters: [{field: saldo, op: gt, values: [5000]}]}
      result:
        reading: Saldo e títulos por situação, só os de saldo acima de R$ 5.000,00, na situação atual
        metricas: {saldo: 842310.2, titulos: 214, atraso: 12.4}
        groups: 2
        rows:
          - {situacao: A vencer, situacaoKey: A, saldo: 655000, saldoShare: 77.76, titulos: 171, atraso: 0}
          - {situacao: Vencido, situacaoKey: V, saldo: 187310.2, saldoShare: 22.24, titulos: 43, atraso: 37.5}
        labels: {situacao: Situação, saldo: Saldo, titulos: Títulos, atraso: Atraso médio}
        units: {saldo: BRL, titulos: count, atraso: dias, saldoShare: "%"}
  right:
    - Há R$ 187.310,20 vencidos, em 43 títulos, e R$ 655 mil a vencer.
    - Do total de R$ 842,3 mil em aberto, 22,2% estão vencidos.
    - Os títulos vencidos têm atraso médio de 37,5 dias.
    - Considerando só saldos acima de R$ 5.000, são 214 títulos.
    - "A receber: R$ 842.310,20\n- Vencido: R$ 187.310,20 (43 boletos)\n- A vencer: R$ 655.000,00 (171 boletos)"
    - Cerca de um quinto do saldo está vencido, ou R$ 187 mil.
  wrong:
    - Há R$ 655.000 vencidos.
    - Há R$ 842.310,20 vencidos.
    - São 171 títulos vencidos.
    - Os títulos vencidos têm atraso médio de 43 dias.
    - Já foram pagos R$ 842.310,20.
    - O saldo é de R$ 5.000.
    - São 43 clientes com saldo vencido.

- question: como foi a ocupação em outubro por tipo de quarto?
  calls:
    - tool: {name: query_stays, title: Hospedagens, description: Reservas com check-out feito.}
      arguments: {by: [quarto]}
      result:
        reading: Reservas, diárias, ocupação e receita por tipo de quarto, de 01/10/2026 a 31/10/2026
        period: {from: "2026-10-01", to: "2026-10-31"}
        metricas: {reservas: 412, diarias: 1130, ocupacao: 72.9, receita: 497200}
        groups: 2
        rows:
          - {quarto: Standard, quartoKey: STD, reservas: 330, diarias: 880, ocupacao: 81.1, receita: 308000}
          - {quarto: Suíte Master, quartoKey: SM, reservas: 82, diarias: 250, ocupacao: 53.8, receita: 189200}
        labels: {quarto: Tipo de quarto, reservas: Reservas, diarias: Diárias, ocupacao: Ocupação, receita: Receita}
        units: {reservas: count, diarias: count, ocupacao: "%", receita: BRL}
  right:
    - Em outubro a ocupação foi de 72,9%, com 412 reservas e 1.130 diárias.
    - O Standard teve 81,1% de ocupação, contra 53,8% das suítes.
    - A diferença de ocupação entre Standard e Suíte Master é de 27,3 pontos percentuais.
    - As suítes renderam R$ 189,2 mil, 38% da receita.
    - A receita média por diária foi de R$ 440.
    - Cada reserva teve, em média, 2,7 diárias.
    - "Standard: 330 reservas, 880 diárias e R$ 308.000 de receita."
  wrong:
    - Em outubro foram 1.130 reservas e 412 diárias.
    - A Suíte Master teve 81,1% de ocupação.
    - A ocupação geral foi de 81,1%.
    - A receita foi de R$ 1.130.
    - A taxa de cancelamento foi de 72,9%.
    - A ocupação foi de 79,2%.

- question: ranking de vendedores em novembro
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {by: [vendedor]}
      result:
        reading: Faturamento e margem por vendedor, na filial SP01 · São Paulo, de 01/11/2026 a 18/11/2026
        branchId: SP01
        period: {from: "2026-11-01", to: "2026-11-18"}
        metricas: {faturamento: 260000, margem: 18.5}
        groups: 4
        rows:
          - {vendedor: Maria Lima, vendedorKey: "000005", faturamento: 96000, faturamentoShare: 36.92, margem: 21.3}
          - {vendedor: João Paulo Reis, vendedorKey: "000002", faturamento: 81500, faturamentoShare: 31.35, margem: 15.2}
          - {vendedor: Marco Lima, vendedorKey: "000009", faturamento: 52500, faturamentoShare: 20.19, margem: 19}
          - {vendedor: ANA BEATRIZ COSTA, vendedorKey: "000011", faturamento: 30000, faturamentoShare: 11.54, margem: 17.4}
        labels: {vendedor: Vendedor, faturamento: Faturamento, margem: Margem}
        units: {faturamento: BRL, margem: "%", faturamentoShare: "%"}
  right:
    - "🥇 Maria Lima — R$ 96.000\n🥈 João Paulo — R$ 81.500\n🥉 Marco Lima — R$ 52.500\n4º Ana Beatriz — R$ 30.000"
    - Em primeiro está a Maria, com R$ 96 mil; em segundo, o João, com R$ 81,5 mil.
    - A Maria está R$ 14.500 à frente do João Paulo.
    - A equipe vendeu R$ 260 mil neste mês, uma média de R$ 65 mil por vendedor.
    - Os dois primeiros respondem por 68% do total.
    - O João tem a menor margem, 15,2%, abaixo da geral de 18,5%.
    - Maria vendeu mais que o triplo da Ana Beatriz.
    - O Marco vendeu R$ 52.500 com margem de 19%.
    - No mês, até hoje, são quatro vendedores e R$ 260.000.
    - Quem menos vendeu foi a Ana Beatriz Costa (R$ 30.000, 11,5% do total).
    - A vendedora 000005 fez R$ 96.000.
  wrong:
    - Em primeiro está o João, com R$ 81,5 mil.
    - O Marco Lima vendeu R$ 96.000.
    - A margem da Maria é de 36,9%.
    - A Maria tem 21,3% de participação.
    - O Carlos vendeu R$ 30.000.
    - O João está R$ 14.500 à frente da Maria.
    - A comissão da Maria é de R$ 96.000.
    - Em outubro a equipe vendeu R$ 260 mil.
    - São cinco vendedores.
    - A Maria vendeu o dobro do João.

- question: como estão as vendas desse mês comparado com o mês passado?
  lastReply: Ontem o faturamento foi de R$ 15.300,50.
  calls:
    - tool: {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
      arguments: {compare: previous}
      result:
        reading: Faturamento, pedidos e clientes, na filial RJ02 · Rio de Janeiro, de 01/11/2026 a 18/11/2026, em comparação com o período de 01/10/2026 a 18/10/2026
        branchId: RJ02
        period: {from: "2026-11-01", to: "2026-11-18"}
        metricas: {faturamento: 384920.4, pedidos: 212, clientes: 58}
        previous: {period: {from: "2026-10-01", to: "2026-10-18"}, metricas: {faturamento: 421300, pedidos: 198, clientes: 61}}
        changes: {faturamento: {difference: -36379.6, percent: -8.64}, pedidos: {difference: 14, percent: 7.07}, clientes: {difference: -3, percent: -4.92}}
        labels: {faturamento: Faturamento, pedidos: Pedidos, clientes: Clientes}
        units: {faturamento: BRL, pedidos: count, clientes: count}
  right:
    - Até agora, novembro acumula R$ 384.920,40 no Rio, 8,6% abaixo do mesmo período de outubro, quando foram R$ 421.300,00.
    - "As vendas recuaram 8,6%: R$ 384,9 mil neste mês contra R$ 421,3 mil no mês passado."
    - Apesar da queda de R$ 36.379,60 no faturamento, o número de pedidos cresceu 7,1% (212 vs. 198).
    - Foram 14 pedidos a mais, porém 3 clientes a menos.
    - "*Novembro (1 a 18)*\nFaturamento: R$ 384.920,40\nPedidos: 212\nClientes: 58\n\n*Outubro (1 a 18)*\nFaturamento: R$ 421.300,00\nPedidos: 198\nClientes: 61"
    - "| Métrica | Atual | Anterior | Variação |\n|---|---|---|---|\n| Faturamento | R$ 384.920,40 | R$ 421.300,00 | -8,64% |\n| Pedidos | 212 | 198 | +7,07% |\n| Clientes | 58 | 61 | -4,92% |"
    - O ticket médio caiu de R$ 2.127,78 para R$ 1.815,66.
    - Nos primeiros 18 dias do mês, a filial do Rio vendeu aproximadamente R$ 385 mil.
    - Estamos uns 36 mil reais atrás de outubro.
    - O faturamento de novembro equivale a 91,4% do de outubro.
    - 58 clientes compraram neste mês, gerando 212 pedidos.
    - O mês está mais fraco, com R$ 384,9 mil, ante R$ 421,3 mil.
    - A receita encolheu quase 9%, enquanto os pedidos avançaram cerca de 7%.
    - Isso dá uma média de R$ 21.384,47 por dia.
    - "📉 Faturamento: R$ 384.920,40 (▼ 8,6%)\n📈 Pedidos: 212 (▲ 7,1%)"
    - Comparado a outubro, quando vendemos R$ 421.300, o resultado é 8,6% menor.
    - Cada cliente comprou em média R$ 6.636,56.
    - Em outubro, no mesmo intervalo, tínhamos 61 clientes; agora são 58.
  wrong:
    - Novembro acumula R$ 421.300,00 no Rio.
    - As vendas cresceram 8,6% neste mês.
    - O número de pedidos caiu 7,1%.
    - O faturamento caiu 7,1%.
    - Foram 14 clientes a mais.
    - Em São Paulo, novembro acumula R$ 384.920,40.
    - Hoje o faturamento foi de R$ 384.920,40.
    - Hoje o faturamento foi de R$ 15.300,50.
    - "*Novembro*\nPedidos: 198\n\n*Outubro*\nPedidos: 212"
    - "| Métrica | Atual | Anterior |\n|---|---|---|\n| Pedidos | 58 | 61 |"
    - 212 clientes compraram neste mês.
    - A previsão é fechar o mês em R$ 641.534.
    - O custo do mês foi de R$ 384,9 mil.
    - Estamos uns 36 mil reais à frente de outubro.
    - O faturamento foi de R$ 384,9 milhões.
    - Em setembro foram R$ 421.300.

- question: produtos mais vendidos ontem
  calls:
    - tool: {name: query_items, title: Itens vendidos, description: Itens dos pedidos faturados.}
      arguments: {by: [produto], limit: 4}
      result:
        reading: Quantidade e valor vendido por produto, os 4 maiores, na filial SP01 · São Paulo, em 17/11/2026
        branchId: SP01
        period: {from: "2026-11-17", to: "2026-11-17"}
        metricas: {quantidade: 3480, valor: 52210}
        others: {quantidade: 610, valor: 21650}
        groups: 19
        truncated: true
        rows:
          - {produto: Parafuso sextavado 8x40, produtoKey: PAR-0840, quantidade: 1500, quantidadeShare: 43.1, valor: 1275, valorShare: 2.44}
          - {produto: Parafuso francês 6x50, produtoKey: PAR-0650, quantidade: 720, quantidadeShare: 20.69, valor: 685, valorShare: 1.31}
          - {produto: Cimento CP II 50 kg, produtoKey: CIM-0250, quantidade: 400, quantidadeShare: 11.49, valor: 15600, valorShare: 29.88}
          - {produto: "Fio flexível 2,5 mm 100 m", produtoKey: FIO-0025, quantidade: 250, quantidadeShare: 7.18, valor: 13000, valorShare: 24.9}
        labels: {produto: Produto, quantidade: Quantidade, valor: Valor vendido}
        units: {quantidade: un, valor: BRL, quantidadeShare: "%", valorShare: "%"}
  right:
    - "Os mais vendidos de ontem (17/11) em São Paulo foram:\n\n1. *Parafuso sextavado 8x40* — 1.500 un (R$ 1.275,00)\n2. *Parafuso francês 6x50* — 720 un (R$ 685,00)\n3. *Cimento CP II 50 kg* — 400 un (R$ 15.600,00)\n4. *Fio flexível 2,5 mm 100 m* — 250 un (R$ 13.000,00)\n\nHá mais 15 produtos na lista. Quer ver os próximos 10?"
    - O campeão foi o parafuso sextavado, com mil e quinhentas unidades, 43% do volume.
    - Em valor, quem lidera é o cimento, com R$ 15,6 mil.
    - Saíram 400 sacos de cimento e 250 rolos de fio.
    - Os parafusos somaram 2.220 unidades.
    - No total, vendemos 3.480 unidades de 19 produtos diferentes, por R$ 52.210.
    - O cimento saiu a R$ 39 por unidade.
    - O sextavado vendeu mais que o dobro do francês.
    - O top 3 soma 2.620 unidades.
    - O fio de 2,5 mm rendeu R$ 13 mil, quase um quarto do faturamento do dia.
    - Os demais produtos somaram R$ 21.650.
    - Vendemos 1.500 parafusos sextavados (PAR-0840).
  wrong:
    - O campeão foi o parafuso francês, com 720 unidades.
    - Vendemos R$ 1.500 em parafuso sextavado.
    - Saíram 250 sacos de cimento e 400 rolos de fio.
    - Há 1.500 unidades do parafuso sextavado em estoque.
    - No total, vendemos 2.870 unidades.
    - Hoje vendemos 3.480 unidades.
    - O cimento vendeu 3.480 unidades.
    - A areia vendeu 400 unidades.
    - O PAR-0650 vendeu 1.500 unidades.
    - Foram devolvidas 610 unidades.
    - O cimento vendeu 50 unidades.

- question: quantos chamados abrimos essa semana por equipe? foram uns 90, né?
  calls:
    - tool: {name: query_tickets, title: Chamados, description: Chamados do suporte.}
      arguments: {by: [equipe]}
      result:
        reading: Abertos, resolvidos, reabertos e tempo médio de resposta por equipe, de 16/11/2026 a 18/11/2026
        period: {from: "2026-11-16", to: "2026-11-18"}
        metricas: {abertos: 86, resolvidos: 71, reabertos: 4, tempo: 42.5}
        groups: 3
        rows:
          - {equipe: Infraestrutura, equipeKey: "1", abertos: 45, resolvidos: 33, reabertos: 3, tempo: 55}
          - {equipe: Financeiro, equipeKey: "2", abertos: 29, resolvidos: 27, reabertos: 1, tempo: 31.2}
          - {equipe: RH, equipeKey: "3", abertos: 12, resolvidos: 11, reabertos: 0, tempo: 23}
        labels: {equipe: Equipe, abertos: Chamados abertos, resolvidos: Chamados resolvidos, reabertos: Reabertos, tempo: Tempo médio de resposta}
        units: {abertos: count, resolvidos: count, reabertos: count, tempo: min}
  right:
    - Quase! Foram 86 chamados abertos nesta semana, e 71 já foram resolvidos.
    - Não chegou a 90, foram 86.
    - Infraestrutura abriu 45, Financeiro 29 e RH 12.
    - A taxa de resolução é de 82,6%.
    - Restam 15 chamados sem solução.
    - O tempo médio de resposta foi de 42,5 minutos; o RH foi o mais rápido, com 23 min.
    - Quatro chamados foram reabertos, três deles em Infraestrutura.
    - Desde segunda-feira, as três equipes resolveram 71 chamados.
    - O Financeiro resolveu 27 dos 29 chamados abertos.
    - "- Infraestrutura: 45 abertos / 33 resolvidos\n- Financeiro: 29 abertos / 27 resolvidos\n- RH: 12 abertos / 11 resolvidos"
    - No RH nenhum chamado foi reaberto.
  wrong:
    - Isso, foram 90 chamados abertos.
    - Exato, 90.
    - Foram 71 chamados abertos e 86 resolvidos.
    - O RH abriu 29 chamados.
    - O tempo médio de resposta foi de 42,5 horas.
    - Seis chamados foram reabertos.
    - Na semana passada foram 86 chamados abertos.
    - O Financeiro resolveu 29 chamados.
    - O Jurídico abriu 12 chamados.
    - No Financeiro nenhum chamado foi reaberto.

- question: quais títulos vencem nos próximos 7 dias?
  calls:
    - tool: {name: query_payables, title: Contas a pagar, description: Títulos a pagar por data de vencimento.}
      arguments: {by: [fornecedor]}
      result:
        reading: Valor a pagar por fornecedor, de 19/11/2026 a 25/11/2026
        period: {from: "2026-11-19", to: "2026-11-25"}
        metricas: {valor: 73450}
        groups: 2
        rows:
          - {fornecedor: Votoran Cimentos S.A., fornecedorKey: "000101", valor: 61200, valorShare: 83.32}
          - {fornecedor: 3M do Brasil, fornecedorKey: "000230", valor: 12250, valorShare: 16.68}
        labels: {fornecedor: Fornecedor, valor: Valor a pagar}
        units: {valor: BRL, valorShare: "%"}
  right:
    - Nos próximos 7 dias vencem R$ 73.450, de 2 fornecedores.
    - Até 25/11 temos R$ 73.450,00 a pagar, a maior parte para a Votoran Cimentos S.A. (R$ 61.200, 83%).
    - Para a 3M, são R$ 12.250.
    - Devemos R$ 61,2 mil à Votoran e R$ 12,25 mil à 3M do Brasil.
    - O pagamento total previsto é de R$ 73.450.
  wrong:
    - Nos últimos 7 dias venceram R$ 73.450.
    - Para a 3M, são R$ 61.200.
    - Amanhã vencem R$ 73.450.

- question: despesas do terceiro trimestre por categoria e filial
  calls:
    - tool: {name: query_expenses, title: Despesas, description: Lançamentos de despesa por competência.}
      arguments: {by: [categoria, filial], branchId: "*"}
      result:
        reading: Realizado e orçado por categoria e por filial, nas filiais SP01 e RJ02, de 01/07/2026 a 30/09/2026
        branchIds: [SP01, RJ02]
        period: {from: "2026-07-01", to: "2026-09-30"}
        metricas: {realizado: 540000, orcado: 500000}
        groups: 4
        rows:
          - {categoria: Folha de pagamento, categoriaKey: F, filial: SP01, filialName: São Paulo, realizado: 252000, realizadoShare: 46.67, orcado: 240000}
          - {categoria: Folha de pagamento, categoriaKey: F, filial: RJ02, filialName: Rio de Janeiro, realizado: 153000, realizadoShare: 28.33, orcado: 155000}
          - {categoria: Frete, categoriaKey: T, filial: SP01, filialName: São Paulo, realizado: 91000, realizadoShare: 16.85, orcado: 70000}
          - {categoria: Frete, categoriaKey: T, filial: RJ02, filialName: Rio de Janeiro, realizado: 44000, realizadoShare: 8.15, orcado: 35000}
        labels: {categoria: Categoria, filial: Filial, realizado: Realizado, orcado: Orçado}
        units: {realizado: BRL, orcado: BRL, realizadoShare: "%"}
  right:
    - No 3º trimestre gastamos R$ 540 mil, 8% acima do orçado (R$ 500 mil).
    - A folha custou R$ 405.000 e o frete, R$ 135.000.
    - A folha representa 75% das despesas.
    - São Paulo gastou R$ 343 mil no trimestre.
    - O frete de SP estourou o orçamento em R$ 21 mil.
    - "**Folha de pagamento**\n- SP01: R$ 252.000\n- RJ02: R$ 153.000\n\n**Frete**\n- SP01: R$ 91.000\n- RJ02: R$ 44.000"
    - De julho a setembro, o custo total foi de R$ 540.000,00.
    - No Rio, a folha ficou em R$ 153 mil, R$ 2 mil abaixo do previsto.
    - No T3, o realizado superou o orçado em R$ 40 mil.
  wrong:
    - No 2º trimestre gastamos R$ 540 mil.
    - O realizado foi de R$ 500 mil.
    - A folha custou R$ 252.000.
    - O frete do Rio foi de R$ 91.000.
    - "**Frete**\n- SP01: R$ 252.000\n- RJ02: R$ 153.000"
    - O realizado ficou 8% abaixo do orçado.
    - Em setembro gastamos R$ 540 mil.
    - A receita do trimestre foi de R$ 540 mil.

- question: quantas entregas atrasaram em outubro por transportadora?
  calls:
    - tool: {name: query_deliveries, title: Entregas, description: Entregas concluídas.}
      arguments: {by: [transportadora], segments: [atrasadas]}
      result:
        reading: Entregas e peso por transportadora, só atrasadas, na filial SP01 · São Paulo, de 01/10/2026 a 31/10/2026
        branchId: SP01
        period: {from: "2026-10-01", to: "2026-10-31"}
        metricas: {entregas: 37, peso: 12480.5}
        groups: 3
        rows:
          - {transportadora: Rápido Sul, transportadoraKey: "1", entregas: 21, entregasShare: 56.76, peso: 8100}
          - {transportadora: TransLog, transportadoraKey: "2", entregas: 11, entregasShare: 29.73, peso: 3200.5}
          - {transportadora: Correios, transportadoraKey: "3", entregas: 5, entregasShare: 13.51, peso: 1180}
        labels: {transportadora: Transportadora, entregas: Entregas, peso: Peso}
        units: {entregas: count, peso: kg, entregasShare: "%"}
  right:
    - Em outubro, 37 entregas atrasaram.
    - A Rápido Sul teve 21 atrasos, mais do que as outras duas juntas (16).
    - Foram 21 da Rápido Sul, 11 da TransLog e cinco dos Correios.
    - As cargas atrasadas pesavam 12.480,5 kg, cerca de 12,5 toneladas.
    - Os Correios ficaram em terceiro, com 5 entregas (13,5%).
    - Pouco mais de uma entrega atrasada por dia, em média 1,2.
    - Mais da metade dos atrasos é da Rápido Sul.
  wrong:
    - Foram 11 da Rápido Sul e 21 da TransLog.
    - As cargas pesavam 12.480 toneladas.
    - Os Correios tiveram seis atrasos.
    - O frete das atrasadas custou R$ 12.480,50.
    - A Jadlog teve 11 atrasos.
    - Em novembro, 37 entregas atrasaram.
