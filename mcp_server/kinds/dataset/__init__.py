"""Tools whose caller chooses measures, dimensions and filters."""
