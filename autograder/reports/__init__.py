"""The feedback page, the class page, and grades on their way back to an LMS."""
