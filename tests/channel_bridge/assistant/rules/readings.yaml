# What each message is read as, on Wednesday 2026-11-18. `>` comes between the messages of one
# conversation. `in_short` in tests/support/reading.py gives the notation.

warehouse:
  # Fixed tools
  qnt faturamos hj?: get_billed_orders_count 11-18
  faturamento consolidado de ontem: get_billed_orders_count branchId=* 11-17
  faturamento da semana passada > e na semana anterior?: get_billed_orders_count 11-02..11-08
  faturamento terça-feira dia 17: get_billed_orders_count 11-17
  recebimeto ta em dia?: get_inbound_status
  então eu tava aqui pensando quanto será que a gente faturou lá no rio no mês passado:
    get_billed_orders_count 10-01..10-31 RJ02
  cliente tá no balcão querendo furadeira, tem aí?: find_product query=furadeira
  tem luva grande?: find_product query=luva grande
  preciso de vinte trenas: find_product query=trenas
  rapidão antes da reunião me passa o faturamento da semana: get_billed_orders_count 11-16..11-18
  favor informar o estoque. Att, Marcos: get_stock_summary
  cabo flexível 2,5: find_product query=cabo flexível 2,5
  qual filial tem mais cimento: find_product query=cimento branchId=*
  o 12100: get_order orderId=12100
  já despacharam o 12044?: get_order orderId=12044
  quanto faturou ontem e como tá o estoque?: get_billed_orders_count 11-17; get_stock_summary
  estoque, separação e faturamento de hoje:
    get_stock_summary; get_picking_status; get_billed_orders_count 11-18
  situação dos pedidos 12001, 12002 e 12003:
    get_order orderId=12001; get_order orderId=12002; get_order orderId=12003
  tem trena ou furadeira?: find_product query=trena; find_product query=furadeira

  # Datasets
  faturamento do cliente silva ontem: analyze_billing faturamento cliente:in:silva 11-17
  faturamento médio da semana: analyze_billing faturamento by=dia 11-16..11-18
  faturamento por dia da semana passada: analyze_billing faturamento by=dia 11-09..11-15
  faturamento mês a mês: analyze_billing faturamento by=mes 12-01..11-18
  faturamento de ontem à tarde: analyze_billing faturamento segments=tarde 11-17
  5 produtos com mais reserva: analyze_stock reservado by=produto direction=desc limit=5
  10 maiores pedidos de ontem: analyze_orders valor by=pedido direction=desc 11-17
  últimos 5 pedidos:
    analyze_orders valor by=pedido orderBy=criado_em direction=desc limit=5 11-19..11-18
  qual o pedido mais atrasado:
    analyze_picking horas_de_atraso separacoes by=pedido segments=atrasados direction=desc limit=1
  qual o protocolo mais antigo em aberto:
    analyze_receiving protocolos by=protocolo segments=em_aberto orderBy=aberto_em direction=asc limit=1
  qual produto mais vende?: analyze_sales quantidade vendas by=produto direction=desc limit=1
  qual produto mais faturou?: analyze_sales vendas quantidade by=produto direction=desc limit=1
  produtos com mais de 5000 em estoque:
    analyze_stock valor quantidade by=produto quantidade:gt:5000
  clientes acima de 2 milhões e meio no ano:
    analyze_billing faturamento by=cliente faturamento:gt:2500000 01-01..11-18
  pedidos entre 2 e 5 mil ontem: analyze_orders valor by=pedido valor:gte:2000 valor:lte:5000 11-17
  pedidos de até 200 reais ontem: analyze_orders valor by=pedido valor:lte:200 11-17
  quais clientes não compraram essa semana:
    analyze_customers dias_sem_comprar by=cliente dias_sem_comprar:gte:3
  quanto tempo leva em média pra expedir um pedido: analyze_shipments horas_desde_o_pedido
  quanto % do estoque tá reservado: analyze_stock parte_reservada
  qual horário de pico dos pedidos:
    analyze_orders pedidos by=hora orderBy=pedidos direction=desc limit=1
  o que tá acabando no estoque: analyze_stock_cover cobertura by=produto segments=acabando
  qual unidade tem mais estoque: analyze_stock valor by=filial direction=desc branchId=*
  quantas cargas chegaram ontem: analyze_receiving protocolos recebido 11-17
  como estamos em relação ao mesmo período do ano passado?:
    analyze_billing faturamento compare=year 11-01..11-30
  vendemos mais ontem ou hoje?: analyze_billing faturamento compare=previous 11-18
  rio ou sp, quem faturou mais?:
    analyze_billing faturamento by=filial direction=desc branchId=* filial:in:RJ02,SP01
  pior dia de outubro:
    analyze_billing faturamento by=dia orderBy=faturamento direction=asc limit=1 10-01..10-31
  quais clientes caíram esse mês:
    analyze_billing faturamento by=cliente compare=previous orderBy=variacao direction=asc 11-01..11-30
  valor dos pedidos que entraram ontem: analyze_orders valor 11-17
  quantas vendas por dia: analyze_billing pedidos faturamento by=dia 11-01..11-18
  faturamento de ontem sem o rio:
    analyze_billing faturamento by=filial branchId=* filial:in:SP01,MG03 11-17
  quanto o rio representa do faturamento: analyze_billing faturamento by=filial branchId=* RJ02
  separação por cliente: analyze_picking separacoes by=cliente segments=em_aberto
  itens do pedido 12001: analyze_sales vendas quantidade by=produto pedido:in:12001 11-19..11-18
  os pedidos que tão com a separação atrasada:
    analyze_picking separacoes by=pedido segments=atrasados
  vendemos mais que SP ontem?:
    analyze_billing faturamento by=filial branchId=* filial:in:SP01,RJ02,MG03 11-17
  o maior pedido que o rio faturou ontem:
    analyze_billing faturamento pedidos by=pedido direction=desc limit=1 11-17 RJ02
  vendas de todas menos o rio: analyze_billing faturamento branchId=* filial:in:SP01,MG03
  o segundo maior cliente: analyze_billing faturamento by=cliente direction=desc limit=1 offset=1
  3º produto mais vendido:
    analyze_sales quantidade vendas by=produto direction=desc limit=1 offset=2
  segunda vendeu mais que terça?: analyze_billing faturamento compare=previous 11-17
  pedidos em aberto há mais de uma semana:
    analyze_orders dias_em_aberto by=pedido segments=em_aberto dias_em_aberto:gt:7
  clientes com mais de um pedido hoje: analyze_orders pedidos by=cliente pedidos:gt:1 11-18
  clientes com taxa de cancelamento acima de 10%:
    analyze_orders taxa_de_cancelamento by=cliente taxa_de_cancelamento:gt:10
  pedidos abaixo de 500 cancelados: analyze_cancellations valor cancelados by=pedido valor:lt:500
  quantos clientes não compraram esse mês:
    analyze_customers dias_sem_comprar by=cliente dias_sem_comprar:gte:18
  quanto tem pra faturar hoje: analyze_orders valor pedidos segments=a_faturar
  pedidos de hoje em aberto: analyze_orders valor pedidos by=pedido segments=em_aberto 11-18
  qual filial fez a maior venda: analyze_billing maior_pedido by=filial branchId=*
  qual vendedor vendeu mais pra clientes do rio:
    analyze_sales vendas by=vendedor direction=desc limit=1 RJ02
  quantas unidades vendemos ontem: analyze_sales quantidade 11-17
  quantidade vendida ontem: analyze_sales quantidade 11-17
  recorde de pedidos num dia:
    analyze_orders pedidos by=dia orderBy=pedidos direction=desc limit=1 11-19..11-18
  faturamento diário de outubro: analyze_billing faturamento by=dia 10-01..10-31
  qual a segunda filial que mais vende:
    analyze_sales vendas by=filial direction=desc limit=1 offset=1 branchId=*
  carteira de hoje: analyze_orders valor by=pedido segments=em_aberto

  # Follow-ups
  faturamento de outubro > por cliente: analyze_billing faturamento by=cliente 10-01..10-31
  faturamento de outubro > por cliente > só da filial do Rio:
    analyze_billing faturamento by=cliente 10-01..10-31 RJ02
  faturamento da semana passada > abre por dia: analyze_billing faturamento by=dia 11-09..11-15
  quantos pedidos atrasados? > quais são?: analyze_picking separacoes by=pedido segments=atrasados
  faturamento de ontem > e no rio? > e somando tudo?: get_billed_orders_count branchId=* 11-17
  faturamento de ontem > não, de anteontem: get_billed_orders_count 11-16
  faturamento de ontem > não é de sp, é do rio: get_billed_orders_count 11-17 RJ02
  faturamento de ontem > mesma coisa pra semana passada: get_billed_orders_count 11-09..11-15
  faturamento de outubro > quem comprou mais?:
    analyze_billing faturamento by=cliente direction=desc 10-01..10-31
  top 5 clientes de outubro > e os piores?:
    analyze_billing faturamento by=cliente direction=asc limit=5 10-01..10-31
  top 5 clientes de outubro > mostra 20:
    analyze_billing faturamento by=cliente direction=desc limit=20 10-01..10-31
  top 5 clientes de outubro > e de todas as filiais:
    analyze_billing faturamento by=cliente direction=desc limit=5 branchId=* 10-01..10-31
  top 5 clientes de outubro > e por número de pedidos?:
    analyze_billing pedidos by=cliente direction=desc limit=5 10-01..10-31
  recebimento > por fornecedor: analyze_receiving protocolos by=fornecedor segments=em_aberto
  faturamento de ontem > separa por filial: analyze_billing faturamento by=filial branchId=* 11-17
  quantos cancelados ontem > me mostra eles: analyze_cancellations valor cancelados by=pedido 11-17
  compara com o faturamento de outubro: analyze_billing faturamento compare=previous 11-01..11-30
  maior cliente nas três filiais:
    analyze_billing faturamento by=cliente direction=desc limit=1 branchId=*
  maior cliente de SP e RJ:
    analyze_billing faturamento by=cliente direction=desc limit=1 branchId=* filial:in:SP01,RJ02
  faturamento das três filiais: analyze_billing faturamento by=filial branchId=*
  vendas por vendedor ontem > e o total?: analyze_sales vendas 11-17
  vendas por vendedor ontem > e por produto?: analyze_sales vendas quantidade by=produto 11-17
  faturamento de ontem > comparado com o rio:
    analyze_billing faturamento by=filial branchId=* filial:in:SP01,RJ02,MG03 11-17
  top 5 clientes > e o segundo? > e em outubro?:
    analyze_billing faturamento by=cliente direction=desc limit=1 offset=1 10-01..10-31
  segundo maior cliente > e o maior?: analyze_billing faturamento by=cliente direction=desc limit=1
  5 piores clientes > mostra 20: analyze_billing faturamento by=cliente direction=asc limit=20
  vendas do vendedor Carlos > por vendedor: analyze_sales vendas by=vendedor
  vendas por vendedor em outubro > quem cresceu?:
    analyze_sales vendas by=vendedor compare=previous orderBy=variacao direction=desc 10-01..10-31
  quantos clientes compraram ontem > quais?: analyze_billing faturamento clientes by=cliente 11-17
  vendas de ontem > e de manhã? > e à tarde?: analyze_billing faturamento segments=tarde 11-17

  # Words that stop an answer
  pedido 12100 > e o anterior?: get_order orderId=12100 ?o anterior
  faturamento das duas filiais: get_billed_orders_count ?das duas filiais
  faturamento de ambas as filiais: get_billed_orders_count ?ambas as filiais
  melhor vendedor de cada filial:
    analyze_sales vendas by=vendedor,filial direction=desc branchId=* ?melhor
  quem vendeu mais em cada filial:
    analyze_sales vendas by=filial,vendedor direction=desc branchId=* ?mais
  quem vendeu mais que o carlos ontem:
    analyze_sales vendas by=vendedor compare=previous orderBy=variacao direction=desc 11-18 ?carlos ?mais que
  faturamento por cliente > compara os dois clientes:
    analyze_billing faturamento by=cliente compare=previous 11-01..11-30 ?dois
  estoque vencido: get_stock_summary ?vencido
  vendas por equipe: get_billed_orders_count ?equipe
  faturamento do cliente: get_billed_orders_count ?cliente
  quanto vamos faturar esse mês:
    analyze_orders valor pedidos segments=a_faturar 11-01..11-18 ?vamos
  cancela o pedido 12001: get_order orderId=12001 ?cancela
  quem mais separou hoje: get_picking_status ?quem ?mais
  obrigado pelo faturamento: get_billed_orders_count ?obrigado pelo
  manda a nota fiscal: analyze_billing pedidos ?fiscal
  faturamento de ontem à noite: get_billed_orders_count 11-17 ?noite
  faturamento depois do dia 15: get_billed_orders_count 11-15 ?depois
  faturamento acumulado: get_billed_orders_count ?acumulado
  vendas é um saco: get_billed_orders_count ?saco
  fiz um pedido de aumento: get_order ?fiz ?aumento
  o gerente vendeu quanto?: get_billed_orders_count ?gerente
  quantos pedidos foram abertos ontem: get_orders_flow_by_date 11-17 ?foram abertos
  pedidos com mais de 2 itens: analyze_sales vendas by=pedido vendas:gt:2 ?itens
  vendas do primeiro trimestre > e o segundo?: get_billed_orders_count 01-01..03-31 ?segundo
  ticket médio do melhor vendedor: analyze_sales ticket by=vendedor direction=desc limit=1 ?melhor
  o que o maior cliente comprou:
    analyze_billing faturamento by=cliente direction=desc limit=1 ?o que
  maiores clientes que pararam de comprar:
    analyze_customers dias_sem_comprar by=cliente direction=desc ?maiores
  vendedor com maior pedido: analyze_sales pedidos by=vendedor direction=desc limit=1 ?maior
  quantos pedidos fez o cliente que mais comprou:
    analyze_billing pedidos faturamento by=cliente direction=desc limit=1 ?mais
  clientes que caíram mais de 5 mil:
    analyze_billing faturamento by=cliente compare=previous orderBy=variacao direction=asc 11-01..11-30 ?mais de 5 mil
  clientes com mais de 10% do faturamento: analyze_billing faturamento by=cliente ?mais de 10
  quantos pedidos acima de 10 mil por dia:
    analyze_orders pedidos by=dia 11-01..11-18 ?acima de 10 mil
  faturamento acima de 100 mil ontem?: get_billed_orders_count 11-17 ?acima de 100 mil
  produtos com mais de 100 vendas: analyze_sales vendas quantidade by=produto ?mais de 100
  produtos sem giro há mais de 90 dias:
    analyze_stock_cover cobertura by=produto segments=sem_saida ?mais de 90
  pedidos acima de 5 mil ontem > e abaixo?:
    analyze_orders valor by=pedido compare=previous valor:gt:5000 11-17 ?abaixo
  faturamento de ontem > e o rio > e a diferença?: get_billed_orders_count 11-17 ?diferença
  pedidos de 5 mil: get_orders_flow_by_date ?5 mil
  quantos clientes novos esse mês: analyze_billing clientes 11-01..11-18 ?novos
  quantos clientes inativos: analyze_customers clientes dias_sem_comprar ?inativos
  faturamento dos clientes inativos: analyze_billing faturamento by=cliente ?inativos
  quantos pedidos em aberto tinha ontem: get_orders_flow_by_date 11-17 ?aberto
  dos pedidos de ontem quantos já saíram: get_orders_flow_by_date 11-17 ?dos
  pedidos que entraram ontem e saíram hoje: get_orders_flow_by_date 11-17 ?hoje
  vendas e estoque de cimento: find_product query=cimento ?vendas
  pedidos x cancelamentos ontem: get_orders_flow_by_date 11-17 ?x
  faturamento da manhã x tarde: get_billed_orders_count ?manhã ?x ?tarde
  maior queda de vendas:
    analyze_billing faturamento by=pedido compare=previous orderBy=variacao direction=asc limit=1 11-01..11-30 ?queda
  faturamento de cada sábado: get_billed_orders_count 11-14 ?de cada
  clientes que só compram à tarde: analyze_billing faturamento pedidos by=cliente segments=tarde ?só
  quantos clientes compraram de novo: analyze_customers clientes ?de novo
  notas de entrada de ontem: get_inbound_status ?ontem
  quanto entrou no caixa: analyze_receiving recebido ?no caixa
  quem recebeu hoje: analyze_receiving recebido 11-18 ?quem

  # Asides, slips, what points back at the last answer, and what no call gives
  preciso do valor do estoque de minas pra mandar pra contabilidade: get_stock_summary MG03
  preciso das vendas de outubro pra fechar o relatório: get_billed_orders_count 10-01..10-31
  quantos pedidos pra mandar pro financeiro: analyze_orders valor ?mandar
  quantos pedidos tem pra enviar: get_orders_flow_by_date ?enviar
  alguma novidade do pedido 10987? prometi retorno ainda hj: get_order orderId=10987
  me passa o faturamento de ontem, vou apresentar pra diretoria: get_billed_orders_count 11-17
  quanto faturamos ontem? só cimento: get_billed_orders_count 11-17 ?cimento
  estoqe de arruela lisa: find_product query=arruela lisa
  qual o tamanho da fila de separação em BH?: get_picking_status MG03
  a turma do picking ainda tem qtos pedidos pela frente: get_picking_status
  como está o almoxarifado: get_stock_summary
  tem cimento no almoxarifado?: find_product query=cimento
  5 itens que mais venderam em unidades nos ultimos 30 dias:
    analyze_sales quantidade by=produto direction=desc limit=5 10-20..11-18
  clientes que mais compraram nas últimas 2 semanas:
    analyze_billing faturamento by=cliente direction=desc 11-05..11-18
  os 5 dias que mais vendemos esse mês:
    analyze_billing faturamento by=dia orderBy=faturamento direction=desc limit=5 11-01..11-18
  pedidos que ja faturaram mas ainda nao foram expedidos:
    analyze_orders valor by=pedido segments=a_expedir
  tempo médio entre a entrada do pedido e a expedição: analyze_shipments horas_desde_o_pedido
  tempo médio entre o faturamento e a expedição: analyze_shipments horas_desde_o_faturamento
  faturamento do cliente silva mês passado > quais produtos eles levaram?:
    analyze_sales vendas quantidade by=produto cliente:in:silva 10-01..10-31
  5 maiores clientes do mês > quais produtos eles levaram?:
    analyze_sales vendas quantidade by=produto direction=desc limit=5 11-01..11-18 ?eles
  faturamento dessa semana > consegue quebrar por dia?:
    analyze_billing faturamento by=dia 11-16..11-18
  faturamento dessa semana > tem como separar por dia?:
    analyze_billing faturamento by=dia 11-16..11-18
  números dos pedidos atrasados: analyze_picking separacoes by=pedido segments=atrasados
  quantos pedidos cancelados ontem > me passa os números dos pedidos:
    analyze_cancellations valor cancelados by=pedido 11-17
  quantos pedidos cancelados ontem > me passa os números deles:
    analyze_cancellations valor cancelados by=pedido 11-17
  quantos pedidos cancelados ontem > qual o valor desses pedidos?:
    analyze_cancellations cancelados valor 11-17
  pedidos em aberto > desses, qual o maior?:
    analyze_orders valor pedidos by=pedido segments=em_aberto direction=desc limit=1
  pedidos atrasados > qual o valor desses pedidos?: get_picking_status ?valor
  pedidos de ontem > quantos desses pedidos foram faturados?: get_orders_flow_by_date 11-17 ?desses
  faturamento de outubro > quanto disso foi cancelado?:
    get_billed_orders_count 10-01..10-31 ?disso ?cancelado
  faturamento de outubro > quanto disso foi cimento?: get_billed_orders_count 10-01..10-31 ?cimento
  faturamento de outubro > qual foi o ticket médio?: analyze_billing ticket 10-01..10-31
  faturamento de outubro > qual o ticket médio?: analyze_billing ticket 10-01..10-31
  faturamento de outubro > quantas notas?: get_billed_orders_count 10-01..10-31
  faturamento de outubro > qual o faturamento?: get_billed_orders_count
  faturamento de outubro > quantos pedidos em aberto?: analyze_orders pedidos segments=em_aberto
  vendas do vendedor Carlos em outubro > quantos pedidos?:
    analyze_sales pedidos vendedor:in:Carlos 10-01..10-31
  vendas do vendedor Carlos em outubro > qual o ticket médio geral?: analyze_billing ticket
  top 5 clientes de outubro > quantas notas?:
    analyze_billing faturamento pedidos by=cliente direction=desc limit=5 10-01..10-31
  top 5 clientes de outubro > qual tem mais pedidos?:
    analyze_billing pedidos by=cliente direction=desc limit=5 10-01..10-31
  vendas de ontem > sem os cancelados:
    analyze_orders valor by=pedido segments=sem_cancelados 11-17 ?vendas
  faturamento dos pedidos cancelados: get_orders_flow_by_date ?faturamento
  quantos itens por pedido: analyze_sales vendas pedidos quantidade by=produto,pedido ?itens
  faturamento de outubro > qual vendedor vendeu mais?:
    analyze_sales vendas by=vendedor direction=desc limit=1 10-01..10-31
  cancelamentos de outubro > quem cancelou?:
    analyze_cancellations cancelados by=cliente 10-01..10-31
  faturamento de outubro > quantos cancelamentos no período?: get_orders_flow_by_date 10-01..10-31
  faturamento de ontem > quais pedidos ainda não foram faturados?:
    analyze_orders valor by=pedido segments=a_faturar
  clientes que sumiram esse ano: analyze_customers dias_sem_comprar by=cliente ?esse ano
  clientes com primeira compra esse mês: analyze_customers dias_como_cliente by=cliente ?esse mês
  clientes inativos esse mês: analyze_customers dias_sem_comprar by=cliente dias_sem_comprar:gte:18
  clientes sumidos desde outubro:
    analyze_customers dias_sem_comprar by=cliente dias_sem_comprar:gte:49
  valor dos produtos parados: analyze_orders valor segments=em_aberto ?produtos
  quanto de mercadoria parada: get_stock_summary ?parada
  quantos produtos estão acabando: analyze_stock_cover cobertura by=produto segments=acabando
  quem atende o maior cliente: analyze_sales vendas by=cliente direction=desc limit=1 ?quem
  quem comprou o produto mais vendido:
    analyze_sales quantidade vendas by=produto direction=desc limit=1 ?quem
  clientes que compraram ontem e hoje:
    analyze_billing faturamento by=cliente 11-17; analyze_billing faturamento by=cliente 11-18
  faturamento por cliente ontem e hoje: analyze_billing faturamento by=cliente 11-17..11-18
  quantas entregas fizemos: get_billed_orders_count ?entregas
  quantas entregas foram feitas hoje: analyze_receiving protocolos 11-18 ?entregas
  qual dia da semana tem mais cancelamento:
    analyze_billing faturamento by=dia_da_semana orderBy=faturamento direction=desc limit=1 ?cancelamento
  quantas separações estão atrasadas? > me passa os numeros dos pedidos:
    analyze_picking separacoes by=pedido segments=atrasados
  quantas unidades vendemos esse mês > e isso dá quanto em reais?:
    analyze_sales vendas 11-01..11-18
  quantidade reservada por produto > e em reais?: analyze_stock reservado by=produto ?reais

agenda:
  qual médico mais atendeu em outubro:
    consultas consultas by=medico direction=desc limit=1 10-01..10-31
  quanto arrecadamos ontem: consultas receita 11-17
  qual foi o faturamento da clínica em outubro: consultas receita 10-01..10-31
  valor médio da consulta: consultas receitaPorConsulta
  consultas do doutor Marcos: consultas receita consultas by=consulta medico:in:Marcos
  quantos não compareceram ontem: consultas consultas segments=faltas 11-17
  qual a espera média por unidade: consultas espera by=filial branchId=*
  consultas sem retorno ontem: consultas receita consultas by=consulta 11-17 ?sem retorno
  agendamentos de ontem por médico: consultas consultas by=medico 11-17 ?agendamentos

fretes:
  quantos km rodamos ontem: fretes km 11-17
  quantos quilos levamos ontem: fretes peso 11-17
  quanto pagamos em outubro: fretes frete 10-01..10-31
  custo por quilômetro: fretes custo_por_km
  peso por km: fretes peso ?por km
  entregas na cidade do Rio: fretes entregas by=destino ?Rio
  entregas pra Juiz de Fora: fretes entregas ?Juiz de Fora
  quem mais atrasou esse mês:
    fretes entregas frete by=motorista segments=atrasadas direction=desc 11-01..11-18
  qual transportadora é mais cara: fretes frete by=transportadora direction=desc limit=1 ?cara
  custo do motorista que mais rodou: fretes km by=motorista direction=desc limit=1 ?mais
  motoristas com mais de 5 toneladas: fretes frete by=motorista ?mais de 5 toneladas
  entregas para o Rio: fretes entregas ?Rio

financeiro:
  quem tá devendo mais: contas_a_receber saldo by=cliente direction=desc
  saldo em atraso por filial: contas_a_receber saldo by=filial segments=vencidos branchId=*
  total em aberto por forma de pagamento: contas_a_receber saldo by=forma_de_pagamento
  qual o maior atraso: contas_a_receber atraso
  clientes com mais de 30 dias de atraso: contas_a_receber atraso by=cliente atraso:gt:30
  saldo vencido de ontem: contas_a_receber saldo segments=vencidos ?ontem
  quanto vence hoje: contas_a_receber saldo ?vence
  clientes em dia: contas_a_receber saldo by=cliente ?em dia
  quanto tá vencido há mais de 30 dias: contas_a_receber atraso segments=vencidos ?mais de 30

secretaria:
  quantos se matricularam ontem: matriculas matriculas 11-17
  qual turma tem a melhor nota: matriculas nota by=turma direction=desc limit=1
  quantos estudantes bolsistas: matriculas alunos segments=bolsistas
  melhor aluno: matriculas alunos ?melhor
  quantos alunos com nota acima de 7 por turma: matriculas alunos nota by=turma ?acima de 7

vendas:
  quanto vendi hoje: query_sales faturamento 11-18
  quem vendeu menos esse mês: query_sales faturamento by=vendedor direction=asc 11-01..11-18
  tíquete médio de ontem: query_sales ticket 11-17
  vendas de ontem > por vendedor > só as grandes > e no rio:
    query_sales faturamento by=vendedor segments=grandes 11-17 RJ02
