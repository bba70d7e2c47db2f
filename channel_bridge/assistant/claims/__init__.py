"""Checking what a model's reply says of its figures against the results of the turn."""
