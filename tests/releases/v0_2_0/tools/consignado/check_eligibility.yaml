# yaml-language-server: $schema=../tool.schema.json
name: check_eligibility
title: Elegibilidade
description: Verifica se o cliente pode contratar um consignado agora.
scope: consignado
guests: true
annotations: {readOnlyHint: true}
inputSchema:
  type: object
  properties:
    customerRef: {type: string, minLength: 1, maxLength: 128, description: O cliente da jornada.}
  required: [customerRef]

http:
  method: POST
  path: /v1/customers/{customerRef}/eligibility
  body: {channel: "{journey.channel}"}
outputSchema:
  properties:
    eligible: {type: boolean, default: false}
    eligibilityId: {type: [string, "null"], default: null}
    reasonCode: {type: [string, "null"], default: null}

journey:
  name: consignado
  step: 4
  # Elsewhere the channel has signed its customer in. Offers need `identity` on every channel.
  needsOn: {whatsapp: [identity]}
  carries: [customerRef]
  forgets: [eligibilityId, offers]
  when: {eligible: true}
  gives: eligibilityId
  keeps: {eligibilityId: "{response.eligibilityId}"}
  otherwise: No momento não há consignado disponível para você. Uma agência pode explicar o motivo.
