"""The bridge's tables, as the panel and the commands read them."""
