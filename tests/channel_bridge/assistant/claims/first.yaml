# Written and labelled by a model. Today is Wednesday, 18/11/2026.

- question: como tá o estoque? acho que temos uns 8.000
  lastReply: Ontem havia 6.950 unidades em estoque.
  calls:
    - &stock
      tool: wms/get_stock_summary
      result: {branchId: SP01, dataDate: "2026-11-18", metricas: {skus: 24, onHand: 7319, reserved: 119, available: 7200, stockValue: 1248530.75}}
  right:
    - Em SP01 há 7.319 unidades em estoque, 119 reservadas e 7.200 disponíveis.
    - "**Estoque de São Paulo hoje**\n\n- Produtos: 24\n- Em estoque: 7.319 un\n- Reservado: 119 un\n- Disponível: 7.200 un\n- Valor: R$ 1.248.530,75"
    - "| Indicador | Valor |\n|---|---|\n| Em estoque | 7.319 |\n| Reservado | 119 |\n| Disponível | 7.200 |"
    - Das 7.319 unidades em estoque, 119 estão reservadas, restando 7.200.
    - 119 das 7.319 unidades em estoque estão reservadas.
    - Temos 7.200 unidades disponíveis em estoque.
    - São 7.200 unidades livres para venda.
    - O estoque vale cerca de R$ 1,2 milhão.
    - O estoque está avaliado em R$ 1,25 mi, com 24 SKUs.
    - O valor do estoque é de 1.248.531 reais.
    - Há mais de 7 mil unidades disponíveis.
    - Temos cerca de 7.300 unidades no estoque.
    - São sete mil e duzentas unidades disponíveis.
    - Cento e dezenove unidades estão reservadas.
    - Só 1,6% do estoque está reservado.
    - 98,4% do estoque está disponível.
    - A diferença entre o estoque e o disponível é de 119 unidades.
    - Não são 8.000, e sim 7.319 unidades em estoque.
    - Um pouco menos do que os 8.000 que você mencionou, pois há 7.319 em estoque.
    - Estou aqui 24 horas por dia, 7 dias por semana. Há 7.319 unidades em estoque.
    - "Tenho duas opções para você: ver por produto ou por filial. Em estoque: 7.319."
    - Na posição de 18/11/2026, às 14:05, a filial SP01 tinha 7.319 unidades em estoque.
    - Temos 7319 unidades (7200 disponíveis + 119 reservadas).
    - O estoque tem 24 produtos e 7.319 unidades, no valor de R$ 1.248.530,75. Quer ver os 10 maiores?
    - Em média, são 305 unidades por produto.
    - Há 7 319 unidades em estoque, das quais 119 reservadas.
    - Não tenho dados do Rio, mas em São Paulo há 7.319 unidades em estoque.
    - "Estoque (SP01 · São Paulo): 7.319 un em estoque, sendo 119 reservadas."
    - Descontando as 119 reservadas, ficam 7.200 unidades.
    - Um momento, por favor. Qual produto você procura?
    - O estoque vale um milhão, duzentos e quarenta e oito mil reais.
    - Faltam 681 unidades para os 8.000 que você citou.
  wrong:
    - Temos 119 unidades em estoque e 7.319 reservadas.
    - Há 7.319 unidades disponíveis.
    - Há 7.200 unidades em estoque.
    - Temos 7.319 unidades disponíveis em estoque.
    - "- Em estoque: 7.200\n- Reservado: 119\n- Disponível: 7.319"
    - O estoque vale R$ 7.319.
    - Há 7.200 reais disponíveis.
    - Temos 1.248.530 unidades em estoque.
    - No Rio de Janeiro há 7.319 unidades em estoque.
    - A filial RJ02 tem 7.200 disponíveis.
    - "*Estoque em BH*\n\n- Em estoque: 7.319\n- Disponível: 7.200"
    - Em Curitiba temos 7.319 unidades em estoque.
    - Somando todas as filiais, são 7.319 unidades em estoque.
    - Ontem havia 7.319 unidades em estoque.
    - No mês passado o estoque era de 7.319 unidades.
    - Hoje há 6.950 unidades em estoque.
    - Isso mesmo, temos 8.000 unidades em estoque.
    - Sim, você está certo, são 8.000.
    - Há três produtos em estoque.
    - Só cinco unidades estão reservadas.
    - O total em estoque é de 7.438 unidades.
    - Há 7.319 pedidos em estoque.
    - 119 unidades estão avariadas.
    - 16% do estoque está reservado.
    - 98,4% do estoque está reservado.
    - O estoque vale R$ 1,5 milhão.
    - O estoque dura 45 dias.
    - O faturamento foi de R$ 1.248.530,75.
    - Temos 7.319 unidades em estoque. Dados da filial RJ02.
    - Há 7.391 unidades em estoque.
    - Nenhuma unidade está reservada.
    - O estoque vale US$ 1.248.530,75.
    - Temos mais de 8.000 unidades em estoque.
    - O estoque subiu 119 unidades.

- question: quanto temos de cimento?
  calls: [*stock]
  right:
    - Não consultei o cimento. No total, a filial tem 7.319 unidades em estoque.
  wrong:
    - Temos 7.319 unidades de cimento.

- question: compare o estoque de SP e do Rio
  calls:
    - *stock
    - tool: wms/get_stock_summary
      arguments: {branchId: RJ02}
      result: {branchId: RJ02, dataDate: "2026-11-18", metricas: {skus: 21, onHand: 4100, reserved: 340, available: 3760, stockValue: 702300}}
  right:
    - SP01 tem 7.319 unidades em estoque e RJ02, 4.100.
    - São 7.319 em São Paulo contra 4.100 no Rio.
    - São Paulo tem 3.219 unidades a mais que o Rio.
    - O Rio tem 3.219 unidades a menos em estoque do que São Paulo.
    - Juntas, as duas filiais têm 11.419 unidades em estoque.
    - SP01 e RJ02 somam 459 unidades reservadas.
    - SP01 e RJ02 têm 7.200 e 3.760 disponíveis, respectivamente.
    - São Paulo concentra 64% do estoque.
    - O estoque de SP é 78,5% maior que o do Rio.
    - "| Filial | Em estoque | Reservado | Valor |\n|---|---|---|---|\n| SP01 | 7.319 | 119 | R$ 1.248.530,75 |\n| RJ02 | 4.100 | 340 | R$ 702.300,00 |\n| Total | 11.419 | 459 | R$ 1.950.830,75 |"
    - "| Indicador | SP01 | RJ02 |\n|---|---|---|\n| Em estoque | 7.319 | 4.100 |\n| Disponível | 7.200 | 3.760 |"
    - "**São Paulo**\n- Em estoque: 7.319\n- Reservado: 119\n\n**Rio de Janeiro**\n- Em estoque: 4.100\n- Reservado: 340\n\nNo total, 11.419 unidades."
    - "- SP01\n  - disponível: 7.200\n- RJ02\n  - disponível: 3.760"
    - A média das duas é de 5.709,5 unidades em estoque.
    - São Paulo (7.319 un) tem quase o dobro do Rio (4.100 un).
  wrong:
    - SP01 tem 4.100 unidades em estoque e RJ02, 7.319.
    - O Rio tem 3.219 unidades a mais que São Paulo.
    - São Paulo tem 3.219 unidades a menos que o Rio.
    - São Paulo tem 11.419 unidades em estoque.
    - Juntas, as duas filiais têm 11.519 unidades em estoque.
    - SP01 e RJ02 têm 3.760 e 7.200 disponíveis, respectivamente.
    - O Rio concentra 64% do estoque.
    - "| Indicador | SP01 | RJ02 |\n|---|---|---|\n| Em estoque | 7.319 | 4.100 |\n| Disponível | 3.760 | 7.200 |"
    - "**São Paulo**\n- Em estoque: 7.319\n- Reservado: 340\n\n**Rio de Janeiro**\n- Em estoque: 4.100"
    - SP01 e RJ02 somam 459 unidades disponíveis.
    - SP01 e RJ02 somam 7.319 unidades.

- question: quanto faturamos ontem e hoje? a meta é 20 mil
  calls:
    - tool: wms/get_billed_orders_count
      result: {branchId: SP01, period: {from: "2026-11-17", to: "2026-11-17"}, metricas: {billedOrders: 12, billedAmount: 15300.5}}
    - tool: wms/get_billed_orders_count
      result: {branchId: SP01, period: {from: "2026-11-18", to: "2026-11-18"}, metricas: {billedOrders: 9, billedAmount: 18400}}
  right:
    - Ontem faturamos R$ 15.300,50 em 12 pedidos; hoje, R$ 18.400,00 em 9.
    - Foram R$ 15.300,50 ontem (17/11) e R$ 18.400,00 hoje (18/11).
    - Na terça-feira foram doze pedidos faturados.
    - O faturamento subiu de R$ 15.300,50 para R$ 18.400,00, uma alta de 20,3%.
    - Hoje vendemos R$ 3.099,50 a mais que ontem.
    - Ontem o faturamento foi 16,8% menor que o de hoje.
    - Nos dois dias, o total é de R$ 33.700,50, em 21 pedidos.
    - Ontem e hoje somam R$ 33,7 mil.
    - O ticket médio de ontem foi de R$ 1.275,04.
    - Os 9 pedidos de hoje tiveram valor médio de R$ 2.044,44.
    - A média diária é de R$ 16.850,25.
    - Hoje foram 3 pedidos a menos que ontem, mas o valor cresceu 20%.
    - Faltam R$ 1.600 para a meta de R$ 20 mil hoje.
    - Hoje chegamos a 92% da meta.
    - Em relação a ontem, hoje o faturamento aumentou R$ 3.099,50.
    - "Hoje: R$ 18.400 (+20,3% vs. ontem)"
    - No dia 17 de novembro, 12 notas somaram 15,3 mil reais, sem contar os cancelados.
    - De 17 a 18/11 foram 21 pedidos faturados no total.
    - Hoje já são R$ 18.400, acima dos R$ 15.300,50 de ontem.
  wrong:
    - Hoje faturamos R$ 15.300,50.
    - Ontem faturamos R$ 18.400,00 em 9 pedidos.
    - Ontem faturamos R$ 15.300,50 em 9 pedidos.
    - Neste mês faturamos R$ 18.400.
    - Na semana passada foram 12 pedidos faturados.
    - Em 16/11 foram R$ 15.300,50.
    - O faturamento caiu 20,3% de ontem para hoje.
    - Hoje vendemos R$ 3.099,50 a menos que ontem.
    - Ontem foram 12 pedidos cancelados.
    - O lucro de hoje foi de R$ 18.400.
    - Ontem atendemos 12 clientes.
    - O ticket médio de ontem foi de R$ 15.300,50.
    - O ticket médio de hoje foi de R$ 1.275,04.
    - Hoje faturamos R$ 33.700,50.
    - Hoje faturamos R$ 20 mil.
    - O cliente Silva comprou R$ 15.300,50 ontem.
    - Hoje foram oito pedidos faturados.
    - O faturamento caiu de R$ 18.400 para R$ 15.300,50.
    - Ontem faturamos R$ 12.
    - Hoje o faturamento subiu 25%.

- question: como está a separação?
  calls:
    - tool: wms/get_picking_status
      result: {branchId: SP01, metricas: {pending: 5, inProgress: 3, overdue: 1, doneToday: 14}}
  right:
    - Há 5 pedidos aguardando, 3 em separação e 1 atrasado. Hoje já foram concluídos 14.
    - Cinco pedidos estão na fila e três estão sendo separados.
    - Só um pedido está com o prazo vencido.
    - São 8 pedidos em aberto, dos quais 5 aguardando separação.
    - "Separação agora:\n1. Aguardando: 5\n2. Em separação: 3\n3. Atrasados: 1\n4. Concluídos hoje: 14"
    - Dois pontos de atenção na separação, o pedido atrasado e os 5 pendentes.
    - Se quiser ver um pedido atrasado, mande o número dele, como 10432.
    - Ao todo, 8 pedidos estão aguardando ou em separação.
  wrong:
    - Há 3 pedidos aguardando e 5 em separação.
    - Três pedidos estão atrasados.
    - Há dois pedidos com prazo vencido.
    - Há 8 pedidos aguardando.
    - Nenhum pedido está atrasado.
    - Só um pedido está em separação.
    - Ontem foram concluídos 14 pedidos.
    - Há 14 pedidos atrasados.
    - "Atrasados: quatro"

- question: tem cimento?
  calls:
    - tool: wms/find_product
      arguments: {query: cimento}
      result:
        branchId: SP01
        metricas: {matches: 2}
        rows:
          - {productCode: CIM-0250, productName: Cimento CP II 50 kg, onHand: 520, reserved: 20, available: 500, stockValue: 18200}
          - {productCode: CIM-0325, productName: Cimento branco 25 kg, onHand: 80, reserved: 6, available: 74, stockValue: 4960}
  right:
    - "Encontrei 2 produtos:\n- Cimento CP II 50 kg (CIM-0250): 500 disponíveis de 520\n- Cimento branco 25 kg (CIM-0325): 74 disponíveis de 80"
    - Sim! Há 500 sacos de CP II de 50 kg e 74 do branco disponíveis.
    - No total, são 574 unidades de cimento disponíveis.
    - O CIM-0325 tem 80 em estoque, 6 reservadas.
    - Temos dois tipos de cimento, que somam 600 unidades em estoque.
  wrong:
    - O cimento branco tem 500 unidades disponíveis.
    - O CP II tem 520 disponíveis.
    - O CIM-0999 tem 500 disponíveis.
    - Há 50 unidades de cimento CP II disponíveis.
    - No total, são 600 unidades de cimento disponíveis.
    - Encontrei 3 produtos.

- question: cadê o pedido 10432?
  calls:
    - tool: wms/get_order
      arguments: {orderId: "10432"}
      result:
        branchId: SP01
        metricas: {}
        rows: [{orderId: "10432", status: billed, customer: Padaria Central, amount: 2350.9, createdAt: "2026-11-12T09:10:00-03:00", billedAt: "2026-11-16T15:30:00-03:00"}]
  right:
    - O pedido 10432, da Padaria Central, foi faturado em 16/11 às 15h30, no valor de R$ 2.350,90.
    - "Pedido nº 10432\nCliente: Padaria Central\nValor: R$ 2.350,90\nCriado em 12/11/2026"
    - "O #10432 já foi faturado (R$ 2.350,90) e ainda não saiu."
  wrong:
    - O pedido 10423 foi faturado, no valor de R$ 2.350,90.
    - O pedido 10432 vale R$ 10.432.
    - O pedido 10432 é do cliente Silva e vale R$ 2.350,90.
    - O pedido 10432 tem 4 itens.

- question: o que veio no protocolo 8841?
  calls:
    - tool: wms/get_inbound_products
      arguments: {protocolId: "8841"}
      result:
        branchId: SP01
        metricas: {items: 2, expectedQty: 350, receivedQty: 280}
        rows:
          - {protocolId: "8841", supplier: Tintas Sul, productCode: TIN-0018, productName: Tinta acrílica 18 L, expected: 150, received: 150, status: done}
          - {protocolId: "8841", supplier: Tintas Sul, productCode: ROL-0023, productName: Rolo de lã 23 cm, expected: 200, received: 130, status: in_progress}
  right:
    - O protocolo 8841, da Tintas Sul, tem 2 itens, com 280 unidades recebidas de 350 previstas.
    - Ainda faltam 70 unidades do rolo de lã.
    - Já chegaram 80% do previsto.
    - "- Tinta acrílica 18 L: 150/150\n- Rolo de lã 23 cm: 130/200"
    - Faltam 20% para concluir o recebimento.
  wrong:
    - Foram recebidas 350 unidades, de 280 previstas.
    - Ainda faltam 70 unidades da tinta acrílica.
    - Foram recebidos 200 rolos.
    - O protocolo 8814 tem 2 itens.

- question: quanto dá o estoque mais o que vai chegar?
  calls:
    - *stock
    - tool: calculadora/soma
      arguments: {numero1: 7319, numero2: 1500}
      result: {operacao: soma, numero1: 7319, numero2: 1500, resultado: 8819, expressao: 7319 + 1500 = 8819}
  wrong:
    - Com o que vai chegar, serão 8.819 unidades.
    - Vão chegar 1.500 unidades.

- question: se eu vender 500, quanto sobra?
  calls:
    - *stock
    - tool: calculadora/subtracao
      arguments: {numero1: 7200, numero2: 500}
      result: {operacao: subtracao, numero1: 7200, numero2: 500, resultado: 6700, expressao: 7200 - 500 = 6700}
  right:
    - Se você vender 500, sobram 6.700 unidades disponíveis.
    - 7.200 - 500 = 6.700
  wrong:
    - Há 6.700 unidades disponíveis.
    - Há 500 unidades reservadas.

- question: João tinha 15 maçãs e ganhou sete. Quantas tem?
  calls:
    - tool: calculadora/soma
      arguments: {numero1: 15, numero2: 7}
      result: {operacao: soma, numero1: 15, numero2: 7, resultado: 22, expressao: 15 + 7 = 22}
  right:
    - João tem 22 maçãs, pois 15 + 7 = 22.
  wrong:
    - João tem 23 maçãs.

- question: quanto mesmo?
  lastReply: Há 7.319 unidades em estoque.
  right:
    - Posso consultar estoque, pedidos e faturamento de até 90 dias. Atendo 24 horas por dia.
    - "Você pode pedir, por exemplo, \"pedido 10432\" ou \"faturamento de 01/11 a 15/11\"."
    - Ligue para (11) 4002-8922, das 8h às 18h.
    - Sei fazer as quatro operações.
  wrong:
    - São 7.319 unidades em estoque.
    - Temos 7.319.
    - Foram três pedidos cancelados.

- question: quem mais comprou em outubro, e como foi contra setembro?
  calls:
    - tool: &sales {name: query_sales, title: Vendas, description: "Pedidos faturados, sem os cancelados."}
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
