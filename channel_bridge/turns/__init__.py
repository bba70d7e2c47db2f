"""A worker's path for a message: scheduled, answered, delivered."""
