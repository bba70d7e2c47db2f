"""Checking a dataset against its database, for `guarita tools check` and `guarita-edge check`."""
