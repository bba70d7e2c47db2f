name: consultas
title: Atendimentos
description: Consultas marcadas na clínica.
scope: agenda
dataset:
  source: SELECT * FROM visits
  branch: unit_id
  time: starts_at
  dimensions:
    medico: {key: doctor_id, label: doctor, title: Médico, words: [doutor, profissional]}
    convenio: {key: insurer, title: Convênio, words: [plano de saúde]}
    especialidade: {key: specialty}
    consulta: {key: visit_id, show: [medico]}
  measures:
    consultas: {count: "*"}
    receita: {sum: price, unit: BRL, words: [arrecadação]}
    pacientes: {countDistinct: patient_id}
    espera: {mean: waited, unit: min, title: Tempo de espera}
    receitaPorConsulta: {ratio: [receita, consultas], unit: BRL}
  segments:
    faltas: {where: "state = 'missed'", words: [não compareceu]}
    retornos: {where: "is_return"}
