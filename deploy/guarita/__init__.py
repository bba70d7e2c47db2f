"""The `guarita` command, which composes the runtimes on one machine."""
