"""What to do next, given the data of a test so far."""
