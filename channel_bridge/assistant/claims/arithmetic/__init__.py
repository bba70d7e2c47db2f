"""Figures that are in no result, and may have been worked out from those that are."""
