"""An assignment inside nbgrader, otter-grader and Gradescope.

`to_*` write the bundles. `in_*` run inside those tools, from a copy of the engine named `_lt`, so
they and what they import (`parcel`, `verdicts`, `kernel`) keep to the portable modules.
"""
