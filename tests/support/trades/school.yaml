name: matriculas
title: Matrículas
description: Matrículas feitas na escola.
scope: secretaria
perBranch: false
dataset:
  source: SELECT * FROM enrolments
  time: enrolled_at
  defaultPeriod: year
  dimensions:
    curso: {key: course}
    turno: {key: shift}
    professor: {key: teacher}
    turma: {key: class}
  measures:
    matriculas: {count: "*", title: Matrículas}
    alunos: {countDistinct: student_id, words: [estudantes]}
    mensalidade: {sum: fee, unit: BRL}
    nota: {mean: grade, title: Nota média}
  segments:
    bolsistas: {where: has_grant}
    trancadas: {where: is_suspended}
