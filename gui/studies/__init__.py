"""What every view of a study shares."""
