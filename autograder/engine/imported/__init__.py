"""An imported assignment's outline, and a student's notebook arranged by it. No code runs here."""
