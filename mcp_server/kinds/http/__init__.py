"""Tools that call an API, and what makes them safe to act: journeys, keys and confirmations."""
