"""What a worker does beside answering: counting cost, sending notices and forgetting."""
