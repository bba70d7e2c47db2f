"""OAuth's records and tokens. Its endpoints and pages are in `mcp_server.oauth`."""
