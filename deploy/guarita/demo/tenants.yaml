# The demo's tenants, applied at every start. The companies and their people are fictitious.
tenants:
  - tenantId: cliente-demo
    name: Cliente Demo
    phoneNumberId: "123456789012345"
    businessAccountId: "100000000000001"
    accessToken: exemplo-token-da-meta
    appSecret: exemplo-segredo-do-app
    verifyToken: exemplo-token-de-verificacao
    packs: [wms, analises, calculadora, consignado, crm, protheus]
    publicPacks: [protheus]
    guests: {scopes: [consignado]}
    handoff: {attendants: true}
    subscriptions: {enabled: true, holidays: [25/01]}
    prices: {whatsappMessage: 0.04}
    branches:
      - {code: SP01, description: São Paulo}
      - {code: RJ02, description: Rio de Janeiro}
      - {code: MG03, description: Belo Horizonte}
    wms: {type: postgres, url: "${DEMO_WAREHOUSE_URL}"}
    sources:
      consignado: {type: mock}
      protheus: {type: mock}
      crm:
        type: http
        baseUrl: ${DEMO_URL}/sandbox/crm
        jwt: {audience: acme-crm}
        token: exemplo-token-do-crm
  - tenantId: cliente-edge
    name: Cliente Edge
    phoneNumberId: "123456789054321"
    businessAccountId: "100000000000001"
    accessToken: exemplo-token-da-meta
    appSecret: exemplo-segredo-do-app-edge
    packs: [wms, analises]
    branches: [{code: PR04, description: Curitiba}]
    handoff: {contact: "(41) 3000-0000, das 8h às 18h"}
    subscriptions: {enabled: true}
    wms: {type: edge-agent}
    edgeAgent: {mode: reverse-client, token: exemplo-token-do-agente}

userAccess:
  - tenantId: cliente-demo
    channel: whatsapp
    userId: "5511999990001"
    name: Ana Ribeiro
    email: ana@cliente-demo.example
    identities: [{channel: mcp, userId: ana}]
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders, calculadora, crm, protheus]
    maxInfoLevel: 2
    branchIds: [SP01]
  - tenantId: cliente-demo
    channel: whatsapp
    userId: "5521999990002"
    name: Bruno Tavares
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders, calculadora]
    maxInfoLevel: 2
    branchIds: [SP01, RJ02, MG03]
  - tenantId: cliente-demo
    channel: whatsapp
    userId: "5531999990003"
    name: Carla Menezes
    scopes: [stock_summary, picking_status]
    maxInfoLevel: 1
    branchIds: [MG03]
  - tenantId: cliente-demo
    channel: whatsapp
    userId: "5521999990004"
    name: Diego Farias
    scopes: [receiving_status]
    branchIds: [RJ02]
    active: false
  - tenantId: cliente-demo
    channel: whatsapp
    userId: "5511999990007"
    name: Fábio Nogueira
    scopes: [stock_summary, orders_flow, billed_orders]
    maxInfoLevel: 2
    branchIds: [SP01, RJ02]
    only: {vendedor: ["000005"]}
  - tenantId: cliente-edge
    channel: whatsapp
    userId: "5541999990005"
    name: Elisa Prado
    identities: [{channel: cli, userId: operador-01}]
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders]
    maxInfoLevel: 2
    branchIds: [PR04]
  - &operator
    tenantId: cliente-demo
    channel: cli
    userId: operador-01
    email: operador@cliente-demo.example
    scopes: ["*"]
    maxInfoLevel: 2
    branchIds: [SP01]
  - {<<: *operator, channel: http, userId: usuario-demo}
  - <<: *operator
    userId: avaliador
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders, calculadora]
    branchIds: [SP01, RJ02, MG03]

mcpClients:
  - id: ana-claude
    name: Claude Code da Ana
    token: exemplo-ana-claude-code
    actsAs: {tenantId: cliente-demo, channel: mcp, userId: ana}
  - id: integrador-demo
    name: Integrador de exemplo
    token: exemplo-integrador-demo
    allowedTenantIds: [cliente-demo]
    scopes: ["*"]
