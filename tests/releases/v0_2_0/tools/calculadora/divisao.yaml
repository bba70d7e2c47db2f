# yaml-language-server: $schema=../tool.schema.json
name: divisao
operation: divisao
title: Divisão
description: Divide numero1 por numero2, ambos inteiros. Dá também o quociente inteiro e o resto.
scope: calculadora
sameFor: [vendedor, cliente]
inputSchema:
  type: object
  properties:
    numero1: &operand
      {type: integer, minimum: -999999999999999, maximum: 999999999999999, description: Dividendo.}
    numero2: {<<: *operand, description: Divisor.}
  required: [numero1, numero2]

python: operations:divide
outputSchema:
  properties:
    operacao: {type: string}
    numero1: {type: integer}
    numero2: {type: integer}
    resultado: {type: number}
    expressao: {type: string}
    resultado_inteiro: {type: integer}
    resto: {type: integer}
    error: {type: string}

chat:
  keywords: [calcule, calcula, calcular, calculadora, elevado, raiz quadrada]
  patterns:
    - "{numero1} dividido|/|÷ {numero2}"
    - "divida|divide|dividir|divisão {numero1} {numero2}"
  example: 100 dividido por 4
  summary: divisão
  arguments:
    numero1: {take: number, prompt: "Qual é o primeiro número?"}
    numero2: {take: number, prompt: "Qual é o segundo número?"}
  reply: "{numero1} ÷ {numero2} = *{resultado}*"
