"""Payroll loans: a journey from a phone to a contract that awaits formalisation."""
