"""The analysis pack: datasets over the warehouse pack's tables."""
