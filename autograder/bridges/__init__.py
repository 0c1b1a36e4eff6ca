"""An assignment inside another grader: nbgrader, otter-grader or Gradescope.

A tool's `export` writes an assignment for it. Its `runtime` then runs inside that tool, from a copy
of the engine named `_lt`, so it may import only the portable modules.
"""
