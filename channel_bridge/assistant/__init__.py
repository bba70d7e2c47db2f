"""Deciding what to reply. It knows no pack or tool by name."""
