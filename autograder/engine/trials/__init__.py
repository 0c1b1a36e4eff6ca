"""Running an assignment's pytest tests on one piece of work."""
