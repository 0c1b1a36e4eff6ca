"""A student's answer as a test sees it: loaded into a child, and called through a proxy."""
