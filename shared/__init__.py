"""What more than one runtime needs: contracts, the database and process plumbing."""

# Both wheels take their version from this line.
__version__ = "0.2.0"
