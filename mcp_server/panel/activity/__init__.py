"""What happened: the overview, costs, traces and the audit of changes."""
