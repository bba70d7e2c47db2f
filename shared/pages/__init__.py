"""What the pages of the server and the bridge share. The edge agent imports none of it."""
