"""What the bridge calls: the MCP server, the model and the speech providers."""
