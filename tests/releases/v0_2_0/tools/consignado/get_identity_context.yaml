# yaml-language-server: $schema=../tool.schema.json
name: get_identity_context
title: Cliente identificado
description: Devolve o cliente que a jornada identificou e o cpfToken, que faz as vezes do CPF.
scope: consignado
guests: true

http:
  path: /v1/customers/{journey.identity}
  result: {hasIdentity: true}
outputSchema:
  properties:
    hasIdentity: {type: boolean}
    customerRef: {type: string}
    cpfToken: {type: string}
  required: [customerRef]

journey:
  name: consignado
  step: 3
  needs: [identity]
  ifEarly: {hasIdentity: false}
  gives: cpfToken
  tokenMinutes: 30
