"""Lessons, the gallery of examples and the help, as widgets."""
