"""The bridge: conversations on any channel, answered through the server as an MCP client."""
