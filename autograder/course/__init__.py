"""Reading a course folder. Of what a TA wrote, reading runs only variants.py."""

from .assignment import Assignment
from .course import Course, find_course

__all__ = ["Assignment", "Course", "find_course"]
