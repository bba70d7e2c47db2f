"""Drafting a dataset's file from a table or a query, on the server or on an edge agent."""
