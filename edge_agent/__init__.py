"""The edge agent: runs its own statements on a database behind a firewall."""
