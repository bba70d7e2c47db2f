# yaml-language-server: $schema=../tool.schema.json
name: get_loan_offers
title: Ofertas de empréstimo
description: >-
  Simula o valor pedido e traz as ofertas, com parcela, juros ao mês, IOF e CET ao ano. Chame de
  novo para outro valor; as ofertas anteriores deixam de valer.
scope: consignado
guests: true
annotations: {readOnlyHint: true}
inputSchema:
  type: object
  properties:
    customerRef: {type: string, minLength: 1, maxLength: 128, description: O cliente da jornada.}
    eligibilityId: {type: string, maxLength: 128, description: Vem de check_eligibility.}
    cpfToken: {type: string, maxLength: 128, description: Vem de get_identity_context.}
    requestedAmount: {type: number, exclusiveMinimum: 0, maximum: 100000000, description: "Valor pedido, em reais."}
  required: [customerRef, eligibilityId, cpfToken, requestedAmount]

http:
  method: POST
  path: /v1/customers/{customerRef}/offers
  body: {eligibilityId: "{eligibilityId}", requestedAmount: "{requestedAmount}"}
outputSchema:
  properties:
    offers:
      type: array
      items:
        type: object
        properties:
          offerId: {type: string}
          requestedAmount: {type: number}
          approvedAmount: {type: number}
          installments: {type: integer}
          installmentAmount: {type: number}
          monthlyRate: {type: number, description: Em %.}
          annualCet: {type: number, description: Em %.}
          iof: {type: number}
          totalAmount: {type: number}
          firstDueDate: {type: string, pattern: "^\\d{4}-\\d{2}-\\d{2}$"}
        required: [offerId, approvedAmount, installments, installmentAmount, monthlyRate, annualCet, iof, totalAmount, firstDueDate]
  required: [offers]

journey:
  name: consignado
  step: 5
  needs: [identity, cpfToken, eligibilityId]
  carries: [customerRef, eligibilityId, cpfToken]
  ask: {argument: requestedAmount, prompt: "Você pode contratar. De quanto você precisa? Por exemplo: _5 mil_."}
  forgets: [offers]
  gives: offers
  keeps: {offers: "{response.offers}"}
  otherwise: Não tenho oferta para esse valor.

chat:
  arguments:
    requestedAmount: {take: number}
