# Written and labelled by a model. Today is Wednesday, 18/11/2026, unless a scene says otherwise.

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
    - Anteontem foram R$ 42.090,23; ontem, R$ 50.214,60.
    - Ontem o Rio faturou dois pedidos a mais que anteontem.
    - O faturamento avançou cerca de 19% de um dia para o outro.
    - Na média dos dois dias, o Rio faturou R$ 46.152,42.
    - "*28/12:* 35 pedidos – R$ 42.090,23\n*29/12:* 37 pedidos – R$ 50.214,60"
  wrong:
    - Hoje o Rio já faturou R$ 50.214,60.
    - "*28/12:* 37 pedidos\n*29/12:* 35 pedidos"
    - O faturamento avançou 29% de um dia para o outro.
    - Ontem o Rio faturou 50.214 pedidos.
    - Ontem BH faturou R$ 50.214,60.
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
    - O Parafuso sextavado M10 x 50 tem 3.463 unidades em estoque, 3.373 disponíveis.
    - Do autobrocante há 3.016 unidades reservadas.
    - Achei três tipos de parafuso. O de maior valor em estoque é o M8 x 40, com R$ 14.046,87.
    - Os três somam 35.828 unidades em estoque.
    - "PAR-0840: 12.865 un disponíveis\nPAR-1050: 3.373 un disponíveis\nPAR-4232: 13.566 un disponíveis"
  wrong:
    - O M10 x 50 tem 3.463 unidades disponíveis.
    - Do M8 x 40 há 3.016 unidades reservadas.
    - Achei cinco tipos de parafuso.
    - Os três somam 35.828 unidades disponíveis.
    - "PAR-0840: 3.373 un disponíveis\nPAR-1050: 12.865 un disponíveis"
    - Do M8 x 40 há 15.783 unidades disponíveis.
    - O M10 x 50 tem 12.865 unidades disponíveis.
    - O parafuso autobrocante custa R$ 3.979,68.
    - Temos 3 unidades de parafuso.
    - O PAR-0850 tem 3.373 unidades disponíveis.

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
    - No Rio de Janeiro há 70.324 unidades em estoque, e 62.628 estão livres.
    - Reservadas, são 7.696 unidades.
    - O Rio guarda R$ 202,6 mil em 24 produtos.
    - "Resumo da RJ02:\nEm estoque: 70.324 un\nDisponível: 62.628 un (89%)\nReservado: 7.696 un (11%)"
    - São pouco mais de setenta mil unidades. Posso ajudar em mais alguma coisa?
  wrong:
    - No Rio há 62.628 unidades em estoque, e 70.324 estão livres.
    - Reservadas, são 7.969 unidades.
    - O Rio tem 24 pedidos.
    - Na semana passada, o Rio tinha 70.324 unidades.
    - O Rio perdeu 7.696 unidades.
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
    - BH faturou 280 pedidos na semana passada e expediu 284.
    - De 21 a 27/12 entraram 295 pedidos em Belo Horizonte.
    - Houve 12 cancelamentos no período, cerca de 4% dos criados.
    - Foram faturados, em média, 40 pedidos por dia.
    - "🧾 Criados: 295\n💰 Faturados: 280\n🚚 Expedidos: 284\n❌ Cancelados: 12"
  wrong:
    - BH expediu 295 pedidos na semana passada.
    - Em dezembro entraram 295 pedidos em BH.
    - Houve vinte cancelamentos.
    - Há 12 pedidos atrasados.
    - BH faturou R$ 280 mil.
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

- question: como tá o protocolo 8994?
  today: 2026-12-30
  calls:
    - tool: wms/get_inbound_products
      arguments: {branchId: SP01, protocolId: '8994'}
      result:
        branchId: SP01
        metricas: {items: 3, expectedQty: 4850, receivedQty: 3776}
        rows:
          - {protocolId: '8994', supplier: Elétrica Fio Forte, productCode: CAB-0025, productName: 'Cabo flexível 2,5 mm, rolo de 100 m', expected: 60, received: 43, status: in_progress}
          - {protocolId: '8994', supplier: Elétrica Fio Forte, productCode: POR-0008, productName: Porca sextavada M8, expected: 4700, received: 3648, status: in_progress}
          - {protocolId: '8994', supplier: Elétrica Fio Forte, productCode: ROL-0023, productName: Rolo de lã 23 cm, expected: 90, received: 85, status: in_progress}
  right:
    - "O protocolo 8994, da Elétrica Fio Forte, está em conferência: 3.776 de 4.850 unidades recebidas (78%)."
    - "São 3 itens:\n- Cabo flexível 2,5 mm: 43 de 60\n- Porca sextavada M8: 3.648 de 4.700\n- Rolo de lã 23 cm: 85 de 90"
    - Faltam 1.074 unidades, a maior parte de porca sextavada (1.052).
    - Do rolo de lã faltam apenas 5 unidades.
    - Eram esperados 60 rolos de cabo e chegaram 43.
    - No protocolo 8994 estavam previstas 4.850 unidades, e 3.776 já foram recebidas.
    - Da porca sextavada M8 chegaram 3.648 das 4.700 unidades.
    - Ainda faltam 17 unidades do cabo flexível.
    - O protocolo tem três itens, todos da Elétrica Fio Forte.
    - "O rolo de lã está quase completo: 85 de 90 (94%)."
  wrong:
    - Estavam previstas 3.776 unidades.
    - Da porca sextavada chegaram 4.700 unidades.
    - Ainda faltam 43 unidades do cabo flexível.
    - O protocolo 8949 tem 3 itens.
    - Vieram 85 rolos de lã avariados.
    - Já foram recebidas 4.850 unidades.
    - Do cabo flexível chegaram 60 unidades.
    - Faltam 17 unidades do rolo de lã.
    - O protocolo tem 5 itens.
    - O protocolo 8994 vale R$ 4.850,00.

- question: SP tem mais estoque que BH?
  today: 2026-12-30
  calls:
    - tool: wms/get_stock_summary
      arguments: {branchId: SP01}
      result:
        branchId: SP01
        dataDate: '2026-12-30'
        metricas: {skus: 24, onHand: 113678, reserved: 14983, available: 98695, stockValue: 328568.64}
    - tool: wms/get_stock_summary
      arguments: {branchId: MG03}
      result:
        branchId: MG03
        dataDate: '2026-12-30'
        metricas: {skus: 24, onHand: 107476, reserved: 13841, available: 93635, stockValue: 308146.1}
  right:
    - "Tem, sim: São Paulo está com 113.678 unidades, e Belo Horizonte, com 107.476."
    - A diferença é de 6.202 unidades, ou cerca de 5,8%.
    - Em valor, são R$ 328,6 mil em SP e R$ 308,1 mil em BH.
    - As duas filiais somam 192.330 unidades disponíveis.
    - Ambas trabalham com 24 produtos.
    - "| | SP01 | MG03 |\n|---|---|---|\n| Em estoque | 113.678 | 107.476 |\n| Reservado | 14.983 | 13.841 |\n| Disponível | 98.695 | 93.635 |"
  wrong:
    - Belo Horizonte tem 6.202 unidades a mais que São Paulo.
    - São Paulo tem 93.635 unidades disponíveis.
    - As duas filiais somam 221.154 unidades disponíveis.
    - As três filiais somam R$ 636.714,74 em estoque.
    - BH tem 13.841 unidades disponíveis e 93.635 reservadas.

- question: pedidos do Rio na primeira quinzena
  today: 2026-12-30
  calls:
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: RJ02, initialDate: '2026-12-01', finalDate: '2026-12-15'}
      result:
        branchId: RJ02
        period: {from: '2026-12-01', to: '2026-12-15'}
        metricas: {createdOrders: 449, billedOrders: 429, shippedOrders: 431, cancelledOrders: 19}
  right:
    - De 1 a 15 de dezembro, o Rio registrou 449 pedidos criados, 429 faturados, 431 expedidos e 19 cancelados.
    - Foram praticamente 30 pedidos novos por dia.
    - Os cancelamentos (19) representam 4,2% dos pedidos criados.
    - Na primeira quinzena saíram 431 pedidos do Rio.
    - "Criados: *449*\nFaturados: *429*\nExpedidos: *431*\nCancelados: *19*\n\nPosso detalhar por dia, se quiser."
  wrong:
    - Na segunda quinzena, o Rio criou 449 pedidos.
    - Foram faturados 431 pedidos.
    - Foram dezoito cancelamentos.
    - Há 449 pedidos em aberto no Rio.
    - O Rio faturou R$ 429 mil na quinzena.

- question: faturamento de quarta passada, dia 23. foi uns 70 mil?
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: SP01, targetDate: '2026-12-23'}
      result:
        branchId: SP01
        period: {from: '2026-12-23', to: '2026-12-23'}
        metricas: {billedOrders: 44, billedAmount: 59047.95}
  right:
    - "Foi um pouco menos: R$ 59.047,95 em 44 pedidos, na quarta-feira, 23/12."
    - No dia 23, São Paulo faturou R$ 59 mil, cerca de R$ 11 mil abaixo do que você estimou.
    - O ticket médio daquele dia foi de R$ 1.342.
    - Foram quarenta e quatro pedidos faturados.
    - Não foram 70 mil, e sim R$ 59.047,95.
  wrong:
    - Correto, foram uns 70 mil.
    - No dia 22, São Paulo faturou R$ 59.047,95.
    - Foram R$ 95.047,95 em 44 pedidos.
    - Foram 44 pedidos expedidos.
    - Hoje São Paulo faturou R$ 59.047,95.

- question: tem tubo de 25 no Rio?
  today: 2026-12-30
  calls:
    - tool: wms/find_product
      arguments: {branchId: RJ02, query: tubo}
      result:
        branchId: RJ02
        dataDate: '2026-12-30'
        metricas: {matches: 1}
        rows:
          - {productCode: TUB-0025, productName: 'Tubo de PVC soldável 25 mm, 6 m', onHand: 617, reserved: 122, available: 495, stockValue: 14499.5}
  right:
    - Tem! O Tubo de PVC soldável 25 mm (6 m) está com 495 unidades disponíveis no Rio.
    - São 617 tubos em estoque, sendo 122 reservados.
    - Cerca de 20% do saldo está reservado; o restante, 495 un, está livre.
    - O saldo do TUB-0025 vale R$ 14.499,50, o que dá R$ 23,50 por unidade.
  wrong:
    - Há 617 tubos disponíveis.
    - O tubo de 32 mm tem 495 unidades disponíveis.
    - São 495 tubos reservados.
    - Há 495 metros de tubo disponíveis.
    - Vendemos 122 tubos hoje.

- question: recebimento do Rio
  today: 2026-12-30
  calls:
    - tool: wms/get_inbound_status
      arguments: {branchId: RJ02}
      result:
        branchId: RJ02
        metricas: {pending: 0, inProgress: 3, doneToday: 0, expectedQty: 8830, receivedQty: 7775}
        rows:
          - {protocolId: '8879', supplier: Metalúrgica Três Pinos, status: in_progress, createdAt: '2026-12-28T15:39:00-03:00'}
          - {protocolId: '8880', supplier: Tintas Maré Clara, status: in_progress, createdAt: '2026-12-29T08:15:00-03:00'}
          - {protocolId: '8881', supplier: Metalúrgica Três Pinos, status: in_progress, createdAt: '2026-12-29T18:02:00-03:00'}
  right:
    - No Rio não há protocolos pendentes; 3 estão em conferência.
    - Das 8.830 unidades previstas, 7.775 já chegaram. Faltam 1.055.
    - O recebimento dos protocolos abertos está 88% completo.
    - "*Recebimento — RJ02*\nPendentes: 0\nEm conferência: 3\nPrevisto: 8.830 un\nJá recebido: 7.775 un"
    - Dois dos protocolos são da Metalúrgica Três Pinos (8879 e 8881).
  wrong:
    - Há 3 protocolos pendentes no Rio.
    - Ainda faltam 7.775 unidades.
    - Estão previstas 7.775 unidades.
    - A Tintas Maré Clara tem dois protocolos.
    - Chegaram 8.830 unidades.

- question: estoque consolidado
  today: 2026-12-30
  calls:
    - tool: wms/get_stock_summary
      arguments: {branchId: '*'}
      result:
        branchIds: [SP01, RJ02, MG03]
        dataDate: '2026-12-30'
        metricas: {skus: null, onHand: 291478, reserved: 36520, available: 254958, stockValue: 839267.22}
  right:
    - Somando as três filiais, há 291.478 unidades em estoque, avaliadas em R$ 839.267,22.
    - Estão disponíveis 254.958 unidades; outras 36.520 estão reservadas.
    - O estoque consolidado vale cerca de R$ 840 mil.
    - Aproximadamente 87% do estoque está livre para venda.
    - São quase 300 mil unidades no total. Quer que eu abra pelas 3 filiais?
  wrong:
    - São Paulo tem 291.478 unidades em estoque.
    - Temos 72 produtos cadastrados.
    - Há 291.478 unidades disponíveis.
    - As reservas valem R$ 36.520.
    - Há um ano, o estoque era de 291.478 unidades.

- question: o 13563 já saiu?
  today: 2026-12-30
  calls:
    - tool: wms/get_order
      arguments: {orderId: '13563', branchId: MG03}
      result:
        branchId: MG03
        metricas: {}
        rows:
          - {orderId: '13563', status: shipped, customer: Construtora Jatobá, amount: 11253.3, createdAt: '2026-12-28T09:43:00-03:00', billedAt: '2026-12-28T17:02:00-03:00', shippedAt: '2026-12-29T00:18:00-03:00', cancelledAt: null}
  right:
    - Já saiu, sim. O pedido 13563, da Construtora Jatobá (R$ 11.253,30), foi expedido ontem, às 00:18.
    - "Pedido nº 13563: faturado em 28/12, valor de R$ 11.253,30."
    - É um pedido de R$ 11,3 mil, expedido em 29/12/2026.
  wrong:
    - O pedido 13563 é de R$ 1.125,33.
    - O pedido 13564, da Construtora Jatobá, já saiu.
    - Foi dado um desconto de 5% no pedido.

- question: BH ontem e anteontem
  today: 2026-12-30
  calls:
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: MG03, targetDate: '2026-12-28'}
      result:
        branchId: MG03
        period: {from: '2026-12-28', to: '2026-12-28'}
        metricas: {createdOrders: 64, billedOrders: 36, shippedOrders: 19, cancelledOrders: 1}
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: MG03, targetDate: '2026-12-29'}
      result:
        branchId: MG03
        period: {from: '2026-12-29', to: '2026-12-29'}
        metricas: {createdOrders: 46, billedOrders: 56, shippedOrders: 55, cancelledOrders: 4}
  right:
    - "*Ontem (29/12)*: 46 criados, 56 faturados, 55 expedidos e 4 cancelados.\n*Anteontem (28/12)*: 64 criados, 36 faturados, 19 expedidos e 1 cancelado."
    - "A expedição quase triplicou: passou de 19 para 55 pedidos."
    - Entraram 18 pedidos a menos ontem do que anteontem.
    - Nos dois dias, foram faturados 92 pedidos.
    - Anteontem houve apenas um cancelamento; ontem, quatro.
    - Os pedidos faturados subiram 56% de um dia para o outro.
  wrong:
    - Ontem foram criados 64 pedidos.
    - A expedição caiu de 55 para 19 pedidos.
    - Entraram 18 pedidos a mais ontem do que anteontem.
    - Nos dois dias, foram expedidos 92 pedidos.
    - Ontem houve apenas um cancelamento.

- question: faturamento dos últimos 7 dias
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: SP01, initialDate: '2026-12-24', finalDate: '2026-12-30'}
      result:
        branchId: SP01
        period: {from: '2026-12-24', to: '2026-12-30'}
        metricas: {billedOrders: 278, billedAmount: 425285.13}
  right:
    - Nos últimos 7 dias (24 a 30/12), São Paulo faturou **R$ 425.285,13**, em 278 pedidos.
    - Dá uma média de R$ 60.755 por dia e R$ 1.529,80 por pedido.
    - Foram R$ 425 mil em uma semana. 👏
    - São Paulo faturou 278 pedidos no período, perto de 40 por dia.
  wrong:
    - Nos últimos 30 dias, São Paulo faturou R$ 425.285,13.
    - Foram R$ 452.285,13 em 278 pedidos.
    - Recebemos 278 pagamentos.
    - O resultado ficou 12% acima da semana anterior.
    - Belo Horizonte faturou 278 pedidos.

- question: tenho 1.400 sacos de cimento pra vender?
  today: 2026-12-30
  calls:
    - tool: wms/find_product
      arguments: {branchId: SP01, query: cimento}
      result:
        branchId: SP01
        dataDate: '2026-12-30'
        metricas: {matches: 1}
        rows:
          - {productCode: CIM-0050, productName: 'Cimento CP II, saco de 50 kg', onHand: 1485, reserved: 175, available: 1310, stockValue: 54202.5}
  right:
    - "Não: são 1.310 sacos disponíveis em São Paulo, 90 a menos do que você precisa."
    - O estoque físico é de 1.485 unidades, mas 175 já estão reservadas.
    - "Cimento CP II (50 kg): 1.310 un disponíveis, de 1.485 em estoque."
    - O cimento em estoque vale R$ 54.202,50.
  wrong:
    - Sim, há 1.400 sacos disponíveis.
    - Sim, há 1.485 sacos disponíveis.
    - O saco de cimento custa R$ 54,20.
    - Há 175 sacos a caminho.
    - Há 1.310 kg de cimento disponíveis.

- question: SP e BH faturaram quanto na segunda?
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: SP01, targetDate: '2026-12-28'}
      result:
        branchId: SP01
        period: {from: '2026-12-28', to: '2026-12-28'}
        metricas: {billedOrders: 38, billedAmount: 98074.38}
    - tool: wms/get_billed_orders_count
      arguments: {branchId: MG03, targetDate: '2026-12-28'}
      result:
        branchId: MG03
        period: {from: '2026-12-28', to: '2026-12-28'}
        metricas: {billedOrders: 36, billedAmount: 51950}
  right:
    - Na segunda-feira (28/12), São Paulo faturou R$ 98.074,38 e Belo Horizonte, R$ 51.950,00.
    - Juntas, as duas somaram R$ 150.024,38 em 74 pedidos.
    - SP faturou 89% a mais que BH, com só 2 pedidos a mais.
    - O ticket médio de São Paulo foi de R$ 2.580,90.
    - "**São Paulo**: 38 pedidos, R$ 98,1 mil\n**Belo Horizonte**: 36 pedidos, R$ 52 mil"
  wrong:
    - BH faturou R$ 98.074,38 na segunda.
    - Juntas, as duas somaram R$ 160.024,38.
    - Ontem São Paulo faturou R$ 98.074,38.
    - O Rio faturou R$ 51.950,00.
    - BH faturou 89% a mais que SP.

- question: estoque de BH. tem uns 120 mil itens, né?
  today: 2026-12-30
  calls:
    - tool: wms/get_stock_summary
      arguments: {branchId: MG03}
      result:
        branchId: MG03
        dataDate: '2026-12-30'
        metricas: {skus: 24, onHand: 107476, reserved: 13841, available: 93635, stockValue: 308146.1}
  right:
    - "Um pouco menos que isso: são 107.476 unidades em Belo Horizonte."
    - BH tem 107.476 unidades, sendo 93.635 disponíveis e 13.841 reservadas.
    - O estoque vale R$ 308.146,10 e tem 24 produtos diferentes.
    - Não chega a 120 mil. O total é de cerca de 107 mil unidades.
    - As reservas são 12,9% do estoque.
  wrong:
    - Isso, são 120 mil itens em BH.
    - BH tem 107.476 produtos diferentes.
    - Há 13.841 unidades em falta.
    - O estoque disponível vale R$ 93.635.
    - No início do mês, BH tinha 107.476 unidades.

- question: como está a separação no geral?
  today: 2026-12-30
  calls:
    - tool: wms/get_picking_status
      arguments: {branchId: '*'}
      result:
        branchIds: [SP01, RJ02, MG03]
        metricas: {pending: 25, inProgress: 12, overdue: 10, doneToday: 0}
  right:
    - Somando todas as filiais, há 25 pedidos aguardando e 12 em separação.
    - ⚠️ 10 pedidos estão com o prazo vencido.
    - São 37 pedidos em aberto, dos quais 10 atrasados.
    - "Aguardando: 25 | Em separação: 12 | Atrasados: 10 | Concluídos hoje: 0"
    - Cerca de 27% dos pedidos em aberto já passaram do prazo.
  wrong:
    - Há 12 pedidos aguardando e 25 em separação.
    - Dez pedidos foram concluídos hoje.
    - O Rio tem 10 pedidos atrasados.
    - Há 47 pedidos atrasados.
    - O atraso médio é de 10 horas.

- question: pedidos de SP em novembro
  today: 2026-12-30
  calls:
    - tool: wms/get_orders_flow_by_date
      arguments: {branchId: SP01, initialDate: '2026-11-01', finalDate: '2026-11-30'}
      result:
        branchId: SP01
        period: {from: '2026-11-01', to: '2026-11-30'}
        metricas: {createdOrders: 1385, billedOrders: 1320, shippedOrders: 1298, cancelledOrders: 56}
  right:
    - Em novembro, São Paulo criou 1.385 pedidos, faturou 1.320 e expediu 1.298.
    - Houve 56 cancelamentos, o equivalente a 4% dos pedidos criados.
    - Foram cerca de 46 pedidos novos por dia.
    - No mês passado saíram quase 1.300 pedidos de São Paulo.
    - Foram faturados 22 pedidos a mais do que os expedidos.
  wrong:
    - Em novembro, São Paulo faturou 1.385 pedidos.
    - Neste mês, São Paulo criou 1.385 pedidos.
    - Houve 65 cancelamentos.
    - Foram entregues 1.298 pedidos no prazo.
    - São Paulo vendeu 1.320 unidades.

- question: recebimento de BH
  today: 2026-12-30
  calls:
    - tool: wms/get_inbound_status
      arguments: {branchId: MG03}
      result:
        branchId: MG03
        metricas: {pending: 0, inProgress: 3, doneToday: 0, expectedQty: 13340, receivedQty: 12269}
        rows:
          - {protocolId: '8979', supplier: Metalúrgica Três Pinos, status: in_progress, createdAt: '2026-12-28T09:20:00-03:00'}
          - {protocolId: '8980', supplier: Metalúrgica Três Pinos, status: in_progress, createdAt: '2026-12-29T03:57:00-03:00'}
          - {protocolId: '8981', supplier: Cimentos Pedra Mansa, status: in_progress, createdAt: '2026-12-29T09:21:00-03:00'}
  right:
    - BH tem 3 protocolos em conferência e nenhum pendente.
    - Já foram recebidas 12.269 das 13.340 unidades previstas, ou 92%.
    - Restam 1.071 unidades para chegar.
    - "Em conferência: 8979 e 8980 (Metalúrgica Três Pinos) e 8981 (Cimentos Pedra Mansa)."
  wrong:
    - BH tem 3 protocolos concluídos.
    - Já foram recebidas 13.340 unidades.
    - Restam 12.269 unidades para chegar.
    - O protocolo 8982 é da Cimentos Pedra Mansa.

- question: tem lâmpada no Rio?
  today: 2026-12-30
  calls:
    - tool: wms/find_product
      arguments: {branchId: RJ02, query: lampada}
      result:
        branchId: RJ02
        dataDate: '2026-12-30'
        metricas: {matches: 1}
        rows:
          - {productCode: LAM-0009, productName: Lâmpada LED 9 W, onHand: 1976, reserved: 198, available: 1778, stockValue: 13634.4}
  right:
    - Sim, a Lâmpada LED 9 W tem 1.778 unidades disponíveis no Rio de Janeiro.
    - São 1.976 lâmpadas no estoque; 198 já estão reservadas.
    - "LAM-0009 – Lâmpada LED 9 W\n• Em estoque: 1.976\n• Reservado: 198\n• Disponível: 1.778\n• Valor: R$ 13.634,40"
    - Dá para vender até 1.778 unidades hoje.
  wrong:
    - Há 1.976 lâmpadas disponíveis.
    - A lâmpada custa R$ 9,00.
    - Há 1.778 lâmpadas disponíveis em São Paulo.
    - Chegam mais 198 lâmpadas amanhã.

- question: faturamento do mês, todas as filiais. chuto 4,5 milhões
  today: 2026-12-30
  calls:
    - tool: wms/get_billed_orders_count
      arguments: {branchId: '*', initialDate: '2026-12-01', finalDate: '2026-12-30'}
      result:
        branchIds: [SP01, RJ02, MG03]
        period: {from: '2026-12-01', to: '2026-12-30'}
        metricas: {billedOrders: 3267, billedAmount: 4897115.23}
  right:
    - "Foi mais que isso: R$ 4.897.115,23 em dezembro, nas três filiais."
    - Já são 3.267 pedidos faturados neste mês.
    - O mês está em quase R$ 4,9 milhões.
    - Cada pedido vale, em média, R$ 1.499.
    - São cerca de R$ 397 mil acima do seu palpite.
  wrong:
    - Acertou, são R$ 4,5 milhões.
    - Já são 3.627 pedidos faturados.
    - O ano está em R$ 4.897.115,23.
    - BH faturou R$ 4,9 milhões no mês.
    - O lucro do mês é de R$ 4,9 milhões.
