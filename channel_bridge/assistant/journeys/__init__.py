"""Reading the sender's answers to a journey's questions."""
