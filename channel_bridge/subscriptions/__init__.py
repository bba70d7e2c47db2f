"""Running reports and alerts when they fall due."""
