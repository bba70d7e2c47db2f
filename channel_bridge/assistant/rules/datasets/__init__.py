"""Reading a sentence as a call of a dataset."""
