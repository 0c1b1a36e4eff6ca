"""Reading a course folder. Nothing here imports or runs what a TA wrote."""

from .assignment import Assignment
from .folder import Course, find_course
from .manifest import Question

__all__ = ["Assignment", "Course", "Question", "find_course"]
