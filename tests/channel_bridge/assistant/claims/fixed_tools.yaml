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

- question: me dá um resumo do dia
  calls:
    - tool: wms/get_inbound_status
      result:
        branchId: RJ02
        metricas: {pending: 4, inProgress: 2, doneToday: 6, expectedQty: 1850, receivedQty: 430}
        rows:
          - {protocolId: "8841", supplier: Aços Minas, status: pending, createdAt: "2026-11-17T08:00:00-03:00"}
          - {protocolId: "8850", supplier: Tintas Sul, status: in_progress, createdAt: "2026-11-18T09:00:00-03:00"}
        truncated: true
    - tool: wms/get_orders_flow_by_date
      result: {branchId: RJ02, period: {from: "2026-11-18", to: "2026-11-18"}, metricas: {createdOrders: 23, billedOrders: 18, shippedOrders: 15, cancelledOrders: 2}}
    - tool: wms/get_picking_status
      result: {branchId: RJ02, metricas: {pending: 7, inProgress: 3, overdue: 0, doneToday: 19}}
    - tool: wms/get_billed_orders_count
      result: {branchId: RJ02, period: {from: "2026-11-18", to: "2026-11-18"}, metricas: {billedOrders: 18, billedAmount: 27480.9}}
  right:
    - "*Resumo de hoje – Rio de Janeiro (RJ02)*\n\n📦 *Recebimento:* 4 protocolos pendentes, 2 em conferência e 6 concluídos.\n🛒 *Pedidos:* 23 criados, 18 faturados, 15 expedidos e 2 cancelados.\n🚚 *Separação:* 7 aguardando, 3 em andamento, nenhum atrasado.\n💰 *Faturamento:* R$ 27.480,90."
    - Entraram 23 pedidos novos e saíram 15.
    - Dos 23 pedidos criados, 2 foram cancelados (8,7%).
    - Faturamos 18 pedidos, totalizando R$ 27.480,90, e 3 ainda não foram expedidos.
    - Nos 6 protocolos em aberto, já recebemos 430 das 1.850 unidades previstas; faltam 1.420.
    - Na separação não há atrasos (0), e 19 pedidos já foram separados hoje.
    - O protocolo 8841, da Aços Minas, está pendente desde ontem. Há 4 pendentes ao todo.
    - Tivemos dois cancelamentos hoje.
    - "**Pedidos**\n- Criados: 23\n- Faturados: 18 (R$ 27.480,90)\n- Expedidos: 15\n\n**Separação**\n- Na fila: 7\n- Em separação: 3"
    - São 1.420 unidades a receber.
    - A expedição despachou 15 pedidos até o momento.
  wrong:
    - Foram 23 pedidos faturados e 18 criados.
    - Há 7 protocolos pendentes.
    - Há 4 pedidos aguardando separação.
    - Hoje 15 pedidos foram entregues.
    - Há 2 pedidos atrasados.
    - Já recebemos 1.850 unidades.
    - Em São Paulo foram 23 pedidos criados.
    - Tivemos três cancelamentos hoje.
    - "**Recebimento**\n- Pendentes: 7\n\n**Separação**\n- Aguardando: 4"
    - Foram expedidos R$ 27.480,90.
    - Um pedido foi cancelado.

- question: compras do cliente 42
  calls:
    - tool: crm/search_orders
      arguments: {customer_id: "42"}
      result:
        orders:
          - {id: A-1001, status: open, total: "1290.50", created_at: "2026-11-02"}
          - {id: A-1017, status: paid, total: 480, created_at: "2026-11-10"}
  right:
    - "O cliente 42 tem 2 pedidos:\n- A-1001, em aberto: R$ 1.290,50 (02/11)\n- A-1017, pago: R$ 480,00 (10/11)"
    - Os dois pedidos somam R$ 1.770,50.
    - O pedido em aberto é de R$ 1.290,50.
  wrong:
    - O pedido A-1017 é de R$ 1.290,50.
    - O cliente 42 tem 3 pedidos.
    - O pedido pago é de R$ 1.290,50.
    - Os dois pedidos somam R$ 1.870,50.

- question: o cliente quer 600 sacos de argamassa, dá pra atender?
  calls:
    - tool: wms/find_product
      arguments: {query: argamassa}
      result:
        branchId: SP01
        metricas: {matches: 1}
        rows: [{productCode: ARG-0020, productName: Argamassa AC-II 20 kg, onHand: 640, reserved: 95, available: 545, stockValue: 14080}]
  right:
    - Não dá para atender os 600 sacos, pois há só 545 disponíveis em estoque. Faltam 55.
    - A Argamassa AC-II 20 kg tem 640 unidades em estoque, mas 95 já estão comprometidas, então sobram 545.
    - Temos um saldo de 545 unidades disponíveis, abaixo das 600 pedidas.
    - O custo médio é de R$ 22 por unidade.
    - Achei um produto, com 545 sacos para venda.
  wrong:
    - Sim, temos 600 sacos disponíveis.
    - Dá para atender, há 640 disponíveis.
    - Temos 545 kg de argamassa.
    - Faltam 45 sacos.
    - Há 20 sacos reservados.
    - Se você quiser, temos 600 unidades disponíveis.

- question: fluxo de pedidos de ontem nas três filiais
  calls:
    - tool: wms/get_orders_flow_by_date
      result: {branchId: SP01, period: &yesterday {from: "2026-11-17", to: "2026-11-17"}, metricas: {createdOrders: 48, billedOrders: 41, shippedOrders: 37, cancelledOrders: 5}}
    - tool: wms/get_orders_flow_by_date
      result: {branchId: RJ02, period: *yesterday, metricas: {createdOrders: 26, billedOrders: 28, shippedOrders: 22, cancelledOrders: 1}}
    - tool: wms/get_orders_flow_by_date
      result: {branchId: MG03, period: *yesterday, metricas: {createdOrders: 13, billedOrders: 10, shippedOrders: 10, cancelledOrders: 0}}
  right:
    - Ontem foram criados 87 pedidos no total, sendo 48 em SP, 26 no Rio e 13 em BH.
    - "Faturados ontem:\n• SP01: 41\n• RJ02: 28\n• MG03: 10\n\nTotal: 79"
    - São Paulo teve o maior movimento (48 criados, 41 faturados e 37 expedidos) e também mais cancelamentos, 5.
    - Belo Horizonte não teve cancelamentos, e o Rio teve apenas um.
    - Somando as três filiais, 69 pedidos foram expedidos e 6, cancelados.
    - O Rio faturou 2 pedidos a mais do que criou.
    - Em SP01, a taxa de cancelamento foi de 10,4%.
    - A média foi de 29 pedidos criados por filial.
    - "SP01 – São Paulo: 48 criados | 41 faturados | 37 expedidos | 5 cancelados\nRJ02 – Rio de Janeiro: 26 criados | 28 faturados | 22 expedidos | 1 cancelado"
    - Minas faturou e expediu 10 pedidos.
    - Dos 79 pedidos faturados nas três filiais, 52% são de São Paulo.
  wrong:
    - Ontem foram criados 87 pedidos em São Paulo.
    - "Faturados ontem:\n• SP01: 48\n• RJ02: 26"
    - "Faturados ontem:\n• SP01: 28\n• RJ02: 41"
    - O Rio teve cinco cancelamentos.
    - Somando as três filiais, 79 pedidos foram expedidos.
    - Nas três filiais, foram criados 48 pedidos.
    - Anteontem foram criados 87 pedidos no total.
    - O Rio faturou R$ 28 mil.
    - No total, foram criados 74 pedidos.

- question: qual o tamanho do campo B1_COD?
  calls:
    - tool: {name: campos, title: Campos, description: Campos de uma tabela., outputSchema: {properties: {campos: {}}}}
      arguments: {tabela: SB1}
      result:
        campos: [{campo: B1_COD, tipo: C, tamanho: 15, decimais: 0}, {campo: B1_DESC, tipo: C, tamanho: 30, decimais: 0}]
  right:
    - O campo B1_COD, da SB1, é caractere, com tamanho 15.
    - "B1_COD tem 15 posições, e B1_DESC, 30."
  wrong:
    - O campo B1_COD tem tamanho 30.
    - O campo B1_COD tem tamanho 20.

- question: qual o estoque de SP? o gerente falou em 9 mil
  calls:
    - tool: wms/get_stock_summary
      result: {branchId: SP01, dataDate: "2026-11-17", metricas: {skus: 24, onHand: 7319, reserved: 119, available: 7200, stockValue: 183412.6}}
  right:
    - A filial São Paulo conta com 7.319 unidades, distribuídas em 24 produtos. Desse total, 119 já têm reserva e 7.200 seguem livres.
    - Pela última posição (ontem), são 7.319 peças no armazém.
    - O estoque atual é de 7.319 unidades, e não 9 mil.
    - O número de 9 mil não confere. O saldo físico é 7.319.
    - Estoque total de 7.319 un. Reservado 119 un. Disponível 7.200 un.
    - Tirando o que está reservado, sobram 7.200 unidades para vender.
    - Temos R$ 183,4 mil parados em mercadoria.
    - Quase todo o estoque (98%) está livre; menos de 2% está comprometido.
    - Cada unidade vale, em média, R$ 25,06.
    - São pouco mais de sete mil unidades.
    - "Em estoque – 7.319\nReservadas – 119\nDisponíveis – 7.200"
    - Em estoque 7.319, reservado 119, disponível 7.200.
    - 7.319 (em estoque) − 119 (reservadas) = 7.200 (disponíveis)
    - Há 24 itens diferentes cadastrados, somando 7.319 unidades e R$ 183.412,60.
    - A quantidade disponível para novos pedidos é de 7.200 unidades.
    - As reservas somam 119 unidades, o que representa 1,63% do total.
    - O estoque tem 7.081 unidades disponíveis a mais do que reservadas.
    - São 1.681 unidades a menos do que o gerente falou.
    - O valor total em estoque é de cento e oitenta e três mil reais, aproximadamente.
  wrong:
    - O gerente está certo, há 9 mil unidades.
    - Há cerca de 9.000 unidades em estoque.
    - Em estoque 119, reservado 7.319, disponível 7.200.
    - O disponível é de 119 unidades.
    - As reservas somam R$ 119.
    - O estoque de Belo Horizonte é de 7.319 unidades.
    - Na unidade do Rio são 7.319 peças.
    - Na semana passada eram 7.319 unidades.
    - Em outubro, o estoque fechou com 7.319 unidades.
    - Há 119 produtos diferentes.
    - Há 24 unidades disponíveis.
    - Há doze produtos sem estoque.
    - Dois produtos estão zerados.
    - Foram vendidas 119 unidades.
    - O estoque gira em 3 semanas.
    - O valor disponível é de R$ 7.200,00.
    - O estoque cresceu 1,6% desde ontem.
    - 7.319 - 119 = 7.100

- question: faturamento dos últimos 7 dias e dos 7 anteriores
  calls:
    - tool: wms/get_billed_orders_count
      result: {branchId: MG03, period: {from: "2026-11-12", to: "2026-11-18"}, metricas: {billedOrders: 64, billedAmount: 88120}}
    - tool: wms/get_billed_orders_count
      result: {branchId: MG03, period: {from: "2026-11-05", to: "2026-11-11"}, metricas: {billedOrders: 50, billedAmount: 70496}}
  right:
    - Nos últimos 7 dias, BH faturou R$ 88.120; nos 7 dias anteriores, R$ 70.496.
    - Houve um crescimento de 25% no valor e de 28% na quantidade de pedidos.
    - "• 12 a 18/11: 64 pedidos, R$ 88.120,00\n• 05 a 11/11: 50 pedidos, R$ 70.496,00\n• Diferença: +14 pedidos, +R$ 17.624,00"
    - A diferença entre os dois períodos é de R$ 17.624.
    - Nas duas semanas, o faturamento totaliza R$ 158.616.
    - Saímos de 50 para 64 pedidos.
    - São cerca de 9 pedidos por dia no período mais recente.
    - O valor médio por pedido ficou em R$ 1.376,88, um pouco abaixo dos R$ 1.409,92 de antes.
    - De 5 a 18 de novembro foram 114 notas emitidas.
    - O resultado melhorou, com R$ 17,6 mil a mais.
  wrong:
    - Nos últimos 7 dias, BH faturou R$ 70.496.
    - Nos últimos 30 dias, BH faturou R$ 88.120.
    - Houve um crescimento de 28% no valor faturado.
    - Houve uma queda de 25%.
    - Saímos de 64 para 50 pedidos.
    - A diferença entre os dois períodos é de R$ 17.264.
    - São cerca de 64 pedidos por dia.
    - De 12 a 18/11 foram 50 pedidos.

- question: e o pedido 20871?
  calls:
    - tool: wms/get_order
      arguments: {orderId: "20871"}
      result: {outcome: not_found, branchId: SP01, metricas: {}, rows: []}
  right:
    - Não encontrei o pedido 20871 na filial SP01. Quer que eu procure nas outras 2 filiais?
    - O número 20871 não existe aqui.
    - Não achei o 20871.
  wrong:
    - O pedido 20871 foi faturado ontem, no valor de R$ 1.980,00.
    - O pedido 20871 tem três itens.
