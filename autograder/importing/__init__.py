"""Turning an nbgrader or otter source into an assignment's folder."""
