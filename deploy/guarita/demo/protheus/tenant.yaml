# The demo's company on Protheus, applied at every start. It and its people are fictitious.
tenants:
  - tenantId: cliente-protheus
    name: Cliente Protheus
    phoneNumberId: "123456789067890"
    accessToken: exemplo-token-da-meta
    appSecret: exemplo-segredo-do-app-protheus
    branches:
      - {code: "0101", description: Londrina}
      - {code: "0102", description: Joinville}
    wms: {type: edge-agent}
    sources: {protheus: {type: mock}}
    edgeAgent: {mode: reverse-client, token: exemplo-token-do-agente-do-protheus}

userAccess:
  - tenantId: cliente-protheus
    channel: whatsapp
    userId: "5543999990011"
    name: Helena Duarte
    identities: [{channel: cli, userId: operador-01}]
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders, receivables]
    maxInfoLevel: 2
    branchIds: ["0101", "0102"]
  - tenantId: cliente-protheus
    channel: whatsapp
    userId: "5543999990012"
    name: Vera Antunes
    scopes: [stock_summary, orders_flow, billed_orders, receivables]
    maxInfoLevel: 2
    branchIds: ["0101"]
    only: {vendedor: ["000005"]}
