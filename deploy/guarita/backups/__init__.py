"""`guarita backup` and `guarita restore`."""
