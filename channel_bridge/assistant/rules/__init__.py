"""Answering without a model."""
