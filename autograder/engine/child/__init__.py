"""All that runs in the same process as student code. The grader trusts none of it."""
