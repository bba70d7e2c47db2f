"""What more than one runtime needs: contracts, the database and process plumbing."""
