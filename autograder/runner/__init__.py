"""Run an assignment's tests on one piece of work, in the trusted process."""
