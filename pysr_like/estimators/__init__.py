"""The estimators: a base class that holds the flow of a fit, and a small file for each task."""
