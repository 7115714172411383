"""Presents the figures that the core gives with each equation: in words, tables and plots."""
