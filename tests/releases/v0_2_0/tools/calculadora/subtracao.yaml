# yaml-language-server: $schema=../tool.schema.json
name: subtracao
operation: subtracao
title: Subtração
description: Subtrai numero2 de numero1, ambos inteiros.
scope: calculadora
sameFor: [vendedor, cliente]
inputSchema:
  type: object
  properties:
    numero1: &operand
      {type: integer, minimum: -999999999999999, maximum: 999999999999999, description: De quanto se tira.}
    numero2: {<<: *operand, description: Quanto se tira.}
  required: [numero1, numero2]

python: operations:subtract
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
    - "{numero1} menos|- {numero2}"
    - "subtraia|subtrai|subtrair|tire|tira|tirar {numero2} de {numero1}"
    - "subtraia|subtrair|subtração {numero1} por|menos|e {numero2}"
  example: 20 menos 5
  summary: subtração
  arguments:
    numero1: {take: number, prompt: "Qual é o primeiro número?"}
    numero2: {take: number, prompt: "Qual é o segundo número?"}
  reply: "{numero1} - {numero2} = *{resultado}*"
