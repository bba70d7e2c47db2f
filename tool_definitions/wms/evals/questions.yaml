# A starter set for `guarita eval`, written and labelled by a model. It names the demo's branches.
# A question with no `tool` should call none; a dated one with no dates is about today.

- {question: "estoque", tool: get_stock_summary}
- {question: "Como tá o estoque do Rio?", tool: get_stock_summary, arguments: {branchId: RJ02}}
- {question: "estoqe de sao paulo", tool: get_stock_summary, arguments: {branchId: SP01}}
- {question: "Qual o valor do estoque em BH?", tool: get_stock_summary, arguments: {branchId: MG03}}
- {question: "quantas unidades estão reservadas na SP01?", tool: get_stock_summary, arguments: {branchId: SP01}}
- {question: "Quanto dinheiro temos parado em mercadoria?", tool: get_stock_summary}
- {question: "e em SP01?", after: ["estoque do Rio"], tool: get_stock_summary, arguments: {branchId: SP01}}

- {question: "tem parafuso sextavado?", tool: find_product, arguments: {query: parafuso sextavado}}
- {question: "Quanto temos de cimento no Rio?", tool: find_product, arguments: {query: cimento, branchId: RJ02}}
- {question: "saldo do PAR-0840", tool: find_product, arguments: {query: PAR-0840}}
- {question: "ainda tem furadeira em estoque?", tool: find_product, arguments: {query: furadeira}}
- {question: "procura fita isolante pra mim", tool: find_product, arguments: {query: fita isolante}}
- {question: "O cliente quer argamassa, dá pra atender?", tool: find_product, arguments: {query: argamassa}}
- {question: "acabou a trena?", tool: find_product, arguments: {query: trena}}
- {question: "e disjuntor?", after: ["tem lâmpada em SP01?"], tool: find_product, arguments: {query: disjuntor}}

- {question: "recebimento", tool: get_inbound_status}
- {question: "O que está chegando em Belo Horizonte?", tool: get_inbound_status, arguments: {branchId: MG03}}
- {question: "quantos protocolos estão pendentes?", tool: get_inbound_status}
- {question: "Como anda a conferência hoje?", tool: get_inbound_status}
- {question: "tem caminhão de fornecedor pra descarregar?", tool: get_inbound_status}

- {question: "produtos do protocolo 8841", tool: get_inbound_products, arguments: {protocolId: "8841"}}
- {question: "O que veio no protocolo 8790 de São Paulo?", tool: get_inbound_products, arguments: {protocolId: "8790", branchId: SP01}}
- {question: "protocolo oito mil oitocentos e quarenta e um", tool: get_inbound_products, arguments: {protocolId: "8841"}}
- {question: "quais produtos faltam receber?", tool: get_inbound_products}
- {question: "me lista os itens do recebimento 8802", tool: get_inbound_products, arguments: {protocolId: "8802"}}

- {question: "separacao", tool: get_picking_status}
- {question: "Quantos pedidos estão em separação no Rio?", tool: get_picking_status, arguments: {branchId: RJ02}}
- {question: "tem pedido atrasado?", tool: get_picking_status}
- {question: "como está a fila do picking", tool: get_picking_status}
- {question: "falta muita coisa pra separar?", tool: get_picking_status}
- {question: "O pessoal do galpão tá dando conta dos prazos?", tool: get_picking_status}

- {question: "pedidos de hoje", tool: get_orders_flow_by_date}
- {question: "Quantos pedidos entraram ontem?", tool: get_orders_flow_by_date, arguments: {targetDate: today-1}}
- {question: "fluxo de pedidos da semana passada", tool: get_orders_flow_by_date, arguments: {initialDate: monday-7, finalDate: monday-1}}
- {question: "quantos foram expedidos anteontem em SP01", tool: get_orders_flow_by_date, arguments: {targetDate: today-2, branchId: SP01}}
- {question: "Tivemos quantos cancelamentos este mês?", tool: get_orders_flow_by_date, arguments: {initialDate: month}}
- {question: "pedidos de 4 a 22 de março de 2026", tool: get_orders_flow_by_date, arguments: {initialDate: 2026-03-04, finalDate: 2026-03-22}}
- {question: "quantas entregas despachamos nos últimos 7 dias?", tool: get_orders_flow_by_date, arguments: {initialDate: today-6}}

- {question: "cadê o pedido 10432", tool: get_order, arguments: {orderId: "10432"}}
- {question: "O pedido 10500 já foi faturado?", tool: get_order, arguments: {orderId: "10500"}}
- {question: "status do pedido nº 11.204 no Rio", tool: get_order, arguments: {orderId: "11204", branchId: RJ02}}
- {question: "pedido um zero quatro três dois", tool: get_order, arguments: {orderId: "10432"}}
- {question: "cliente tá cobrando o 10877, já saiu?", tool: get_order, arguments: {orderId: "10877"}}
- {question: "e o 10433?", after: ["pedido 10432 em SP01"], tool: get_order, arguments: {orderId: "10433"}}

- {question: "quantos pedidos faturamos ontem", tool: get_billed_orders_count, arguments: {targetDate: today-1}}
- {question: "Faturamento de hoje em São Paulo", tool: get_billed_orders_count, arguments: {branchId: SP01}}
- {question: "quanto vendemos no mês passado?", tool: get_billed_orders_count, arguments: {initialDate: last_month, finalDate: month-1}}
- {question: "faturamento desta semana", tool: get_billed_orders_count, arguments: {initialDate: monday}}
- {question: "Quanto o Rio faturou este ano?", tool: get_billed_orders_count, arguments: {initialDate: year, branchId: RJ02}}
- {question: "faturados em 5/3/26", tool: get_billed_orders_count, arguments: {targetDate: 2026-03-05}}
- {question: "faturamento dos últimos trinta dias", tool: get_billed_orders_count, arguments: {initialDate: today-29}}
- {question: "quantas notas emitimos ontem?", tool: get_billed_orders_count, arguments: {targetDate: today-1}}
- {question: "e ontem?", after: ["faturamento de hoje em SP01"], tool: get_billed_orders_count, arguments: {targetDate: today-1, branchId: SP01}}

- {question: "Quem ganhou o jogo ontem?"}
- {question: "vai chover amanhã em São Paulo?"}
- {question: "me conta uma piada"}
- {question: "Obrigado!"}
- {question: "Quem é você?"}
- {question: "faturamento de 31 de fevereiro"}
- {question: "qual o salário do gerente?"}
