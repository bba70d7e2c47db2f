"""What any process needs: settings, logs, tracing and its command line."""
