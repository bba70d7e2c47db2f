"""Answering with a language model."""
