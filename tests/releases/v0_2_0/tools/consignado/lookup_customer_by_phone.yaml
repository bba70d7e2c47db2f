# yaml-language-server: $schema=../tool.schema.json
name: lookup_customer_by_phone
title: Empréstimo consignado
description: >-
  Começa um empréstimo consignado: procura o cliente pelo telefone. Diz se há cadastro e se é
  preciso o CPF para saber quem é. Nunca lista clientes.
scope: consignado
guests: true
annotations: {readOnlyHint: true}
inputSchema:
  type: object
  properties:
    phone: {type: string, maxLength: 32, description: "Telefone com país e DDD, como +5511999999999."}
  required: [phone]
phoneArgument: phone

http:
  method: POST
  path: /v1/customers/lookup
  body: {phone: "{phone}"}
outputSchema:
  properties:
    found: {type: boolean}
    needsCpf: {type: boolean}
    reasonCode: {type: string}
  required: [found]

journey:
  name: consignado
  step: 1
  dueOn: [whatsapp]
  ask: {argument: phone, prompt: "Qual é o seu telefone, com DDD?"}
  when: {found: true}
  gives: phone
  # The core names a customer only when the phone has just one.
  keeps: {phone: "{phone}", customerRef: "{response.customerRef}", identity: "{response.customerRef}"}
  otherwise: Não encontrei cadastro para este telefone. Fale com uma agência para atualizá-lo.

chat:
  keywords: [emprestimo, emprestimos, consignado, credito, emprestado, simular, simulacao]
  example: quero um empréstimo
  summary: simular e contratar um consignado
