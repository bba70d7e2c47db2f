# yaml-language-server: $schema=../tool.schema.json
name: soma
operation: soma
title: Soma
description: Soma dois números inteiros.
scope: calculadora
sameFor: [vendedor, cliente]
inputSchema:
  type: object
  properties:
    numero1: &operand
      {type: integer, minimum: -999999999999999, maximum: 999999999999999, description: Primeira parcela.}
    numero2: {<<: *operand, description: Segunda parcela.}
  required: [numero1, numero2]

python: operations:add
outputSchema:
  properties:
    operacao: {type: string}
    numero1: {type: integer}
    numero2: {type: integer}
    resultado: {type: number}
    expressao: {type: string}

chat:
  keywords: [calcule, calcula, calcular, calculadora, elevado, raiz quadrada]
  patterns:
    - "{numero1} mais|+ {numero2}"
    - "{numero1} somado|somados {numero2}"
    - "some|soma|somar|adicione {numero1} {numero2}"
  example: 15 mais 7
  summary: soma
  arguments:
    numero1: {take: number, prompt: "Qual é o primeiro número?"}
    numero2: {take: number, prompt: "Qual é o segundo número?"}
  reply: "{numero1} + {numero2} = *{resultado}*"
