# yaml-language-server: $schema=../tool.schema.json
name: create_contract
title: Contratação
description: >-
  Contrata a oferta escolhida. Primeiro devolve os termos, e só contrata depois que a pessoa os
  aceita. Se o cliente já tem um contrato, devolve esse mesmo, com alreadyDone.
scope: consignado
guests: true
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true}
inputSchema:
  type: object
  properties:
    customerRef: {type: string, minLength: 1, maxLength: 128, description: O cliente da jornada.}
    offerId: {type: string, maxLength: 128, description: Uma das ofertas de get_loan_offers.}
  required: [customerRef, offerId]

confirm: |-
  *Confira o seu empréstimo*
  Você recebe: {picked.approvedAmount:BRL}
  Parcelas: {picked.installments} de {picked.installmentAmount:BRL}, descontadas em folha
  Primeira parcela: {picked.firstDueDate:date}
  Juros: {picked.monthlyRate:%} ao mês
  IOF, financiado: {picked.iof:BRL}
  CET: {picked.annualCet:%} ao ano
  Total a pagar: {picked.totalAmount:BRL}

  Confirma a contratação?
http:
  method: POST
  path: /v1/customers/{customerRef}/contracts
  body:
    eligibilityId: "{journey.eligibilityId}"
    offer: "{picked}"
    channel: "{journey.channel}"
    consent: "{consent}"
outputSchema:
  properties:
    contractId: {type: string, minLength: 1}
    status: {type: string}
  required: [contractId, status]

journey:
  name: consignado
  step: 6
  needs: [identity, eligibilityId, offers]
  carries: [customerRef]
  ask:
    argument: offerId
    prompt: Estas são as suas ofertas. Qual você prefere?
    options:
      among: offers
      label: "{installments}x de {installmentAmount:BRL}"
      line: |-
        *{approvedAmount:BRL}* em {installments}x de {installmentAmount:BRL}
        Juros de {monthlyRate:%} ao mês · CET de {annualCet:%} ao ano
  gives: contractId
  keeps: {contractId: "{response.contractId}"}
  oncePerCustomer:
    needs: [identity, cpfToken]
    notice: |-
      Você já tem uma proposta de {picked.approvedAmount:BRL}, em {picked.installments}x de {picked.installmentAmount:BRL}.
      Para contratar mais um, escreva *quero outro empréstimo*.
    another:
      - outro empréstimo
      - novo empréstimo
      - empréstimo novo
      - segundo empréstimo
      - mais um empréstimo
      - outro consignado
      - novo consignado
      - mais um consignado
      - outro crédito
      - outro contrato
      - novo contrato
    again: [link, formalização, formalizar]

chat:
  reply: Proposta registrada! Falta só a formalização, por vídeo.
