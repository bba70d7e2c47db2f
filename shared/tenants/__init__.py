"""A tenant, and the model and voice that serve it."""
