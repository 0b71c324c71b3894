"""What every layer needs: limits, errors, files, memory, and numbers as text."""
