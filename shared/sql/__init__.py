"""Running a definition's statement on a source."""
