"""Lessons, the gallery of examples and the glossary, as data."""
