# yaml-language-server: $schema=../tool.schema.json
name: get_formalization_link
title: Link de formalização
description: Traz o link em que o cliente formaliza o contrato por vídeo, e até quando ele vale.
scope: consignado
guests: true
inputSchema:
  type: object
  properties:
    customerRef: {type: string, minLength: 1, maxLength: 128, description: O cliente da jornada.}
    contractId: {type: string, maxLength: 128, description: Vem de create_contract.}
  required: [customerRef, contractId]

http:
  path: /v1/customers/{customerRef}/contracts/{contractId}/formalization
outputSchema:
  properties:
    formalizationUrl: {type: string, pattern: "^https://"}
    expiresAt: {type: string}
  required: [formalizationUrl, expiresAt]
units: {expiresAt: datetime}

journey:
  name: consignado
  step: 7
  needs: [contractId]
  carries: [customerRef, contractId]
  gives: link
  keeps: {link: true}

chat:
  reply: "Formalize até {expiresAt}:\n{formalizationUrl}"
