name: contas_a_receber
title: Contas a receber
description: Títulos em aberto.
scope: financeiro
dataset:
  source: SELECT * FROM bills
  branch: branch_id
  dimensions:
    cliente: {key: customer, words: [devedor]}
    banco: {key: bank}
    forma_de_pagamento: {key: method}
  measures:
    saldo: {sum: balance, unit: BRL, title: Saldo em aberto}
    titulos: {count: "*", title: Títulos, words: [duplicatas]}
    atraso: {max: days_late, unit: dias, title: Dias de atraso}
  segments:
    vencidos: {where: days_late > 0, words: [inadimplência]}
    a_vencer: {where: days_late <= 0}
