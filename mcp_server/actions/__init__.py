"""What makes an HTTP tool safe to act: journeys, idempotency and confirmation."""
