"""Voice notes: hearing them and speaking replies."""
