name: fretes
title: Fretes
description: Conhecimentos de transporte emitidos.
scope: fretes
dataset:
  source: SELECT * FROM shipments
  branch: branch_id
  time: issued_at
  dimensions:
    motorista: {key: driver}
    transportadora: {key: carrier}
    destino: {key: city, title: Cidade de destino, words: [cidade]}
  measures:
    frete: {sum: price, unit: BRL, title: Valor do frete, words: [custo, gasto]}
    entregas: {count: "*", words: [viagens]}
    peso: {sum: weight, unit: kg}
    km: {sum: distance, unit: km, title: Quilômetros rodados}
    custo_por_km: {ratio: [frete, km], unit: BRL}
  segments:
    atrasadas: {where: is_late}
    avariadas: {where: is_damaged, words: [avaria]}
