"""An assignment inside nbgrader."""
