"""Figures, names, periods and the words of measures, in a reply or in a result."""
