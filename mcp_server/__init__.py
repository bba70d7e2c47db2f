"""The server: tools, tenants, people, credentials and audit, behind MCP."""
