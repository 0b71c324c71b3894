"""Paints the scenes of core/charts/scene.py, and moves them."""
