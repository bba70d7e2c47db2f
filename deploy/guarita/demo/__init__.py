"""`guarita demo`: the real stack with sample tenants and the simulator."""
