"""The operators' panel: pages only."""
