"""What a worker does beside answering: cost, notices, heartbeat and retention."""
