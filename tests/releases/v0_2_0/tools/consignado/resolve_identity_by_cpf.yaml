# yaml-language-server: $schema=../tool.schema.json
name: resolve_identity_by_cpf
title: Identificação por CPF
description: >-
  Identifica o cliente pelo CPF, quando o telefone não basta. Três CPFs errados bloqueiam novas
  tentativas por um tempo: use só o que a própria pessoa informou.
scope: consignado
guests: true
annotations: {readOnlyHint: true, idempotentHint: false}
inputSchema:
  type: object
  properties:
    cpf: {type: string, maxLength: 32, description: "O CPF, com ou sem pontuação."}
  required: [cpf]
cpfArgument: cpf

http:
  method: POST
  path: /v1/customers/identify
  body: {cpf: "{cpf}", phone: "{journey.phone}"}
outputSchema:
  properties:
    resolved: {type: boolean}
    reasonCode: {type: string}
  required: [resolved]

journey:
  name: consignado
  step: 2
  needsOn: {whatsapp: [phone]}
  ask:
    argument: cpf
    prompt: Para saber com quem estou falando, qual é o seu CPF?
    lastDigitsPrompt: Para saber com quem estou falando, quais são os {count} últimos dígitos do seu CPF?
  when: {resolved: true}
  gives: identity
  keeps: {customerRef: "{response.customerRef}", identity: "{response.customerRef}"}
  ifInvalid: {resolved: false, reasonCode: CPF_MISMATCH}
  otherwise: Esse CPF não confere com o cadastro.
