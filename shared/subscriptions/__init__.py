"""Reports and alerts, as far as the server and the workers both need to know them."""
