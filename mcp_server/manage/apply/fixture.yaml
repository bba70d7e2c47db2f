# Loaded by `guarita bootstrap-test-data` and by the demo. The people are fictitious.
# These secrets and passwords work only on a server that listens on loopback.
tenants:
  - tenantId: tenant-teste-local
    name: Tenant de Teste Local
    branches:
      - {code: "0101", description: Matriz}
      - {code: "0102", description: Depósito}
    wms: {type: mock}

userAccess:
  - tenantId: tenant-teste-local
    channel: mcp
    userId: claude.teste
    name: Claude Teste
    identities: [{channel: http, userId: claude.teste}]
    scopes: [receiving_status, stock_summary, picking_status, orders_flow, billed_orders]
    maxInfoLevel: 2
    branchIds: ["0101", "0102"]
  - tenantId: tenant-teste-local
    channel: mcp
    userId: chatgpt.teste
    name: ChatGPT Teste
    identities: [{channel: http, userId: chatgpt.teste}]
    scopes: [receiving_status, stock_summary, picking_status]
    maxInfoLevel: 1
    branchIds: ["0101"]
  - tenantId: tenant-teste-local
    channel: mcp
    userId: admin.teste
    name: Admin Teste
    scopes: ["*"]
    maxInfoLevel: 2
    branchIds: ["0101", "0102"]

mcpClients:
  - id: claude-mcp-local
    name: Claude MCP local
    token: exemplo-claude-mcp-local
    allowedTenantIds: [tenant-teste-local]

oauthUsers:
  - username: claude.teste
    password: claude123
    actsAs: {tenantId: tenant-teste-local, channel: mcp, userId: claude.teste}
  - username: chatgpt.teste
    password: chatgpt123
    actsAs: {tenantId: tenant-teste-local, channel: mcp, userId: chatgpt.teste}
  - username: admin.teste
    password: admin123
    name: Admin Teste
    role: platform_admin
    actsAs: {tenantId: tenant-teste-local, channel: mcp, userId: admin.teste}

oauthClients:
  - clientId: claude-local
    name: Claude
    redirectUris:
      - http://localhost/callback
      - http://127.0.0.1/callback
      - https://claude.ai/api/mcp/auth_callback
  # The id that Claude Code gives. Listed, it is not fetched, so signing in works offline.
  - clientId: https://claude.ai/oauth/claude-code-client-metadata
    name: Claude Code
    redirectUris: [http://localhost/callback, http://127.0.0.1/callback]
  - clientId: chatgpt-local
    name: ChatGPT
    redirectUris: [https://chatgpt.com/connector_platform_oauth_redirect]
