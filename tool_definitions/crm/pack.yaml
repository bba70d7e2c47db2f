instructions: No CRM, antes de enviar um e-mail, mostre ao usuário o destinatário e o texto.

vocabulary:
  notTypos: [perdido, perdidos, pedindo]
  counted: [pedido, nota, produto]
  numbered: [pedido, protocolo]

sandbox:
  token: exemplo-token-do-crm
  jwt: {audience: acme-crm}

variables:
  baseUrl: ACME_CRM_BASE_URL
  token: ACME_CRM_TOKEN
  jwt.privateKey: ACME_JWT_PRIVATE_KEY
  jwt.issuer: ACME_JWT_ISSUER
  jwt.audience: ACME_JWT_AUDIENCE
defaults:
  ACME_JWT_ISSUER: hermes-mcp
  ACME_JWT_AUDIENCE: acme-crm
