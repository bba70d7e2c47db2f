"""Brazilian Portuguese, read and written. Plain functions that know no tool."""
