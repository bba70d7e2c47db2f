# yaml-language-server: $schema=../tool.schema.json
name: send_email
title: Enviar e-mail
description: >-
  Envia um e-mail pelo CRM. O mesmo destinatário com o mesmo assunto só recebe um a cada 24 horas:
  repetir a chamada devolve o primeiro envio, mesmo que o texto mude.
scope: crm
annotations: {readOnlyHint: false, idempotentHint: true, openWorldHint: true}
inputSchema:
  type: object
  properties:
    to: {type: string, format: email, maxLength: 254, description: Destinatário.}
    subject: {type: string, maxLength: 250, pattern: "^[^\\r\\n]+$", description: "Assunto, numa só linha."}
    body_markdown: {type: string, minLength: 1, maxLength: 100000, description: "Texto, em Markdown."}
    template: {type: [string, "null"], maxLength: 128, default: null, description: Modelo de e-mail do CRM.}
  required: [to, subject, body_markdown]

idempotency: {by: [to, subject], hours: 24}
http:
  method: POST
  path: /v2/email/send
  body: {to: "{to}", subject: "{subject}", body: "{body_markdown}", template: "{template}"}
  result: {message_id: "{response.id}", queued: true}
outputSchema:
  properties:
    message_id: {type: [string, integer]}
    queued: {type: boolean}
  required: [message_id]

chat:
  reply: O e-mail está na fila de envio ({message_id}).
