instructions: >-
  O empréstimo consignado é uma jornada: siga o `next` de cada resultado, com os `arguments` que
  ele traz. Só contrate depois de mostrar os termos e ouvir um sim. Para rever um contrato ou
  o seu link, comece a jornada de novo.

vocabulary:
  options: [oferta, ofertas]
  optionUnits: [parcelas]
  besideAmount: [simular, simula, simule]
  otherAmounts: [parcela, parcelas, prestação, prestações, mensalidade, mensal, desconto, descontar,
                 descontando, pagando, margem, salário, renda, benefício, aposentadoria, ganho, recebo]
  besideYes: [contratar, fechar]
  besideCancel: [contratação, proposta, simulação, contrato]

sandbox: {}

variables:
  baseUrl: CONSIGNADO_CORE_URL
  token: CONSIGNADO_CORE_TOKEN
