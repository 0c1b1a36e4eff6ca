"""The messages between the grader and a child. Both sides use this code."""
