"""The days and stretches of days that people name."""
