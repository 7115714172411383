"""Presents the figures that the core gives with each equation: units, diagnosis, plots."""
