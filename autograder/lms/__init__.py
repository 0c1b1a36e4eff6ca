"""Grades back to Canvas, Moodle and Brightspace, in each one's own sheet."""
