"""An assignment inside otter-grader."""
