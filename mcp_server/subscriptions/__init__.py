"""Reports and alerts: the tools by which a person makes and changes them, and their table."""
