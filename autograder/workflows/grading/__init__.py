"""Grading a class, and writing out its reports, its exports and its history."""
