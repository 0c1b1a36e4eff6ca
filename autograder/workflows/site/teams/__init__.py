"""Forming and changing teams: by students, and by staff."""
