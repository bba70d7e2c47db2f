"""Taking messages in, and waking a worker for them."""
