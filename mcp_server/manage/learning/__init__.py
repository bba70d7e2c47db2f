"""Learning from real use: what was not understood, words to teach, and cases to test."""
