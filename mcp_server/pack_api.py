"""All that a pack's Python code may import from Guarita."""

from shared.sql.samples import Sample

__all__ = ["Sample"]
