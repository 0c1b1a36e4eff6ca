"""The measures of `course_site.py`, one to a module, and what they share."""
