"""The server's side of edge agents."""
