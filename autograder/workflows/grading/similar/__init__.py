"""`similar`: evidence of copying, for a person to look at. It never changes a grade."""

from .compare import write_similar

__all__ = ["write_similar"]
