instructions: >-
  O empréstimo consignado é uma jornada: siga o `next` de cada resultado, com os `arguments` que
  ele traz. Só contrate depois de mostrar os termos e ouvir um sim.

vocabulary:
  options: [oferta, ofertas]
  optionUnits: [parcelas]
  besideAmount: [simular, simula, simule]
  besideYes: [contratar, fechar]
  besideCancel: [contratação, proposta, simulação, contrato]

sandbox: {}

variables:
  baseUrl: CONSIGNADO_CORE_URL
  token: CONSIGNADO_CORE_TOKEN
