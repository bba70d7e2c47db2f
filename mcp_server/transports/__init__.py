"""The ways by which a request reaches the server."""
