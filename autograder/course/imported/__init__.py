"""The staff's notebooks of an assignment that came from nbgrader or otter."""
