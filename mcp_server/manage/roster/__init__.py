"""A tenant's people as a spreadsheet."""
