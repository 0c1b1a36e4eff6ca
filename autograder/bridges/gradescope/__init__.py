"""An assignment inside Gradescope."""
