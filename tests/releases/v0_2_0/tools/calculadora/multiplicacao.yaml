# yaml-language-server: $schema=../tool.schema.json
name: multiplicacao
operation: multiplicacao
title: Multiplicação
description: Multiplica dois números inteiros.
scope: calculadora
sameFor: [vendedor, cliente]
inputSchema:
  type: object
  properties:
    numero1: &operand
      {type: integer, minimum: -999999999999999, maximum: 999999999999999, description: Primeiro fator.}
    numero2: {<<: *operand, description: Segundo fator.}
  required: [numero1, numero2]

python: operations:multiply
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
    - "{numero1} vezes|multiplicado|x|×|* {numero2}"
    - "multiplique|multiplica|multiplicar|multiplicação {numero1} {numero2}"
  example: 8 vezes 6
  summary: multiplicação
  arguments:
    numero1: {take: number, prompt: "Qual é o primeiro número?"}
    numero2: {take: number, prompt: "Qual é o segundo número?"}
  reply: "{numero1} × {numero2} = *{resultado}*"
