"""`respell`, which is in `shared.text` because the bridge may not import definitions."""

from shared.text.spellings import respell

__all__ = ["respell"]
