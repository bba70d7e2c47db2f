"""The bridge: conversations on WhatsApp, answered through the server as an MCP client."""
