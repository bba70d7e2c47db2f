# Written and labelled by a model. Today is Wednesday, 18/11/2026.

- question: quanto dá o estoque mais o que vai chegar?
  calls:
    - tool: wms/get_stock_summary
      result: {branchId: SP01, dataDate: "2026-11-18", metricas: {skus: 24, onHand: 7319, reserved: 119, available: 7200, stockValue: 1248530.75}}
    - tool: calculadora/soma
      arguments: {numero1: 7319, numero2: 1500}
      result: {operacao: soma, numero1: 7319, numero2: 1500, resultado: 8819, expressao: 7319 + 1500 = 8819}
  wrong:
    - Com o que vai chegar, serão 8.819 unidades.
    - Vão chegar 1.500 unidades.

- question: se eu vender 500, quanto sobra?
  calls:
    - tool: wms/get_stock_summary
      result: {branchId: SP01, dataDate: "2026-11-18", metricas: {skus: 24, onHand: 7319, reserved: 119, available: 7200, stockValue: 1248530.75}}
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

- question: vocês atendem sábado?
  right:
    - Estou disponível 24 horas por dia, todos os dias.
    - Posso ajudar de 3 formas, com estoque, pedidos e faturamento.
    - "Você pode:\n1. Consultar o estoque\n2. Ver um pedido\n3. Pedir o faturamento dos últimos 30 dias"
    - Tente de novo em 5 minutos, por favor.
    - Não encontrei nenhum pedido com esse número. Confira se ele tem 5 dígitos.
    - Só consigo consultar uma filial por vez, e períodos de no máximo 366 dias.
    - Você tem acesso a 3 filiais, SP01, RJ02 e MG03.
    - Mil desculpas, não entendi. Pode repetir mais uma vez?
    - Bom dia! Hoje é quarta-feira, 18 de novembro de 2026.
  wrong:
    - Sim, e no último sábado faturamos R$ 4.200.
    - Atendemos cerca de 40 clientes por sábado.
    - As vendas de sábado são 12% do total.

- question: quanto é 12% de 3.500?
  calls:
    - tool: calculadora/multiplicacao
      arguments: {numero1: 3500, numero2: 12}
      result: {operacao: multiplicacao, numero1: 3500, numero2: 12, resultado: 42000, expressao: 3500 × 12 = 42000}
    - tool: calculadora/divisao
      arguments: {numero1: 42000, numero2: 100}
      result: {operacao: divisao, numero1: 42000, numero2: 100, resultado: 420, resultado_inteiro: 420, resto: 0, expressao: 42000 ÷ 100 = 420}
  right:
    - 12% de 3.500 é 420.
    - 3.500 × 12 ÷ 100 = 420
  wrong:
    - 12% de 3.500 é 402.
